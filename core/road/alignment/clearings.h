/* Areas of a road in which its own lines are left out, since other paint takes their place. */
#pragma once

#include "road/alignment/alignment.h"

typedef struct wbm_clearing {
    wbm_range range;    /* Of `s`. On a closed road it may lie on any lap, and over the seam. */
    wbm_range sides[2]; /* Its offsets at the two ends of that. */
    double margin;      /* Lines stop so far short of it. */
} wbm_clearing;

/* For an alignment that nobody shares yet, within a run on its arena. The order of the clearings does not matter. */
void wbm_clear_lines(wbm_alignment *alignment, const wbm_clearing *clearings, size_t count);

/* Folds in the gaps that the lines have near a range, which no alignment's key holds. With none it gives `hash`. */
uint64_t wbm_hash_line_gaps(uint64_t hash, const wbm_alignment *alignment, wbm_range range);
