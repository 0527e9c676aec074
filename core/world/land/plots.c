#include "world/land/plots.h"

#include "base/error.h"
#include "base/hash.h"
#include "geometry/polygon.h"
#include "registry/context.h"

#define MAX_BLEND 10000.0
/* Places along a pad's outline whose mean height is the pad's. */
enum { OUTLINE_SAMPLES = 256 };

static const wbm_material_desc clear_blue = {
    .name = "water", .color = {true, {0.13f, 0.32f, 0.40f}}, .roughness = WBM_SOME(0.06), .opacity = WBM_SOME(0.8)};

static void destroy_plot(void *object) {
    wbm_plot *plot = object;
    const wbm_allocator *allocator = plot->context->allocator;
    wbm_field_release(plot->distance);
    wbm_resource_release(plot->context->registry, plot->surface.material.id);
    wbm_free(allocator, (void *)plot->surface.outline);
    wbm_free(allocator, (void *)plot->surface.indices);
    wbm_free(allocator, plot);
}

static bool is_same_place(wbm_xz a, wbm_xz b) { return wbm_xz_distance(a, b) < WBM_FINEST_DETAIL; }

/* Leaves out a corner that repeats the one before it, and a last one that repeats the first. */
static wbm_status copy_outline(wbm_plot *plot, const wbm_xz *given, size_t count, wbm_error *error) {
    WBM_TRY(wbm_check_list(given, count, WBM_MAX_OUTLINE_POINTS, "", error));
    wbm_xz *outline = wbm_alloc(plot->context->allocator, count, sizeof *outline);
    if (!outline) return wbm_fail_memory(error);
    plot->surface.outline = outline;
    size_t kept = 0;
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (size_t i = 0; i < count; i++) {
        WBM_TRY(wbm_within(wbm_check_position((wbm_position){given[i].x, given[i].z}, "", error), error, "", i));
        if (!kept || !is_same_place(given[i], outline[kept - 1])) outline[kept++] = given[i];
        bounds = wbm_bounds_with(bounds, wbm_xz_at(given[i], 0));
    }
    if (kept > 1 && is_same_place(outline[0], outline[kept - 1])) kept--;
    if (kept < 3)
        return wbm_fail(error, WBM_ERROR_INVALID, "", "needs three different corners or more, and has %zu", kept);
    plot->surface.outline_count = kept;
    plot->area = wbm_area_of(bounds);
    return WBM_OK;
}

/* With Z for `h`, a cross-section's clockwise is counter-clockwise from above. */
static wbm_status fill_outline(wbm_plot *plot, wbm_uh *points, wbm_error *error) {
    const size_t count = plot->surface.outline_count, index_count = 3 * (count - 2);
    const bool reversed = wbm_polygon_area(points, count) < 0;
    uint16_t(*triangles)[3] = wbm_alloc(plot->context->allocator, count - 2, sizeof *triangles);
    uint32_t *indices = wbm_alloc(plot->context->allocator, index_count, sizeof *indices);
    plot->surface.indices = indices;
    if (triangles && indices) {
        if (reversed) wbm_polygon_reverse(points, count);
        wbm_polygon_triangulate(points, count, triangles);
        for (size_t i = 0; i < index_count; i++)
            indices[i] = reversed ? (uint32_t)count - 1 - triangles[i / 3][i % 3] : triangles[i / 3][i % 3];
        plot->surface.index_count = index_count;
    }
    wbm_free(plot->context->allocator, triangles);
    return plot->surface.index_count ? WBM_OK : wbm_fail_memory(error);
}

static wbm_status take_outline(wbm_plot *plot, const wbm_xz *given, size_t given_count, bool filled, wbm_error *error) {
    WBM_TRY(copy_outline(plot, given, given_count, error));
    const wbm_xz *outline = plot->surface.outline;
    const size_t count = plot->surface.outline_count;
    wbm_uh *points = wbm_alloc(plot->context->allocator, count, sizeof *points);
    if (!points) return wbm_fail_memory(error);
    for (size_t i = 0; i < count; i++) points[i] = (wbm_uh){outline[i].x - outline[0].x, outline[i].z - outline[0].z};
    size_t side = 0;
    wbm_status status = WBM_OK;
    if (!wbm_polygon_is_simple(points, count, &side)) {
        status =
            wbm_fail(error, WBM_ERROR_INVALID, "", "crosses or touches itself, on the side that starts at {%g, %g}",
                     outline[side].x, outline[side].z);
    } else if (filled) {
        status = fill_outline(plot, points, error);
    }
    wbm_free(plot->context->allocator, points);
    WBM_TRY(status);
    WBM_TRY(wbm_field_distance(plot->context->registry, &(wbm_distance_desc){outline, count, true}, &plot->distance,
                               error));
    plot->hash = wbm_field_hash(plot->distance);
    return wbm_field_compile(plot->distance, error);
}

static wbm_status take_pad(wbm_plot *pad, const wbm_pad_desc *desc, wbm_error *error) {
    pad->height = desc->height;
    pad->blend = wbm_or(desc->blend, 8);
    WBM_TRY(wbm_check_magnitude(wbm_or(desc->height, 0), WBM_MAX_TERRAIN_HEIGHT, "height", error));
    WBM_TRY(wbm_check_range(pad->blend, 0, MAX_BLEND, "blend", error));
    WBM_TRY(wbm_within(take_outline(pad, desc->outline, desc->outline_count, false, error), error, "outline",
                       WBM_NO_INDEX));
    pad->hash = wbm_hash_double(pad->hash, pad->blend);
    if (!desc->material.id) return WBM_OK;
    return wbm_material_or_default(pad->context->registry, desc->material, &pad->surface.material, error);
}

static wbm_status take_water(wbm_plot *water, const wbm_water_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(desc->level, WBM_MAX_TERRAIN_HEIGHT, "level", error));
    water->surface.level = desc->level;
    water->area = (wbm_area){-INFINITY, -INFINITY, INFINITY, INFINITY};
    if (desc->outline_count) {
        WBM_TRY(wbm_within(take_outline(water, desc->outline, desc->outline_count, true, error), error, "outline",
                           WBM_NO_INDEX));
    }
    water->hash = wbm_hash_double(water->hash, desc->level);
    return wbm_material_or(water->context->registry, desc->material, &clear_blue, &water->surface.material, error);
}

static wbm_plot *new_plot(wbm_context *context) {
    wbm_plot *plot = WBM_NEW(context->allocator, wbm_plot);
    if (!plot) return NULL;
    wbm_counted_init(&plot->counted, destroy_plot);
    plot->context = context;
    return plot;
}

static wbm_status keep_unless_failed(wbm_status status, const void *object) {
    if (status != WBM_OK) wbm_drop(object);
    return status;
}

wbm_status wbm_pad_create(wbm_context *context, const wbm_pad_desc *desc, wbm_plot **pad, wbm_error *error) {
    *pad = new_plot(context);
    return *pad ? keep_unless_failed(take_pad(*pad, desc, error), *pad) : wbm_fail_memory(error);
}

wbm_status wbm_water_create(wbm_context *context, const wbm_water_desc *desc, wbm_plot **water, wbm_error *error) {
    *water = new_plot(context);
    return *water ? keep_unless_failed(take_water(*water, desc, error), *water) : wbm_fail_memory(error);
}

wbm_status wbm_palette_slot(wbm_plots *palette, const wbm_terrain *terrain, wbm_material material, uint8_t *slot,
                            wbm_error *error) {
    /* With no terrain yet, room is left for the least that one has. */
    const size_t first = terrain ? terrain->layer_count + 1 : 2;
    for (; palette->material_count < first; palette->material_count++) {
        if (terrain) palette->palette[palette->material_count] = terrain->materials[palette->material_count];
    }
    *slot = 0;
    if (!material.id) return WBM_OK;
    size_t found = first;
    while (found < palette->material_count && palette->palette[found].id != material.id) found++;
    if (found == WBM_MAX_TERRAIN_MATERIALS) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "",
                        "the layers, the earthworks and the pads would have more than %d materials together",
                        WBM_MAX_TERRAIN_MATERIALS);
    }
    palette->palette[found] = material;
    palette->material_count += found == palette->material_count;
    *slot = (uint8_t)found;
    return WBM_OK;
}

static wbm_status mean_height(const wbm_terrain *terrain, const wbm_plot *pad, double *mean, wbm_error *error) {
    const wbm_xz *outline = pad->surface.outline;
    const size_t count = pad->surface.outline_count;
    double length = 0;
    for (size_t i = 0; i < count; i++) length += wbm_xz_distance(outline[i], outline[(i + 1) % count]);
    wbm_xz places[OUTLINE_SAMPLES];
    size_t side = 0;
    double passed = 0;
    for (size_t k = 0; k < OUTLINE_SAMPLES;) {
        const wbm_xz step = wbm_xz_sub(outline[side + 1 < count ? side + 1 : 0], outline[side]);
        const double along = ((double)k + 0.5) * length / OUTLINE_SAMPLES - passed, side_length = wbm_xz_length(step);
        if (along <= side_length) {
            places[k++] = wbm_xz_along(outline[side], step, along / side_length);
        } else {
            passed += side_length;
            side++;
        }
    }
    float heights[OUTLINE_SAMPLES];
    WBM_TRY(wbm_terrain_heights(terrain, places, OUTLINE_SAMPLES, heights, error));
    *mean = 0;
    for (size_t k = 0; k < OUTLINE_SAMPLES; k++) *mean += (double)heights[k] / OUTLINE_SAMPLES;
    return WBM_OK;
}

static void destroy_plots(void *object) {
    wbm_plots *plots = object;
    for (size_t i = 0; i < plots->pad_count; i++) wbm_drop(plots->pads[i].plot);
    for (size_t i = 0; i < plots->water_count; i++) wbm_drop(plots->waters[i].plot);
    wbm_free(plots->context->allocator, plots);
}

static wbm_status lay_pads(const wbm_land_plan *plan, const wbm_plots *earlier, wbm_plots *plots, wbm_laid_plot *pads,
                           wbm_error *error) {
    const wbm_terrain *terrain = plan->terrain;
    uint8_t no_slot = 0;
    WBM_TRY(wbm_palette_slot(plots, terrain, (wbm_material){0}, &no_slot, error));
    const wbm_laid_plot *old = earlier ? earlier->pads : pads, *old_end = earlier ? old + earlier->pad_count : old;
    for (size_t i = 0; i < plan->pads.count; i++) {
        const wbm_plot *pad = wbm_hold(plan->pads.items[i]);
        pads[plots->pad_count++] =
            (wbm_laid_plot){pad, wbm_area_grown(pad->area, wbm_pad_reach(terrain, pad)), pad->height.value};
        WBM_TRY(wbm_palette_slot(plots, terrain, pad->surface.material, &pads[i].slot, error));
        while (old < old_end && old->plot->id < pad->id) old++;
        if (old < old_end && old->plot == pad)
            pads[i].height = old->height;
        else if (!pad->height.set)
            WBM_TRY(mean_height(terrain, pad, &pads[i].height, error));
    }
    return WBM_OK;
}

wbm_status wbm_plots_lay(const wbm_land_plan *plan, const wbm_plots *earlier, const wbm_plots **plots,
                         wbm_error *error) {
    const size_t count = plan->pads.count + plan->waters.count;
    wbm_plots *made = wbm_alloc_zeroed(plan->context->allocator, 1, sizeof *made + count * sizeof(wbm_laid_plot));
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_plots);
    made->context = plan->context;
    made->revision = plan->revision;
    wbm_laid_plot *waters = (wbm_laid_plot *)(made + 1), *pads = waters + plan->waters.count;
    made->waters = waters;
    made->pads = pads;
    for (size_t i = 0; i < plan->waters.count; i++) {
        const wbm_plot *water = wbm_hold(plan->waters.items[i]);
        waters[made->water_count++] = (wbm_laid_plot){water, water->area, water->surface.level};
    }
    if (plan->terrain) WBM_TRY(keep_unless_failed(lay_pads(plan, earlier, made, pads, error), made));
    *plots = made;
    return WBM_OK;
}
