/* A transition from one cross-section to another, written as strips. */
#pragma once

#include "road/section/transitions/transition.h"
#include "road/strips/strips.h"

/* All that does not depend on where the transition lies, or on how long it is. */
typedef struct wbm_staging {
    wbm_strip_list list;
    wbm_stage_needs needs;
    int wide_end;          /* Whose carriageway is wider: 0 or 1, or -1 for neither. */
    bool has_no_road;      /* The road ends square, at a path, so nothing paves the room for it. */
    const wbm_slot *apron; /* The look of the path that runs up to its end, if one does. */
} wbm_staging;

typedef struct wbm_staging_desc {
    const wbm_cross_section *cross_sections[2];
    const wbm_section_pair *pairs;
    size_t pair_count;
    const wbm_profile *stand_ins;
} wbm_staging_desc;

/* Zones point into `arena`, so that must outlive them. */
const wbm_staging *wbm_staging_plan(wbm_arena *arena, wbm_arena *scratch, const wbm_staging_desc *desc);

/* The transition, laid over a range. */
wbm_strip_list wbm_staging_lay(wbm_arena *scratch, const wbm_staging *staging, wbm_range range);
