/* The last check of a junction. Each edge gets a number that turns its sign with the edge, so over a sheet with no
 * crack the edges of all triangles add up to just those of its outline, and with no tangle no number comes twice. */
#include "base/hash.h"
#include "junction/surface/rim.h"

static uint64_t name_of(wbm_vec3 local) {
    const wbm_vec3 steps = wbm_scale(local, WBM_GRID_STEPS_PER_METRE);
    return wbm_mix((uint64_t)(int64_t)steps.x * 0x9e3779b97f4a7c15u + (uint64_t)(int64_t)steps.y * 0xd1342543de82ef95u +
                   (uint64_t)(int64_t)steps.z);
}

static uint64_t number_of(uint64_t from, uint64_t to) { return from * (to >> 17) - to * (from >> 17); }

static uint64_t number_between(const wbm_builder *builder, wbm_vec3 from, wbm_vec3 to) {
    return number_of(name_of(wbm_sub(from, builder->origin)), name_of(wbm_sub(to, builder->origin)));
}

/* Adds to a set whose size is a power of two. False if the number is in it already. */
static bool remember(uint64_t *set, size_t size, uint64_t number) {
    size_t at = (size_t)(number >> 32) & (size - 1);
    while (set[at] && set[at] != number) at = (at + 1) & (size - 1);
    const bool is_new = !set[at];
    set[at] = number;
    return is_new;
}

bool wbm_junction_is_watertight(const wbm_node_plan *plan, const wbm_junction_outline *outline,
                                const wbm_builder *builder) {
    uint64_t *names = wbm_arena_alloc(plan->arena, builder->vertices.count, sizeof *names), sum = 0;
    for (size_t i = 0; i < builder->vertices.count; i++)
        names[i] = name_of(wbm_from_floats(builder->vertices.items[i].position));
    size_t size = 64;
    while (2 * size < 3 * builder->indices.count) size *= 2;
    uint64_t *seen = WBM_ARENA_NEW(plan->arena, uint64_t, size);
    for (const wbm_mesh_part *part = builder->parts.items; part < builder->parts.items + builder->parts.count; part++) {
        for (size_t i = 0; part->kind == WBM_MESH_SURFACE && i < part->index_count; i += 3) {
            const uint32_t *corners = &builder->indices.items[part->first_index + i];
            for (int k = 0; k < 3; k++) {
                const uint64_t number = number_of(names[corners[k]], names[corners[(k + 1) % 3]]);
                if (!remember(seen, size, number)) return false;
                sum += number;
            }
        }
    }
    for (size_t i = 0; i < builder->rim.count; i++)
        sum -= number_between(builder, builder->rim.items[i].from, builder->rim.items[i].to);
    for (const wbm_mouth *mouth = outline->mouths; mouth < outline->mouths + 2 * plan->ribbon_count; mouth++) {
        const wbm_slice *ring = wbm_mouth_slice(mouth, true);
        for (size_t i = 1; mouth->is_open && i < ring->layout->zone->morph->ends->ground.count; i++) {
            const wbm_vec3 ends[2] = {wbm_frame_vertex(&ring->station.frame, ring->points[i - 1]),
                                      wbm_frame_vertex(&ring->station.frame, ring->points[i])};
            sum -= number_between(builder, ends[mouth->end], ends[!mouth->end]);
        }
    }
    return sum == 0;
}
