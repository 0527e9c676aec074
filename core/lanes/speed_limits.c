/* The speed limits along a road: its own, over that its stretches', and over those its rules'. Later ones win. */
#include "lanes/lanes.h"
#include "network/rules/road_rules.h"

/* On a closed road `to` may then be the smaller, for a stretch across the seam. */
static wbm_range range_of(const wbm_alignment *alignment, const wbm_stretch_desc *stretch) {
    if (!alignment->spec->desc.closed) return (wbm_range){stretch->from, stretch->to};
    if (stretch->to - stretch->from >= alignment->path.length) return (wbm_range){-INFINITY, INFINITY};
    return (wbm_range){wbm_alignment_wrap(alignment, stretch->from), wbm_alignment_wrap(alignment, stretch->to)};
}

double wbm_speed_limit_at(const wbm_aligned_road *road, double s, int way) {
    const wbm_alignment *alignment = road->alignment;
    const wbm_road_desc *desc = &alignment->spec->desc;
    s = wbm_alignment_wrap(alignment, s);
    for (size_t i = road->rules.count; i-- > 0;) {
        const wbm_placed_rule *placed = &road->rules.items[i];
        if (placed->rule->speed_limit != 0 && wbm_rule_faces(placed->rule, way) && s >= placed->range.from &&
            s <= placed->range.to)
            return placed->rule->speed_limit;
    }
    for (size_t i = desc->stretch_count; i-- > 0;) {
        if (desc->stretches[i].speed_limit == 0) continue;
        const wbm_range range = range_of(alignment, &desc->stretches[i]);
        if (range.from < range.to ? s >= range.from && s <= range.to : s >= range.from || s <= range.to)
            return desc->stretches[i].speed_limit;
    }
    return desc->speed_limit;
}

double wbm_next_speed_limit(const wbm_aligned_road *road, double s) {
    const wbm_alignment *alignment = road->alignment;
    const wbm_road_desc *desc = &alignment->spec->desc;
    double next = INFINITY;
    for (size_t i = 0; i < 2 * desc->stretch_count; i++) {
        if (desc->stretches[i / 2].speed_limit == 0) continue;
        const double change = wbm_range_end(range_of(alignment, &desc->stretches[i / 2]), (int)(i % 2));
        if (change > s) next = wbm_min(next, change);
    }
    for (size_t i = 0; i < 2 * road->rules.count; i++) {
        const wbm_placed_rule *placed = &road->rules.items[i / 2];
        const double change = wbm_range_end(placed->range, (int)(i % 2));
        if (placed->rule->speed_limit != 0 && change > s) next = wbm_min(next, change);
    }
    return next;
}

double wbm_lowest_speed_limit(const wbm_aligned_road *road, double from, double to, int way) {
    const wbm_alignment *alignment = road->alignment;
    const double length = alignment->path.length;
    double lowest = wbm_speed_limit_at(road, (from + to) / 2, way),
           s = wbm_alignment_wrap(alignment, wbm_min(from, to));
    for (double left = fabs(to - from); left > WBM_SAME_LANE_PLACE && s < length;) {
        const double next = wbm_min(wbm_min(wbm_next_speed_limit(road, s), length), s + left);
        lowest = wbm_lower_limit(lowest, wbm_speed_limit_at(road, (s + next) / 2, way));
        left -= next - s;
        s = next == length && alignment->spec->desc.closed ? 0 : next;
    }
    return lowest;
}

double wbm_highest_speed_limit(const wbm_network *network) {
    double highest = 0;
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&network->roads, &cursor));) {
        const wbm_road_desc *desc = wbm_aligned_desc(((const wbm_planned_road *)entry->object)->aligned);
        highest = wbm_max(highest, desc->speed_limit);
        for (size_t i = 0; i < desc->stretch_count; i++) highest = wbm_max(highest, desc->stretches[i].speed_limit);
        for (size_t i = 0; i < desc->rule_count; i++) highest = wbm_max(highest, desc->rules[i].speed_limit);
    }
    return highest;
}
