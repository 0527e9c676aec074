/* The patch of one length of a span, and its key: a hash of only what that length is made from, so that an edit
 * elsewhere on the road finds it again. */
#include "base/hash.h"
#include "road/stations.h"

typedef struct subject {
    const wbm_span *span;
    const wbm_span_length *length;
} subject;

static wbm_station locate(const void *user, double s) {
    const subject *of = user;
    return wbm_span_zone_station(of->span, of->length->zone, s);
}

/* All but its stations. */
static wbm_sweep plan_sweep(const subject *of) {
    const wbm_span *span = of->span;
    const wbm_course *course = span->desc.course;
    const wbm_zone *zone = &of->length->zone->zone;
    wbm_sweep sweep = {.morph = zone->morph,
                       .rhythm = {course->anchor.phase, course->recipe->desc.closed ? course->path.length : 0,
                                  wbm_hash_u64(course->seed, span->desc.seed)},
                       .locate = locate,
                       .user = of,
                       .whole = {zone->from, zone->to},
                       .halfway = wbm_zone_halfway(zone)};
    if (of->length == span->lengths.items) sweep.ends[0] = span->desc.ends[0].beyond;
    if (of->length == &span->lengths.items[span->lengths.count - 1]) sweep.ends[1] = span->desc.ends[1].beyond;
    return sweep;
}

static wbm_sweep sweep_of(wbm_arena *arena, const wbm_span *span, size_t length) {
    const subject of = {span, &span->lengths.items[length]};
    wbm_sweep sweep = plan_sweep(wbm_arena_copy(arena, &of, 1, sizeof of));
    const wbm_stations stations = wbm_stations_place(arena, span, of.length);
    sweep.stations = stations.items;
    sweep.count = stations.count;
    return sweep;
}

wbm_palette wbm_span_palette(const wbm_span *span, size_t length) {
    const wbm_span_zone *zone = span->lengths.items[length].zone;
    return (wbm_palette){zone->profiles, WBM_COUNT_OF(zone->profiles)};
}

static wbm_thresholds thresholds_of(const subject *of) {
    return wbm_course_thresholds(of->span->desc.course, (of->length->from + of->length->to) / 2);
}

/* Of the frames over a range. */
static uint64_t hash_frames(uint64_t hash, const subject *of, wbm_range range) {
    const wbm_course *course = of->span->desc.course;
    hash = wbm_path_hash(hash, &course->path, range.from, range.to);
    hash = wbm_spline_hash(hash, &course->bank, range.from, range.to);
    for (int side = 0; side < 2; side++)
        hash = wbm_spline_hash(hash + 1, &course->squeezes[side], range.from, range.to);
    for (int end = 0; end < 2; end++) {
        const wbm_span_end *goal = &of->span->desc.ends[end];
        const double s = end ? range.to : range.from, distance = fabs(s + of->length->zone->lap - goal->s);
        const wbm_station station = locate(of, s);
        hash = wbm_hash_double(wbm_hash_double(wbm_frame_hash(hash, &station.frame), s), station.twist);
        if (distance >= goal->reach) continue;
        hash = wbm_hash_vec3(wbm_frame_hash(hash, &of->span->pulls[end]),
                             (wbm_vec3){distance, goal->reach, of->span->climbs[end]});
    }
    return hash;
}

static uint64_t key_of(const subject *of) {
    const wbm_span_length *length = of->length;
    const wbm_zone *zone = &length->zone->zone;
    const wbm_sweep sweep = plan_sweep(of);
    const wbm_thresholds thresholds = thresholds_of(of);
    const bool is_steady = zone->morph->is_steady;
    const double numbers[] = {
        length->from,       length->to,       is_steady ? 0 : zone->start, is_steady ? 0 : zone->end,
        sweep.rhythm.phase, sweep.rhythm.lap, thresholds.bridge,           thresholds.tunnel};
    uint64_t hash = wbm_hash_bytes(wbm_hash_u64(zone->morph->hash, sweep.rhythm.seed), numbers, sizeof numbers);
    for (int end = 0; end < 2; end++) hash = wbm_sweep_end_hash(hash, &sweep.ends[end]);
    const double stray = zone->morph->stray;
    return hash_frames(hash, of,
                       (wbm_range){wbm_max(length->from - stray, zone->from), wbm_min(length->to + stray, zone->to)});
}

static wbm_status build(wbm_builder *builder, void *user, wbm_error *error) {
    (void)error;
    const subject *of = user;
    const wbm_thresholds thresholds = thresholds_of(of);
    builder->from = of->length->from;
    builder->to = of->length->to;
    builder->bridge = thresholds.bridge;
    builder->tunnel = thresholds.tunnel;
    const wbm_sweep sweep = sweep_of(builder->arena, of->span, (size_t)(of->length - of->span->lengths.items));
    wbm_sweep_run(builder, &sweep);
    return WBM_OK;
}

wbm_status wbm_span_patch(wbm_context *context, const wbm_span *span, size_t length, const wbm_patch **patch,
                          bool *was_built, wbm_error *error) {
    subject of = {span, &span->lengths.items[length]};
    const wbm_patch_order order = {key_of(&of), wbm_span_palette(span, length),
                                   locate(&of, of.length->from).frame.centre, build, &of};
    return wbm_patch_get(context, &order, patch, was_built, error);
}
