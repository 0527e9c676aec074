/* Sampling the field of some regions. */
#pragma once

#include "field/kernels.h"
#include "wayberm/region.h"

typedef struct wbm_region_tree wbm_region_tree;

/* The places are planes. */
void wbm_regions_fill(const wbm_region_tree *tree, const wbm_field_places *places, float *out);
