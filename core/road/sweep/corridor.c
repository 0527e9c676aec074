/* Makes a corridor's zones and lengths, and reads it at a place. */
#include "road/sweep/corridor.h"

#include "base/assert.h"
#include "road/strips/assembly.h"
#include "road/strips/staging.h"

/* Metres: lengths end at multiples of the first, so that a moved end leaves the others alone, but no nearer than the
 * second to where they must end anyway. */
#define PATCH_LENGTH 128.0
#define SHORTEST_PATCH 16.0

static double length_of(const wbm_corridor_desc *desc) { return desc->ends[1].s - desc->ends[0].s; }

static void measure_pull(wbm_corridor *corridor, int end) {
    wbm_corridor_end *goal = &corridor->desc.ends[end];
    goal->reach = wbm_min(goal->reach, length_of(&corridor->desc));
    if (goal->reach <= 0) return;
    const wbm_road_frame own =
        wbm_regraded_station(corridor->desc.alignment, &corridor->desc.regrade, 1, goal->s).frame;
    const wbm_road_frame *asked = &goal->frame;
    corridor->pulls[end] =
        (wbm_road_frame){.centre = wbm_sub(asked->centre, own.centre),
                         .up = wbm_sub(asked->up, own.up),
                         .right = wbm_sub(asked->right, own.right),
                         .squeeze = {asked->squeeze[0] - own.squeeze[0], asked->squeeze[1] - own.squeeze[1]}};
    const double runs = wbm_xz_length(wbm_xz_of(own.forward)) / wbm_xz_length(wbm_xz_of(asked->forward));
    corridor->climbs[end] = asked->forward.y * runs - own.forward.y;
}

/* The alignment's zone on the corridor's side of one of its ends, or of a place that stands in for it. */
static const wbm_zone *zone_inside(const wbm_alignment *alignment, double s, int end) {
    const wbm_zone *zone = wbm_zone_at(&alignment->zones, s);
    return zone - (end && zone->from == s && zone != alignment->zones.items);
}

/* The transition between an end's other road and this one, as it is at `inner`. */
static const wbm_staging *plan_joint(wbm_corridor *corridor, int end, double inner) {
    const wbm_corridor_end *goal = &corridor->desc.ends[end];
    const wbm_alignment *alignment = corridor->desc.alignment;
    wbm_arena *arena = &corridor->arena;
    const wbm_zone *own = zone_inside(alignment, inner, end),
                   *other = wbm_alignment_end_zone(goal->becomes, goal->other_end);
    const double there = goal->other_end ? other->to : other->from;
    wbm_staging_desc desc = {.stand_ins = alignment->stand_ins ? alignment->stand_ins : goal->becomes->stand_ins};
    desc.cross_sections[!end] = wbm_zone_cross_section(
        arena, own, inner, wbm_corridor_zone_station(corridor, &(wbm_corridor_zone){*own}, inner).blend);
    desc.cross_sections[end] = wbm_zone_cross_section(arena, other, there, wbm_zone_blend(other, there));
    if (goal->is_turned) {
        const wbm_cross_section turned = wbm_cross_section_turned(arena, desc.cross_sections[end]);
        desc.cross_sections[end] = wbm_arena_copy(arena, &turned, 1, sizeof turned);
    }
    return wbm_staging_plan(arena, wbm_arena_scratch(arena), &desc);
}

static void add_joint_zones(wbm_corridor *corridor, int end, double inner) {
    wbm_arena *arena = &corridor->arena;
    const wbm_range range = wbm_range_between(inner, corridor->desc.ends[end].s);
    const wbm_strip_list list = wbm_staging_lay(wbm_arena_scratch(arena), plan_joint(corridor, end, inner), range);
    const wbm_zone *own = zone_inside(corridor->desc.alignment, inner, end);
    wbm_zones zones = {0};
    wbm_strips_assemble(&list, range, &zones);
    wbm_zones_stitch(arena, &zones, false);
    zones.items[0].is_capped[0] = zones.items[zones.count - 1].is_capped[1] = true;
    for (size_t i = 0; i < zones.count; i++) {
        zones.items[i].profiles[0] = zones.items[i].profiles[1] = own->profiles[inner >= own->to];
        WBM_APPEND(arena, &corridor->zones, (wbm_corridor_zone){zones.items[i]});
    }
}

/* Where the road is itself again, seen from an end. */
static double inner_end(wbm_corridor *corridor, int end) {
    const wbm_corridor_end *goal = &corridor->desc.ends[end], *far = &corridor->desc.ends[!end];
    if (!goal->becomes) return goal->s;
    const double length = wbm_stages_default_length(&plan_joint(corridor, end, goal->s)->needs),
                 room = length_of(&corridor->desc) / (far->becomes ? 2 : 1);
    if (length < room - 2 * WBM_SHORTEST_STEP)
        return wbm_alignment_snap(corridor->desc.alignment, goal->s + (end ? -length : length));
    if (!far->becomes) return far->s;
    const double middle = wbm_path_round((goal->s + far->s) / 2);
    return room > 2 * WBM_SHORTEST_STEP ? wbm_alignment_snap(corridor->desc.alignment, middle) : middle;
}

static void add_own_zones(wbm_corridor *corridor, double from, double to, double lap) {
    const wbm_zones *zones = &corridor->desc.alignment->zones;
    const wbm_zone *zone = wbm_zone_at(zones, from - lap);
    for (; zone < zones->items + zones->count && zone->from < to - lap; zone++) {
        wbm_corridor_zone part = {*zone, lap};
        part.zone.from = wbm_max(zone->from, from - lap);
        part.zone.to = wbm_min(zone->to, to - lap);
        for (int end = 0; end < 2; end++) {
            /* The corridor's end says what lies beyond it, and a joint's solids start afresh. */
            if ((end ? part.zone.to + lap : part.zone.from + lap) != (end ? to : from)) continue;
            const wbm_corridor_end *goal = &corridor->desc.ends[end];
            const bool is_own = (end ? zone->to : zone->from) == (end ? part.zone.to : part.zone.from);
            part.zone.is_capped[end] = goal->becomes || (is_own && part.zone.is_capped[end]);
            if (!is_own) part.zone.goes_on[end] = NULL;
        }
        if (part.zone.to > part.zone.from) WBM_APPEND(&corridor->arena, &corridor->zones, part);
    }
}

static void list_zones(wbm_corridor *corridor) {
    const wbm_corridor_end *ends = corridor->desc.ends;
    const double from = inner_end(corridor, 0), to = inner_end(corridor, 1),
                 length = corridor->desc.alignment->path.length;
    if (ends[0].becomes) add_joint_zones(corridor, 0, from);
    add_own_zones(corridor, from, to, 0);
    if (to > length) add_own_zones(corridor, from, to, length);
    if (ends[1].becomes) add_joint_zones(corridor, 1, to);
}

static void split_evenly(wbm_corridor *corridor, const wbm_corridor_zone *zone, double from, double to) {
    while (from < to) {
        double stop = PATCH_LENGTH * ceil((from + SHORTEST_PATCH) / PATCH_LENGTH);
        if (stop > to - SHORTEST_PATCH) stop = to;
        WBM_APPEND(&corridor->arena, &corridor->lengths, (wbm_corridor_length){from, stop, zone});
        from = stop;
    }
}

static void split_at_thresholds(wbm_corridor *corridor, const wbm_corridor_zone *zone, double from, double to) {
    const wbm_alignment *alignment = corridor->desc.alignment;
    for (size_t i = wbm_alignment_step_at(alignment, from); i < alignment->steps.count; i++) {
        const double stop = alignment->steps.items[i].from;
        if (stop > to - WBM_SHORTEST_STEP) break;
        if (stop < from + WBM_SHORTEST_STEP) continue;
        split_evenly(corridor, zone, from, stop);
        from = stop;
    }
    split_evenly(corridor, zone, from, to);
}

static wbm_status lay_corridor(void *user, wbm_error *error) {
    (void)error;
    wbm_corridor *corridor = user;
    WBM_ASSERT(length_of(&corridor->desc) > 0);
    wbm_regrade copy = {0};
    wbm_regrade_append(&corridor->arena, &copy, &corridor->desc.regrade, 0);
    corridor->desc.regrade = copy;
    for (int end = 0; end < 2; end++) measure_pull(corridor, end);
    list_zones(corridor);
    for (size_t i = 0; i < corridor->zones.count; i++) {
        const wbm_zone *zone = &corridor->zones.items[i].zone;
        const double halfway = (zone->start + zone->end) / 2;
        const bool is_split =
            zone->morph->has_halves && wbm_min(halfway - zone->from, zone->to - halfway) >= WBM_SHORTEST_STEP / 2;
        if (is_split) split_at_thresholds(corridor, &corridor->zones.items[i], zone->from, halfway);
        split_at_thresholds(corridor, &corridor->zones.items[i], is_split ? halfway : zone->from, zone->to);
    }
    return WBM_OK;
}

static void destroy_corridor(void *object) {
    wbm_corridor *corridor = object;
    const wbm_corridor_desc desc = corridor->desc;
    wbm_arena_free(&corridor->arena);
    wbm_free(corridor->arena.allocator, corridor);
    for (int end = 0; end < 2; end++) wbm_drop(desc.ends[end].becomes);
    wbm_drop(desc.alignment);
}

wbm_status wbm_corridor_create(const wbm_corridor_desc *desc, wbm_corridor **corridor, wbm_error *error) {
    wbm_corridor *made = WBM_NEW(desc->alignment->arena.allocator, wbm_corridor);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_corridor);
    made->arena.allocator = desc->alignment->arena.allocator;
    made->desc = *desc;
    wbm_hold(desc->alignment);
    for (int end = 0; end < 2; end++) wbm_hold(desc->ends[end].becomes);
    const wbm_status status = wbm_arena_run(&made->arena, lay_corridor, made, error);
    if (status == WBM_OK) {
        *corridor = made;
    } else {
        wbm_drop(made);
    }
    return status;
}

static void apply_pull(const wbm_corridor *corridor, int end, double distance, wbm_road_frame *frame) {
    const double reach = corridor->desc.ends[end].reach, way = end ? -1 : 1;
    const wbm_road_frame *pull = &corridor->pulls[end];
    const double t = distance / reach, weight = 1 - wbm_ease(t), rate = -6 * t * (1 - t) / reach * way;
    frame->centre = wbm_along(frame->centre, pull->centre, weight);
    frame->centre.y += corridor->climbs[end] * way * distance * (1 - t) * (1 - t);
    wbm_vec3 forward = wbm_along(frame->forward, pull->centre, rate);
    forward.y += corridor->climbs[end] * (1 - t) * (1 - 3 * t);
    frame->forward = wbm_unit_or(forward, frame->forward);
    frame->up = wbm_along(frame->up, pull->up, weight);
    frame->right = wbm_along(frame->right, pull->right, weight);
    for (int side = 0; side < 2; side++) frame->squeeze[side] += pull->squeeze[side] * weight;
}

wbm_station wbm_corridor_zone_station(const wbm_corridor *corridor, const wbm_corridor_zone *zone, double s) {
    wbm_station station = wbm_regraded_station(corridor->desc.alignment, &corridor->desc.regrade, 1, s + zone->lap);
    station.s = s;
    station.blend = wbm_zone_blend(&zone->zone, s);
    for (int end = 0; end < 2; end++) {
        const wbm_corridor_end *goal = &corridor->desc.ends[end];
        const double distance = fabs(s + zone->lap - goal->s);
        if (distance >= goal->reach) continue;
        if (distance == 0) {
            station.frame = goal->frame;
            break;
        }
        apply_pull(corridor, end, distance, &station.frame);
    }
    wbm_station_coarsen(&station);
    return station;
}

/* The corridor's own count of a road's `s`. */
static double unwrapped(const wbm_corridor *corridor, double s) {
    const double from = corridor->desc.ends[0].s, to = corridor->desc.ends[1].s,
                 length = corridor->desc.alignment->path.length;
    if (corridor->desc.alignment->spec->desc.closed && s < from && s + length - to < from - s) s += length;
    return wbm_clamp(s, from, to);
}

const wbm_corridor_zone *wbm_corridor_zone_at(const wbm_corridor *corridor, double s) {
    s = unwrapped(corridor, s);
    const wbm_corridor_zone *zone = corridor->zones.items;
    for (size_t count = corridor->zones.count; count > 1; count -= count / 2) {
        if (zone[count / 2].zone.from + zone[count / 2].lap <= s) zone += count / 2;
    }
    return zone;
}

wbm_station wbm_corridor_station(const wbm_corridor *corridor, double s) {
    const wbm_corridor_zone *zone = wbm_corridor_zone_at(corridor, s);
    return wbm_corridor_zone_station(corridor, zone, unwrapped(corridor, s) - zone->lap);
}
