/* Distance nodes: from a list of points to grouped segments. */
#include "base/error.h"
#include "base/hash.h"
#include "base/maths/vector.h"
#include "field/node.h"
#include "registry/registry.h"

#define LEAST_GROUP 8
/* Metres round a group: far more than rounding can move a distance, so passing a group over never changes one. */
#define GROUP_MARGIN 0.001

static wbm_field_segment segment_between(wbm_xz from, wbm_xz to) {
    const wbm_xz step = wbm_xz_sub(to, from);
    const double square = wbm_xz_dot(step, step);
    return (wbm_field_segment){from, to, square > 1e-30 ? 1 / square : 0};
}

static wbm_area area_round(const wbm_field_segment *segments, size_t count) {
    wbm_bounds bounds = wbm_bounds_with(WBM_NO_BOUNDS, wbm_xz_at(segments[0].from, 0));
    for (size_t i = 0; i < count; i++) bounds = wbm_bounds_with(bounds, wbm_xz_at(segments[i].to, 0));
    return wbm_area_grown(wbm_area_of(bounds), GROUP_MARGIN);
}

wbm_status wbm_field_distance(wbm_registry *registry, const wbm_distance_desc *desc, wbm_field **field,
                              wbm_error *error) {
    const size_t points = desc->point_count, least = desc->closed ? 3 : 1;
    WBM_TRY(wbm_check_list(desc->points, points, WBM_MAX_DISTANCE_POINTS, "points", error));
    if (points < least) return wbm_fail(error, WBM_ERROR_INVALID, "points", "has %zu, but needs %zu", points, least);
    uint64_t hash = desc->closed;
    for (size_t i = 0; i < points; i++) {
        WBM_TRY(wbm_within(wbm_field_check_place(desc->points[i], "", error), error, "points", i));
        hash = wbm_hash_double(wbm_hash_double(hash, desc->points[i].x), desc->points[i].z);
    }

    const size_t count = desc->closed || points == 1 ? points : points - 1;
    const size_t size = (size_t)wbm_max(sqrt((double)count), LEAST_GROUP), group_count = (count + size - 1) / size;
    const size_t bytes = count * sizeof(wbm_field_segment) + group_count * sizeof(wbm_area);
    wbm_field_segment *segments = wbm_alloc(wbm_registry_allocator(registry), 1, bytes);
    if (!segments) return wbm_fail_memory(error);
    wbm_area *groups = (wbm_area *)(segments + count);
    for (size_t i = 0; i < count; i++) segments[i] = segment_between(desc->points[i], desc->points[(i + 1) % points]);
    for (size_t first = 0; first < count; first += size) {
        groups[first / size] = area_round(segments + first, count - first < size ? count - first : size);
    }
    const wbm_field node = {
        .op = WBM_OP_DISTANCE,
        .hash = hash,
        .data = segments,
        .data_bytes = bytes,
        .outline = {segments, groups, count, group_count, size, desc->closed},
    };
    return wbm_field_from_node(registry, &node, field, error);
}
