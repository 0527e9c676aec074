/* How long the stages of a change are. */
#include "road/strips/strips.h"

/* Metres along for each metre that an edge moves sideways or up. */
#define LENGTH_PER_SHIFT 10.0
#define LENGTH_PER_RISE 25.0
/* The same for the nose of a kerb or an island, and for the ramp of a pavement. */
#define NOSE_PER_WIDTH 4.0
#define RAMP_PER_RISE 12.0
/* Metres. */
#define SHORTEST_DEFAULT 12.0
#define LONGEST_DEFAULT 120.0
#define SHORTEST_NOSE 1.5
#define LONGEST_NOSE 8.0
/* The share of a change that its edges always have to move in. */
#define LEAST_SHIFT_SHARE 0.5

void wbm_stage_needs_add(wbm_stage_needs *needs, const wbm_strip_traits *traits, int end) {
    double nose = 0;
    if (traits->ending == WBM_ENDING_NOSE) nose = NOSE_PER_WIDTH * traits->width;
    if (traits->ending == WBM_ENDING_SQUARE && traits->relief > WBM_FINEST_DETAIL)
        nose = RAMP_PER_RISE * traits->relief;
    if (nose > 0) needs->noses[end] = wbm_max(needs->noses[end], wbm_clamp(nose, SHORTEST_NOSE, LONGEST_NOSE));
    /* So that it is still there at the very end of the change. */
    if (traits->ending == WBM_ENDING_SQUARE) needs->noses[end] = wbm_max(needs->noses[end], WBM_SHORTEST_CHANGE);
    needs->terminals[end] = wbm_max(needs->terminals[end], traits->barrier);
}

static double around_shift(const wbm_stage_needs *needs) {
    return needs->terminals[0] + needs->noses[0] + needs->noses[1] + needs->terminals[1];
}

double wbm_stages_needed_length(const wbm_stage_needs *needs) {
    const double whole = wbm_max(LENGTH_PER_SHIFT * needs->travel.u, LENGTH_PER_RISE * needs->travel.h),
                 around = around_shift(needs);
    const double staged = around + wbm_max(LENGTH_PER_SHIFT * needs->swerve, around);
    return wbm_min(wbm_max(whole, staged), LONGEST_DEFAULT);
}

double wbm_stages_default_length(const wbm_stage_needs *needs) {
    return wbm_max(wbm_stages_needed_length(needs), SHORTEST_DEFAULT);
}

double wbm_stages_least_length(const wbm_stage_needs *needs) {
    return wbm_max(WBM_SHORTEST_CHANGE,
                   needs->travel.u / WBM_STEEPEST_SHIFT / (around_shift(needs) > 0 ? LEAST_SHIFT_SHARE : 1));
}

wbm_stages wbm_stages_between(const wbm_stage_needs *needs, double from, double to) {
    const double around = around_shift(needs), room = (1 - LEAST_SHIFT_SHARE) * fabs(to - from);
    const double scale = (around > room ? room / around : 1) * (to < from ? -1 : 1);
    const double bare[2] = {from + wbm_path_round(scale * needs->terminals[0]),
                            to - wbm_path_round(scale * needs->terminals[1])};
    return (wbm_stages){{from, bare[0], bare[0] + wbm_path_round(scale * needs->noses[0]),
                         bare[1] - wbm_path_round(scale * needs->noses[1]), bare[1], to}};
}
