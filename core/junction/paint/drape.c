/* Drapes a junction's bands of paint over its ground, and adds them to its patch. */
#include "junction/paint/drape.h"

#include "geometry/drape.h"

/* The least y of the normal of ground that takes paint. */
#define LEVEL_ENOUGH 0.6

wbm_draper wbm_draper_indexed(wbm_draper draper) {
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
    return wbm_draper_indexed(draper);
}

wbm_draper wbm_draper_of_ground(const wbm_node_plan *plan, wbm_builder *builder) {
    wbm_draper draper = {plan, builder};
    for (const wbm_mesh_part *part = builder->parts.items; part < builder->parts.items + builder->parts.count; part++) {
        for (size_t i = 0; part->kind == WBM_MESH_SURFACE && i < part->index_count; i++) {
            const wbm_vertex *vertex = &builder->vertices.items[builder->indices.items[part->first_index + i]];
            WBM_APPEND(plan->arena, &draper.corners, wbm_add(builder->origin, wbm_from_floats(vertex->position)));
        }
    }
    return wbm_draper_indexed(draper);
}

static void add_fragment(const wbm_draper *draper, const wbm_fragment *fragment, wbm_vec3 normal, wbm_xz forward,
                         double lift) {
    const wbm_vec3 right = wbm_xz_at(wbm_xz_right(forward), 0);
    const wbm_vec3 tangent = wbm_unit_or(wbm_along(right, normal, -wbm_dot(right, normal)), right);
    const uint32_t first = (uint32_t)draper->builder->vertices.count;
    for (const wbm_vec3 *at = fragment->corners; at < fragment->corners + fragment->count; at++) {
        const wbm_xz local = wbm_xz_sub(wbm_xz_of(*at), draper->plan->origin);
        wbm_builder_vertex(draper->builder, &(wbm_corner){{at->x, at->y + lift, at->z},
                                                          normal,
                                                          tangent,
                                                          {wbm_xz_cross(forward, local), -wbm_xz_dot(forward, local)},
                                                          .place.s = -1});
    }
    for (uint32_t i = 2; i < fragment->count; i++) {
        if (wbm_fragment_has_triangle(fragment, i))
            wbm_builder_triangle(draper->builder, first, first + i - 1, first + i);
    }
}

void wbm_drape_convex(const wbm_draper *draper, const wbm_slot *slot, const wbm_convex *polygon, wbm_xz forward,
                      unsigned coats) {
    wbm_area area = wbm_area_around(polygon->corners[0], 0);
    for (size_t i = 1; i < polygon->count; i++) area = wbm_area_union(area, wbm_area_around(polygon->corners[i], 0));
    wbm_builder_begin(draper->builder, WBM_MESH_MARKING, slot, NULL);
    for (size_t k = wbm_buckets_find(&draper->triangles, area); k-- > 0;) {
        const wbm_ground_triangle ground =
            wbm_ground_triangle_make(&draper->corners.items[3 * (size_t)draper->triangles.found[k]]);
        wbm_fragment fragment;
        if (ground.normal.y >= LEVEL_ENOUGH && wbm_drape_on(&ground, polygon, &fragment))
            add_fragment(draper, &fragment, ground.normal, forward, WBM_PAINT_LIFT + WBM_PAINT_COAT * coats);
    }
}

void wbm_drape(const wbm_draper *draper, const wbm_slot *slot, const wbm_xz from[2], const wbm_xz to[2],
               unsigned coats) {
    wbm_drape_convex(draper, slot, &(wbm_convex){{from[0], from[1], to[1], to[0]}, 4},
                     wbm_xz_unit(wbm_xz_sub(to[0], from[0])), coats);
}
