/* A stroke of the brush, as a landform. */
#pragma once

#include "field/dispatch.h"
#include "terrain/landforms/smoothing.h"
#include "wayberm/sculpt.h"

/* Counted, and never changes. Its points and its parts follow it in memory. */
typedef struct wbm_brush_stroke {
    wbm_landform landform;
    wbm_stroke_desc desc;
    const wbm_smoothing *smoothing; /* What it smooths towards. NULL unless it does, and lies on a terrain. */
} wbm_brush_stroke;

/* NULL for a landform of another kind. */
static inline const wbm_brush_stroke *wbm_as_stroke(const wbm_landform *landform) {
    return landform && landform->stage == WBM_STAGE_STROKES ? (const wbm_brush_stroke *)landform : NULL;
}

/* Lays it on those of `landforms` that have a lower id. `terrain` may be NULL. The caller owes a drop. */
wbm_status wbm_stroke_create(wbm_context *context, const wbm_terrain *terrain, const wbm_plot_index *landforms,
                             uint64_t id, const wbm_stroke_desc *desc, const wbm_brush_stroke **stroke,
                             wbm_error *error);

/* Gives each value of a lattice, which starts at 0, the share that the strokes of a list leave to one material. */
wbm_status wbm_paint_lattice(const wbm_terrain *terrain, wbm_landform_list list, wbm_material material,
                             const wbm_field_lattice *lattice, float *shares, wbm_error *error);

/* Applies a stroke's smoothing, level and rise. */
typedef void wbm_stroke_kernel(const wbm_landform *stroke, wbm_ground_batch *batch);
WBM_DECLARE_KERNEL(wbm_stroke_kernel, wbm_stroke_shape);
