/* Places the stop lines. An arm that has no priority gets one at its first box, and so does each further box in which
 * the road gives way. Unless the settings ask for it, another road must really bring traffic across there: one that
 * only parts from it, merges with it or carries it on does not. The lines of roads that lie side by side are then drawn
 * level with each other. */
#include "network/rules/stop_lines.h"

/* Metres. */
#define NEAR_ENOUGH 3.0 /* To a carriageway that crosses. */
#define TIE_RANGE 30.0  /* Along a road, within which a tie tells how another meets it. */
#define END_RANGE 8.0   /* From a road's end, within which it stops for what crosses the road that carries on. */
#define LEAST_RUN 3.0   /* From a road's start to a stop. */
#define ABREAST 3.0     /* The stops of two roads that overlap side by side are one line, if no further apart. */

/* Whether a tie's member `k` is a one-way road that starts there. */
static bool only_leaves(const wbm_node_plan *plan, const wbm_tie *tie, int k) {
    if (!tie->is_end[k]) return false;
    const wbm_member *member = plan->ribbons[tie->members[k]].member;
    const wbm_traffic cars = wbm_plan_cars(plan);
    const int away = tie->s[k] > 0 ? -1 : 1;
    return wbm_member_lanes(plan->arena, member, tie->s[k], away, away, cars).count &&
           !wbm_member_lanes(plan->arena, member, tie->s[k], away, -away, cars).count;
}

static bool carries_on_near(const wbm_node_plan *plan, const wbm_ribbon *ribbon, double s) {
    for (size_t i = 0; i < ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i];
        if (tie->is_gentle && fabs(tie->s[wbm_tie_side(plan, tie, ribbon)] - s) <= END_RANGE) return true;
    }
    return false;
}

/* Whether another road brings traffic across a ribbon at `s`, and does not only part from it or carry it on. */
static bool opposes(const wbm_node_plan *plan, const wbm_ribbon *ribbon, double s, const wbm_projection *other) {
    bool is_tied = false;
    for (size_t i = 0; i < ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i];
        const int own = wbm_tie_side(plan, tie, ribbon);
        if (&plan->ribbons[tie->members[!own]] != other->ribbon ||
            fabs(wbm_on_lap_of(ribbon->alignment, (wbm_range){s, s}, tie->s[own]) - s) > TIE_RANGE)
            continue;
        if (!tie->is_merge && !tie->is_gentle && !only_leaves(plan, tie, 0) && !only_leaves(plan, tie, 1)) return true;
        is_tied = true;
    }
    return !is_tied && other->beyond == 0 && carries_on_near(plan, ribbon, s);
}

static bool is_opposed_at(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const wbm_slice *slice) {
    for (int i = 0; i < 3; i++) {
        wbm_projections near;
        wbm_plan_project_on_others(plan, ribbon, wbm_xz_between(slice->edges[0], slice->edges[1], i / 2.0), &near);
        for (const wbm_projection *other = near.items; other < near.items + near.count; other++) {
            if (other->distance < NEAR_ENOUGH &&
                fabs(wbm_xz_cross(slice->forward, wbm_projection_forward(other))) >= WBM_LEAST_CROSSING &&
                opposes(plan, ribbon, slice->s, other))
                return true;
        }
    }
    return false;
}

static bool is_opposed(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const wbm_junction_box *box) {
    for (const wbm_slice *slice = ribbon->slices.items; slice < ribbon->slices.items + ribbon->slices.count; slice++) {
        if (slice->s >= box->range.from && slice->s <= box->range.to && is_opposed_at(plan, ribbon, slice)) return true;
    }
    return false;
}

static bool reaches(const wbm_junction_box *box, double s) {
    return s >= box->range.from - LEAST_RUN && s <= box->range.to + LEAST_RUN;
}

/* Whether a box goes on as an opposed one on a road that carries on, which then has no room for a stop of its own. */
static bool is_opposed_beyond(const wbm_node_plan *plan, const wbm_boxes *all, const wbm_ribbon *ribbon,
                              const wbm_junction_box *box) {
    for (size_t i = 0; i < ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i];
        const int own = wbm_tie_side(plan, tie, ribbon);
        const wbm_ribbon *next = &plan->ribbons[tie->members[!own]];
        const wbm_boxes *boxes = wbm_boxes_of(plan, all, next);
        for (size_t k = 0; tie->is_gentle && reaches(box, tie->s[own]) && k < boxes->count; k++) {
            const wbm_junction_box *other = &boxes->items[k];
            if (other->gives_way && reaches(other, tie->s[!own]) && is_opposed(plan, next, other)) return true;
        }
    }
    return false;
}

bool wbm_stop_holds(const wbm_node_plan *plan, const wbm_stop_line *stop, const wbm_slice *slice, size_t edge) {
    const wbm_edge *own = &slice->layout->zone->morph->ends[slice->station.blend.weight >= 0.5].ground.edges[edge];
    const wbm_slot *slot = own->slot;
    const wbm_section_lane *lane = wbm_section_lane_at(slot->section, (own->u[0] + own->u[1]) / 2);
    return lane && !wbm_layout_divider(slice->layout, edge) &&
           wbm_lane_runs(&lane->desc, slot->section, slot->side, plan->world->settings.drive_on) !=
               (stop->end ? WBM_DIRECTION_FORWARD : WBM_DIRECTION_BACKWARD);
}

void wbm_add_stop_line(const wbm_node_plan *plan, wbm_stop_line stop, wbm_stop_lines *stops) {
    const wbm_slice *slice = wbm_projection_at(stop.ribbon, stop.s, 0).slice;
    stop.offsets = (wbm_range){INFINITY, -INFINITY};
    for (size_t i = slice->layout->lanes.edges[0]; i < slice->layout->lanes.edges[1]; i++) {
        if (wbm_stop_holds(plan, &stop, slice, i))
            stop.offsets = (wbm_range){wbm_min(stop.offsets.from, slice->points[i].u), slice->points[i + 1].u};
    }
    if (stop.offsets.from < stop.offsets.to) WBM_APPEND(plan->arena, stops, stop);
}

static void add_stops(const wbm_node_plan *plan, const wbm_boxes *all, const wbm_ribbon *ribbon,
                      wbm_stop_lines *stops) {
    const wbm_boxes *boxes = wbm_boxes_of(plan, all, ribbon);
    const wbm_range middle = wbm_ribbon_middle(ribbon);
    for (size_t i = 0; i < boxes->count; i++) {
        const wbm_junction_box *box = &boxes->items[i];
        if (!box->ends_lines) continue;
        const bool has_traffic = is_opposed(plan, ribbon, box) || is_opposed_beyond(plan, all, ribbon, box);
        for (int end = 0; end < 2; end++) {
            const wbm_arm_rules *rules = &ribbon->member->rules[end];
            const double s = wbm_range_end(box->range, end);
            if (i == (end ? boxes->count - 1 : 0) && ribbon->member->has_arm[end]) {
                /* At a driveway the pavement says who gives way. */
                const bool needs_line = has_traffic && !(rules->carried & WBM_USE_FOOT);
                if (rules->control != WBM_CONTROL_PRIORITY && (rules->is_control_asked || needs_line))
                    wbm_add_stop_line(plan, (wbm_stop_line){ribbon, s, end, rules->control, true}, stops);
            } else if (box->gives_way && has_traffic && plan->node->control == WBM_JUNCTION_PRIORITY &&
                       fabs(s - wbm_range_end(middle, end)) > LEAST_RUN) {
                wbm_add_stop_line(plan, (wbm_stop_line){ribbon, s, end, WBM_CONTROL_GIVE_WAY}, stops);
            }
        }
    }
}

/* A stop's line, from its left end to its right, and the way that its traffic runs. */
typedef struct bar {
    wbm_xz ends[2], travel;
    wbm_range offsets;
} bar;

static bar bar_of(const wbm_stop_line *stop) {
    const wbm_projection at = wbm_projection_at(stop->ribbon, stop->s, 0);
    const wbm_range offsets = stop->offsets;
    return (bar){{wbm_slice_place(at.slice, stop->s, offsets.from), wbm_slice_place(at.slice, stop->s, offsets.to)},
                 wbm_xz_scale(wbm_projection_forward(&at), stop->end ? -1 : 1),
                 offsets};
}

/* Where another's line lies along a stop's own, as offsets, and how far ahead of it. False unless they are abreast. */
static bool lies_abreast(const wbm_stop_line *stop, const wbm_stop_line *other, wbm_range *offsets, double *ahead) {
    const bar own = bar_of(stop), theirs = bar_of(other);
    if (stop->ribbon == other->ribbon || wbm_xz_dot(own.travel, theirs.travel) <= 0 ||
        fabs(wbm_xz_cross(own.travel, theirs.travel)) >= WBM_LEAST_CROSSING)
        return false;
    const wbm_xz across = wbm_xz_unit(wbm_xz_sub(own.ends[1], own.ends[0]));
    double at[2];
    for (int i = 0; i < 2; i++) at[i] = own.offsets.from + wbm_xz_dot(wbm_xz_sub(theirs.ends[i], own.ends[0]), across);
    *offsets = (wbm_range){wbm_min(at[0], at[1]), wbm_max(at[0], at[1])};
    const double middle = (own.offsets.from + own.offsets.to) / 2;
    *ahead = wbm_xz_dot(wbm_xz_sub(theirs.ends[fabs(at[1] - middle) < fabs(at[0] - middle)], own.ends[0]), own.travel);
    return fabs(*ahead) <= ABREAST && offsets->from < own.offsets.to && offsets->to > own.offsets.from;
}

const wbm_stop_lines *wbm_junction_stops(const wbm_node_plan *plan, const wbm_boxes *boxes) {
    wbm_stop_lines stops = {0};
    for (size_t i = 0; i < plan->ribbon_count; i++) add_stops(plan, boxes, plan->ranked[i], &stops);
    for (size_t i = 0; i < stops.count; i++) {
        wbm_stop_line *stop = &stops.items[i];
        if (stop->faces_arm) stop->ribbon->member->rules[stop->end].has_stop_line = true;
        if (wbm_member_has_crossing(stop->ribbon->member)) continue;
        const wbm_range middle = wbm_ribbon_middle(stop->ribbon);
        wbm_range offsets;
        double ahead = 0;
        size_t k = 0;
        while (k < i && !lies_abreast(stop, &stops.items[k], &offsets, &ahead)) k++;
        if (k < i) stop->s = wbm_clamp(stop->s + (stop->end ? -ahead : ahead), middle.from, middle.to);
        if (stop->faces_arm) stop->ribbon->member->rules[stop->end].stop = stop->s;
    }
    return wbm_arena_copy(plan->arena, &stops, 1, sizeof stops);
}

wbm_range wbm_stop_uncovered(const wbm_stop_lines *stops, const wbm_stop_line *stop, wbm_range offsets) {
    for (const wbm_stop_line *other = stops->items; other < stop; other++) {
        wbm_range covered;
        double ahead = 0;
        if (!lies_abreast(stop, other, &covered, &ahead)) continue;
        if (covered.from - offsets.from > offsets.to - covered.to) {
            offsets.to = wbm_min(offsets.to, covered.from);
        } else {
            offsets.from = wbm_max(offsets.from, covered.to);
        }
    }
    return offsets;
}
