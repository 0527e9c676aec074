/* Drapes paint as a decal: each quad is clipped against each triangle under it (Sutherland-Hodgman), and each
 * fragment is lifted off that triangle's own plane. So paint never dips into a crown. */
#include "junction/paint/drape.h"

/* The least y of the normal of ground that takes paint, and the least doubled area of paint, in square metres. */
#define LEVEL_ENOUGH 0.6
#define SMALLEST_FRAGMENT 1e-5

static wbm_draper indexed(wbm_draper draper) {
    const size_t count = draper.corners.count / 3;
    wbm_area *areas = wbm_arena_alloc(draper.plan->arena, count, sizeof *areas);
    for (size_t i = 0; i < count; i++) {
        const wbm_vec3 *corners = &draper.corners.items[3 * i];
        areas[i] = wbm_area_union(wbm_area_between(wbm_xz_of(corners[0]), wbm_xz_of(corners[1])),
                                  wbm_area_around(wbm_xz_of(corners[2]), 0));
    }
    draper.triangles = wbm_buckets_make(draper.plan->arena, areas, count);
    return draper;
}

wbm_draper wbm_draper_of_surface(const wbm_node_plan *plan, const wbm_junction_surface *surface, wbm_builder *builder) {
    wbm_draper draper = {plan, builder};
    WBM_ARENA_RESERVE(plan->arena, &draper.corners, 3 * surface->triangles.count);
    for (size_t i = 0; i < 3 * surface->triangles.count; i++)
        draper.corners.items[draper.corners.count++] =
            surface->vertices.items[surface->triangles.items[i / 3].corners[i % 3]];
    return indexed(draper);
}

wbm_draper wbm_draper_of_ground(const wbm_node_plan *plan, wbm_builder *builder) {
    wbm_draper draper = {plan, builder};
    for (const wbm_mesh_part *part = builder->parts.items; part < builder->parts.items + builder->parts.count; part++) {
        for (size_t i = 0; part->kind == WBM_MESH_SURFACE && i < part->index_count; i++) {
            const wbm_vertex *vertex = &builder->vertices.items[builder->indices.items[part->first_index + i]];
            WBM_APPEND(plan->arena, &draper.corners, wbm_add(builder->origin, wbm_from_floats(vertex->position)));
        }
    }
    return indexed(draper);
}

wbm_xz wbm_slice_place(const wbm_slice *slice, double s, double u) {
    wbm_xz ends[2];
    for (int i = 0; i < 2; i++) {
        const double h = wbm_ground_height(slice[i].points, slice[i].layout->zone->morph->ends->ground.count, u);
        ends[i] = wbm_xz_of(wbm_frame_place(&slice[i].station.frame, (wbm_uh){u, h}));
    }
    return wbm_xz_between(ends[0], ends[1], (s - slice->s) / (slice[1].s - slice->s));
}

static void add_fragment(const wbm_draper *draper, const wbm_convex *fragment, const wbm_vec3 *on, wbm_vec3 normal,
                         wbm_xz forward, double lift) {
    const wbm_vec3 right = wbm_xz_at(wbm_xz_right(forward), 0);
    const wbm_vec3 tangent = wbm_unit_or(wbm_along(right, normal, -wbm_dot(right, normal)), right);
    const uint32_t first = (uint32_t)draper->builder->vertices.count;
    wbm_xz places[WBM_MAX_CONVEX];
    for (size_t i = 0; i < fragment->count; i++) {
        places[i] = wbm_xz_snapped(fragment->corners[i]);
        const wbm_xz local = wbm_xz_sub(places[i], draper->plan->origin);
        const double rise = -wbm_xz_dot(wbm_xz_of(normal), wbm_xz_sub(places[i], wbm_xz_of(*on))) / normal.y;
        wbm_builder_vertex(draper->builder, &(wbm_corner){wbm_xz_at(places[i], on->y + rise + lift),
                                                          normal,
                                                          tangent,
                                                          {wbm_xz_cross(forward, local), -wbm_xz_dot(forward, local)},
                                                          .place.s = -1});
    }
    for (uint32_t i = 2; i < fragment->count; i++) {
        if (wbm_xz_cross(wbm_xz_sub(places[i], places[0]), wbm_xz_sub(places[i - 1], places[0])) > SMALLEST_FRAGMENT)
            wbm_builder_triangle(draper->builder, first, first + i - 1, first + i);
    }
}

void wbm_drape(const wbm_draper *draper, const wbm_slot *slot, const wbm_xz from[2], const wbm_xz to[2],
               unsigned coats) {
    const wbm_area area = wbm_area_union(wbm_area_between(from[0], from[1]), wbm_area_between(to[0], to[1]));
    const wbm_xz forward = wbm_xz_unit(wbm_xz_sub(to[0], from[0]));
    wbm_builder_begin(draper->builder, WBM_MESH_MARKING, slot, NULL);
    for (size_t k = wbm_buckets_find(&draper->triangles, area); k-- > 0;) {
        const wbm_vec3 *corners = &draper->corners.items[3 * (size_t)draper->triangles.found[k]];
        const wbm_xz places[3] = {wbm_xz_of(corners[0]), wbm_xz_of(corners[1]), wbm_xz_of(corners[2])};
        wbm_convex fragment = {{from[0], from[1], to[1], to[0]}, 4};
        wbm_convex_clip(&fragment, places, 3);
        if (fragment.count < 3) continue;
        const wbm_vec3 normal =
            wbm_unit_or(wbm_cross(wbm_sub(corners[1], corners[0]), wbm_sub(corners[2], corners[0])), (wbm_vec3){0});
        if (normal.y >= LEVEL_ENOUGH)
            add_fragment(draper, &fragment, corners, normal, forward, WBM_PAINT_LIFT + WBM_PAINT_COAT * coats);
    }
}
