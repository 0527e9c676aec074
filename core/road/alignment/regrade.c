#include "road/alignment/regrade.h"

/* Metres: knots this near to each other are the same one, counted on two laps. */
#define SAME_KNOT 1e-6

static void append(wbm_arena *arena, wbm_spline *into, const wbm_spline *more, double lap) {
    WBM_ARENA_RESERVE(arena, into, more->count);
    for (size_t i = 0; i < more->count; i++) {
        wbm_knot knot = more->items[i];
        knot.at += lap;
        if (!into->count || knot.at > into->items[into->count - 1].at + SAME_KNOT) into->items[into->count++] = knot;
    }
}

void wbm_regrade_append(wbm_arena *arena, wbm_regrade *into, const wbm_regrade *more, double lap) {
    append(arena, &into->lift, &more->lift, lap);
    append(arena, &into->bank, &more->bank, lap);
}

uint64_t wbm_regrade_hash(uint64_t hash, const wbm_regrade *regrade, wbm_range range) {
    return wbm_spline_hash(wbm_spline_hash(hash, &regrade->lift, range.from, range.to) + 1, &regrade->bank, range.from,
                           range.to);
}

wbm_station wbm_regraded_station(const wbm_alignment *alignment, const wbm_regrade *regrades, size_t count, double s) {
    wbm_station station = wbm_alignment_station(alignment, s);
    double rise = 0, slope = 0, bank = 0;
    for (const wbm_regrade *regrade = regrades; regrade < regrades + count; regrade++) {
        if (!regrade->lift.count) continue;
        const wbm_cubic lift = wbm_spline_at(&regrade->lift, s);
        rise += lift.value;
        slope += lift.slope;
        bank += wbm_spline_at(&regrade->bank, s).value;
    }
    if (rise == 0 && slope == 0 && bank == 0) return station;
    const wbm_road_frame own = station.frame;
    bank = wbm_clamp(bank + wbm_spline_at(&alignment->bank, station.s).value, -WBM_MAX_BANK, WBM_MAX_BANK);
    wbm_road_frame *frame = &station.frame;
    *frame = wbm_frame_make(wbm_along(own.centre, WBM_UP, rise), wbm_xz_unit(wbm_xz_of(own.forward)),
                            wbm_frame_grade(&own) + slope, bank);
    /* A bank on a grade skews a ring along the road. It keeps the road's own skew, or a short link would fold. */
    frame->right = wbm_xz_at(wbm_xz_scale(wbm_xz_unit(wbm_xz_of(own.right)), wbm_xz_length(wbm_xz_of(frame->right))),
                             frame->right.y);
    for (int side = 0; side < 2; side++) frame->squeeze[side] = own.squeeze[side];
    /* What leans into a tight bend narrows with it. */
    const double lean = 1 - wbm_max(own.squeeze[0], own.squeeze[1]);
    frame->up.x *= lean;
    frame->up.z *= lean;
    return station;
}
