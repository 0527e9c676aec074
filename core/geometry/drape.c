/* A polygon is clipped, seen from above, against each triangle under it (Sutherland-Hodgman), and each fragment takes
 * its heights from that triangle's own plane. So the result has every crease that the ground has, and once it is lifted
 * it never dips into a crown or a kerb. Corners go to the vertex grid before their heights are worked out, so rounding
 * moves them along the plane and never off it.
 *
 * Most polygons lie well clear of most sides. A first pass in floats tells those apart, for all three sides at once. */
#include "geometry/drape.h"

#include "base/assert.h"

#include <float.h>

/* Metres from a side, beyond which the rounding of floats cannot mislead for a polygon of a few kilometres. */
#define CLEAR_OF_SIDE 0.002F

wbm_ground_triangle wbm_ground_triangle_make(const wbm_vec3 on[3]) {
    const wbm_vec3 second = wbm_sub(on[1], on[0]), third = wbm_sub(on[2], on[0]);
    /* The fourth lane repeats the first. */
    const wbm_float4 from_x = {0, (float)second.x, (float)third.x}, from_z = {0, (float)second.z, (float)third.z};
    const wbm_float4 run_x = {from_x[1], (float)(third.x - second.x), -from_x[2], from_x[1]};
    const wbm_float4 run_z = {from_z[1], (float)(third.z - second.z), -from_z[2], from_z[1]};
    const wbm_float4 lengths = wbm_float4_max(wbm_float4_max(run_x, -run_x), wbm_float4_max(run_z, -run_z)) + FLT_MIN;
    const wbm_float4 x = run_z / lengths, z = -run_x / lengths;
    return (wbm_ground_triangle){{wbm_xz_of(on[0]), wbm_xz_of(on[1]), wbm_xz_of(on[2])},
                                 on->y,
                                 wbm_unit_or(wbm_cross(second, third), (wbm_vec3){0}),
                                 x,
                                 z,
                                 -(x * from_x + z * from_z)};
}

bool wbm_drape_on(const wbm_ground_triangle *ground, const wbm_convex *polygon, wbm_fragment *fragment) {
    WBM_ASSERT(polygon->count <= WBM_MAX_DRAPED && ground->normal.y > 0);
    const wbm_xz *corners = ground->corners, origin = corners[0];
    wbm_float4 least = {INFINITY, INFINITY, INFINITY, INFINITY}, most = -least;
    for (size_t i = 0; i < polygon->count; i++) {
        const wbm_xz away = wbm_xz_sub(polygon->corners[i], origin);
        const wbm_float4 inside = ground->x * (float)away.x + ground->z * (float)away.z;
        least = wbm_float4_min(least, inside);
        most = wbm_float4_max(most, inside);
    }
    if (wbm_mask_bits(most + ground->base < -CLEAR_OF_SIDE)) return false;
    const int near = wbm_mask_bits(least + ground->base < CLEAR_OF_SIDE);
    wbm_convex room[2];
    if (near & 1) polygon = wbm_convex_left_of(polygon, corners[0], corners[1], room);
    if (near & 2) polygon = wbm_convex_left_of(polygon, corners[1], corners[2], room);
    if (near & 4) polygon = wbm_convex_left_of(polygon, corners[2], corners[0], room);
    const size_t count = fragment->count = polygon->count;
    const wbm_vec3 normal = ground->normal;
    const double height = ground->height;
    for (size_t i = 0; i < count; i++) {
        const wbm_xz place = wbm_xz_snapped(polygon->corners[i]);
        const double rise = -wbm_xz_dot(wbm_xz_of(normal), wbm_xz_sub(place, origin)) / normal.y;
        fragment->corners[i] = wbm_xz_at(place, height + rise);
    }
    return count >= 3;
}
