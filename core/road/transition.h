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

/* Strips pair only within a side. These two give the cut with other sides where that may serve, and else the cut. */

/* A carriageway in the centre is halved, unless `other` has one too, so that it can become a lane on each side. */
const wbm_cut *wbm_cut_centre_split(wbm_arena *arena, const wbm_cut *cut, const wbm_cut *other);
/* What lies beyond the outermost lanes takes their side, as does the left kerb of a road that is all on the right. */
const wbm_cut *wbm_cut_flanked(wbm_arena *arena, const wbm_cut *cut);
void wbm_transition_merge_ground(wbm_transition *work);
void wbm_transition_pair_fittings(wbm_transition *work);
