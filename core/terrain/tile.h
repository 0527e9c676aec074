/* Building one tile, with no cache. */
#pragma once

#include "terrain/heightfield.h"

typedef struct wbm_tile_request {
    const wbm_landscape *landscape;
    wbm_tile_place place;
    wbm_footprint_list footprints; /* All that may bear on it. */
    wbm_landform_list landforms;
    bool has_pads;
    const atomic_bool *cancelled;
} wbm_tile_request;

/* The caller owes a release. */
wbm_status wbm_tile_build(const wbm_tile_request *request, wbm_tile *tile, size_t *bytes, wbm_error *error);
