/* Lays splitter islands.
 *
 * A ribbon that has one gets zones of its own, in which the island is a median between its two directions. The lanes
 * keep their width, and move out in a taper on the approach. The island starts within that taper, so it is narrower at
 * its far end. The flare goes on through the junction: to the road's end, to the island on its other arm, or to a
 * second taper. So the outline, the verges and the paint see an ordinary divided road, and the island ends in noses as
 * any median does. The lanes follow by the member's flare. */
#include "network/widening/splitters.h"

#include "base/error.h"
#include "network/rules/boxes.h"
#include "network/widening/crossovers.h"
#include "road/section/transitions/widened_morph.h"

/* Metres: a taper's length where there is room, which moves a lane by 1 in 13, and its least. */
#define TAPER 12.0
#define SHORTEST_TAPER 7.0
/* The share of a taper that lies before the island, which starts at about two thirds of its width. */
#define LEAD_IN 0.6
#define SHORTEST_SPLITTER 3.0
/* Metres from the island to the other carriageways, and from a taper to the mouth. */
#define NOSE_CLEARANCE 1.5
#define MOUTH_MARGIN 0.5
/* Metres of apron besides the island and its lead-in: for the collar, those margins and a crossing before the nose. */
#define APRON_MARGIN 4.0
#define CROSSING_APRON 3.0
/* Metres: the step in which a nose's place is looked for, the most between a taper's slices, and the least. */
#define SEARCH_STEP 0.25
#define TAPER_STEP 2.0
#define CLOSEST_SLICES 0.4
/* Metres: a line this near to where the directions meet is the centre line. It goes round an island at the second. */
#define CENTRE_LINE_RANGE 0.35
#define LINE_CLEARANCE 0.2
/* Metres: an island that is shorter than was asked by no more than this is not reported. */
#define LENGTH_SLACK 1.0

/* The ground point between the lanes that run one way and those that run the other, or 0 if there is no such place. */
static size_t parting_of(const wbm_node_plan *plan, const wbm_morph *morph) {
    const wbm_zone_lanes lanes = wbm_zone_lanes_of(plan->arena, morph, wbm_plan_cars(plan));
    const wbm_zone_lane *left = NULL;
    for (size_t i = 1; i < lanes.count; i++) {
        if (lanes.items[i].way == lanes.items[i - 1].way) continue;
        if (left) return 0;
        left = &lanes.items[i - 1];
    }
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 1; left && i + 1 < morph->ends->ground.count; i++) {
        double away = 0;
        for (int end = 0; end < 2; end++) {
            const double u = morph->ends[end].ground.points[i].u;
            const bool is_own = !morph->originals[end] || morph->originals[end][i] == i;
            const bool is_between = u > left[0].offsets[end] && u < left[1].offsets[end];
            away += is_own && is_between ? fabs(2 * u - left[0].offsets[end] - left[1].offsets[end]) : (double)INFINITY;
        }
        if (away < least) best = i;
        least = wbm_min(least, away);
    }
    return best;
}

static wbm_splitting splitting_of(const wbm_node_plan *plan, const wbm_morph *morph) {
    if (wbm_dividers_of(plan->arena, morph, wbm_carriageway_of(morph)).count) return WBM_SPLIT_BY_MEDIAN;
    return parting_of(plan, morph) ? WBM_SPLIT_BY_ISLAND : WBM_SPLIT_NOWHERE;
}

void wbm_plan_want_splitters(const wbm_node_plan *plan) {
    for (size_t i = 0; i < 2 * plan->node->members.count; i++) {
        wbm_member *member = &plan->node->members.items[i / 2];
        const wbm_alignment *alignment = member->road->alignment;
        wbm_arm_rules *rules = &member->rules[i % 2];
        member->flare = (wbm_flare){0};
        if (rules->island == 0) continue;
        const double s = wbm_alignment_wrap(alignment, wbm_range_end(member->claim, i % 2));
        rules->splitting = splitting_of(plan, wbm_zone_at(&alignment->zones, s)->morph);
    }
}

double wbm_splitter_apron(const wbm_arm_rules *rules) {
    if (rules->splitting != WBM_SPLIT_BY_ISLAND) return 0;
    const bool is_behind_crossing = rules->has_crossing && rules->island < WBM_SHORTEST_REFUGE;
    return rules->island + LEAD_IN * TAPER + APRON_MARGIN + is_behind_crossing * CROSSING_APRON;
}

/* One ribbon's islands, as they are being laid out. */
typedef struct splitter_job {
    const wbm_node_plan *plan;
    wbm_ribbon *ribbon;
    const wbm_cross_section *island;
    wbm_flare flare;
    wbm_range islands[2]; /* From tip to tip. */
} splitter_job;

static bool is_clear_at(const splitter_job *job, double s) {
    for (int side = -1; side <= 1; side += 2) {
        const wbm_projection edge = wbm_projection_at(job->ribbon, s, job->flare.offset + side * job->flare.width / 2);
        if (wbm_plan_nearest_other(job->plan, job->ribbon, wbm_projection_place(&edge)).distance < NOSE_CLEARANCE)
            return false;
    }
    return true;
}

/* Metres from the end of the middle to an island's near tip. Walkers pass before that, unless it is their refuge. */
static double room_at(const splitter_job *job, int end) {
    const wbm_arm_rules *rules = &job->ribbon->member->rules[end];
    const wbm_range middle = wbm_ribbon_middle(job->ribbon);
    const double mouth = wbm_range_end(middle, end), inward = end ? -1 : 1;
    double most = wbm_range_length(middle), room = 0;
    if (rules->has_crossing ? rules->island < WBM_SHORTEST_REFUGE
                            : wbm_slice_has_pavements(wbm_ribbon_slice_at(job->ribbon, mouth)))
        most = inward * (wbm_range_end(rules->crossing, end) - mouth) + !rules->has_crossing * WBM_UNMARKED_NARROWING;
    while (room + SEARCH_STEP <= most && is_clear_at(job, mouth + inward * (room + SEARCH_STEP))) room += SEARCH_STEP;
    return room;
}

/* The lengths so many metres from the end of the middle. */
static wbm_range from_mouth(const splitter_job *job, int end, double outer, double inner) {
    const wbm_range middle = wbm_ribbon_middle(job->ribbon);
    return end ? (wbm_range){middle.to - inner, middle.to - outer}
               : (wbm_range){middle.from + outer, middle.from + inner};
}

/* Where room is short, first the taper is steeper, and then the island shorter. */
static void place_island(splitter_job *job, int end) {
    const double near = room_at(job, end), asked = job->ribbon->member->rules[end].island;
    const double taper = wbm_clamp((near - MOUTH_MARGIN - asked) / LEAD_IN, SHORTEST_TAPER, TAPER);
    const double far = wbm_max(near - wbm_max(asked, SHORTEST_SPLITTER), MOUTH_MARGIN + LEAD_IN * taper);
    if (near - far < SHORTEST_SPLITTER - SEARCH_STEP) return;
    job->islands[end] = from_mouth(job, end, far, near);
    job->flare.tapers[end] = from_mouth(job, end, far - LEAD_IN * taper, far + (1 - LEAD_IN) * taper);
}

/* At an end with no island. False if it has no room. */
static bool place_plain_taper(splitter_job *job, int end) {
    const double beyond = end ? INFINITY : -INFINITY, mouth = wbm_range_end(wbm_ribbon_middle(job->ribbon), end);
    const double room = fabs(mouth - wbm_range_end(job->islands[!end], end)) - MOUTH_MARGIN;
    const bool has_arm = job->ribbon->member->has_arm[end];
    job->flare.tapers[end] =
        has_arm ? from_mouth(job, end, MOUTH_MARGIN, MOUTH_MARGIN + wbm_min(room, TAPER)) : (wbm_range){beyond, beyond};
    return !has_arm || room >= SHORTEST_TAPER;
}

/* Moves a taper's end onto a slice of the middle that is near it, since no two may stand closer. */
static double snapped(const wbm_ribbon *ribbon, double s) {
    for (size_t i = ribbon->inner[0] + 1; i < ribbon->inner[1]; i++) {
        if (fabs(ribbon->slices.items[i].s - s) < CLOSEST_SLICES) return ribbon->slices.items[i].s;
    }
    return s;
}

/* Whether every zone along the flare has a place for it, and those along its tapers do not change themselves. */
static bool fits_zones(const splitter_job *job) {
    const wbm_range *tapers = job->flare.tapers;
    const wbm_layout *checked = NULL;
    for (size_t i = 0; i + 1 < job->ribbon->slices.count; i++) {
        const wbm_slice *slice = &job->ribbon->slices.items[i];
        const wbm_range step = {slice[0].s, slice[1].s};
        const wbm_morph *morph = slice->layout->zone->morph;
        if (!wbm_ranges_overlap(step, (wbm_range){tapers[0].from, tapers[1].to})) continue;
        if (!morph->is_steady && (wbm_ranges_overlap(step, tapers[0]) || wbm_ranges_overlap(step, tapers[1])))
            return false;
        if (slice->layout != checked && splitting_of(job->plan, morph) != WBM_SPLIT_BY_ISLAND) return false;
        checked = slice->layout;
    }
    return true;
}

static bool has_island(const splitter_job *job, int end) { return wbm_range_length(job->islands[end]) > 0; }

static bool lay_out(splitter_job *job) {
    const wbm_member *member = job->ribbon->member;
    for (int end = 0; end < 2; end++) {
        if (!member->has_arm[end] || member->rules[end].splitting != WBM_SPLIT_BY_ISLAND) continue;
        const wbm_slice *slice = wbm_ribbon_slice_at(job->ribbon, wbm_range_end(member->claim, end));
        job->flare.offset = slice->points[parting_of(job->plan, slice->layout->zone->morph)].u;
        place_island(job, end);
    }
    if (!has_island(job, 0) && !has_island(job, 1)) return false;
    for (int end = 0; end < 2; end++) {
        if (!has_island(job, end) && !place_plain_taper(job, end)) return false;
        wbm_range *taper = &job->flare.tapers[end];
        *taper = (wbm_range){snapped(job->ribbon, taper->from), snapped(job->ribbon, taper->to)};
    }
    return job->flare.tapers[0].to + CLOSEST_SLICES < job->flare.tapers[1].from && fits_zones(job);
}

/* The centre line keeps to the middle, but from a taper's start to an island's near tip it is two solid lines. */
static void part_centre_line(const splitter_job *job, const wbm_layout *old, const wbm_insertion *insertion,
                             wbm_morph *morph) {
    wbm_arena *arena = job->plan->arena;
    const wbm_cross_section *plain = old->zone->morph->ends;
    const wbm_range *tapers = job->flare.tapers, whole = wbm_range_grown(job->ribbon->member->range, TAPER);
    const wbm_range between = {has_island(job, 0) ? job->islands[0].to : whole.from,
                               has_island(job, 1) ? job->islands[1].from : whole.to};
    const wbm_range parted[2] = {{tapers[0].from, between.from}, {between.to, tapers[1].to}};
    for (size_t i = 0, found = 0; i < plain->stripes.count; i++) {
        if (fabs(plain->stripes.items[i].offset - plain->ground.points[insertion->point].u) > CENTRE_LINE_RANGE)
            continue;
        wbm_marking *solid = wbm_arena_copy(arena, plain->stripes.items[i].marking, 1, sizeof *solid);
        solid->gap = 0;
        for (int end = 0; end < 2; end++) {
            wbm_cross_section *own = &morph->ends[end];
            wbm_stripe line = own->stripes.items[i], *middle = &own->stripes.items[i];
            middle->offset = plain[end].stripes.items[i].offset;
            for (int k = 0; k < 2; k++) {
                if (has_island(job, k))
                    middle->fitting.presence = wbm_presence_without(arena, middle->fitting.presence,
                                                                    (wbm_gap){wbm_range_moved(parted[k], -old->lap)});
            }
            line.marking = solid;
            line.fitting.presence =
                wbm_presence_without(arena, line.fitting.presence, (wbm_gap){wbm_range_moved(between, -old->lap)});
            for (int side = -1; side <= 1 && !found; side += 2) {
                line.offset = wbm_lerp(plain[end].stripes.items[i].offset,
                                       plain[end].ground.points[insertion->point].u +
                                           side * (job->flare.width / 2 + LINE_CLEARANCE),
                                       insertion->shares[end]);
                WBM_APPEND(arena, &own->stripes, line);
            }
        }
        found++;
    }
}

/* The parts of a flare, by rising `s`. */
typedef enum flare_part { BEFORE, WIDENS, HOLDS, NARROWS, AFTER } flare_part;

static flare_part part_from(const wbm_flare *flare, double s) {
    const wbm_range *tapers = flare->tapers;
    return (flare_part)((s >= tapers[0].from) + (s >= tapers[0].to) + (s >= tapers[1].from) + (s >= tapers[1].to));
}

static const wbm_layout *flared_layout(const splitter_job *job, const wbm_layout *old, flare_part part) {
    wbm_arena *arena = job->plan->arena;
    wbm_layout *layout = wbm_arena_copy(arena, old, 1, sizeof *old);
    if (part == BEFORE || part == AFTER) return layout;
    const wbm_insertion insertion = {
        job->island, parting_of(job->plan, old->zone->morph), {part != WIDENS, part != NARROWS}};
    wbm_morph morph = wbm_morph_widened(arena, old->zone->morph, &insertion);
    part_centre_line(job, old, &insertion, &morph);
    wbm_zone zone = *old->zone;
    zone.morph = wbm_arena_copy(arena, &morph, 1, sizeof morph);
    zone.paint_count = 0;
    if (part != HOLDS) {
        const wbm_range taper = wbm_range_moved(job->flare.tapers[part == NARROWS], -old->lap);
        zone.start = taper.from;
        zone.end = taper.to;
        zone.slopes[0] = zone.slopes[1] = 0;
    }
    layout->zone = wbm_arena_copy(arena, &zone, 1, sizeof zone);
    layout->lanes.edges[1] += wbm_insertion_points(&insertion);
    layout->cars.edges[1] += wbm_insertion_points(&insertion);
    layout->dividers = wbm_dividers_of(arena, zone.morph, layout->lanes);
    return layout;
}

typedef WBM_ARRAY(double) places;

/* The ribbon's own slices, the ends of its tapers, and enough between those for their curves. */
static places list_slices(const splitter_job *job) {
    places list = {0};
    const wbm_ribbon *ribbon = job->ribbon;
    for (const wbm_slice *slice = ribbon->slices.items; slice + 1 < ribbon->slices.items + ribbon->slices.count;
         slice++) {
        double s = slice->s;
        while (s < slice[1].s) {
            const flare_part part = part_from(&job->flare, s);
            const double next =
                part == AFTER ? slice[1].s : wbm_min(slice[1].s, wbm_range_end(job->flare.tapers[part / 2], part % 2));
            const size_t count = part == WIDENS || part == NARROWS ? (size_t)ceil((next - s) / TAPER_STEP) : 1;
            for (size_t i = 0; i < count; i++)
                WBM_APPEND(job->plan->arena, &list, i ? wbm_lerp(s, next, (double)i / (double)count) : s);
            s = next;
        }
    }
    WBM_APPEND(job->plan->arena, &list, ribbon->slices.items[ribbon->slices.count - 1].s);
    return list;
}

static void flare_ribbon(const splitter_job *job) {
    wbm_ribbon *ribbon = job->ribbon;
    const places list = list_slices(job);
    wbm_slice *slices = WBM_ARENA_NEW(job->plan->arena, wbm_slice, list.count);
    const wbm_layout *old = NULL;
    for (size_t i = 0; i < list.count; i++) {
        const double s = list.items[i];
        const wbm_layout *own = wbm_ribbon_slice_at(ribbon, s)->layout;
        const flare_part part = part_from(&job->flare, s);
        const bool runs_on = i > 0 && own == old && part == part_from(&job->flare, list.items[i - 1]);
        slices[i] = (wbm_slice){s, runs_on ? slices[i - 1].layout : flared_layout(job, own, part)};
        old = own;
    }
    ribbon->inner[1] += list.count - ribbon->slices.count;
    ribbon->slices.items = slices;
    ribbon->slices.count = ribbon->slices.capacity = list.count;
    wbm_ribbon_refit(job->plan->arena, ribbon);
    ribbon->member->flare = job->flare;
    for (int end = 0; end < 2; end++) ribbon->member->rules[end].splitter = job->islands[end];
}

void wbm_plan_add_splitters(wbm_node_plan *plan, const wbm_profile *island) {
    const wbm_cross_section *across = &island->cross_section;
    const double width = wbm_cross_section_right(across) - wbm_cross_section_left(across);
    WBM_ARRAY(splitter_job) jobs = {0};
    for (size_t i = 0; width > 0 && plan->node->kind == WBM_NODE_JUNCTION && i < plan->ribbon_count; i++) {
        splitter_job job = {plan, &plan->ribbons[i], across, {width}};
        if (lay_out(&job)) WBM_APPEND(plan->arena, &jobs, job);
    }
    if (!jobs.count) return;
    /* Only now, since each was laid out among the others as they were indexed. */
    for (size_t i = 0; i < jobs.count; i++) flare_ribbon(&jobs.items[i]);
    wbm_plan_index_ribbons(plan);
    wbm_plan_list_crossovers(plan);
    plan->boxes = wbm_find_boxes(plan);
}

void wbm_plan_report_splitters(const wbm_node_plan *plan) {
    wbm_road_node *node = plan->node;
    for (size_t i = 0; i < 2 * node->members.count; i++) {
        const wbm_member *member = &node->members.items[i / 2];
        const wbm_arm_rules *rules = &member->rules[i % 2];
        const double built = wbm_range_length(rules->splitter);
        if (!rules->is_island_asked || rules->island == 0 || rules->splitting == WBM_SPLIT_BY_MEDIAN ||
            built >= rules->island - LENGTH_SLACK * (built > 0) || !wbm_member_leads_away(node, i / 2, (int)(i % 2)))
            continue;
        char what[80] = "has no room for it";
        if (built > 0) wbm_format(what, sizeof what, "has room for only %.0f m", built);
        wbm_problem *problem =
            wbm_problems_add(&node->problems, "simplified_junction", node->position,
                             "an island of %g m was asked for, but the %s arm of %s %s", rules->island,
                             i % 2 ? "forward" : "backward", wbm_member_title(member).text,
                             rules->splitting == WBM_SPLIT_NOWHERE ? "has no two directions for it to part" : what);
        if (problem) problem->road = member->road->id;
    }
}

double wbm_flared_offset(const wbm_member *member, double s, double offset) {
    const wbm_flare *flare = &member->flare;
    const flare_part part = part_from(flare, s);
    if (flare->width == 0 || part == BEFORE || part == AFTER) return offset;
    const wbm_range taper = flare->tapers[part == NARROWS];
    const double share =
        part == HOLDS ? 1 : wbm_ease(fabs(s - wbm_range_end(taper, part == NARROWS)) / wbm_range_length(taper));
    return offset + copysign(share * flare->width / 2, offset - flare->offset);
}
