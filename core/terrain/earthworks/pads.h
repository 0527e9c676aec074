/* A landscape's pads, its own and those of its lots, at their heights and in their order. Any thread. */
#pragma once

#include "terrain/landscape.h"

/* A pad on one terrain. */
typedef struct wbm_laid_pad {
    const wbm_plot *plot;
    wbm_area reach;
    double height;
    uint8_t slot; /* Of its material in the palette, or 0 if it has none. */
} wbm_laid_pad;

typedef WBM_ARRAY(wbm_laid_pad) wbm_laid_pads;

/* Lists those that reach into an area, in the order in which they apply. The caller frees the list, even after a
 * failure. */
wbm_status wbm_pads_within(const wbm_landscape *landscape, wbm_area area, wbm_laid_pads *pads, wbm_error *error);

/* Of the same. It is 0 if there are none. */
wbm_status wbm_pads_hash(const wbm_landscape *landscape, wbm_area area, uint64_t *hash, wbm_error *error);

/* Visits each pad of `landscape` that `other` lacks or has at another height, and perhaps twice. */
void wbm_visit_extra_pads(const wbm_landscape *landscape, const wbm_landscape *other,
                          void (*visit)(void *user, const wbm_plot *pad), void *user);
