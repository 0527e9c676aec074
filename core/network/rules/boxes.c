/* Finds the boxes. At each slice it measures how far the nearest road that crosses is, less a margin. A box is where
 * that is below 0, found between slices by linear interpolation. Towards an arm the margin grows, so that the crossing
 * lies in line with the other roads' pavements and the traffic waits behind it. */
#include "network/rules/boxes.h"

#include "network/rules/rules.h"
#include "network/widening/splitters.h"

/* Metres from the carriageway that crosses: to the end of a box, and at most to the middle of a crossing. */
#define BOX_MARGIN 2.5
#define FURTHEST_CROSSING 7.5
#define OUT_OF_SIGHT (2 * WBM_SLICE_SPACING + 3.5)
/* Metres: half a crossing's width, and from its middle to where traffic waits. */
#define HALF_CROSSING 1.5
#define BEHIND_UNMARKED 1.2
#define BEHIND_MARKED 2.7
/* Metres from the middle of a corner's curve to that of an unmarked crossing, and the radius of a sharp corner. */
#define PAST_CORNER 0.4
#define NOSE_RADIUS 3.0
/* Metres: lengths that lie nearer to each other than this are one. */
#define LEAST_GAP 3.0

/* How far a slice is from other carriageways. */
typedef struct clearance {
    double greater;  /* Those that cross it and that it gives way to. */
    double crossing; /* All that cross it. */
    double any;      /* Also those that join it at a shallow angle. */
} clearance;

static clearance measure_crossers(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const wbm_slice *slice) {
    clearance clear = {OUT_OF_SIGHT, OUT_OF_SIGHT, OUT_OF_SIGHT};
    for (int i = 0; i < 3; i++) {
        wbm_projections near;
        wbm_plan_project_on_others(plan, ribbon, wbm_xz_between(slice->edges[0], slice->edges[1], i / 2.0), &near);
        for (const wbm_projection *other = near.items; other < near.items + near.count; other++) {
            clear.any = wbm_min(clear.any, other->distance);
            if (fabs(wbm_xz_cross(slice->forward, wbm_projection_forward(other))) < WBM_LEAST_CROSSING ||
                wbm_ribbons_merge(plan, ribbon, other->ribbon))
                continue;
            clear.crossing = wbm_min(clear.crossing, other->distance);
            if (other->ribbon->member->precedence > ribbon->member->precedence)
                clear.greater = wbm_min(clear.greater, other->distance);
        }
    }
    return clear;
}

wbm_ranges wbm_where_negative(wbm_arena *arena, const wbm_ribbon *ribbon, const double *values) {
    wbm_ranges found = {0};
    const wbm_slice *slices = ribbon->slices.items;
    for (size_t i = 0; i + 1 < ribbon->slices.count; i++) {
        const double a = values[i], b = values[i + 1];
        if (a >= 0 && b >= 0) continue;
        const double change = a * b < 0 ? wbm_lerp(slices[i].s, slices[i + 1].s, a / (a - b)) : slices[i + (a < 0)].s;
        const wbm_range part = {a < 0 ? slices[i].s : change, b < 0 ? slices[i + 1].s : change};
        if (found.count && part.from - found.items[found.count - 1].to < LEAST_GAP) {
            found.items[found.count - 1].to = part.to;
        } else {
            WBM_APPEND(arena, &found, part);
        }
    }
    return found;
}

/* How far beyond its carriageway a road's verges have lanes. */
typedef struct verge_lanes {
    double pavement; /* To its middle. */
    double track;    /* To the outer edge of a cycle track. */
} verge_lanes;

static verge_lanes verge_lanes_of(const wbm_node_plan *plan, const wbm_ribbon *ribbon) {
    const wbm_slice *slice = &ribbon->slices.items[ribbon->slices.count / 2];
    verge_lanes found = {0};
    for (int is_track = 0; is_track < 2; is_track++) {
        const wbm_traffic traffic = {is_track ? "bicycle" : "foot", plan->world->settings.drive_on};
        const wbm_zone_lanes lanes = wbm_zone_lanes_of(plan->arena, slice->layout->zone->morph, traffic);
        double *furthest = is_track ? &found.track : &found.pavement;
        for (size_t i = 0; i < lanes.count; i++) {
            const double offset = lanes.items[i].offsets[0];
            const double beyond = wbm_max(wbm_slice_edge(slice, 0) - offset, offset - wbm_slice_edge(slice, 1));
            if (beyond > 0) *furthest = wbm_max(*furthest, beyond + is_track * lanes.items[i].width / 2);
        }
    }
    return found;
}

/* How far from the other carriageway an arm is abreast of the middle of its sharpest corner's fillet. Any nearer, and
 * it has no kerb of its own to cross from. */
static double corner_depth(const wbm_node_plan *plan, const wbm_ribbon *ribbon, int end) {
    double cosine = 0;
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
        const wbm_ribbon *other = &plan->ribbons[i / 2];
        if (other != ribbon && other->member->has_arm[i % 2])
            cosine = wbm_max(cosine, wbm_xz_dot(wbm_arm_outward(ribbon, end), wbm_arm_outward(other, (int)(i % 2))));
    }
    cosine = wbm_min(cosine, sqrt(1 - WBM_LEAST_CROSSING * WBM_LEAST_CROSSING));
    const double half_sine = sqrt((1 - cosine) / 2), half_cosine = sqrt((1 + cosine) / 2);
    const double radius = wbm_max(ribbon->member->rules[end].radius * half_sine / half_cosine, NOSE_RADIUS);
    return 2 * radius * half_cosine * half_cosine * (1 - half_sine);
}

/* Metres from the other carriageways to the middle of an arm's crossing. 0 where nobody walks. */
static double setback_of(const wbm_node_plan *plan, const verge_lanes *verges, const wbm_ribbon *ribbon, int end) {
    const bool is_marked = ribbon->member->rules[end].has_crossing;
    double setback = wbm_arm_has_refuge(&ribbon->member->rules[end]) ? WBM_REFUGE_SETBACK : 0;
    for (size_t i = 0; i < ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i];
        if (tie->is_gentle) continue;
        const verge_lanes other = verges[tie->members[!wbm_tie_side(plan, tie, ribbon)]];
        setback = wbm_max(setback, wbm_max(other.pavement, other.track + is_marked * HALF_CROSSING));
    }
    const verge_lanes own = verges[ribbon - plan->ribbons];
    if (is_marked || own.pavement > 0 || own.track > 0)
        setback = wbm_max(setback, corner_depth(plan, ribbon, end) + (is_marked ? HALF_CROSSING : PAST_CORNER));
    return wbm_min(setback, FURTHEST_CROSSING);
}

/* Coming from one end of a ribbon, the first `s` at which a distance falls to a margin, within the middle. */
static double first_within(const wbm_ribbon *ribbon, const double *distances, int end, double margin) {
    const wbm_slice *slices = ribbon->slices.items;
    const wbm_range middle = wbm_ribbon_middle(ribbon);
    for (size_t k = 0, count = ribbon->slices.count; k + 1 < count; k++) {
        const size_t i = end ? count - 1 - k : k, next = end ? i - 1 : i + 1;
        if (distances[i] <= margin) break;
        if (distances[next] > margin) continue;
        const double share = (distances[i] - margin) / (distances[i] - distances[next]);
        return wbm_clamp(wbm_lerp(slices[i].s, slices[next].s, share), middle.from, middle.to);
    }
    return wbm_range_end(middle, end);
}

static void place_arm(const wbm_ribbon *ribbon, int end, const double *distances, double setback) {
    wbm_arm_rules *rules = &ribbon->member->rules[end];
    const double behind = rules->has_crossing ? BEHIND_MARKED : BEHIND_UNMARKED, inward = end ? -1 : 1;
    rules->stop = first_within(ribbon, distances, end, setback + behind);
    /* Where the arm is short, the crossing gives up its setback and stays ahead of the stop. */
    const double middle = rules->stop + inward * behind;
    rules->crossing = (wbm_range){middle - HALF_CROSSING, middle + HALF_CROSSING};
}

static void extend_to_stop(wbm_junction_box *box, const wbm_member *member, int end) {
    const wbm_arm_rules *rules = &member->rules[end];
    if (!member->has_arm[end] || (rules->control == WBM_CONTROL_PRIORITY && !rules->has_crossing)) return;
    /* The first box may be too slight to stop for, and lie wholly before the stop. It must not turn inside out. */
    if (end) box->range.to = wbm_max(rules->stop, box->range.from);
    if (!end) box->range.from = wbm_min(rules->stop, box->range.to);
    box->ends_lines = true;
}

static wbm_boxes find_boxes(const wbm_node_plan *plan, const verge_lanes *verges, const wbm_ribbon *ribbon) {
    wbm_boxes found = {0};
    const size_t count = ribbon->slices.count;
    double *values = wbm_arena_alloc(plan->arena, 4 * count, sizeof *values);
    double *greater = values + count, *crossing = greater + count, *any = crossing + count;
    for (size_t i = 0; i < count; i++) {
        const clearance clear = measure_crossers(plan, ribbon, &ribbon->slices.items[i]);
        values[i] = clear.crossing - BOX_MARGIN;
        greater[i] = clear.greater;
        crossing[i] = clear.crossing;
        any[i] = clear.any;
    }
    const wbm_ranges boxes = wbm_where_negative(plan->arena, ribbon, values);
    const wbm_range middle = wbm_ribbon_middle(ribbon);
    for (size_t k = 0; k < boxes.count; k++) {
        wbm_junction_box box = {{wbm_max(boxes.items[k].from, middle.from), wbm_min(boxes.items[k].to, middle.to)}};
        for (size_t i = 0; i < count; i++) {
            const double s = ribbon->slices.items[i].s;
            box.gives_way |= s >= box.range.from && s <= box.range.to && greater[i] < BOX_MARGIN;
        }
        box.ends_lines = box.gives_way;
        if (box.range.to > box.range.from) WBM_APPEND(plan->arena, &found, box);
    }
    for (int end = 0; end < 2; end++) {
        place_arm(ribbon, end, found.count ? crossing : any, setback_of(plan, verges, ribbon, end));
        ribbon->member->rules[end].has_box = found.count > 0;
        if (found.count) extend_to_stop(&found.items[end ? found.count - 1 : 0], ribbon->member, end);
    }
    return found;
}

const wbm_boxes *wbm_find_boxes(const wbm_node_plan *plan) {
    wbm_boxes *all = WBM_ARENA_NEW(plan->arena, wbm_boxes, plan->ribbon_count);
    if (plan->node->kind != WBM_NODE_JUNCTION) return all;
    verge_lanes *verges = WBM_ARENA_NEW(plan->arena, verge_lanes, plan->ribbon_count);
    for (size_t i = 0; i < plan->ribbon_count; i++) verges[i] = verge_lanes_of(plan, &plan->ribbons[i]);
    for (size_t i = 0; i < plan->ribbon_count; i++) all[i] = find_boxes(plan, verges, &plan->ribbons[i]);
    return all;
}
