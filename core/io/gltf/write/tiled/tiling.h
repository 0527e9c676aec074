/* The plan of a tiled export: which squares get a file, and which file holds what. Every shard makes the same one. */
#pragma once

#include "base/arena.h"
#include "io/export_area.h"
#include "io/gltf/write/contents.h"

/* Its north-west corner lies at {i, j} widths. */
typedef struct wbm_square {
    int32_t i, j;
} wbm_square;

/* One of the things that no spatial index has, with the square that holds it. Just one pointer is set. */
typedef struct wbm_loose_item {
    wbm_square square;
    size_t order;
    const wbm_instance *instance;
    const wbm_light *light;
    const wbm_water_surface *lake;
} wbm_loose_item;

typedef struct wbm_tiling {
    const wbm_snapshot *snapshot;
    wbm_arena arena;
    wbm_export_desc desc; /* With its area filled in. */
    double width;
    wbm_grid_range range;            /* The corners of the squares that cover the area. */
    WBM_ARRAY(wbm_square) squares;   /* Row by row from the north-west. */
    WBM_ARRAY(wbm_loose_item) items; /* Likewise. */
    WBM_ARRAY(const wbm_water_surface *) seas;
} wbm_tiling;

/* It builds no terrain. Free the arena afterwards, even after a failure. */
wbm_status wbm_tiling_plan(wbm_tiling *tiling, const wbm_snapshot *snapshot, const wbm_export_desc *desc, double width,
                           wbm_error *error);

bool wbm_tiling_has(const wbm_tiling *tiling, wbm_square square);
/* The part of the export's area that lies in it. */
wbm_area wbm_tiling_area(const wbm_tiling *tiling, wbm_square square);
/* Asks the snapshot only for that square. Free the contents afterwards, even after a failure. */
wbm_status wbm_tiling_contents(const wbm_tiling *tiling, wbm_square square, wbm_gltf_contents *contents,
                               wbm_error *error);
