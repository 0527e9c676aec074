/* Takes triangles out of a mesh, within a bound on how far its surface and its outlines move. */
#pragma once

#include "base/arena.h"
#include "base/maths/vector.h"

typedef struct wbm_simple_triangle {
    uint32_t points[3]; /* Triangles that join share these. */
    uint32_t wedges[3]; /* The caller's own numbers for how each corner is shaded. */
    uint32_t group;     /* An edge between two groups is kept as an outline is. */
} wbm_simple_triangle;

typedef struct wbm_simplification {
    const wbm_vec3 *points;
    const bool *locked; /* By point: it stays, and so does each edge between two such. */
    size_t point_count;
    wbm_simple_triangle *triangles;
    size_t triangle_count;
    double tolerance;
} wbm_simplification;

/* Rewrites the triangles in place, in their order, and gives how many are left. They use no new point. */
size_t wbm_simplify(wbm_arena *arena, const wbm_simplification *mesh);
