#include "network/tracks.h"

#include "network/carriageway.h"
#include "registry/context.h"

#include <string.h>

/* Metres. */
#define TRACK_LENGTH 64.0
#define SHORTEST_CHORD 0.25
#define CHANGING_CHORD 8.0
/* The most that one chord may turn, in radians, so that its edges stay near the road's. */
#define CHORD_TURN 0.2

typedef struct tracking {
    wbm_laid_road *road;
    wbm_arena scratch;
    WBM_ARRAY(wbm_track_point) points;
    const wbm_zone *zone;
    double verge; /* Of that zone. */
} tracking;

static void add_point(tracking *work, double s) {
    const wbm_course *course = work->road->course;
    const wbm_zone *zone = wbm_zone_at(&course->zones, s);
    if (zone != work->zone) work->verge = wbm_widest_verge(zone->morph);
    work->zone = zone;
    const wbm_path_point point = wbm_path_at(&course->path, s);
    const double bank = wbm_spline_at(&course->bank, s).value, weight = wbm_zone_blend(zone, s).weight;
    const wbm_sincos tilt = bank == 0 ? (wbm_sincos){0, 1} : wbm_sincos_of_degrees(bank);
    const wbm_cut *ends = zone->morph->ends;
    const double offsets[2] = {wbm_lerp(wbm_cut_left(&ends[0]), wbm_cut_left(&ends[1]), weight),
                               wbm_lerp(wbm_cut_right(&ends[0]), wbm_cut_right(&ends[1]), weight)};
    wbm_track_point made = {.s = s,
                            .place = wbm_xz_of(point.position),
                            .right = wbm_xz_right(point.direction),
                            .height = point.position.y,
                            .tilt = -tilt.sin / tilt.cos,
                            .verge = work->verge};
    for (int side = 0; side < 2; side++)
        made.edges[side] = offsets[side] * tilt.cos * (1 - wbm_spline_at(&course->squeezes[side], s).value);
    WBM_APPEND(&work->scratch, &work->points, made);
}

/* Adds the points after `from`, up to `to`. */
static void add_points(tracking *work, double from, double to) {
    const wbm_course *course = work->road->course;
    const wbm_path_extremes most = wbm_path_survey(&course->path, from, to);
    const double length = to - from, turning = wbm_max(most.curvature[0], most.curvature[1]);
    double chord = wbm_min(sqrt(8 * WBM_TRACK_ERROR / (turning + most.crest + 1e-9)), CHORD_TURN / (turning + 1e-9));
    const wbm_zone *zone = wbm_zone_at(&course->zones, from);
    if (!zone->morph->is_steady || zone->to < to || wbm_spline_survey(&course->bank, from, to).slope > 0)
        chord = wbm_min(chord, CHANGING_CHORD);
    const size_t count = (size_t)ceil(length / wbm_max(chord, SHORTEST_CHORD));
    if (count > 16) {
        /* One tight bend should not crowd the whole track. */
        add_points(work, from, from + length / 2);
        add_points(work, from + length / 2, to);
        return;
    }
    for (size_t i = 1; i <= count; i++) add_point(work, wbm_lerp(from, to, (double)i / (double)count));
}

wbm_range wbm_track_heights(const wbm_track_point *points, size_t count) {
    wbm_range line = {INFINITY, -INFINITY};
    double tilt = 0, reach = 0;
    for (const wbm_track_point *point = points; point < points + count; point++) {
        line = wbm_range_union(line, (wbm_range){point->height, point->height});
        tilt = wbm_max(tilt, fabs(point->tilt));
        reach = wbm_max(reach, wbm_max(fabs(point->edges[0]), fabs(point->edges[1])));
    }
    return (wbm_range){line.from - tilt * reach, line.to + tilt * reach};
}

static void destroy_track(void *object) { wbm_free(((wbm_track *)object)->allocator, object); }

/* False when out of memory. */
static bool add_track(tracking *work) {
    wbm_laid_road *road = work->road;
    const size_t count = work->points.count;
    wbm_track *track = wbm_alloc(road->arena.allocator, 1, sizeof *track + count * sizeof *track->points);
    if (!track) return false;
    wbm_counted_init(&track->located.counted, destroy_track);
    track->allocator = road->arena.allocator;
    track->road = road;
    track->count = count;
    memcpy(track->points, work->points.items, count * sizeof *track->points);
    track->heights = wbm_track_heights(track->points, count);
    road->tracks.items[road->tracks.count++] = track;

    wbm_bounds bounds = WBM_NO_BOUNDS;
    double verge = 0;
    for (const wbm_track_point *point = track->points; point < track->points + count; point++) {
        for (int side = 0; side < 2; side++)
            bounds =
                wbm_bounds_with(bounds, wbm_xz_at(wbm_xz_along(point->place, point->right, point->edges[side]), 0));
        verge = wbm_max(verge, point->verge);
    }
    track->located.area = wbm_area_grown(wbm_area_of(bounds), wbm_track_margin(verge) + 1.2 * verge);
    road->area = road->tracks.count == 1 ? track->located.area : wbm_area_union(road->area, track->located.area);
    return true;
}

static int compare_places(const void *a, const void *b) {
    const wbm_named_place *first = a, *second = b;
    return first->node != second->node ? WBM_COMPARE(first->node, second->node) : WBM_COMPARE(first->s, second->s);
}

static wbm_status lay_tracks(void *user, wbm_error *error) {
    (void)error;
    tracking *work = user;
    wbm_laid_road *road = work->road;
    work->scratch.escape = road->arena.escape;
    const double length = wbm_laid_length(road);
    const size_t count = (size_t)ceil(length / TRACK_LENGTH);
    WBM_ARENA_RESERVE(&road->arena, &road->tracks, count);
    add_point(work, 0);
    for (size_t i = 1; i <= count; i++) {
        work->points.items[0] = work->points.items[work->points.count - 1];
        work->points.count = 1;
        add_points(work, work->points.items->s, wbm_lerp(0, length, (double)i / (double)count));
        wbm_arena_require(&road->arena, add_track(work));
    }
    const wbm_road_desc *desc = wbm_laid_desc(road);
    for (size_t i = 0; i < desc->point_count; i++) {
        if (desc->points[i].node)
            WBM_APPEND(&road->arena, &road->places, (wbm_named_place){desc->points[i].node, road->course->point_s[i]});
    }
    wbm_sort(road->places.items, road->places.count, sizeof *road->places.items, compare_places);
    return WBM_OK;
}

static void destroy_road(void *object) {
    wbm_laid_road *road = object;
    for (size_t i = 0; i < road->tracks.count; i++) wbm_drop(road->tracks.items[i]);
    wbm_drop(road->course);
    wbm_arena_free(&road->arena);
    wbm_free(road->arena.allocator, road);
}

wbm_status wbm_laid_road_create(wbm_context *context, wbm_road id, const wbm_course *course, const wbm_laid_road **road,
                                wbm_error *error) {
    wbm_laid_road *made = WBM_NEW(context->allocator, wbm_laid_road);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_road);
    made->arena.allocator = context->allocator;
    made->id = id;
    made->serial = wbm_context_serial(context);
    made->course = wbm_hold(course);
    tracking work = {.road = made, .scratch.allocator = context->allocator};
    const wbm_status status = wbm_arena_run(&made->arena, lay_tracks, &work, error);
    wbm_arena_free(&work.scratch);
    if (status == WBM_OK) {
        *road = made;
    } else {
        wbm_drop(made);
    }
    return status;
}
