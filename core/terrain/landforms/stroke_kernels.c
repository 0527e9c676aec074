/* The vector loops of a stroke, built once for each instruction set.
 *
 * Its strength is the biweight kernel of the distance to its line. That is flat on the line and at the radius, so it
 * leaves no crease at either, and it needs no square root. */
#include "field/lanes.h"
#include "terrain/landforms/stroke.h"

enum { VECTORS = WBM_GROUND_BATCH / WBM_WIDE_LANES };

/* Lowers each squared distance to that of one segment. */
WBM_INLINE void measure(wbm_xz from, wbm_xz to, const wbm_ground_batch *batch, vdouble *squares) {
    const wbm_xz step = wbm_xz_sub(to, from);
    const double square = wbm_xz_dot(step, step), inverse = square > WBM_LEAST_LENGTH ? 1 / square : 0;
    for (size_t v = 0; v < VECTORS; v++) {
        const vdouble x = vd_load(batch->x + v * WBM_WIDE_LANES) - from.x;
        const vdouble z = vd_load(batch->z + v * WBM_WIDE_LANES) - from.z;
        const vdouble t = vd_clamp((x * step.x + z * step.z) * inverse, 0, 1);
        const vdouble off_x = x - t * step.x, off_z = z - t * step.z;
        squares[v] = vd_min(off_x * off_x + off_z * off_z, squares[v]);
    }
}

/* False if it has none in the batch. */
WBM_INLINE bool find_strengths(const wbm_stroke_desc *desc, const wbm_ground_batch *batch, vdouble *strengths) {
    const double reach = desc->radius * desc->radius, inverse = 1 / reach;
    const wbm_area near = wbm_area_grown(batch->area, desc->radius + WBM_FINEST_DETAIL);
    bool is_near = false;
    for (size_t v = 0; v < VECTORS; v++) strengths[v] = vd_all(reach);
    for (size_t i = desc->point_count > 1; i < desc->point_count; i++) {
        const wbm_xz from = desc->points[i - (i > 0)], to = desc->points[i];
        if (!wbm_areas_touch(wbm_area_between(from, to), near)) continue;
        measure(from, to, batch, strengths);
        is_near = true;
    }
    for (size_t v = 0; v < VECTORS; v++) {
        const vdouble rest = 1 - strengths[v] * inverse;
        strengths[v] = vd_select((vlong)(strengths[v] < reach), rest * rest, vd_all(0));
    }
    return is_near;
}

void WBM_KERNEL(wbm_stroke_shape)(const wbm_landform *landform, wbm_ground_batch *batch) {
    const wbm_brush_stroke *stroke = (const wbm_brush_stroke *)landform;
    const wbm_stroke_desc *desc = &stroke->desc;
    vdouble strengths[VECTORS];
    if (!find_strengths(desc, batch, strengths)) return;
    if (stroke->smoothing) {
        double shares[WBM_GROUND_BATCH];
        for (size_t v = 0; v < VECTORS; v++) vd_store(shares + v * WBM_WIDE_LANES, strengths[v] * desc->smooth.value);
        wbm_smooth_batch(stroke->smoothing, shares, batch);
    }
    for (size_t v = 0; v < VECTORS; v++) {
        const vdouble strength = strengths[v], old = vd_load(batch->heights + v * WBM_WIDE_LANES);
        vdouble height = old;
        if (desc->level.set) height = (1 - strength) * height + strength * desc->level.value;
        if (desc->raise.set) height += strength * desc->raise.value;
        /* Adding nothing would still turn -0 into 0. */
        vd_store(batch->heights + v * WBM_WIDE_LANES, vd_select((vlong)(strength > 0), height, old));
    }
}
