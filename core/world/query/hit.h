/* What probes and rays tell of the point that they found. */
#pragma once

#include "world/query/ground_index.h"
#include "world/snapshot.h"

/* Metres: a query that starts this near to a surface, on either side, starts on it. */
#define WBM_ON_SURFACE 0.001

/* Also sets the grip. */
void wbm_hit_set_material(wbm_hit *hit, const wbm_registry *registry, wbm_material material);

/* Overwrites the hit. */
void wbm_hit_piece(wbm_hit *hit, const wbm_snapshot *snapshot, const wbm_bound_piece *piece,
                   const wbm_mesh_point *point, wbm_vec3 position);

/* Which of two pieces answers for a point that they share, whatever the order in which they were built. */
bool wbm_piece_precedes(const wbm_bound_piece *a, const wbm_bound_piece *b);
