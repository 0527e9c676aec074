/* Gives each line of a road a gap where its middle lies within a clearing. Over the length that a zone and a clearing
 * share, the line and the clearing's sides are taken to be straight, so the gap is found by clipping that length. */
#include "road/alignment/clearings.h"

#include "road/section/stripe_gaps.h"

/* Metres: a dash that a clearing cuts to less than this is left out. */
#define SCRAP 1.0

/* Rails and coloured surfacing stay. */
static bool is_line(const wbm_stripe *stripe) {
    const bool may_be_rail = stripe->marking->gap == 0 && wbm_section_has_lane(stripe->slot->section, WBM_USE_TRAM);
    return stripe->width <= WBM_BROAD_PAINT && !may_be_rail;
}

/* Where the stripe at an index is left out. It may be empty. */
static wbm_range gap_in(const wbm_zone *zone, size_t stripe, const wbm_clearing *clearing) {
    const wbm_range shared = wbm_range_intersection(clearing->range, (wbm_range){zone->from, zone->to});
    const wbm_cross_section *ends = zone->morph->ends;
    double within[2][2]; /* How far the line lies inside each side, at each end of that. */
    for (int end = 0; end < 2; end++) {
        const double s = wbm_clamp(wbm_range_end(shared, end), clearing->range.from, clearing->range.to);
        const double offset = wbm_lerp(ends[0].stripes.items[stripe].offset, ends[1].stripes.items[stripe].offset,
                                       wbm_zone_blend(zone, s).weight);
        const wbm_range sides = wbm_range_mean(clearing->sides[0], clearing->sides[1],
                                               (s - clearing->range.from) / wbm_range_length(clearing->range));
        within[0][end] = offset - sides.from;
        within[1][end] = sides.to - offset;
    }
    wbm_range gap = wbm_range_grown(clearing->range, clearing->margin);
    for (int side = 0; side < 2; side++) {
        const double first = within[side][0], last = within[side][1];
        if (first < 0 && last < 0) return (wbm_range){0};
        if (first < 0 || last < 0) {
            const double s = wbm_path_round(wbm_lerp(shared.from, shared.to, first / (first - last)));
            gap = wbm_range_intersection(gap, first < 0 ? (wbm_range){s, INFINITY} : (wbm_range){-INFINITY, s});
        }
    }
    return gap;
}

typedef WBM_ARRAY(wbm_clearing) clearing_list;

/* Gives the stripe's own presence if nothing clears it. */
static const wbm_presence *presence_of(wbm_arena *arena, const wbm_zone *zone, size_t stripe, clearing_list near) {
    const wbm_presence *own = zone->morph->ends->stripes.items[stripe].fitting.presence;
    WBM_ARRAY(wbm_gap) gaps = {0};
    for (size_t i = 0; i < near.count; i++) {
        const wbm_range range = gap_in(zone, stripe, &near.items[i]);
        if (range.to > range.from) WBM_APPEND(arena, &gaps, (wbm_gap){range, {SCRAP, SCRAP}});
    }
    if (!gaps.count) return own;
    wbm_sort(gaps.items, gaps.count, sizeof *gaps.items, wbm_compare_doubles);
    size_t last = 0;
    for (size_t i = 1; i < gaps.count; i++) {
        if (gaps.items[i].range.from > gaps.items[last].range.to) gaps.items[++last] = gaps.items[i];
        gaps.items[last].range = wbm_range_union(gaps.items[last].range, gaps.items[i].range);
    }
    return wbm_arena_copy(arena, &(wbm_presence){gaps.items, last + 1, own}, 1, sizeof(wbm_presence));
}

static void clear_zone(wbm_arena *arena, wbm_zone *zone, clearing_list near) {
    wbm_morph *copy = wbm_arena_copy(arena, zone->morph, 1, sizeof *copy);
    for (int end = 0; end < 2; end++) copy->ends[end] = wbm_cross_section_copy(arena, &zone->morph->ends[end]);
    for (size_t i = 0; i < copy->ends->stripes.count; i++) {
        if (!is_line(&copy->ends->stripes.items[i])) continue;
        const wbm_presence *presence = presence_of(arena, zone, i, near);
        for (int end = 0; end < 2; end++) copy->ends[end].stripes.items[i].fitting.presence = presence;
    }
    zone->morph = copy;
}

void wbm_clear_lines(wbm_alignment *alignment, const wbm_clearing *clearings, size_t count) {
    wbm_arena *scratch = wbm_arena_scratch(&alignment->arena);
    const wbm_zones *zones = &alignment->zones;
    const bool is_closed = alignment->spec->desc.closed;
    clearing_list *near = WBM_ARENA_NEW(scratch, clearing_list, zones->count);
    for (size_t i = 0; i < count; i++) {
        const wbm_range asked = clearings[i].range;
        const double to_first_lap = is_closed ? wbm_alignment_wrap(alignment, asked.from) - asked.from : 0;
        for (int laps = -is_closed; laps <= is_closed && asked.to > asked.from; laps++) {
            wbm_clearing moved = clearings[i];
            moved.range = wbm_range_moved(asked, to_first_lap + laps * alignment->path.length);
            const wbm_range reach = wbm_range_grown(moved.range, moved.margin + SCRAP);
            for (size_t k = (size_t)(wbm_zone_at(zones, reach.from) - zones->items);
                 k < zones->count && zones->items[k].from < reach.to; k++) {
                if (zones->items[k].to > reach.from) WBM_APPEND(scratch, &near[k], moved);
            }
        }
    }
    for (size_t k = 0; k < zones->count; k++) {
        if (near[k].count) clear_zone(&alignment->arena, &zones->items[k], near[k]);
    }
}

uint64_t wbm_hash_line_gaps(uint64_t hash, const wbm_alignment *alignment, wbm_range range) {
    const wbm_zones *zones = &alignment->zones;
    const bool is_closed = alignment->spec->desc.closed;
    for (int laps = -is_closed; laps <= is_closed; laps++) {
        const wbm_range part = wbm_range_moved(range, laps * alignment->path.length);
        for (const wbm_zone *zone = wbm_zone_at(zones, part.from);
             zone < zones->items + zones->count && zone->from <= part.to && zone->to >= part.from; zone++)
            hash = wbm_hash_stripe_gaps(hash, zone->morph->ends, part);
    }
    return hash;
}
