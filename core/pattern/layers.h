/* The one definition of each pattern: layers of four bytes a texel. The renderer reads them as they are, and maps.c
 * turns them into maps. A byte stands for a number from -1 to 1, unless it is a share.
 *
 *   leaves, needles    brightness, two tilts, and the share that is covered
 *   window, facade     the shares that are the pane's opening and its glass
 *   none               four channels of plain noise; and as the broad layer clouds, their wisps, and ripples' slopes
 *   the rest           brightness, warmth, and the slopes along u and v
 */
#pragma once

#include "base/internal_api.h"
#include "pattern/look.h"
#include "wayberm/patterns.h"

static inline double wbm_layer_metres(wbm_pattern_layer layer) {
    return layer == WBM_PATTERN_LAYER_GRAIN ? WBM_GRAIN_METRES : WBM_BROAD_METRES;
}

static inline bool wbm_pattern_is_card(wbm_pattern pattern) {
    return pattern == WBM_PATTERN_LEAVES || pattern == WBM_PATTERN_NEEDLES;
}

static inline bool wbm_pattern_has_panes(wbm_pattern pattern) {
    return pattern == WBM_PATTERN_WINDOW || pattern == WBM_PATTERN_FACADE;
}

static inline bool wbm_pattern_fills_tile(wbm_pattern pattern) {
    return wbm_pattern_is_card(pattern) || wbm_pattern_has_panes(pattern);
}

/* A square of texels, whose first row is at v = 0, for the caller to free. NULL when out of memory. Any thread. */
WBM_INTERNAL_API uint8_t *wbm_pattern_draw(wbm_context *context, wbm_pattern pattern, wbm_pattern_layer layer,
                                           uint32_t size);
