#include "road/section/zone.h"

#include "geometry/spline.h"

const wbm_zone *wbm_zone_at(const wbm_zones *zones, double s) {
    return &zones->items[wbm_last_at_or_below(zones->items, zones->count, sizeof(wbm_zone), s)];
}

static wbm_cubic weight_of(const wbm_zone *zone) {
    const double *slopes = zone->slopes;
    return (wbm_cubic){0, slopes[0], 3 - 2 * slopes[0] - slopes[1], slopes[0] + slopes[1] - 2};
}

double wbm_zone_weight(const wbm_zone *zone, double share) { return wbm_cubic_from(weight_of(zone), share).value; }

wbm_blend wbm_zone_blend(const wbm_zone *zone, double s) {
    if (zone->morph->is_steady) return (wbm_blend){0};
    const double length = zone->end - zone->start;
    if (s <= zone->start || s >= zone->end) return (wbm_blend){s > zone->start, zone->slopes[s > zone->start] / length};
    const wbm_cubic weight = wbm_cubic_from(weight_of(zone), (s - zone->start) / length);
    return (wbm_blend){wbm_clamp(weight.value, 0, 1), weight.slope / length};
}

wbm_blend_extremes wbm_zone_blend_extremes(const wbm_zone *zone) {
    const wbm_cubic weight = weight_of(zone);
    const double length = zone->end - zone->start,
                 steepest = wbm_max(wbm_max(zone->slopes[0], zone->slopes[1]), wbm_cubic_from(weight, 0.5).slope);
    return (wbm_blend_extremes){
        steepest / length, 2 * wbm_max(fabs(weight.square), fabs(weight.square + 3 * weight.cube)) / (length * length)};
}

wbm_zone wbm_zone_of_profile(const wbm_profile *profile, wbm_range range) {
    return (wbm_zone){range.from,
                      range.to,
                      range.from,
                      range.to,
                      .morph = &profile->steady,
                      .palette = {&profile->self, 1},
                      .profiles = {profile, profile},
                      .is_plain = {true, true}};
}

static bool is_infill(const wbm_cross_section *built, const wbm_strip *strip) {
    return strip->last > strip->first && built->ground.edges[strip->first].u[0] == WBM_OFF_LANES;
}

/* Whether a strip and the next show as one section: the halves of a centre, or a section and infill with its look. */
static bool are_one(const wbm_cross_section *built, const wbm_strip *strip) {
    if (strip[0].slot->section != strip[1].slot->section) return false;
    if (strip[0].side != strip[1].side) return !strip[0].slot->side && !strip[1].slot->side;
    return is_infill(built, &strip[0]) || is_infill(built, &strip[1]);
}

size_t wbm_zone_layout(wbm_arena *arena, const wbm_zone *zone, double s, wbm_section_place *places, size_t capacity) {
    const wbm_cross_section built = wbm_morph_cross_section(arena, zone->morph, wbm_zone_blend(zone, s));
    const wbm_strip *strips = built.strips.items;
    size_t count = 0;
    for (size_t first = 0, last = 0; first < built.strips.count; first = ++last) {
        const wbm_slot *slot = strips[first].slot;
        while (last + 1 < built.strips.count && are_one(&built, &strips[last])) last++;
        const wbm_uh left = built.ground.points[strips[first].first], right = built.ground.points[strips[last].last];
        const double own = wbm_section_width(slot->section);
        if (own > 0 && left.u == right.u) continue;
        /* Rounding must not show in a section that has its own width. */
        const double share = own > 0 && fabs(right.u - left.u - own) > 1e-9 ? (right.u - left.u) / own : 1;
        const bool is_left = slot->side && strips[first].side < 0;
        if (count < capacity)
            places[count] = (wbm_section_place){slot->section, is_left ? right : left, is_left ? -share : share};
        count++;
    }
    return count;
}
