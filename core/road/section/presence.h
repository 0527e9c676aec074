/* Where along a road a shape, a line or a repeat is built: everywhere but in its gaps. Transitions, side edits and
 * conditions each add gaps of their own, and so combine in any order. */
#pragma once

#include "base/arena.h"
#include "geometry/range.h"

/* Metres: the most that a barrier takes to ramp down. So no gap bears on anything further away. */
#define WBM_LONGEST_RAMP 16.0

typedef struct wbm_gap {
    wbm_range range;
    double room[2]; /* For a barrier to ramp down in, before it and after it. */
} wbm_gap;

/* NULL is a presence with no gap. */
typedef struct wbm_presence {
    const wbm_gap *gaps; /* By rising `s`. They do not overlap each other, though they may overlap those of `more`. */
    size_t count;
    const struct wbm_presence *more;
} wbm_presence;

/* Gives `presence` with one more gap. */
const wbm_presence *wbm_presence_without(wbm_arena *arena, const wbm_presence *presence, wbm_gap gap);

WBM_INTERNAL_API bool wbm_is_present(const wbm_presence *presence, double s);

/* A length between two gaps. An end that is far from the range that was asked about is infinite. */
typedef struct wbm_run {
    wbm_range range;
    double room[2]; /* By how much it may be cut back at each end. */
} wbm_run;

typedef WBM_ARRAY(wbm_run) wbm_runs;

/* Those that overlap a range, by rising `s`. */
WBM_INTERNAL_API wbm_runs wbm_presence_runs(wbm_arena *arena, const wbm_presence *presence, wbm_range range);

/* How far a barrier that takes `ramp` metres has gone down at `s`, from 0 to 1. */
double wbm_presence_sunk(const wbm_presence *presence, double s, double ramp);

/* Folds in the gaps that bear on a range. */
uint64_t wbm_presence_hash(uint64_t hash, const wbm_presence *presence, wbm_range range);

/* What a run leaves of a dash. It never leaves a dot: that is left out, or drawn out a little. It may be empty. */
wbm_range wbm_run_dash(const wbm_run *run, wbm_range dash);
