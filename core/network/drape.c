#include "network/drape.h"

/* The least y of the normal of ground that takes paint, and the least doubled area of paint, in square metres. */
#define LEVEL_ENOUGH 0.6
#define SMALLEST_FLECK 1e-5

static void corners_of(const wbm_junction_work *work, size_t paver, wbm_vec3 corners[3], wbm_xz places[3]) {
    for (int i = 0; i < 3; i++) {
        corners[i] = work->vertices.items[work->pavers.items[paver].corners[i]];
        places[i] = wbm_xz_of(corners[i]);
    }
}

wbm_draper wbm_draper_make(const wbm_junction_work *work, wbm_builder *builder) {
    wbm_area *areas = wbm_arena_alloc(work->arena, work->pavers.count, sizeof *areas);
    for (size_t i = 0; i < work->pavers.count; i++) {
        wbm_vec3 corners[3];
        wbm_xz places[3];
        corners_of(work, i, corners, places);
        areas[i] = wbm_area_union(wbm_area_between(places[0], places[1]), wbm_area_around(places[2], 0));
    }
    return (wbm_draper){work, builder, wbm_buckets_make(work->arena, areas, work->pavers.count)};
}

static void add_fleck(const wbm_draper *draper, const wbm_convex *fleck, const wbm_vec3 *on, wbm_vec3 normal,
                      wbm_xz forward, double lift) {
    const wbm_vec3 right = wbm_xz_at(wbm_xz_right(forward), 0);
    const wbm_vec3 tangent = wbm_unit_or(wbm_along(right, normal, -wbm_dot(right, normal)), right);
    const uint32_t first = (uint32_t)draper->builder->vertices.count;
    wbm_xz places[WBM_MAX_CONVEX];
    for (size_t i = 0; i < fleck->count; i++) {
        places[i] = wbm_xz_snapped(fleck->corners[i]);
        const wbm_xz local = wbm_xz_sub(places[i], draper->work->origin);
        const double rise = -wbm_xz_dot(wbm_xz_of(normal), wbm_xz_sub(places[i], wbm_xz_of(*on))) / normal.y;
        wbm_builder_vertex(draper->builder, &(wbm_corner){wbm_xz_at(places[i], on->y + rise + lift),
                                                          normal,
                                                          tangent,
                                                          {wbm_xz_cross(forward, local), -wbm_xz_dot(forward, local)},
                                                          .place.s = -1});
    }
    for (uint32_t i = 2; i < fleck->count; i++) {
        if (wbm_xz_cross(wbm_xz_sub(places[i], places[0]), wbm_xz_sub(places[i - 1], places[0])) > SMALLEST_FLECK)
            wbm_builder_triangle(draper->builder, first, first + i - 1, first + i);
    }
}

void wbm_drape(const wbm_draper *draper, const wbm_slot *slot, const wbm_xz from[2], const wbm_xz to[2],
               unsigned coats) {
    const wbm_area area = wbm_area_union(wbm_area_between(from[0], from[1]), wbm_area_between(to[0], to[1]));
    const wbm_xz forward = wbm_xz_unit(wbm_xz_sub(to[0], from[0]));
    wbm_builder_begin(draper->builder, WBM_MESH_MARKING, slot, NULL);
    for (size_t k = wbm_buckets_find(&draper->pavers, area); k-- > 0;) {
        wbm_vec3 corners[3];
        wbm_xz places[3];
        corners_of(draper->work, draper->pavers.found[k], corners, places);
        wbm_convex fleck = {{from[0], from[1], to[1], to[0]}, 4};
        wbm_convex_clip(&fleck, places, 3);
        if (fleck.count < 3) continue;
        const wbm_vec3 normal =
            wbm_unit_or(wbm_cross(wbm_sub(corners[1], corners[0]), wbm_sub(corners[2], corners[0])), (wbm_vec3){0});
        if (normal.y >= LEVEL_ENOUGH)
            add_fleck(draper, &fleck, corners, normal, forward, WBM_PAINT_LIFT + WBM_PAINT_COAT * coats);
    }
}
