/* Makes a stroke from its description, and paints with strokes. */
#include "terrain/landforms/stroke.h"

#include "base/error.h"
#include "base/hash.h"
#include "registry/context.h"

#include <string.h>

/* Metres of line in one part, unless the brush is wider. */
#define PART_LENGTH 32.0

static double length_of(const wbm_stroke_desc *desc) {
    double length = 0;
    for (size_t i = 1; i < desc->point_count; i++) length += wbm_xz_distance(desc->points[i - 1], desc->points[i]);
    return length;
}

static wbm_status check_line(const wbm_stroke_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->points, desc->point_count, WBM_MAX_STROKE_POINTS, "points", error));
    if (!desc->point_count) return wbm_fail(error, WBM_ERROR_INVALID, "points", "needs one point or more");
    for (size_t i = 0; i < desc->point_count; i++) {
        const wbm_position position = {desc->points[i].x, desc->points[i].z};
        WBM_TRY(wbm_within(wbm_check_position(position, "", error), error, "points", i));
    }
    WBM_TRY(wbm_check_range(desc->radius, WBM_MIN_STROKE_RADIUS, WBM_MAX_STROKE_RADIUS, "radius", error));
    const double length = length_of(desc);
    if (length > WBM_MAX_STROKE_LENGTH) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "points", "the stroke is %.0f m long, past the limit of %.0f m", length,
                        WBM_MAX_STROKE_LENGTH);
    }
    if (!desc->smooth.set || length <= WBM_MAX_SMOOTHED_RADII * desc->radius) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "points",
                    "the stroke is %.0f m long, but one that smooths may be only %g times its radius of %g m", length,
                    WBM_MAX_SMOOTHED_RADII, desc->radius);
}

static bool moves_ground(const wbm_stroke_desc *desc) { return desc->smooth.set || desc->level.set || desc->raise.set; }

static wbm_status check_effects(const wbm_stroke_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_range(wbm_or(desc->smooth, 0), 0, 1, "smooth", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(desc->level, 0), WBM_MAX_TERRAIN_HEIGHT, "level", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(desc->raise, 0), WBM_MAX_TERRAIN_HEIGHT, "raise", error));
    if (moves_ground(desc) || desc->material.id) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "", "needs one of \"raise\", \"level\", \"smooth\" and \"material\"");
}

static void destroy_stroke(void *object) {
    wbm_brush_stroke *stroke = object;
    const wbm_plot *plot = &stroke->landform.plot;
    wbm_drop(stroke->smoothing);
    wbm_resource_release(plot->context->registry, plot->surface.material.id);
    wbm_free(plot->context->allocator, stroke);
}

static void shape(const wbm_landform *stroke, wbm_ground_batch *batch) {
    (*WBM_PICK_KERNEL(wbm_stroke_shape, batch->simd))(stroke, batch);
}

/* Cuts the line into `count` pieces of equal length, and bounds each. */
static void cut_into_parts(const wbm_stroke_desc *desc, wbm_area *parts, size_t count) {
    const double step = length_of(desc) / (double)count;
    size_t part = 0;
    double passed = 0;
    parts[0] = wbm_area_around(desc->points[0], 0);
    for (size_t i = 1; i < desc->point_count; i++) {
        const wbm_xz from = desc->points[i - 1], to = desc->points[i];
        const double length = wbm_xz_distance(from, to);
        while (part + 1 < count && (double)(part + 1) * step < passed + length) {
            const double share = ((double)(part + 1) * step - passed) / length;
            parts[part + 1] = wbm_area_around(wbm_xz_along(from, wbm_xz_sub(to, from), share), 0);
            parts[part] = wbm_area_union(parts[part], parts[part + 1]);
            part++;
        }
        parts[part] = wbm_area_union(parts[part], wbm_area_around(to, 0));
        passed += length;
    }
    for (size_t i = 0; i < count; i++) parts[i] = wbm_area_grown(parts[i], desc->radius + WBM_FINEST_DETAIL);
}

static wbm_status fill_in(wbm_brush_stroke *stroke, const wbm_terrain *terrain, const wbm_plot_index *landforms,
                          wbm_error *error) {
    const wbm_stroke_desc *desc = &stroke->desc;
    wbm_plot *plot = &stroke->landform.plot;
    plot->area = wbm_area_grown(wbm_area_round(desc->points, desc->point_count), desc->radius + WBM_FINEST_DETAIL);
    if (desc->smooth.set) plot->blend = wbm_smoothing_margin(desc->radius);
    wbm_plot_locate(plot);
    if (desc->material.id)
        WBM_TRY(wbm_material_or_default(plot->context->registry, desc->material, &plot->surface.material, error));
    uint64_t hash = wbm_hash_bytes(wbm_hash_double(0, desc->radius), desc->points, desc->point_count * sizeof(wbm_xz));
    if (terrain && wbm_or(desc->smooth, 0) > 0) {
        WBM_TRY(wbm_smoothing_obtain(terrain, landforms, &stroke->landform, desc->radius, &stroke->smoothing, error));
        hash = wbm_hash_double(wbm_hash_u64(hash, stroke->smoothing->hash), desc->smooth.value);
    }
    plot->hash = wbm_hash_optional(wbm_hash_optional(hash, desc->level), desc->raise);
    return WBM_OK;
}

wbm_status wbm_stroke_create(wbm_context *context, const wbm_terrain *terrain, const wbm_plot_index *landforms,
                             uint64_t id, const wbm_stroke_desc *desc, const wbm_brush_stroke **stroke,
                             wbm_error *error) {
    WBM_TRY(check_line(desc, error));
    WBM_TRY(check_effects(desc, error));
    /* The mean is taken all over the parts of a stroke that smooths, so those follow it closely. */
    const double part_length = desc->smooth.set ? desc->radius : wbm_max(desc->radius, PART_LENGTH);
    const size_t part_count = 1 + (size_t)(length_of(desc) / part_length), bytes = desc->point_count * sizeof(wbm_xz);
    wbm_brush_stroke *made =
        wbm_alloc_zeroed(context->allocator, 1, sizeof *made + bytes + part_count * sizeof(wbm_area));
    if (!made) return wbm_fail_memory(error);
    wbm_xz *points = memcpy(made + 1, desc->points, bytes);
    wbm_area *parts = (wbm_area *)(points + desc->point_count);
    cut_into_parts(desc, parts, part_count);
    made->landform = (wbm_landform){
        {.context = context, .id = id}, WBM_STAGE_STROKES, parts, part_count, moves_ground(desc) ? shape : NULL};
    wbm_counted_init(&made->landform.plot.located.counted, destroy_stroke);
    made->desc = *desc;
    made->desc.points = points;
    const wbm_status status = fill_in(made, terrain, landforms, error);
    if (status == WBM_OK) {
        *stroke = made;
    } else {
        wbm_drop(made);
    }
    return status;
}

/* A stroke levels the share of its own material towards 1, and that of every other towards 0. */
wbm_status wbm_paint_lattice(const wbm_terrain *terrain, wbm_landform_list list, wbm_material material,
                             const wbm_field_lattice *lattice, float *shares, wbm_error *error) {
    const wbm_allocator *allocator = terrain->context->allocator;
    wbm_brush_stroke *brushes = wbm_alloc(allocator, list.count, sizeof *brushes + sizeof(void *));
    if (!brushes) return wbm_fail_memory(error);
    wbm_landform_list painting = {(const wbm_landform **)(brushes + list.count)};
    for (size_t i = 0; i < list.count; i++) {
        const wbm_brush_stroke *stroke = wbm_as_stroke(list.items[i]);
        if (!stroke || !stroke->desc.material.id) continue;
        const bool is_own = stroke->desc.material.id == material.id;
        brushes[i] = (wbm_brush_stroke){
            {.plot.area = stroke->landform.plot.area, .shape = shape},
            {stroke->desc.points, stroke->desc.point_count, stroke->desc.radius, .level = WBM_SOME(is_own)}};
        if (is_own || painting.count) painting.items[painting.count++] = &brushes[i].landform;
    }
    wbm_shape_lattice(terrain, painting, lattice, shares, NULL, lattice->columns);
    wbm_free(allocator, brushes);
    return WBM_OK;
}
