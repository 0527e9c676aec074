/* Collects vertices and triangles. Vertices are snapped to the grid as they come, so whether a triangle has any area
 * is decided exactly. */
#include "road/sweep/builder.h"

#include "base/assert.h"
#include "road/alignment/frame.h"

/* The least sum of the cosines between a face and its three normals; below it they would light its wrong side. */
#define LEAST_AGREEMENT 0.3

wbm_builder wbm_builder_make(wbm_arena *arena, wbm_palette palette, wbm_vec3 near) {
    const wbm_vec3 origin = {wbm_nearest_whole(near.x), wbm_nearest_whole(near.y), wbm_nearest_whole(near.z)};
    return (wbm_builder){.arena = arena, .palette = palette, .origin = origin};
}

uint32_t wbm_builder_slot(wbm_builder *builder, const wbm_slot *slot) {
    wbm_slot_name name = {0, slot->index};
    while (builder->palette.profiles[name.profile] != slot->profile) {
        name.profile++;
        WBM_ASSERT(name.profile < builder->palette.count);
    }
    for (size_t i = builder->slots.count; i-- > builder->roadway_slots;) {
        const wbm_slot_name *known = &builder->slots.items[i];
        if (known->profile == name.profile && known->slot == name.slot) return (uint32_t)i;
    }
    WBM_APPEND(builder->arena, &builder->slots, name);
    return (uint32_t)builder->slots.count - 1;
}

void wbm_builder_begin(wbm_builder *builder, wbm_mesh_kind kind, const wbm_slot *slot, const wbm_slot *blend) {
    wbm_mesh_part part = {.first_index = (uint32_t)builder->indices.count, .kind = kind};
    part.slot = wbm_builder_slot(builder, slot);
    part.blend_slot = blend ? wbm_builder_slot(builder, blend) : part.slot;
    builder->parts.count -= builder->parts.count && !builder->parts.items[builder->parts.count - 1].index_count;
    if (builder->parts.count) {
        const wbm_mesh_part *last = &builder->parts.items[builder->parts.count - 1];
        if (last->kind == kind && last->slot == part.slot && last->blend_slot == part.blend_slot) return;
    }
    WBM_APPEND(builder->arena, &builder->parts, part);
}

uint32_t wbm_builder_vertex(wbm_builder *builder, const wbm_corner *corner) {
    WBM_ASSERT(isfinite(corner->position.x + corner->position.y + corner->position.z));
    WBM_APPEND(builder->arena, &builder->places, corner->place);
    WBM_ARENA_RESERVE(builder->arena, &builder->vertices, 1);
    wbm_vertex *vertex = &builder->vertices.items[builder->vertices.count];
    wbm_to_floats(wbm_sub(wbm_snapped(corner->position), builder->origin), vertex->position);
    wbm_to_floats(corner->normal, vertex->normal);
    wbm_to_floats(corner->tangent, vertex->tangent);
    vertex->tangent[3] = 1;
    vertex->uv[0] = (float)corner->uv[0];
    vertex->uv[1] = (float)corner->uv[1];
    vertex->blend = (float)corner->blend;
    return (uint32_t)builder->vertices.count++;
}

static wbm_vec3 position_of(const wbm_builder *builder, uint32_t vertex) {
    return wbm_from_floats(builder->vertices.items[vertex].position);
}

static uint32_t flat_copy(wbm_builder *builder, uint32_t index, wbm_vec3 normal, wbm_vec3 side) {
    wbm_vertex vertex = builder->vertices.items[index];
    const wbm_vertex_place place = builder->places.items[index];
    const wbm_vec3 tangent = wbm_from_floats(vertex.tangent),
                   flat = wbm_along(tangent, normal, -wbm_dot(tangent, normal));
    wbm_to_floats(normal, vertex.normal);
    wbm_to_floats(wbm_unit_or(wbm_length(flat) > 0.1 ? flat : side, tangent), vertex.tangent);
    WBM_APPEND(builder->arena, &builder->places, place);
    WBM_APPEND(builder->arena, &builder->vertices, vertex);
    return (uint32_t)builder->vertices.count - 1;
}

void wbm_builder_triangle(wbm_builder *builder, uint32_t a, uint32_t b, uint32_t c) {
    WBM_ASSERT(builder->parts.count > 0 && a < builder->vertices.count && b < builder->vertices.count &&
               c < builder->vertices.count);
    /* On the vertex grid this product is exact. */
    const wbm_vec3 corner = position_of(builder, a), side = wbm_sub(position_of(builder, b), corner);
    const wbm_vec3 face = wbm_cross(side, wbm_sub(position_of(builder, c), corner));
    const double squared = wbm_dot(face, face);
    if (squared == 0) return;
    const wbm_vertex *vertices = builder->vertices.items;
    const wbm_vec3 normals = wbm_add(wbm_add(wbm_from_floats(vertices[a].normal), wbm_from_floats(vertices[b].normal)),
                                     wbm_from_floats(vertices[c].normal));
    const double agreement = wbm_dot(face, normals);
    uint32_t corners[3] = {a, b, c};
    if (agreement * fabs(agreement) < LEAST_AGREEMENT * LEAST_AGREEMENT * squared) {
        for (int i = 0; i < 3; i++)
            corners[i] = flat_copy(builder, corners[i], wbm_scale(face, 1 / sqrt(squared)), side);
    }
    WBM_ARENA_RESERVE(builder->arena, &builder->indices, 3);
    for (int i = 0; i < 3; i++) builder->indices.items[builder->indices.count++] = corners[i];
    builder->parts.items[builder->parts.count - 1].index_count += 3;
}

void wbm_builder_quad(wbm_builder *builder, const uint32_t corners[4], wbm_crease crease) {
    wbm_vec3 at[4];
    for (int i = 0; i < 4; i++) at[i] = position_of(builder, corners[i]);
    const wbm_vec3 face = wbm_cross(wbm_sub(at[2], at[0]), wbm_sub(at[3], at[1]));
    const bool first_is_higher = wbm_dot(face, wbm_sub(at[0], at[1])) > 0;
    const int start = first_is_higher == (crease == WBM_CREASE_VALLEY);
    wbm_builder_triangle(builder, corners[start], corners[start + 1], corners[start + 2]);
    wbm_builder_triangle(builder, corners[start], corners[start + 2], corners[(start + 3) % 4]);
}

void wbm_builder_rim(wbm_builder *builder, wbm_vec3 from, wbm_vec3 to) {
    if (!wbm_vec3_equal(from, to)) WBM_APPEND(builder->arena, &builder->rim, (wbm_rim_edge){from, to});
}
