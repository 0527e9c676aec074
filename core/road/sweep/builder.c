/* Collects vertices and triangles. Vertices are snapped to the grid as they come, so whether a triangle has any area
 * is decided exactly. */
#include "road/sweep/builder.h"

#include "base/assert.h"
#include "base/maths/short_vectors.h"
#include "road/alignment/frame.h"

/* The least sum of the cosines between a face and its three normals; below it they would light its wrong side. */
#define LEAST_AGREEMENT 0.3
#define SURE_AGREEMENT 0.31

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
    const uint32_t index = wbm_builder_add_vertices(builder, 1);
    wbm_vertex *vertex = &builder->vertices.items[index];
    wbm_to_floats(wbm_sub(wbm_snapped(corner->position), builder->origin), vertex->position);
    wbm_vertex_shade(vertex, corner->normal, corner->tangent);
    vertex->uv[0] = (float)corner->uv[0];
    vertex->uv[1] = (float)corner->uv[1];
    vertex->blend = (float)corner->blend;
    builder->places.items[index] = corner->place;
    return index;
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

static inline wbm_float4 normal_of(const wbm_vertex *vertex) {
    return wbm_float4_load((const char *)vertex + offsetof(wbm_vertex, normal));
}

static inline wbm_vec3 widened(wbm_float4 v) { return (wbm_vec3){v[0], v[1], v[2]}; }

/* Whether a face has area, and normals that agree with it whatever rounding has done to their sum. */
static inline bool is_plain(wbm_vec3 face, wbm_float4 normals) {
    const double agreement = wbm_dot(face, widened(normals));
    return agreement * fabs(agreement) > SURE_AGREEMENT * SURE_AGREEMENT * wbm_dot(face, face);
}

/* Nearly all of a road's triangles come through here, so the two share their work. On the vertex grid the differences
 * and the faces are exact, and a quad's face is the sum of its triangles'. */
void wbm_builder_quad(wbm_builder *builder, const uint32_t corners[4], wbm_crease crease) {
    const wbm_vertex *vertices = builder->vertices.items;
    const wbm_vertex *a = &vertices[corners[0]], *b = &vertices[corners[1]], *c = &vertices[corners[2]],
                     *d = &vertices[corners[3]];
    const wbm_float4 first = wbm_float4_load(a), second = wbm_float4_load(b);
    const wbm_vec3 side = widened(first - second), ac = widened(wbm_float4_load(c) - first),
                   bd = widened(wbm_float4_load(d) - second), face = wbm_cross(ac, bd);
    const bool cuts_bd = (wbm_dot(face, side) > 0) == (crease == WBM_CREASE_VALLEY);
    const wbm_vec3 on_side = wbm_cross(cuts_bd ? bd : ac, side);
    const wbm_float4 near = normal_of(a) + normal_of(b), far = normal_of(c) + normal_of(d);
    const uint32_t start = corners[cuts_bd], middle = corners[cuts_bd + 2],
                   ends[2] = {corners[cuts_bd + 1], corners[cuts_bd ? 0 : 3]};
    if (!is_plain(on_side, near + normal_of(cuts_bd ? d : c)) ||
        !is_plain(wbm_sub(face, on_side), far + normal_of(cuts_bd ? b : a))) {
        wbm_builder_triangle(builder, start, ends[0], middle);
        wbm_builder_triangle(builder, start, middle, ends[1]);
        return;
    }
    WBM_ARENA_RESERVE(builder->arena, &builder->indices, 6);
    memcpy(builder->indices.items + builder->indices.count,
           (uint32_t[]){start, ends[0], middle, start, middle, ends[1]}, 6 * sizeof(uint32_t));
    builder->indices.count += 6;
    builder->parts.items[builder->parts.count - 1].index_count += 6;
}

void wbm_builder_rim(wbm_builder *builder, wbm_vec3 from, wbm_vec3 to) {
    if (!wbm_vec3_equal(from, to)) WBM_APPEND(builder->arena, &builder->rim, (wbm_rim_edge){from, to});
}
