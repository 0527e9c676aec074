/* Between sRGB, in which materials and pictures hold their colours, and the linear light in which glTF does. */
#pragma once

#include "base/internal_api.h"

/* In linear light. */
typedef struct wbm_rgb {
    float r, g, b;
} wbm_rgb;

/* Channels are clamped to the range from 0 to 1. */
WBM_INTERNAL_API wbm_rgb wbm_linear_of(wbm_color color);
WBM_INTERNAL_API wbm_color wbm_srgb_of(wbm_rgb color);

static inline wbm_rgb wbm_rgb_multiply(wbm_rgb a, wbm_rgb b) { return (wbm_rgb){a.r * b.r, a.g * b.g, a.b * b.b}; }

typedef struct wbm_pixel_mean {
    wbm_rgb light;      /* For a picture of colours. */
    double channels[4]; /* For a picture of data: RGBA as stored, from 0 to 1. */
} wbm_pixel_mean;

#define WBM_MEAN_OF_WHITE ((wbm_pixel_mean){{1, 1, 1}, {1, 1, 1, 1}})

WBM_INTERNAL_API wbm_pixel_mean wbm_mean_of_pixels(const uint8_t *rgba, size_t count);
