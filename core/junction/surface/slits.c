/* Finds where two edges of a junction's rim run against each other, as leaning verges and collars may by chance. No
 * terrain fits between those, so the ground would look cracked. */
#include "junction/surface/rim.h"

/* Metres: edges make a slit within the first two of each other, if one is as long as the third. */
#define SLIT_WIDTH 0.003
#define SLIT_HEIGHT 2.0
#define SHORTEST_SLIT 0.04
#define SLIT_COSINE 0.9998

static wbm_vec3 middle_of(const wbm_rim_edge *edge) { return wbm_between(edge->from, edge->to, 0.5); }
static wbm_xz run_of(const wbm_rim_edge *edge) { return wbm_xz_of(wbm_sub(edge->to, edge->from)); }

static bool runs_against(const wbm_rim_edge *own, const wbm_rim_edge *other) {
    const double facing = -wbm_xz_dot(run_of(own), run_of(other));
    if (facing <= 0) return false;
    const double length = wbm_xz_length(run_of(own));
    if (length < SHORTEST_SLIT || facing < SLIT_COSINE * length * wbm_xz_length(run_of(other))) return false;
    const wbm_vec3 middle = middle_of(own);
    const double share = wbm_xz_project(wbm_xz_of(other->from), wbm_xz_of(other->to), wbm_xz_of(middle));
    const wbm_vec3 apart = wbm_sub(wbm_between(other->from, other->to, wbm_clamp(share, 0, 1)), middle);
    return wbm_xz_length(wbm_xz_of(apart)) < SLIT_WIDTH && fabs(apart.y) < SLIT_HEIGHT;
}

wbm_slits wbm_find_slits(wbm_arena *arena, const wbm_builder *builder) {
    const wbm_rim_edge *rim = builder->rim.items;
    const size_t count = builder->rim.count;
    wbm_slits slits = {0};
    if (!count) return slits;
    wbm_area *areas = wbm_arena_alloc(arena, count, sizeof *areas);
    for (size_t i = 0; i < count; i++) areas[i] = wbm_area_between(wbm_xz_of(rim[i].from), wbm_xz_of(rim[i].to));
    const wbm_buckets near = wbm_buckets_make(arena, areas, count);
    for (size_t i = 0; i < count; i++) {
        const wbm_xz place = wbm_xz_of(middle_of(&rim[i]));
        for (size_t k = wbm_buckets_find(&near, wbm_area_around(place, SLIT_WIDTH)); k-- > 0;) {
            if (runs_against(&rim[i], &rim[near.found[k]]))
                WBM_APPEND(arena, &slits, (wbm_slit){place, {i, near.found[k]}});
        }
    }
    return slits;
}

/* Whether any triangle has both corners. */
static bool are_joined(const wbm_builder *builder, wbm_vec3 a, wbm_vec3 b) {
    for (size_t i = 0; i < builder->indices.count; i += 3) {
        bool has[2] = {false, false};
        for (size_t k = i; k < i + 3; k++) {
            const wbm_vec3 corner =
                wbm_add(builder->origin, wbm_from_floats(builder->vertices.items[builder->indices.items[k]].position));
            has[0] |= wbm_vec3_equal(corner, a);
            has[1] |= wbm_vec3_equal(corner, b);
        }
        if (has[0] && has[1]) return true;
    }
    return false;
}

/* Where the second edge goes on from the first, a triangle joins them. The second is left with no length. */
static void stitch(const wbm_node_plan *plan, wbm_builder *builder, wbm_rim_edge *first, wbm_rim_edge *second) {
    if (!wbm_vec3_equal(first->to, second->from) || wbm_vec3_equal(first->from, first->to)) return;
    const wbm_vec3 corners[3] = {first->from, second->to, first->to};
    const wbm_vec3 face = wbm_cross(wbm_sub(corners[1], corners[0]), wbm_sub(corners[2], corners[0]));
    if (-face.y >= WBM_FACING_DOWN * wbm_length(face) || are_joined(builder, corners[0], corners[1])) return;
    wbm_builder_begin(builder, WBM_MESH_SURFACE, wbm_layout_slot(plan->ranked[0]->slices.items->layout), NULL);
    wbm_add_filler_triangle(plan, builder, corners);
    first->to = second->from = second->to;
}

void wbm_stitch_slits(const wbm_node_plan *plan, const wbm_slits *slits, wbm_builder *builder) {
    wbm_rim_edge *rim = builder->rim.items;
    for (size_t i = 0; i < slits->count; i++) {
        const size_t *edges = slits->items[i].edges;
        for (int first = 0; first < 2; first++) stitch(plan, builder, &rim[edges[first]], &rim[edges[!first]]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < builder->rim.count; i++) {
        if (!wbm_vec3_equal(rim[i].from, rim[i].to)) rim[kept++] = rim[i];
    }
    builder->rim.count = kept;
}
