/* One pass of erosion over a square of samples. Heights and amounts are in cells, so a drop is also a slope. */
#pragma once

#include "field/dispatch.h"

/* What a sample sends downhill, for each unit of a neighbour's pull on it. */
typedef struct wbm_outflow {
    float *water, *sediment;
} wbm_outflow;

/* All planes have one layout. A pass reads one sample further than it writes. */
typedef struct wbm_erosion_pass {
    const float *softness;
    const float *earlier_height; /* The ground that `earlier` ran over. */
    wbm_outflow earlier;
    const float *height;
    float *next_height;
    wbm_outflow outflow;
    size_t first, side, stride; /* The square to write. Its rows are rounded up to whole vectors. */
    float cutting, sliding, creeping;
} wbm_erosion_pass;

typedef void wbm_erosion_kernel(const wbm_erosion_pass *pass);
WBM_DECLARE_KERNEL(wbm_erosion_kernel, wbm_erode_once);
