/* Drapes convex polygons over triangles of ground, as decals. */
#pragma once

#include "base/maths/short_vectors.h"
#include "geometry/convex.h"

/* The most corners of a polygon that is draped: a triangle may add three. */
#define WBM_MAX_DRAPED (WBM_MAX_CONVEX - 4)

/* Its corners run counter-clockwise seen from above. */
typedef struct wbm_ground_triangle {
    wbm_xz corners[3];
    double height; /* Of the first corner. */
    wbm_vec3 normal;
    /* A lane for each side: how far inside it a place lies is about x times its x, plus z times its z, plus `base`, all
     * counted from the first corner. */
    wbm_float4 x, z, base;
} wbm_ground_triangle;

wbm_ground_triangle wbm_ground_triangle_make(const wbm_vec3 on[3]);

/* The part of a polygon that lies on one triangle. Its corners are in that triangle's plane, and seen from above, on
 * the vertex grid. */
typedef struct wbm_fragment {
    wbm_vec3 corners[WBM_MAX_CONVEX];
    size_t count;
} wbm_fragment;

/* The triangle faces up. False where there is no fragment. */
bool wbm_drape_on(const wbm_ground_triangle *ground, const wbm_convex *polygon, wbm_fragment *fragment);

/* A fragment is drawn as a fan. Whether its triangle of the corners 0, `last` - 1 and `last` is large enough for that:
 * the grid may have turned a smaller one over. */
static inline bool wbm_fragment_has_triangle(const wbm_fragment *fragment, size_t last) {
    const double least_doubled_area = 1e-5;
    const wbm_vec3 *corners = fragment->corners;
    return wbm_xz_cross(wbm_xz_of(wbm_sub(corners[last], corners[0])),
                        wbm_xz_of(wbm_sub(corners[last - 1], corners[0]))) > least_doubled_area;
}
