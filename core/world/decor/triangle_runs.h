/* Finds the triangles of a piece's ground near a place. Counted; the first decor builds it, and the piece keeps it. */
#pragma once

#include "wayberm/query.h"
#include "world/piece.h"

typedef struct wbm_triangle_runs wbm_triangle_runs;

/* Of a road or a junction. NULL when out of memory. Any thread. */
const wbm_triangle_runs *wbm_triangle_runs_of(const wbm_bound_piece *piece);

/* Gives the three indices of each triangle that touches an area of the world, and of some more, in the mesh's order. */
void wbm_triangle_runs_visit(const wbm_triangle_runs *index, wbm_area area,
                             void (*visit)(void *user, const uint32_t *indices, uint32_t slot), void *user);

/* The topmost ground of a road or a junction that is not above `ceiling`, whatever the terrain does. False when out of
 * memory. */
bool wbm_triangle_runs_probe(const wbm_snapshot *snapshot, wbm_xz place, double ceiling, wbm_hit *hit);
