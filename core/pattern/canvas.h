/* A layer in the making, and those who draw its rows. Any threads may draw different rows at once. */
#pragma once

#include "field/dispatch.h"
#include "wayberm/patterns.h"

/* The rows that a worker takes at a time. */
enum { WBM_BAND_ROWS = WBM_MIN_PATTERN_SIZE };

_Static_assert(WBM_MIN_PATTERN_SIZE % WBM_MAX_LANES == 0, "a row is a whole number of vectors");

typedef struct wbm_canvas {
    wbm_pattern pattern;
    wbm_pattern_layer layer;
    uint32_t size;
    uint8_t *texels;
    float *heights; /* In metres, for a pattern with relief. Its slopes are found from them afterwards. */
} wbm_canvas;

typedef void wbm_draw_rows(const wbm_canvas *canvas, uint32_t first, uint32_t end);

WBM_DECLARE_KERNEL(wbm_draw_rows, wbm_draw_surface);
WBM_DECLARE_KERNEL(wbm_draw_rows, wbm_draw_slopes); /* Once all the heights are there. */
WBM_DECLARE_KERNEL(wbm_draw_rows, wbm_draw_plain_noise);
WBM_DECLARE_KERNEL(wbm_draw_rows, wbm_draw_leaves);
WBM_DECLARE_KERNEL(wbm_draw_rows, wbm_draw_needles);
wbm_draw_rows wbm_draw_panes;
