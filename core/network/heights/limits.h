/* What every step that fits heights keeps to. */
#pragma once

#include "road/alignment/regrade.h"

/* Metres: no arm takes longer to get back to its own line. */
#define WBM_LONGEST_EASE 90.0
/* Rise over run by which a road may pass its limit, or its own line's grade, unreported. It covers the crown of a road
 * that it crosses. */
#define WBM_GRADE_SLACK 0.025
/* Metres between two carriageways at which they are coupled with a quarter of the weight, and not at all. */
#define WBM_LOOSE_COUPLING 1.5
#define WBM_FURTHEST_COUPLING 6.0
/* Metres: roads whose grade lines differ by more are apart on purpose, as terraces or a ramp beside a street are. */
#define WBM_GRADED_APART 1.2

static inline bool wbm_are_graded_apart(const wbm_alignment *a, const wbm_alignment *b, double gap) {
    return a->spec->desc.grade_line && b->spec->desc.grade_line && fabs(gap) > WBM_GRADED_APART;
}

static inline double wbm_own_tilt(const wbm_alignment *alignment, double s) {
    const double bank = wbm_spline_at(&alignment->bank, wbm_alignment_wrap(alignment, s)).value;
    return bank == 0 ? 0 : -wbm_tan(wbm_radians(bank));
}
