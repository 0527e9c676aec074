/* A regrade: what is added to a road's own heights and bank, so that it meets other roads. It moves nothing in plan. */
#pragma once

#include "road/alignment/alignment.h"

/* In metres and in degrees, by an `s` that may run past the seam of a closed road. A zeroed one adds nothing. */
typedef struct wbm_regrade {
    wbm_spline lift, bank;
} wbm_regrade;

/* Adds the knots of `more`, moved on by `lap`, that lie beyond those that it has. */
void wbm_regrade_append(wbm_arena *arena, wbm_regrade *into, const wbm_regrade *more, double lap);

/* Folds in the knots that shape it over a range. */
uint64_t wbm_regrade_hash(uint64_t hash, const wbm_regrade *regrade, wbm_range range);

/* As wbm_alignment_station, with the sum of some regrades. */
wbm_station wbm_regraded_station(const wbm_alignment *alignment, const wbm_regrade *regrades, size_t count, double s);

/* Rise over run. A tilt is the rise per level metre to the right. */
static inline double wbm_frame_grade(const wbm_road_frame *frame) {
    return frame->forward.y / wbm_xz_length(wbm_xz_of(frame->forward));
}

static inline double wbm_frame_tilt(const wbm_road_frame *frame) {
    return frame->right.y / wbm_xz_length(wbm_xz_of(frame->right));
}

static inline double wbm_bank_of_tilt(double tilt) { return -wbm_degrees(wbm_atan2(tilt, 1)); }
