/* Fields of regions: the signed distance to the nearest side, or the value of the region that it bounds.
 *
 * A quadtree holds the sides. A leaf lists those that can be nearest to any place in it: by the triangle inequality,
 * those that are no further from its middle than the nearest one plus its diagonal. A leaf with no side within reach
 * has one value throughout, so a sample costs a descent and a few sides, however many the regions have.
 *
 * A place is inside if it lies to the left of its nearest side. Where that is nearest at a corner, the side whose line
 * lies furthest from the place decides, as it is the first one that turning round the corner would meet. */
#include "field/regions.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/maths/vector.h"
#include "registry/registry.h"

#include <string.h>

enum { LEAF_SIDES = 10, DEEPEST = 32, LEAVES_PER_REACH = 8 };
/* Metres: distances that differ by less are equal but for rounding. */
#define TIE 1e-7

typedef struct region_side {
    wbm_xz from, step;
    double inverse_length, value;
} region_side;

typedef struct quad {
    uint32_t first, count; /* Of a leaf's sides in the list. With no sides: of its four children, or else 0. */
    float constant;        /* Of a leaf with no sides. */
} quad;

struct wbm_region_tree {
    const region_side *sides;
    const quad *quads;
    const uint32_t *listed;
    wbm_xz middle;
    double half, reach; /* Half of the root's width. */
    bool gives_values;
};

typedef struct tree_builder {
    wbm_arena arena;
    wbm_registry *registry;
    const wbm_regions_desc *desc;
    wbm_region_tree tree;
    WBM_ARRAY(region_side) sides;
    WBM_ARRAY(quad) quads;
    WBM_ARRAY(uint32_t) listed, candidates; /* The second is a stack of those of each quad on the way down. */
    wbm_field node;
} tree_builder;

static inline double squared_distance_to(const region_side *side, wbm_xz place) {
    const wbm_xz away = wbm_xz_sub(place, side->from);
    const double share = wbm_clamp(wbm_xz_dot(away, side->step) * side->inverse_length * side->inverse_length, 0, 1);
    const wbm_xz gap = wbm_xz_along(away, side->step, -share);
    return wbm_xz_dot(gap, gap);
}

static double distance_to(const region_side *side, wbm_xz place) { return sqrt(squared_distance_to(side, place)); }

static float value_among(const wbm_region_tree *tree, const uint32_t *listed, size_t count, wbm_xz place) {
    double nearest = INFINITY, right = 1, value = 0;
    for (size_t i = 0; i < count; i++) {
        const region_side *side = &tree->sides[listed[i]];
        /* Most sides are far off, and need no root. */
        const double squared = squared_distance_to(side, place);
        if (squared > (nearest + 2 * TIE) * (nearest + 2 * TIE)) continue;
        const double distance = sqrt(squared);
        if (distance > nearest + TIE) continue;
        const double aside = wbm_xz_cross(side->step, wbm_xz_sub(place, side->from)) * side->inverse_length;
        /* Of a side that two regions share, the one that holds the place counts. */
        if (distance > nearest - TIE && fabs(aside) < fabs(right) + (aside < 0 ? -TIE : TIE)) continue;
        nearest = distance;
        right = aside;
        value = side->value;
    }
    if (tree->gives_values) return right < 0 || nearest <= tree->reach ? (float)value : 0;
    return (float)(right < 0 ? 0 - wbm_min(nearest, tree->reach) : wbm_min(nearest, tree->reach));
}

static wbm_xz middle_of_child(wbm_xz middle, double half, unsigned child) {
    return (wbm_xz){middle.x + (child & 1 ? half : -half) / 2, middle.z + (child & 2 ? half : -half) / 2};
}

/* Its parent's candidates are those from `inherited` to the top of the stack. */
static void build_quad(tree_builder *build, size_t index, wbm_xz middle, double half, size_t inherited, int depth) {
    const size_t own = build->candidates.count;
    const double corner = half * 1.4143;
    double nearest = INFINITY;
    for (size_t i = inherited; i < own; i++)
        nearest = wbm_min(nearest, distance_to(&build->sides.items[build->candidates.items[i]], middle));
    if (nearest - corner > build->tree.reach) {
        build->quads.items[index].constant =
            value_among(&build->tree, build->candidates.items + inherited, own - inherited, middle);
        return;
    }
    for (size_t i = inherited; i < own; i++) {
        const uint32_t side = build->candidates.items[i];
        if (distance_to(&build->sides.items[side], middle) <= nearest + 2 * corner)
            WBM_APPEND(&build->arena, &build->candidates, side);
    }
    const size_t count = build->candidates.count - own;
    if (count <= LEAF_SIDES || half <= wbm_max(build->tree.reach / LEAVES_PER_REACH, WBM_MIN_REGION_REACH) ||
        depth == DEEPEST) {
        build->quads.items[index] = (quad){(uint32_t)build->listed.count, (uint32_t)count};
        for (size_t i = 0; i < count; i++) WBM_APPEND(&build->arena, &build->listed, build->candidates.items[own + i]);
    } else {
        const size_t first = build->quads.count;
        build->quads.items[index].first = (uint32_t)first;
        for (unsigned child = 0; child < 4; child++) WBM_APPEND(&build->arena, &build->quads, (quad){0});
        for (unsigned child = 0; child < 4; child++)
            build_quad(build, first + child, middle_of_child(middle, half, child), half / 2, own, depth + 1);
    }
    build->candidates.count = own;
}

static void add_sides(tree_builder *build, const wbm_region_data *region, double value) {
    uint64_t *hash = &build->node.hash;
    *hash = wbm_hash_double(*hash, value);
    for (const wbm_contour *ring = region->rings; ring < region->rings + region->ring_count; ring++) {
        *hash = wbm_hash_u64(*hash, ring->point_count);
        for (size_t i = 0; i < ring->point_count; i++) {
            const wbm_xz from = ring->points[i], step = wbm_xz_sub(ring->points[(i + 1) % ring->point_count], from);
            *hash = wbm_hash_double(wbm_hash_double(*hash, from.x), from.z);
            WBM_APPEND(&build->arena, &build->candidates, (uint32_t)build->sides.count);
            WBM_APPEND(&build->arena, &build->sides, (region_side){from, step, 1 / wbm_xz_length(step), value});
        }
    }
}

static wbm_region_tree *pack_tree(wbm_packer *packer, const tree_builder *build) {
    wbm_region_tree *data = wbm_pack(packer, NULL, 1, sizeof *data), packed = build->tree;
    packed.sides = wbm_pack(packer, build->sides.items, build->sides.count, sizeof *packed.sides);
    packed.quads = wbm_pack(packer, build->quads.items, build->quads.count, sizeof *packed.quads);
    packed.listed = wbm_pack(packer, build->listed.items, build->listed.count, sizeof *packed.listed);
    if (data) *data = packed;
    return data;
}

static wbm_status build_tree(void *user, wbm_error *error) {
    tree_builder *build = user;
    const wbm_regions_desc *desc = build->desc;
    wbm_area bounds = wbm_area_of(WBM_NO_BOUNDS);
    for (size_t i = 0; i < desc->region_count; i++) {
        const wbm_region_data *region = wbm_region_get(desc->regions[i]);
        if (region->ring_count) bounds = wbm_area_union(bounds, wbm_area_grown(region->bounds, desc->reach + 1));
        add_sides(build, region, desc->values ? desc->values[i] : 0);
    }
    if (!build->sides.count) bounds = (wbm_area){0};
    wbm_region_tree *tree = &build->tree;
    *tree = (wbm_region_tree){build->sides.items,
                              .middle = {floor((bounds.x0 + bounds.x1) / 2), floor((bounds.z0 + bounds.z1) / 2)},
                              .half = 1, desc->reach, desc->values != NULL};
    /* A power of two, so that every quad's edges are exact. */
    while (2 * tree->half < wbm_max(bounds.x1 - bounds.x0, bounds.z1 - bounds.z0)) tree->half *= 2;
    WBM_APPEND(&build->arena, &build->quads, (quad){0});
    /* With no sides the stack stays empty, but still needs an address. */
    WBM_ARENA_RESERVE(&build->arena, &build->candidates, 1);
    build_quad(build, 0, tree->middle, tree->half, 0, 0);

    wbm_packer packer = {0};
    pack_tree(&packer, build);
    if (!wbm_packer_allocate(&packer, build->arena.allocator)) return wbm_fail_memory(error);
    build->node.regions = build->node.data = pack_tree(&packer, build);
    build->node.data_bytes = packer.size;
    return WBM_OK;
}

wbm_status wbm_field_regions(wbm_registry *registry, const wbm_regions_desc *desc, wbm_field **field,
                             wbm_error *error) {
    WBM_TRY(wbm_check_list((const void *)desc->regions, desc->region_count, WBM_MAX_REGION_POINTS, "regions", error));
    WBM_TRY(wbm_check_range(desc->reach, WBM_MIN_REGION_REACH, WBM_MAX_REGION_OFFSET, "reach", error));
    size_t points = 0;
    for (size_t i = 0; i < desc->region_count; i++) {
        if (!desc->regions[i])
            return wbm_within(wbm_fail(error, WBM_ERROR_INVALID, "", "is missing"), error, "regions", i);
        if (desc->values)
            WBM_TRY(wbm_within(wbm_check_magnitude(desc->values[i], 1e30, "", error), error, "values", i));
        points += wbm_region_get(desc->regions[i])->point_count;
        if (points > WBM_MAX_REGION_POINTS)
            return wbm_fail(error, WBM_ERROR_LIMIT, "regions", "have more points than the limit of %d",
                            WBM_MAX_REGION_POINTS);
    }
    tree_builder build = {{wbm_registry_allocator(registry)},
                          registry,
                          desc,
                          .node = {.op = WBM_OP_REGIONS, .hash = wbm_hash_double(desc->values != NULL, desc->reach)}};
    const wbm_status status = wbm_arena_run(&build.arena, build_tree, &build, error);
    wbm_arena_free(&build.arena);
    return status == WBM_OK ? wbm_field_from_node(registry, &build.node, field, error) : status;
}

static bool lies_within(wbm_xz middle, double half, wbm_xz place) {
    return place.x >= middle.x - half && place.x < middle.x + half && place.z >= middle.z - half &&
           place.z < middle.z + half;
}

void wbm_regions_fill(const wbm_region_tree *tree, const wbm_field_places *places, float *out) {
    /* Neighbours mostly lie in one leaf. */
    const quad *leaf = tree->quads;
    wbm_xz middle = {0};
    double half = 0;
    for (size_t i = 0; i < places->stride * places->rows; i++) {
        const wbm_xz place = {places->x[i], places->z[i]};
        if (!lies_within(middle, half, place)) {
            if (!lies_within(tree->middle, tree->half, place)) {
                out[i] = tree->gives_values ? 0 : (float)tree->reach;
                continue;
            }
            for (leaf = tree->quads, middle = tree->middle, half = tree->half; !leaf->count && leaf->first; half /= 2) {
                const unsigned child = (unsigned)(place.x >= middle.x) | (unsigned)(place.z >= middle.z) << 1;
                leaf = &tree->quads[leaf->first + child];
                middle = middle_of_child(middle, half, child);
            }
        }
        out[i] = leaf->count ? value_among(tree, tree->listed + leaf->first, leaf->count, place) : leaf->constant;
    }
}
