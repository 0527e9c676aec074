#include "world/land/plots.h"

#include "base/error.h"
#include "base/hash.h"
#include "geometry/polygon.h"
#include "registry/context.h"

#define MAX_BLEND 10000.0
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

wbm_status wbm_water_material(wbm_registry *registry, wbm_material material, wbm_material *held, wbm_error *error) {
    return wbm_material_or(registry, material, &clear_blue, held, error);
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
    return wbm_water_material(water->context->registry, desc->material, &water->surface.material, error);
}

static wbm_plot *new_plot(wbm_context *context) {
    wbm_plot *plot = WBM_NEW(context->allocator, wbm_plot);
    if (!plot) return NULL;
    wbm_counted_init(&plot->located.counted, destroy_plot);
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
