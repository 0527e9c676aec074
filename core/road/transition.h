/* The making of a morph, shared by its three steps: pairing strips, merging their ground, and pairing what stands on
 * it. */
#pragma once

#include "road/morph.h"

#define WBM_NO_STRIP SIZE_MAX

/* A strip of each cut that become each other. One may be WBM_NO_STRIP: then the other shrinks to nothing. */
typedef struct wbm_link {
    size_t strips[2];
} wbm_link;

typedef struct wbm_transition {
    wbm_arena *arena;
    const wbm_cut *cuts[2];
    const wbm_section_pair *pairs;
    size_t pair_count;
    WBM_ARRAY(wbm_link) links; /* From left to right. The morph's strips are these. */
    wbm_morph *morph;
} wbm_transition;

void wbm_transition_pair_strips(wbm_transition *work);
void wbm_transition_merge_ground(wbm_transition *work);
void wbm_transition_pair_fittings(wbm_transition *work);
