/* Makes a span's zones and lengths, and reads it at a place. */
#include "road/span.h"

#include "base/hash.h"

/* Metres: lengths end at multiples of the first, so that a moved end leaves the others alone, but no nearer than the
 * second to where they must end anyway. */
#define PATCH_LENGTH 128.0
#define SHORTEST_PATCH 16.0

static double length_of(const wbm_span_desc *desc) { return desc->ends[1].s - desc->ends[0].s; }

static void measure_pull(wbm_span *span, int end) {
    wbm_span_end *goal = &span->desc.ends[end];
    goal->reach = wbm_min(goal->reach, length_of(&span->desc));
    if (goal->reach <= 0) return;
    const wbm_frame own = wbm_course_station(span->desc.course, goal->s).frame, *asked = &goal->frame;
    span->pulls[end] = (wbm_frame){.centre = wbm_sub(asked->centre, own.centre),
                                   .up = wbm_sub(asked->up, own.up),
                                   .right = wbm_sub(asked->right, own.right),
                                   .squeeze = {asked->squeeze[0] - own.squeeze[0], asked->squeeze[1] - own.squeeze[1]}};
    const double runs = wbm_xz_length(wbm_xz_of(own.forward)) / wbm_xz_length(wbm_xz_of(asked->forward));
    span->climbs[end] = asked->forward.y * runs - own.forward.y;
}

/* The course's zone on the span's side of one of its ends, or of a place that stands in for it. */
static const wbm_zone *zone_inside(const wbm_course *course, double s, int end) {
    const wbm_zone *zone = wbm_zone_at(&course->zones, s);
    return zone - (end && zone->from == s && zone != course->zones.items);
}

/* The transition between an end's other profile and the road as it is at `inner`. */
static wbm_span_zone joint_zone(wbm_span *span, int end, double inner) {
    const wbm_span_end *goal = &span->desc.ends[end];
    const wbm_zone *own = zone_inside(span->desc.course, inner, end);
    const wbm_blend blend = wbm_span_zone_station(span, &(wbm_span_zone){*own}, inner).blend;
    wbm_cut *cuts = WBM_ARENA_NEW(&span->arena, wbm_cut, 2);
    cuts[end] = goal->is_turned ? wbm_cut_turned(&span->arena, &goal->becomes->cut) : goal->becomes->cut;
    cuts[!end] = wbm_morph_cut(&span->arena, own->morph, blend);
    const double from = end ? inner : goal->s, to = end ? goal->s : inner;
    const wbm_profile *shown = own->profiles[blend.weight == 1];
    return (wbm_span_zone){
        {from, to, from, to, wbm_morph_between(&span->arena, &cuts[0], &cuts[1], NULL, 0), {shown, shown}},
        .profiles = {own->profiles[0], own->profiles[1], goal->becomes}};
}

/* Where the road is itself again, seen from an end. */
static double inner_end(wbm_span *span, int end) {
    const wbm_span_end *goal = &span->desc.ends[end], *far = &span->desc.ends[!end];
    if (!goal->becomes) return goal->s;
    const double asked =
        goal->transition > 0 ? goal->transition : wbm_morph_fitted_length(joint_zone(span, end, goal->s).zone.morph);
    const double length = wbm_max(asked, 4 * WBM_SHORTEST_STEP), room = length_of(&span->desc) / (far->becomes ? 2 : 1);
    if (length < room - 2 * WBM_SHORTEST_STEP)
        return wbm_course_snap(span->desc.course, goal->s + (end ? -length : length));
    if (!far->becomes) return far->s;
    const double middle = wbm_path_round((goal->s + far->s) / 2);
    return room > 2 * WBM_SHORTEST_STEP ? wbm_course_snap(span->desc.course, middle) : middle;
}

static void add_own_zones(wbm_span *span, double from, double to, double lap) {
    const wbm_zones *zones = &span->desc.course->zones;
    const wbm_zone *zone = wbm_zone_at(zones, from - lap);
    for (; zone < zones->items + zones->count && zone->from < to - lap; zone++) {
        wbm_span_zone part = {*zone, lap, {zone->profiles[0], zone->profiles[1], zone->profiles[0]}};
        part.zone.from = wbm_max(zone->from, from - lap);
        part.zone.to = wbm_min(zone->to, to - lap);
        if (part.zone.to > part.zone.from) WBM_APPEND(&span->arena, &span->zones, part);
    }
}

static void list_zones(wbm_span *span) {
    const wbm_span_end *ends = span->desc.ends;
    const double from = inner_end(span, 0), to = inner_end(span, 1), length = span->desc.course->path.length;
    if (ends[0].becomes) WBM_APPEND(&span->arena, &span->zones, joint_zone(span, 0, from));
    add_own_zones(span, from, to, 0);
    if (to > length) add_own_zones(span, from, to, length);
    if (ends[1].becomes) WBM_APPEND(&span->arena, &span->zones, joint_zone(span, 1, to));
}

static void split_evenly(wbm_span *span, const wbm_span_zone *zone, double from, double to) {
    while (from < to) {
        double stop = PATCH_LENGTH * ceil((from + SHORTEST_PATCH) / PATCH_LENGTH);
        if (stop > to - SHORTEST_PATCH) stop = to;
        WBM_APPEND(&span->arena, &span->lengths, (wbm_span_length){from, stop, zone});
        from = stop;
    }
}

static void split_at_thresholds(wbm_span *span, const wbm_span_zone *zone, double from, double to) {
    const wbm_course *course = span->desc.course;
    for (size_t i = wbm_course_step_at(course, from); i < course->steps.count; i++) {
        const double stop = course->steps.items[i].from;
        if (stop > to - WBM_SHORTEST_STEP) break;
        if (stop < from + WBM_SHORTEST_STEP) continue;
        split_evenly(span, zone, from, stop);
        from = stop;
    }
    split_evenly(span, zone, from, to);
}

static wbm_status lay_span(void *user, wbm_error *error) {
    (void)error;
    wbm_span *span = user;
    for (int end = 0; end < 2; end++) measure_pull(span, end);
    list_zones(span);
    for (size_t i = 0; i < span->zones.count; i++) {
        const wbm_zone *zone = &span->zones.items[i].zone;
        const double halfway = wbm_zone_halfway(zone);
        const bool is_split =
            !zone->morph->is_steady && wbm_min(halfway - zone->from, zone->to - halfway) >= WBM_SHORTEST_STEP / 2;
        if (is_split) split_at_thresholds(span, &span->zones.items[i], zone->from, halfway);
        split_at_thresholds(span, &span->zones.items[i], is_split ? halfway : zone->from, zone->to);
    }
    return WBM_OK;
}

static void destroy_span(void *object) {
    wbm_span *span = object;
    const wbm_span_desc desc = span->desc;
    wbm_arena_free(&span->arena);
    wbm_free(span->arena.allocator, span);
    for (int end = 0; end < 2; end++) wbm_drop(desc.ends[end].becomes);
    wbm_drop(desc.course);
}

wbm_status wbm_span_create(const wbm_span_desc *desc, wbm_span **span, wbm_error *error) {
    wbm_span *made = WBM_NEW(desc->course->arena.allocator, wbm_span);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_span);
    made->arena.allocator = desc->course->arena.allocator;
    made->desc = *desc;
    wbm_hold(desc->course);
    for (int end = 0; end < 2; end++) wbm_hold(desc->ends[end].becomes);
    const wbm_status status = wbm_arena_run(&made->arena, lay_span, made, error);
    if (status == WBM_OK) {
        *span = made;
    } else {
        wbm_drop(made);
    }
    return status;
}

uint64_t wbm_span_key(const wbm_span_desc *desc) {
    uint64_t hash = wbm_hash_u64(desc->course->key, desc->seed);
    for (int i = 0; i < 2; i++) {
        const wbm_span_end *end = &desc->ends[i];
        hash = wbm_sweep_end_hash(wbm_hash_vec3(hash, (wbm_vec3){end->s, end->reach, end->transition}), &end->beyond);
        if (end->reach > 0) hash = wbm_frame_hash(hash, &end->frame);
        if (end->becomes) hash = wbm_hash_u64(hash + end->is_turned, end->becomes->cut.hash);
    }
    return hash;
}

static void apply_pull(const wbm_span *span, int end, double distance, wbm_frame *frame) {
    const double reach = span->desc.ends[end].reach, way = end ? -1 : 1;
    const wbm_frame *pull = &span->pulls[end];
    const double t = distance / reach, weight = 1 - wbm_ease(t), rate = -6 * t * (1 - t) / reach * way;
    frame->centre = wbm_along(frame->centre, pull->centre, weight);
    frame->centre.y += span->climbs[end] * way * distance * (1 - t) * (1 - t);
    wbm_vec3 forward = wbm_along(frame->forward, pull->centre, rate);
    forward.y += span->climbs[end] * (1 - t) * (1 - 3 * t);
    frame->forward = wbm_unit_or(forward, frame->forward);
    frame->up = wbm_along(frame->up, pull->up, weight);
    frame->right = wbm_along(frame->right, pull->right, weight);
    for (int side = 0; side < 2; side++) frame->squeeze[side] += pull->squeeze[side] * weight;
}

wbm_station wbm_span_zone_station(const wbm_span *span, const wbm_span_zone *zone, double s) {
    wbm_station station = wbm_course_station(span->desc.course, s);
    station.s = s;
    station.blend = wbm_zone_blend(&zone->zone, s);
    for (int end = 0; end < 2; end++) {
        const wbm_span_end *goal = &span->desc.ends[end];
        const double distance = fabs(s + zone->lap - goal->s);
        if (distance >= goal->reach) continue;
        if (distance == 0) {
            station.frame = goal->frame;
            break;
        }
        apply_pull(span, end, distance, &station.frame);
    }
    wbm_station_coarsen(&station);
    return station;
}

/* The span's own count of a road's `s`. */
static double unwrapped(const wbm_span *span, double s) {
    const double from = span->desc.ends[0].s, to = span->desc.ends[1].s, length = span->desc.course->path.length;
    if (span->desc.course->recipe->desc.closed && s < from && s + length - to < from - s) s += length;
    return wbm_clamp(s, from, to);
}

const wbm_span_zone *wbm_span_zone_at(const wbm_span *span, double s) {
    s = unwrapped(span, s);
    const wbm_span_zone *zone = span->zones.items;
    for (size_t count = span->zones.count; count > 1; count -= count / 2) {
        if (zone[count / 2].zone.from + zone[count / 2].lap <= s) zone += count / 2;
    }
    return zone;
}

wbm_station wbm_span_station(const wbm_span *span, double s) {
    const wbm_span_zone *zone = wbm_span_zone_at(span, s);
    return wbm_span_zone_station(span, zone, unwrapped(span, s) - zone->lap);
}
