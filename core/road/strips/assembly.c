/* Cuts a list of strips into zones, in each of which the ground is one blend between two cross-sections.
 *
 * It cuts wherever a ramp starts or ends, or a look changes. Where one ramp is under way, a zone follows its cubic
 * exactly. Where several are, the zone follows one of them, and is halved until no strip's edge is far from its place.
 * A lane section's splines are cut at their knots, and a zone then follows the edge that moves furthest. */
#include "road/strips/assembly.h"

#include "geometry/spline.h"

/* Metres. */
#define GREATEST_ERROR 0.02
#define GREATEST_SHAPED_ERROR 0.008
#define SHORTEST_ZONE (2 * WBM_SHORTEST_STEP)
#define SHORTEST_HALVED 2.0
#define SHORTEST_SHAPED_HALVED 0.5
/* Metres up for each along: on a steep road, steeper ground would overhang. */
#define STEEPEST_RISE 2.0

typedef struct assembler {
    const wbm_strip_list *list;
    wbm_range range;
    WBM_ARRAY(double) cuts;
    WBM_ARRAY(wbm_range) ramps;
    wbm_zones *zones;
    bool has_splines; /* That are not constant. */
} assembler;

/* One that is too near to an end is moved in, or what happens there would be spread over a whole zone. */
static void add_cut(assembler *work, double s) {
    const wbm_range room = wbm_range_grown(work->range, -SHORTEST_ZONE);
    if (s > work->range.from && s < work->range.to && room.from <= room.to)
        WBM_APPEND(work->list->scratch, &work->cuts, wbm_clamp(s, room.from, room.to));
}

static void add_ramp(assembler *work, wbm_range ramp) {
    if (ramp.from >= work->range.to || (ramp.to <= work->range.from && ramp.from < work->range.from)) return;
    for (size_t i = 0; i < work->ramps.count; i++) {
        if (work->ramps.items[i].from == ramp.from && work->ramps.items[i].to == ramp.to) return;
    }
    WBM_APPEND(work->list->scratch, &work->ramps, ramp);
    add_cut(work, ramp.from);
    add_cut(work, ramp.to > ramp.from ? ramp.to : ramp.from + SHORTEST_ZONE);
}

static void add_knots(assembler *work, const wbm_spline *spline) {
    if (spline->count < 2) return;
    work->has_splines = true;
    for (size_t i = 0; i < spline->count; i++) add_cut(work, spline->items[i].at);
}

/* Whether the joint of a strip's two parts would show, or tell a probe anything new. */
static bool parts_differ(const wbm_road_strip *strip) {
    return strip->kind == WBM_STRIP_SECTION && strip->part_count == 2 &&
           strip->parts[0].slot->section->data != strip->parts[1].slot->section->data;
}

static void list_cuts(assembler *work) {
    add_ramp(work, wbm_stages_shift(&work->list->stages));
    for (int end = 0; end < 2; end++) {
        if (work->list->shapings[end]) add_knots(work, &work->list->shapings[end]->offset);
    }
    for (size_t i = 0; i < work->list->strips.count; i++) {
        const wbm_road_strip *strip = &work->list->strips.items[i];
        if (parts_differ(strip)) add_cut(work, strip->joint);
        for (const wbm_strip_part *part = strip->parts; part < strip->parts + strip->part_count; part++) {
            if (part->shaping) add_knots(work, &part->shaping->width);
            if (part->shaping) add_knots(work, &part->shaping->rise);
            for (const wbm_scaling *scaling = part->scalings; scaling; scaling = scaling->earlier) {
                add_ramp(work, scaling->rise);
                add_ramp(work, scaling->fall);
            }
            for (const wbm_cover *cover = part->covers; cover; cover = cover->earlier) {
                add_cut(work, cover->range.from);
                add_cut(work, cover->range.to);
            }
        }
    }
    WBM_APPEND(work->list->scratch, &work->cuts, work->range.to);
    wbm_sort(work->cuts.items, work->cuts.count, sizeof(double), wbm_compare_doubles);
}

/* Gives the zone the shape that a ramp has over its range. */
static void follow_ramp(wbm_zone *zone, wbm_range ramp) {
    /* A zone that was drawn out past a short ramp just eases. */
    if (ramp.from > zone->start + SHORTEST_ZONE || ramp.to < zone->end - SHORTEST_ZONE || ramp.to <= ramp.from) {
        zone->slopes[0] = zone->slopes[1] = 0;
        return;
    }
    const double rise = wbm_ramp_at(ramp, zone->end) - wbm_ramp_at(ramp, zone->start), length = wbm_range_length(ramp);
    for (int end = 0; end < 2; end++) {
        const double t = wbm_clamp(((end ? zone->end : zone->start) - ramp.from) / length, 0, 1);
        zone->slopes[end] = rise > 1e-9 ? wbm_min(6 * t * (1 - t) / length * (zone->end - zone->start) / rise, 3) : 1;
    }
}

/* Gives the zone the cubic that takes the edge which moves furthest through its places at a quarter and at three
 * quarters of the way, as far as a cubic that never falls can. */
static void follow_furthest(const assembler *work, wbm_zone *zone, const wbm_strip_state *const ends[2],
                            const wbm_strip_state *const inside[3]) {
    double furthest = 0, weights[2] = {0.25, 0.75};
    for (size_t i = 0; i < 2 * work->list->strips.count; i++) {
        const wbm_strip_state *states[4] = {&ends[0][i / 2], &ends[1][i / 2], &inside[0][i / 2], &inside[2][i / 2]};
        double u[4];
        for (int k = 0; k < 4; k++) u[k] = i % 2 ? states[k]->right.u : states[k]->left.u;
        if (fabs(u[1] - u[0]) <= furthest) continue;
        furthest = fabs(u[1] - u[0]);
        for (int k = 0; k < 2; k++) weights[k] = (u[2 + k] - u[0]) / (u[1] - u[0]);
    }
    /* At a quarter the weight is (10 + 9 a - 3 b) / 64 for slopes a and b, and at three (54 + 3 a - 9 b) / 64. */
    const double first = 64 * weights[0] - 10, second = 64 * weights[1] - 54;
    zone->slopes[0] = wbm_clamp((3 * first - second) / 24, 0, 3);
    zone->slopes[1] = wbm_clamp((first - 3 * second) / 24, 0, 3);
}

/* The furthest that an edge of a strip lies from its place, a quarter of the way along, halfway, or at three quarters.
 */
static double error_of(const assembler *work, const wbm_zone *zone, const wbm_strip_state *const ends[2],
                       const wbm_strip_state *const inside[3]) {
    double error = 0;
    for (int k = 0; k < 3; k++) {
        const double weight = wbm_zone_weight(zone, (k + 1) / 4.0);
        for (size_t i = 0; i < work->list->strips.count; i++) {
            const wbm_uh left = wbm_uh_between(ends[0][i].left, ends[1][i].left, weight),
                         right = wbm_uh_between(ends[0][i].right, ends[1][i].right, weight);
            error = wbm_max(
                error, wbm_max(wbm_uh_distance(left, inside[k][i].left), wbm_uh_distance(right, inside[k][i].right)));
        }
    }
    return error;
}

static void add_zones(assembler *work, wbm_range range, const wbm_strip_state *const ends[2]) {
    wbm_zone best = {.start = range.from, .end = range.to};
    const wbm_strip_state *inside[3] = {0};
    size_t count = 0;
    for (size_t i = 0; i < work->ramps.count; i++) count += wbm_ranges_overlap(work->ramps.items[i], range);
    const double middle = wbm_path_round(wbm_range_middle(range));
    const bool is_judged = count > 1 || work->has_splines;
    for (int k = 0; is_judged && k < 3; k++)
        inside[k] = wbm_strips_at(work->list, k == 1 ? middle : wbm_lerp(range.from, range.to, (k + 1) / 4.0));
    double least = count ? INFINITY : 0;
    if (work->has_splines) {
        follow_furthest(work, &best, ends, inside);
        least = error_of(work, &best, ends, inside);
    }
    for (size_t i = 0; i < work->ramps.count; i++) {
        if (!wbm_ranges_overlap(work->ramps.items[i], range)) continue;
        wbm_zone tried = best;
        follow_ramp(&tried, work->ramps.items[i]);
        const double error = is_judged ? error_of(work, &tried, ends, inside) : 0;
        if (error < least) best = tried;
        least = wbm_min(least, error);
    }
    if (least > (work->has_splines ? GREATEST_SHAPED_ERROR : GREATEST_ERROR) &&
        wbm_range_length(range) >= (work->has_splines ? SHORTEST_SHAPED_HALVED : SHORTEST_HALVED)) {
        add_zones(work, (wbm_range){range.from, middle}, (const wbm_strip_state *[]){ends[0], inside[1]});
        add_zones(work, (wbm_range){middle, range.to}, (const wbm_strip_state *[]){inside[1], ends[1]});
        return;
    }
    wbm_zone zone = wbm_zone_between(work->list, range, ends);
    for (int end = 0; end < 2; end++) zone.slopes[end] = best.slopes[end];
    WBM_APPEND(work->list->arena, work->zones, zone);
}

/* The least length over which the edges of the strips may move from one state to another. */
static double least_length(const wbm_strip_list *list, const wbm_strip_state *const ends[2]) {
    double length = 0;
    for (size_t i = 0; i < list->strips.count; i++) {
        const wbm_uh moves[2] = {wbm_uh_sub(ends[1][i].left, ends[0][i].left),
                                 wbm_uh_sub(ends[1][i].right, ends[0][i].right)};
        for (int k = 0; k < 2; k++)
            length =
                wbm_max(length, wbm_max(fabs(moves[k].u) / (2 * WBM_STEEPEST_SHIFT), fabs(moves[k].h) / STEEPEST_RISE));
    }
    return wbm_path_round(length);
}

void wbm_strips_assemble(const wbm_strip_list *list, wbm_range range, wbm_zones *zones) {
    assembler work = {list, range, .zones = zones};
    list_cuts(&work);
    const wbm_strip_state *ends[2] = {wbm_strips_at(list, range.from)};
    double from = range.from;
    for (size_t i = 0; i < work.cuts.count; i++) {
        const bool is_last = i + 1 == work.cuts.count;
        double to = is_last ? range.to : wbm_max(work.cuts.items[i], from + SHORTEST_ZONE);
        if (!is_last && (work.cuts.items[i] <= from || to > range.to - SHORTEST_ZONE)) continue;
        ends[1] = wbm_strips_at(list, to);
        /* Edits that stack may together ask for more than each allowed for. */
        const double soonest = from + least_length(list, ends);
        if (!is_last && soonest > range.to - SHORTEST_ZONE) continue;
        if (!is_last && soonest > to) ends[1] = wbm_strips_at(list, to = soonest);
        add_zones(&work, (wbm_range){from, to}, ends);
        ends[0] = ends[1];
        from = to;
    }
}
