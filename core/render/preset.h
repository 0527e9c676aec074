/* What each quality spends its time on. */
#pragma once

#include "wayberm/render.h"

typedef struct wbm_preset {
    int cascades, shadow_size;
    double shadow_range; /* Metres, for a camera on the ground. */
    double view_range, terrain_detail;
    float scatter_range; /* A share of each kind's own. */
    float least_size;    /* Pixels: smaller copies are left out. */
    float lod_error;     /* Pixels: a model may lose details up to this size. */
    float lit_range;     /* Metres. Further off, a lamp lights nothing, and its glow stands for its pool. */
    bool fine;           /* Whole tiles that cast shadows, and the shaders' FINE. */
    bool four_samples, occlusion;
    int most_pixels; /* If not 0, a larger frame is drawn with so many and enlarged. */
} wbm_preset;

static inline wbm_preset wbm_preset_of(wbm_quality quality, bool is_software) {
    switch (quality) {
    case WBM_QUALITY_LIGHT:
        return (wbm_preset){1, 768, 75, 16000, 2.25, 0.3f, 3, 5, 800, .most_pixels = is_software ? 854 * 480 : 0};
    case WBM_QUALITY_MEDIUM: return (wbm_preset){3, 2048, 900, 16000, 2.5, 0.7f, 1.5f, 2.5f, 1200, true};
    default: return (wbm_preset){4, 2048, 3000, 32000, 3, 1, 0.75f, 1.6f, 1500, true, true, true};
    }
}
