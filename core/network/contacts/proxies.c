/* Lays a road's proxies: polylines of about 64 m, whose points also carry the ground's edges and tilt. A chord of
 * length l strays from an arc of curvature k by k l^2 / 8, so the greatest curvature over a length gives the chords
 * that keep within WBM_PROXY_ERROR. A length that would need many is halved first. */
#include "network/contacts/proxies.h"

#include "network/rules/road_rules.h"
#include "registry/context.h"
#include "road/section/carriageway.h"

/* Metres. */
#define PROXY_LENGTH 64.0
#define SHORTEST_CHORD 0.25
#define CHANGING_CHORD 8.0
/* The most that one chord may turn, in radians, so that its edges stay near the road's. */
#define CHORD_TURN 0.2

typedef struct proxy_builder {
    wbm_aligned_road *road;
    wbm_arena *scratch;
    WBM_ARRAY(wbm_proxy_point) points;
    const wbm_zone *zone;
    double verge; /* Of that zone. */
} proxy_builder;

static void add_point(proxy_builder *work, double s) {
    const wbm_alignment *alignment = work->road->alignment;
    const wbm_zone *zone = wbm_zone_at(&alignment->zones, s);
    if (zone != work->zone) work->verge = wbm_widest_verge(zone->morph);
    work->zone = zone;
    const wbm_path_point point = wbm_path_at(&alignment->path, s);
    const double bank = wbm_spline_at(&alignment->bank, s).value, weight = wbm_zone_blend(zone, s).weight;
    const wbm_sincos tilt = bank == 0 ? (wbm_sincos){0, 1} : wbm_sincos_of_degrees(bank);
    const wbm_cross_section *ends = zone->morph->ends;
    const double offsets[2] = {wbm_lerp(wbm_cross_section_left(&ends[0]), wbm_cross_section_left(&ends[1]), weight),
                               wbm_lerp(wbm_cross_section_right(&ends[0]), wbm_cross_section_right(&ends[1]), weight)};
    wbm_proxy_point made = {.s = s,
                            .place = wbm_xz_of(point.position),
                            .right = wbm_xz_right(point.direction),
                            .height = point.position.y,
                            .tilt = -tilt.sin / tilt.cos,
                            .verge = work->verge};
    for (int side = 0; side < 2; side++)
        made.edges[side] = offsets[side] * tilt.cos * (1 - wbm_spline_at(&alignment->squeezes[side], s).value);
    WBM_APPEND(work->scratch, &work->points, made);
}

/* Whether an edge moves so far in so short a zone that a chord past it would miss ground that a road may end on. */
static bool ends_square(const wbm_zone *zone) {
    const wbm_cross_section *ends = zone->morph->ends;
    const double move = wbm_max(fabs(wbm_cross_section_left(&ends[1]) - wbm_cross_section_left(&ends[0])),
                                fabs(wbm_cross_section_right(&ends[1]) - wbm_cross_section_right(&ends[0])));
    return move > wbm_max(zone->to - zone->from, SHORTEST_CHORD);
}

/* An end of such a zone between two places, or else `from`. */
static double square_end_between(const wbm_zones *zones, double from, double to) {
    for (const wbm_zone *zone = wbm_zone_at(zones, from); zone < zones->items + zones->count && zone->from < to;
         zone++) {
        if (!ends_square(zone)) continue;
        if (zone->from > from + SHORTEST_CHORD && zone->from < to - SHORTEST_CHORD) return zone->from;
        if (zone->to > from + SHORTEST_CHORD && zone->to < to - SHORTEST_CHORD) return zone->to;
    }
    return from;
}

/* Adds the points after `from`, up to `to`. */
static void add_points(proxy_builder *work, double from, double to) {
    const wbm_alignment *alignment = work->road->alignment;
    const wbm_path_extremes most = wbm_path_extremes_between(&alignment->path, from, to);
    const double length = to - from, turning = wbm_max(most.curvature[0], most.curvature[1]);
    double chord = wbm_min(sqrt(8 * WBM_PROXY_ERROR / (turning + most.crest + 1e-9)), CHORD_TURN / (turning + 1e-9));
    const wbm_zone *zone = wbm_zone_at(&alignment->zones, from);
    if (!zone->morph->is_steady || zone->to < to || wbm_spline_extremes_between(&alignment->bank, from, to).slope > 0)
        chord = wbm_min(chord, CHANGING_CHORD);
    const size_t count = (size_t)ceil(length / wbm_max(chord, SHORTEST_CHORD));
    const double square_end = square_end_between(&alignment->zones, from, to);
    /* One tight bend should not crowd the whole proxy. */
    if (square_end > from || count > 16) {
        const double split = square_end > from ? square_end : from + length / 2;
        add_points(work, from, split);
        add_points(work, split, to);
        return;
    }
    for (size_t i = 1; i <= count; i++) add_point(work, wbm_lerp(from, to, (double)i / (double)count));
}

wbm_range wbm_proxy_heights(const wbm_proxy_point *points, size_t count) {
    wbm_range line = {INFINITY, -INFINITY};
    double tilt = 0, reach = 0;
    for (const wbm_proxy_point *point = points; point < points + count; point++) {
        line = wbm_range_union(line, (wbm_range){point->height, point->height});
        tilt = wbm_max(tilt, fabs(point->tilt));
        reach = wbm_max(reach, wbm_max(fabs(point->edges[0]), fabs(point->edges[1])));
    }
    return (wbm_range){line.from - tilt * reach, line.to + tilt * reach};
}

static void destroy_proxy(void *object) { wbm_free(((wbm_proxy *)object)->allocator, object); }

/* False when out of memory. */
static bool add_proxy(wbm_aligned_road *road, const wbm_proxy_point *points, size_t count) {
    wbm_proxy *proxy = WBM_NEW(road->arena.allocator, wbm_proxy);
    if (!proxy) return false;
    wbm_counted_init(&proxy->located.counted, destroy_proxy);
    proxy->allocator = road->arena.allocator;
    proxy->road = road;
    proxy->count = count;
    proxy->points = points;
    proxy->heights = wbm_proxy_heights(proxy->points, count);
    road->proxies.items[road->proxies.count++] = proxy;

    wbm_bounds bounds = WBM_NO_BOUNDS;
    double verge = 0;
    for (const wbm_proxy_point *point = proxy->points; point < proxy->points + count; point++) {
        for (int side = 0; side < 2; side++)
            bounds =
                wbm_bounds_with(bounds, wbm_xz_at(wbm_xz_along(point->place, point->right, point->edges[side]), 0));
        verge = wbm_max(verge, point->verge);
    }
    proxy->located.area = wbm_area_grown(wbm_area_of(bounds), wbm_proxy_reach(verge));
    road->area = road->proxies.count == 1 ? proxy->located.area : wbm_area_union(road->area, proxy->located.area);
    return true;
}

static int compare_places(const void *a, const void *b) {
    const wbm_named_place *first = a, *second = b;
    return first->node != second->node ? WBM_COMPARE(first->node, second->node) : WBM_COMPARE(first->s, second->s);
}

static wbm_status lay_proxies(void *user, wbm_error *error) {
    (void)error;
    proxy_builder *work = user;
    wbm_aligned_road *road = work->road;
    work->scratch = wbm_arena_scratch(&road->arena);
    const double length = wbm_aligned_length(road);
    const size_t count = (size_t)ceil(length / PROXY_LENGTH);
    WBM_ARENA_RESERVE(&road->arena, &road->proxies, count);
    size_t *ends = WBM_ARENA_NEW(work->scratch, size_t, count + 1);
    add_point(work, 0);
    for (size_t i = 1; i <= count; i++) {
        add_points(work, work->points.items[ends[i - 1]].s, wbm_lerp(0, length, (double)i / (double)count));
        ends[i] = work->points.count - 1;
    }
    const wbm_proxy_point *points =
        wbm_arena_copy(&road->arena, work->points.items, work->points.count, sizeof *points);
    for (size_t i = 0; i < count; i++)
        wbm_arena_require(&road->arena, add_proxy(road, points + ends[i], ends[i + 1] - ends[i] + 1));
    const wbm_road_desc *desc = wbm_aligned_desc(road);
    for (size_t i = 0; i < desc->point_count; i++) {
        if (desc->points[i].node)
            WBM_APPEND(&road->arena, &road->places,
                       (wbm_named_place){desc->points[i].node, road->alignment->point_s[i]});
    }
    wbm_place_road_rules(road);
    wbm_sort(road->places.items, road->places.count, sizeof *road->places.items, compare_places);
    road->tolerances = road->places.count ? WBM_DECLARED_TOLERANCES : WBM_DRAWN_TOLERANCES;
    return WBM_OK;
}

static void destroy_road(void *object) {
    wbm_aligned_road *road = object;
    for (size_t i = 0; i < road->proxies.count; i++) wbm_drop(road->proxies.items[i]);
    wbm_drop(road->alignment);
    wbm_arena_free(&road->arena);
    wbm_free(road->arena.allocator, road);
}

wbm_status wbm_aligned_road_create(wbm_context *context, wbm_road id, uint64_t identity, const wbm_alignment *alignment,
                                   const wbm_aligned_road **road, wbm_error *error) {
    wbm_aligned_road *made = WBM_NEW(context->allocator, wbm_aligned_road);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_road);
    made->arena.allocator = context->allocator;
    made->id = id;
    made->identity = identity;
    made->serial = wbm_context_serial(context);
    made->alignment = wbm_hold(alignment);
    proxy_builder work = {.road = made};
    const wbm_status status = wbm_arena_run(&made->arena, lay_proxies, &work, error);
    if (status == WBM_OK) {
        *road = made;
    } else {
        wbm_drop(made);
    }
    return status;
}

wbm_proxy_span wbm_proxies_over(const wbm_aligned_road *road, wbm_range range) {
    const double length = wbm_aligned_length(road), count = (double)road->proxies.count;
    if (range.to < 0 || range.from > length) return (wbm_proxy_span){0};
    return (wbm_proxy_span){(size_t)wbm_clamp(range.from / length * count, 0, count - 1),
                            (size_t)wbm_clamp(range.to / length * count + 1, 1, count)};
}
