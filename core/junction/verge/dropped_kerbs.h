/* Dropped kerbs: the ramps from a marked crossing up to the pavement. */
#pragma once

#include "junction/verge/verge.h"

/* Gives a kerb points where its ramps and their flares start and end. */
void wbm_kerb_cut_at_crossings(wbm_arena *arena, wbm_kerb *kerb);

/* Sets the samples' `drop` and `pavement`, once they have their directions. */
void wbm_mark_dropped_kerbs(const wbm_verge *verge, const wbm_kerb *kerb);

typedef enum wbm_kerb_state { WBM_KERB_RAISED, WBM_KERB_FLARED, WBM_KERB_DROPPED } wbm_kerb_state;

/* From a sample to the next. */
wbm_kerb_state wbm_kerb_state_of(const wbm_verge_sample *side);

/* A verge's morph with the looks and fittings of that state. With `is_backward` the carriageway lies on its right. */
const wbm_morph *wbm_morph_dropped(wbm_arena *arena, const wbm_morph *morph, wbm_kerb_state state, bool is_backward);

/* Lowers the points of its ground at a sample. */
void wbm_drop_ground(const wbm_verge_sample *sample, bool is_backward, wbm_uh *points, size_t count);
