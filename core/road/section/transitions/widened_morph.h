/* Makes room in the middle of a road's cross-section, and lays another in it. */
#pragma once

#include "road/section/transitions/morph.h"

typedef struct wbm_insertion {
    const wbm_cross_section *inserted;
    size_t point;     /* Of the ground, where it goes. In a morph that is not steady, both ends have it as their own. */
    double shares[2]; /* Of its width and height, at the morph's two ends. They differ only in a steady morph. */
} wbm_insertion;

/* How many points of the ground it adds. */
static inline size_t wbm_insertion_points(const wbm_insertion *insertion) {
    return insertion->inserted->ground.count - 1;
}

/* What lies to either side moves out by half the width. Shapes, stripes and repeats keep their places in their lists,
 * and those that are inserted follow. */
wbm_morph wbm_morph_widened(wbm_arena *arena, const wbm_morph *morph, const wbm_insertion *insertion);
