#include "road/section/presence.h"

#include "base/hash.h"
#include "geometry/spline.h"

/* Metres. */
#define SHORTEST_CUT_DASH 1.0

typedef struct near_gaps {
    const wbm_gap *first, *end;
} near_gaps;

static near_gaps gaps_near(const wbm_presence *list, wbm_range range) {
    range = wbm_range_grown(range, WBM_LONGEST_RAMP);
    const wbm_gap *first = list->gaps + wbm_last_at_or_below(list->gaps, list->count, sizeof *first, range.from);
    const wbm_gap *last = list->gaps + list->count;
    first += first < last && first->range.to < range.from;
    const wbm_gap *end = first;
    while (end < last && end->range.from <= range.to) end++;
    return (near_gaps){first, end};
}

const wbm_presence *wbm_presence_without(wbm_arena *arena, const wbm_presence *presence, wbm_gap gap) {
    const wbm_presence made = {wbm_arena_copy(arena, &gap, 1, sizeof gap), 1, presence};
    return wbm_arena_copy(arena, &made, 1, sizeof made);
}

bool wbm_is_present(const wbm_presence *presence, double s) {
    for (; presence; presence = presence->more) {
        for (near_gaps near = gaps_near(presence, (wbm_range){s, s}); near.first < near.end; near.first++) {
            if (s > near.first->range.from && s < near.first->range.to) return false;
        }
    }
    return true;
}

static int compare_gaps(const void *first, const void *second) {
    const wbm_gap *a = first, *b = second;
    if (a->range.from != b->range.from) return WBM_COMPARE(a->range.from, b->range.from);
    return a->range.to != b->range.to ? WBM_COMPARE(a->range.to, b->range.to)
                                      : WBM_COMPARE(a->room[0] + a->room[1], b->room[0] + b->room[1]);
}

wbm_runs wbm_presence_runs(wbm_arena *arena, const wbm_presence *presence, wbm_range range) {
    WBM_ARRAY(wbm_gap) gaps = {0};
    for (; presence; presence = presence->more) {
        for (near_gaps near = gaps_near(presence, range); near.first < near.end; near.first++)
            WBM_APPEND(arena, &gaps, *near.first);
    }
    wbm_sort(gaps.items, gaps.count, sizeof *gaps.items, compare_gaps);
    wbm_runs runs = {0};
    wbm_run run = {{-INFINITY, INFINITY}};
    for (size_t i = 0; i <= gaps.count; i++) {
        const wbm_gap gap = i < gaps.count ? gaps.items[i] : (wbm_gap){{INFINITY, INFINITY}};
        run.range.to = gap.range.from;
        run.room[1] = gap.room[0];
        if (run.range.to > run.range.from && wbm_ranges_overlap(run.range, range)) WBM_APPEND(arena, &runs, run);
        if (gap.range.to > run.range.from) run = (wbm_run){{gap.range.to}, {gap.room[1]}};
    }
    return runs;
}

double wbm_presence_sunk(const wbm_presence *presence, double s, double ramp) {
    double sunk = 0;
    for (; presence; presence = presence->more) {
        for (near_gaps near = gaps_near(presence, (wbm_range){s, s}); near.first < near.end; near.first++) {
            const wbm_gap *gap = near.first;
            const bool is_after = s - gap->range.to > gap->range.from - s;
            const double length = wbm_min(wbm_min(ramp, gap->room[is_after]), WBM_LONGEST_RAMP);
            if (length > 0)
                sunk = wbm_max(sunk, 1 - wbm_ease((is_after ? s - gap->range.to : gap->range.from - s) / length));
        }
    }
    return sunk;
}

uint64_t wbm_presence_hash(uint64_t hash, const wbm_presence *presence, wbm_range range) {
    const wbm_range reach = wbm_range_grown(range, 2 * WBM_LONGEST_RAMP);
    for (; presence; presence = presence->more) {
        for (near_gaps near = gaps_near(presence, range); near.first < near.end; near.first++) {
            const wbm_gap *gap = near.first;
            const wbm_range seen = wbm_range_intersection(gap->range, reach);
            const double numbers[] = {seen.from, seen.to, gap->room[0], gap->room[1]};
            hash = wbm_hash_bytes(hash, numbers, sizeof numbers);
        }
    }
    return hash;
}

wbm_range wbm_run_dash(const wbm_run *run, wbm_range dash) {
    const wbm_range kept = wbm_range_intersection(dash, run->range);
    const double length = wbm_range_length(kept), least = wbm_min(wbm_range_length(dash), SHORTEST_CUT_DASH);
    if (length <= 0 || length >= least) return kept;
    const int end = dash.to > run->range.to;
    if (length <= run->room[end]) return (wbm_range){0};
    return end ? (wbm_range){kept.from, kept.from + least} : (wbm_range){kept.to - least, kept.to};
}
