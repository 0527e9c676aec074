/* Finds where a road's rules lie on it, and which lengths of it they close. */
#include "network/rules/road_rules.h"

#include "network/nearest.h"

#include <string.h>

/* Metres. A closure stops this far short of each end of its range, so that one which starts at a junction leaves the
 * way through that open. One at a single place is as long. */
#define CLOSURE_MARGIN 0.75

static double s_of(const wbm_aligned_road *road, const wbm_road_place *place, double otherwise) {
    if (place->s.set) return wbm_alignment_wrap(road->alignment, place->s.value);
    return place->has_position ? wbm_aligned_nearest(road, place->position) : otherwise;
}

void wbm_place_road_rules(wbm_aligned_road *road) {
    const wbm_road_desc *desc = wbm_aligned_desc(road);
    const double length = wbm_aligned_length(road);
    for (size_t i = 0; i < desc->rule_count; i++) {
        const wbm_road_rule *rule = &desc->rules[i];
        const double at = s_of(road, &rule->at, -1);
        const double from = at >= 0 ? at : s_of(road, &rule->from, 0),
                     to = at >= 0 ? at : s_of(road, &rule->to, length);
        if (rule->node) WBM_APPEND(&road->arena, &road->places, (wbm_named_place){rule->node, at, true});
        if (desc->closed && at < 0 && to <= from) {
            WBM_APPEND(&road->arena, &road->rules, (wbm_placed_rule){rule, {0, to}});
            WBM_APPEND(&road->arena, &road->rules, (wbm_placed_rule){rule, {from, length}});
        } else {
            WBM_APPEND(&road->arena, &road->rules, (wbm_placed_rule){rule, {wbm_min(from, to), wbm_max(from, to)}});
        }
    }
}

bool wbm_rule_is_for(const wbm_road_rule *rule, const char *kind) {
    for (size_t i = 0; i < rule->kind_count; i++) {
        if (strcmp(rule->kinds[i], kind) == 0) return true;
    }
    return !rule->kind_count && strcmp(kind, WBM_NO_LANE_KIND) != 0 && wbm_lane_use_of(kind) != WBM_USE_FOOT;
}

static wbm_range closure_of(const wbm_aligned_road *road, const wbm_placed_rule *placed) {
    const wbm_range range = placed->range;
    const double middle = wbm_range_middle(range), length = wbm_aligned_length(road);
    const bool is_one_place = placed->rule->at.s.set || placed->rule->at.has_position;
    if (!is_one_place && range.from == range.to) return (wbm_range){-INFINITY, -INFINITY};
    const wbm_range inner = {wbm_min(range.from + CLOSURE_MARGIN, middle - CLOSURE_MARGIN / 2),
                             wbm_max(range.to - CLOSURE_MARGIN, middle + CLOSURE_MARGIN / 2)};
    return (wbm_range){range.from < CLOSURE_MARGIN ? 0 : inner.from,
                       range.to > length - CLOSURE_MARGIN ? length : inner.to};
}

wbm_range wbm_next_closure(const wbm_aligned_road *road, const char *kind, double s) {
    wbm_range first = {INFINITY, INFINITY};
    for (size_t i = 0; i < road->rules.count; i++) {
        const wbm_placed_rule *placed = &road->rules.items[i];
        if (!placed->rule->closed || !wbm_rule_is_for(placed->rule, kind)) continue;
        const wbm_range closure = closure_of(road, placed);
        if (closure.to > s && closure.from < first.from) first = closure;
    }
    return first;
}

bool wbm_is_closed_between(const wbm_aligned_road *road, const char *kind, double from, double to) {
    if (!road->rules.count || from == to) return false;
    const double start = wbm_alignment_wrap(road->alignment, wbm_min(from, to)), end = start + fabs(to - from);
    const double past_seam = wbm_aligned_desc(road)->closed ? end - wbm_aligned_length(road) : 0;
    return wbm_next_closure(road, kind, start).from < end || wbm_next_closure(road, kind, 0).from < past_seam;
}
