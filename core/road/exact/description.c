/* Checks, copies and hashes a road's exact geometry. */
#include "road/exact/description.h"

#include "base/error.h"
#include "base/hash.h"
#include "road/exact/polynomials.h"
#include "road/section/profile.h"

/* Metres: no plan is shorter, as no corridor is. */
#define SHORTEST_PLAN WBM_SAME_POINT
/* Of any coefficient, so that no sum of them overflows. */
#define GREATEST_TERM 1e30
#define LEAST_SCALE 0.5
#define GREATEST_SCALE 2.0

double wbm_exact_length(const wbm_exact_desc *exact) {
    double length = 0;
    for (size_t i = 0; i < exact->plan_count; i++) length += exact->plan[i].length;
    return length;
}

wbm_range wbm_lane_section_range(const wbm_exact_desc *exact, size_t index, double length) {
    const wbm_lane_section_desc *own = &exact->lane_sections[index];
    return (wbm_range){index ? wbm_clamp(own->distance, 0, length) : 0,
                       index + 1 < exact->lane_section_count ? wbm_clamp(own[1].distance, 0, length) : length};
}

static wbm_status check_terms(const double *terms, size_t count, const char *key, wbm_error *error) {
    for (size_t i = 0; i < count; i++) WBM_TRY(wbm_check_magnitude(terms[i], GREATEST_TERM, key, error));
    return WBM_OK;
}

static wbm_status check_extent(wbm_polynomials list, wbm_range range, double limit, wbm_error *error) {
    if (!list.count || range.to <= range.from) return WBM_OK;
    const wbm_range extent = wbm_polynomials_extent(list, range);
    if (extent.from >= -limit && extent.to <= limit) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "", "reaches %.10g, past the limit of %.10g",
                    extent.to > limit ? extent.to : extent.from, limit);
}

static wbm_status check_cubic(const double terms[4], double last, const char *key, wbm_error *error) {
    WBM_TRY(check_terms(terms, 4, key, error));
    const wbm_polynomial cubic = {0, terms[0], terms[1], terms[2], terms[3]};
    return wbm_within(check_extent((wbm_polynomials){&cubic, 1}, (wbm_range){0, last}, WBM_MAX_ROAD_LENGTH, error),
                      error, key, WBM_NO_INDEX);
}

static wbm_status check_segment(const wbm_plan_segment *segment, wbm_error *error) {
    WBM_TRY(wbm_check_range(segment->kind, WBM_SEGMENT_CLOTHOID, WBM_SEGMENT_PARAM_POLY3, "kind", error));
    WBM_TRY(wbm_check_range(segment->length, 0, WBM_MAX_ROAD_LENGTH, "length", error));
    if (segment->has_start)
        WBM_TRY(wbm_check_position((wbm_position){segment->start.x, segment->start.z}, "start", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(segment->hdg, 0), WBM_MAX_PLAN_TURN, "hdg", error));
    WBM_TRY(check_terms(segment->curvature, 2, "curvature", error));
    const double turn = segment->length * wbm_max(fabs(segment->curvature[0]), fabs(segment->curvature[1]));
    if (turn > WBM_MAX_SEGMENT_TURN) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "curvature", "turns by %.6g radians, past the limit of %g", turn,
                        WBM_MAX_SEGMENT_TURN);
    }
    const double last = segment->kind == WBM_SEGMENT_PARAM_POLY3 && !segment->by_length ? 1 : segment->length;
    WBM_TRY(check_cubic(segment->u, last, "u", error));
    return check_cubic(segment->v, last, "v", error);
}

static wbm_status check_order(const double *distance, bool is_first, size_t stride, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(*distance, WBM_MAX_COORDINATE, "distance", error));
    const double before = is_first ? -INFINITY : *(const double *)((const char *)distance - stride);
    if (*distance >= before) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "distance", "goes back from %.10g to %.10g, and must never fall", before,
                    *distance);
}

static wbm_status check_polynomials(wbm_polynomials list, wbm_range range, double limit, const char *key,
                                    wbm_error *error) {
    WBM_TRY(wbm_check_list(list.items, list.count, WBM_MAX_POLYNOMIALS, key, error));
    for (size_t i = 0; i < list.count; i++) {
        const wbm_polynomial *own = &list.items[i];
        WBM_TRY(wbm_within(check_order(&own->distance, i == 0, sizeof *own, error), error, key, i));
        WBM_TRY(wbm_within(check_terms((double[]){own->a, own->b, own->c, own->d}, 4, "", error), error, key, i));
    }
    return wbm_within(check_extent(list, range, limit, error), error, key, WBM_NO_INDEX);
}

static size_t sections_on(const wbm_profile *profile, int side) {
    size_t count = 0;
    for (size_t i = 0; i < profile->places.count; i++) count += profile->cross_section.strips.items[i].side == side;
    return count;
}

static wbm_status check_sizings(const wbm_lane_section_desc *own, int side, wbm_range range, wbm_error *error) {
    const wbm_section_sizing *list = side < 0 ? own->left : own->right;
    const size_t count = side < 0 ? own->left_count : own->right_count, room = sections_on(own->profile, side);
    const char *key = side < 0 ? "left" : "right";
    WBM_TRY(wbm_check_list(list, count, WBM_MAX_SIDE_SECTIONS, key, error));
    if (count > room)
        return wbm_fail(error, WBM_ERROR_INVALID, key, "has %zu sizes, but the profile has %zu sections there", count,
                        room);
    for (size_t i = 0; i < count; i++) {
        WBM_TRY(
            wbm_within(check_polynomials(list[i].width, range, WBM_MAX_SECTION_SIZE, "width", error), error, key, i));
        WBM_TRY(wbm_within(wbm_check_magnitude(list[i].rise, WBM_MAX_SECTION_SIZE, "rise", error), error, key, i));
    }
    return WBM_OK;
}

static wbm_status check_lane_section(const wbm_exact_desc *exact, size_t i, double length, wbm_error *error) {
    const wbm_lane_section_desc *own = &exact->lane_sections[i];
    WBM_TRY(check_order(&own->distance, i == 0, sizeof *own, error));
    if (!own->profile) return wbm_fail(error, WBM_ERROR_INVALID, "profile", "is missing: a lane section needs one");
    const wbm_range range = wbm_range_moved(wbm_lane_section_range(exact, i, length), -own->distance);
    WBM_TRY(wbm_check_magnitude(own->height, WBM_MAX_SECTION_SIZE, "height", error));
    WBM_TRY(check_sizings(own, -1, range, error));
    return check_sizings(own, 1, range, error);
}

static wbm_status check_needs(const wbm_road_desc *desc, wbm_error *error) {
    const wbm_exact_desc *exact = &desc->exact;
    const char *lone = exact->elevation.count        ? "elevation"
                       : exact->superelevation.count ? "superelevation"
                       : wbm_is_declared(desc)       ? "nodes"
                                                     : NULL;
    if (lone && !exact->plan_count) return wbm_fail(error, WBM_ERROR_INVALID, lone, "needs a plan in place of points");
    if (exact->offset.count && !exact->lane_section_count)
        return wbm_fail(error, WBM_ERROR_INVALID, "offset", "needs lane sections; a profile has an offset of its own");
    if (exact->plan_count && (desc->after.id || wbm_is_ramp(desc)))
        return wbm_fail(error, WBM_ERROR_INVALID, "plan", "says where the road lies, so it follows no other road");
    if (exact->connects && (!exact->nodes[0] || exact->nodes[0] != exact->nodes[1]))
        return wbm_fail(error, WBM_ERROR_INVALID, "nodes", "of a connecting road must both name its junction");
    if (desc->closed && wbm_is_declared(desc))
        return wbm_fail(error, WBM_ERROR_INVALID, "nodes", "a closed road has no ends to name");
    return exact->scale == 0 ? WBM_OK : wbm_check_range(exact->scale, LEAST_SCALE, GREATEST_SCALE, "scale", error);
}

wbm_status wbm_exact_check(const wbm_road_desc *desc, wbm_error *error) {
    const wbm_exact_desc *exact = &desc->exact;
    WBM_TRY(wbm_check_list(exact->plan, exact->plan_count, WBM_MAX_PLAN_SEGMENTS, "plan", error));
    WBM_TRY(
        wbm_check_list(exact->lane_sections, exact->lane_section_count, WBM_MAX_LANE_SECTIONS, "lane_sections", error));
    WBM_TRY(check_needs(desc, error));
    for (size_t i = 0; i < exact->plan_count; i++)
        WBM_TRY(wbm_within(check_segment(&exact->plan[i], error), error, "plan", i));
    /* With points the length is not known yet, and the last width is cut to the limit as it is laid. */
    const wbm_range all = {0, wbm_exact_length(exact)};
    WBM_TRY(check_polynomials(exact->elevation, all, WBM_MAX_COORDINATE, "elevation", error));
    WBM_TRY(check_polynomials(exact->superelevation, all, wbm_radians(WBM_MAX_BANK), "superelevation", error));
    WBM_TRY(check_polynomials(exact->offset, all, WBM_MAX_SIDE_WIDTH, "offset", error));
    for (size_t i = 0; i < exact->lane_section_count; i++)
        WBM_TRY(wbm_within(check_lane_section(exact, i, all.to, error), error, "lane_sections", i));
    return WBM_OK;
}

static void take_polynomials(wbm_arena *arena, wbm_polynomials *list) {
    if (list->count) list->items = wbm_arena_copy(arena, list->items, list->count, sizeof *list->items);
}

/* Gives the most width that they add up to, and about the profile's own for those that have none. */
static double take_sizings(wbm_arena *arena, const wbm_section_sizing **list, size_t count, double length) {
    if (!count) return 0;
    wbm_section_sizing *copies = wbm_arena_copy(arena, *list, count, sizeof *copies);
    double width = 0;
    for (size_t i = 0; i < count; i++) {
        take_polynomials(arena, &copies[i].width);
        width += wbm_max(wbm_polynomials_extent(copies[i].width, (wbm_range){0, length}).to, 0);
    }
    *list = copies;
    return width;
}

static double reach_of(const wbm_profile *profile) {
    return wbm_max(profile->steady.reach.side[0], profile->steady.reach.side[1]);
}

/* Gives about how far the road reaches to either side. */
static double take_lane_sections(wbm_road_spec *spec) {
    wbm_exact_desc *exact = &spec->desc.exact;
    if (!exact->lane_section_count) return reach_of(spec->desc.profile);
    wbm_lane_section_desc *copies =
        wbm_arena_copy(&spec->arena, exact->lane_sections, exact->lane_section_count, sizeof *copies);
    exact->lane_sections = copies;
    const wbm_range all = {0, wbm_exact_length(exact)}, offsets = wbm_polynomials_extent(exact->offset, all);
    double reach = 0;
    for (size_t i = 0; i < exact->lane_section_count; i++) {
        wbm_lane_section_desc *own = &copies[i];
        const double length = wbm_range_length(wbm_lane_section_range(exact, i, all.to));
        const double sized = wbm_max(take_sizings(&spec->arena, &own->left, own->left_count, length),
                                     take_sizings(&spec->arena, &own->right, own->right_count, length));
        reach = wbm_max(reach, sized > 0 ? sized : reach_of(own->profile));
        spec->reads |= own->profile->reads;
    }
    return wbm_min(reach + wbm_max(-offsets.from, offsets.to), WBM_MAX_SIDE_WIDTH);
}

static wbm_status check_traced(const wbm_traced_plan *plan, wbm_error *error) {
    if (plan->turn > WBM_MAX_PLAN_TURN)
        return wbm_fail(error, WBM_ERROR_LIMIT, "plan", "turns by more than the limit of %g radians",
                        WBM_MAX_PLAN_TURN);
    const double length = plan->marks.count ? plan->marks.items[plan->marks.count - 1].traced : 0;
    if (length > WBM_MAX_ROAD_LENGTH)
        return wbm_fail(error, WBM_ERROR_LIMIT, "plan", "is %.0f m long, past the limit of %.0f m", length,
                        WBM_MAX_ROAD_LENGTH);
    if (!(length >= SHORTEST_PLAN))
        return wbm_fail(error, WBM_ERROR_INVALID, "plan", "is %.3g m long, but needs %g m", length, SHORTEST_PLAN);
    for (size_t i = 0; i <= plan->clothoids.count; i++) {
        const wbm_xz place = i < plan->clothoids.count ? plan->clothoids.items[i].start.place : plan->end;
        WBM_TRY(wbm_check_position((wbm_position){place.x, place.z}, "plan", error));
    }
    return WBM_OK;
}

wbm_status wbm_spec_take_exact(wbm_road_spec *spec, wbm_error *error) {
    wbm_arena *arena = &spec->arena;
    wbm_road_desc *desc = &spec->desc;
    wbm_exact_desc *exact = &desc->exact;
    const double reach = take_lane_sections(spec);
    take_polynomials(arena, &exact->offset);
    if (!exact->plan_count) return WBM_OK;
    take_polynomials(arena, &exact->elevation);
    take_polynomials(arena, &exact->superelevation);
    exact->plan = wbm_arena_copy(arena, exact->plan, exact->plan_count, sizeof *exact->plan);
    spec->plan = wbm_plan_trace(arena, exact, desc->closed, exact->connects ? 0 : reach);
    WBM_TRY(check_traced(&spec->plan, error));
    wbm_road_point *points = WBM_ARENA_NEW(arena, wbm_road_point, 2);
    for (int end = 0; end < 2; end++) {
        const wbm_xz place = end ? spec->plan.end : spec->plan.clothoids.items->start.place;
        const double height = wbm_polynomials_at(exact->elevation, end ? wbm_exact_length(exact) : 0, end).value;
        points[end] =
            (wbm_road_point){{place.x, place.z, {exact->elevation.count > 0, height}}, .node = exact->nodes[end]};
    }
    desc->points = points;
    spec->given_count = desc->point_count = desc->closed ? 1 : 2;
    return WBM_OK;
}

static uint64_t hash_polynomials(uint64_t hash, wbm_polynomials list) {
    return list.count ? wbm_hash_bytes(hash, list.items, list.count * sizeof *list.items) : wbm_mix(hash);
}

static uint64_t hash_sizings(uint64_t hash, const wbm_section_sizing *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = wbm_hash_double(hash_polynomials(hash + list[i].level, list[i].width), list[i].rise);
    return wbm_hash_u64(hash, count);
}

uint64_t wbm_exact_hash(uint64_t hash, const wbm_exact_desc *exact) {
    if (!exact->plan_count && !exact->lane_section_count) return hash;
    for (size_t i = 0; i < exact->plan_count; i++) {
        const wbm_plan_segment *own = &exact->plan[i];
        const double numbers[] = {own->kind,         own->has_start ? own->start.x : INFINITY,
                                  own->length,       own->has_start ? own->start.z : INFINITY,
                                  own->by_length,    wbm_or(own->hdg, INFINITY),
                                  own->curvature[0], own->curvature[1]};
        hash = wbm_hash_bytes(hash, numbers, sizeof numbers);
        if (own->kind != WBM_SEGMENT_CLOTHOID)
            hash = wbm_hash_bytes(wbm_hash_bytes(hash, own->u, sizeof own->u), own->v, sizeof own->v);
    }
    for (size_t i = 0; i < exact->lane_section_count; i++) {
        const wbm_lane_section_desc *own = &exact->lane_sections[i];
        hash =
            wbm_hash_double(wbm_hash_u64(hash + own->profile->names, own->profile->cross_section.hash), own->distance);
        hash = hash_sizings(hash_sizings(wbm_hash_double(hash, own->height), own->left, own->left_count), own->right,
                            own->right_count);
    }
    hash = hash_polynomials(hash_polynomials(hash, exact->elevation), exact->superelevation);
    return wbm_hash_double(hash_polynomials(hash + exact->connects, exact->offset), exact->scale);
}
