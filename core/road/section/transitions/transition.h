/* The making of a morph, shared by its three steps: pairing strips, merging their ground, and pairing what stands on
 * it. */
#pragma once

#include "road/section/transitions/morph.h"

#define WBM_NO_STRIP SIZE_MAX

/* A strip of each cross-section that become each other. One may be WBM_NO_STRIP: then the other shrinks to nothing. */
typedef struct wbm_strip_pair {
    size_t strips[2];
} wbm_strip_pair;

typedef struct wbm_transition {
    wbm_arena *arena;
    const wbm_cross_section *cross_sections[2];
    const wbm_section_pair *pairs;
    size_t pair_count;
    bool
        is_staged; /* It is for a road, whose sections keep their character. Else it is for the corner of a junction. */
    WBM_ARRAY(wbm_strip_pair) matches; /* From left to right. The morph's strips are these. */
    wbm_morph *morph;
} wbm_transition;

/* Chooses the matches, and makes a morph of their ground. */
void wbm_transition_match(wbm_transition *work);

bool wbm_pairs_hold(const wbm_section_pair *pairs, size_t count, const wbm_section *a, const wbm_section *b);

/* Whether one section may become the other. A square one needs the same role, or lanes of the same kind. */
bool wbm_sections_may_pair(const wbm_section *a, const wbm_section *b);

/* With a `center` section as two strips, one on each side. Their slots still have the side 0. */
const wbm_cross_section *wbm_cross_section_halved(wbm_arena *arena, const wbm_cross_section *cross_section);

/* Strips pair only within a side. These two give the cross-section with other sides where that may serve, and else the
 * cross-section. */

/* A carriageway in the centre is halved, unless `other` has one too, so that it can become a lane on each side. */
const wbm_cross_section *wbm_cross_section_centre_split(wbm_arena *arena, const wbm_cross_section *cross_section,
                                                        const wbm_cross_section *other);
/* What lies beyond the outermost lanes takes their side, as does the left kerb of a road that is all on the right. */
const wbm_cross_section *wbm_cross_section_flanked(wbm_arena *arena, const wbm_cross_section *cross_section);
void wbm_transition_merge_ground(wbm_transition *work);
void wbm_transition_pair_fittings(wbm_transition *work);
