/* Couplings: places where two roads in contact should have one height and one slope. Each road is taken to be a plane
 * there, with its own grade and bank. */
#pragma once

#include "network/contacts/contact.h"

/* Where a coupling lies on one of its roads. */
typedef struct wbm_coupled_place {
    double s;
    wbm_xz forward;
    double offset, beyond; /* To the right of `s`, and ahead of it. */
    double height;
    double tilt;
    wbm_xz gradient;
} wbm_coupled_place;

typedef struct wbm_coupling {
    wbm_coupled_place on[2];
    double length; /* The metres of road that it stands for; fewer, the further apart the carriageways lie. */
    bool is_tie;
} wbm_coupling;

typedef WBM_ARRAY(wbm_coupling) wbm_couplings;

/* These add to a list: one for each tie, or for the place of a miss, and others along both roads about `step` apart. */
void wbm_couple_ties(wbm_arena *arena, const wbm_contact *contact, wbm_couplings *list);
void wbm_couple_ground(wbm_arena *arena, const wbm_contact *contact, double step, wbm_couplings *list);

/* The offsets of the left and the right edge of a road's carriageway. */
wbm_range wbm_carriageway_at(const wbm_alignment *alignment, double s);

/* Whether a road has lanes in the middle of a range, but none for cars. */
bool wbm_is_path(const wbm_aligned_road *road, wbm_range range);
