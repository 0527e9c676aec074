/* Checks the descriptions of paint, placed models and lots, and copies them. */
#include "world/decor/spec.h"

#include "base/error.h"
#include "wayberm/road.h"
#include "world/lots/spec.h"

#include <string.h>

/* Metres, of a size, a bar or a border: forty steps of the vertex grid. */
#define LEAST_PAINT 0.01
#define MAX_DEGREES 1e6
#define MAX_SCALE 1e6

static void destroy_spec(void *object) {
    wbm_decor_spec *spec = object;
    if (spec->kind == WBM_DECOR_SHAPE) wbm_drop(spec->shape.stencil);
    if (spec->kind == WBM_DECOR_LOTS) wbm_drop(spec->lots);
    wbm_resource_release(spec->context->registry,
                         spec->kind == WBM_DECOR_MODEL ? spec->model.model.id : spec->material.id);
    wbm_free(spec->context->allocator, spec);
}

/* Takes the counts on what `checked` names. */
static wbm_status copy_spec(const wbm_decor_spec *checked, const char *name, wbm_decor_spec **spec, wbm_error *error) {
    const size_t name_size = name ? strlen(name) + 1 : 1;
    wbm_decor_spec *made = wbm_alloc(checked->context->allocator, 1, sizeof *made + name_size);
    if (!made) return wbm_fail_memory(error);
    memcpy(made, checked, sizeof *made);
    memcpy(made->name, name ? name : "", name_size);
    wbm_counted_init(&made->counted, destroy_spec);
    if (made->kind == WBM_DECOR_SHAPE) wbm_hold(made->shape.stencil);
    if (made->kind == WBM_DECOR_LOTS) wbm_hold(made->lots);
    const uint64_t resource = made->kind == WBM_DECOR_MODEL ? made->model.model.id : made->material.id;
    if (resource) wbm_resource_retain(made->context->registry, resource);
    *spec = made;
    return WBM_OK;
}

static wbm_status check_location(wbm_location at, wbm_error *error) {
    if (!at.road.id) return wbm_check_position(at.position, "position", error);
    WBM_TRY(wbm_check_magnitude(at.s, WBM_MAX_COORDINATE, "s", error));
    return wbm_check_magnitude(at.offset, WBM_MAX_DECOR_OFFSET, "offset", error);
}

static wbm_status take_shape(const wbm_paint_desc *desc, wbm_shape_spec *shape, wbm_error *error) {
    const wbm_area own = desc->stencil ? desc->stencil->bounds : (wbm_area){0};
    *shape = (wbm_shape_spec){
        desc->stencil, {wbm_nonzero_or(desc->along, own.x1 - own.x0), wbm_nonzero_or(desc->across, own.z1 - own.z0)}};
    const double sizes[] = {shape->size.x, shape->size.z};
    for (size_t i = 0; i < 2; i++) {
        WBM_TRY(wbm_within(wbm_check_positive(sizes[i], WBM_MAX_PAINT_SIZE, "", error), error, "size", i));
        WBM_TRY(wbm_within(wbm_check_range(sizes[i], LEAST_PAINT, WBM_MAX_PAINT_SIZE, "", error), error, "size", i));
    }
    return WBM_OK;
}

static wbm_status check_fill(const wbm_fill_desc *fill, wbm_error *error) {
    WBM_TRY(wbm_check_range(fill->pattern, WBM_FILL_SOLID, WBM_FILL_GRID, "pattern", error));
    if (fill->pattern == WBM_FILL_SOLID) return WBM_OK;
    WBM_TRY(wbm_check_range(fill->width, LEAST_PAINT, WBM_MAX_PAINT_SIZE, "width", error));
    WBM_TRY(wbm_check_range(fill->spacing, fill->width + LEAST_PAINT, 2 * WBM_MAX_PAINT_SIZE, "spacing", error));
    WBM_TRY(wbm_check_range(fill->angle, -90, 90, "angle", error));
    return fill->border == 0 ? WBM_OK : wbm_check_range(fill->border, LEAST_PAINT, WBM_MAX_PAINT_SIZE, "border", error);
}

static void swap(double pair[2]) {
    const double first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
}

static wbm_status take_area(const wbm_paint_desc *desc, wbm_paint_area *area, wbm_error *error) {
    *area = *desc->area;
    if (!desc->at.road.id) return wbm_fail(error, WBM_ERROR_INVALID, "road", "is missing, and an area needs one");
    if (desc->stencil) return wbm_fail(error, WBM_ERROR_INVALID, "stencil", "does not go with an area");
    if (fmod(wbm_or(desc->rotation, 0), 180) != 0) {
        return wbm_fail(error, WBM_ERROR_INVALID, "rotation",
                        "must be 0 or 180, as an area follows its road, got %.10g", desc->rotation.value);
    }
    WBM_TRY(wbm_check_magnitude(area->from, WBM_MAX_ROAD_LENGTH, "from", error));
    WBM_TRY(wbm_check_magnitude(area->to, WBM_MAX_ROAD_LENGTH, "to", error));
    for (size_t i = 0; i < 2; i++) {
        if (!area->tapers) area->taper[i] = area->between[i];
        WBM_TRY(
            wbm_within(wbm_check_magnitude(area->between[i], WBM_MAX_DECOR_OFFSET, "", error), error, "between", i));
        WBM_TRY(wbm_within(wbm_check_magnitude(area->taper[i], WBM_MAX_DECOR_OFFSET, "", error), error, "taper", i));
    }
    const double widths[2] = {area->between[1] - area->between[0], area->taper[1] - area->taper[0]};
    if (wbm_max(fabs(widths[0]), fabs(widths[1])) < LEAST_PAINT) {
        return wbm_fail(error, WBM_ERROR_INVALID, "between", "must be at least %g m apart, got {%.10g, %.10g}",
                        LEAST_PAINT, area->between[0], area->between[1]);
    }
    if (widths[0] * widths[1] < 0) {
        return wbm_fail(error, WBM_ERROR_INVALID, "taper",
                        "{%.10g, %.10g} is not in the order of `between`, so the area's edges would cross",
                        area->taper[0], area->taper[1]);
    }
    if (widths[0] + widths[1] < 0) {
        swap(area->between);
        swap(area->taper);
    }
    return wbm_within(check_fill(&area->fill, error), error, "fill", WBM_NO_INDEX);
}

wbm_status wbm_paint_area_check_length(const wbm_paint_area *area, double length, wbm_error *error) {
    if (length < LEAST_PAINT) {
        return wbm_fail(error, WBM_ERROR_INVALID, "to", "must be at least %g m past `from`, which is %.10g, got %.10g",
                        LEAST_PAINT, area->from, area->to);
    }
    if (length > WBM_MAX_FILL_LENGTH) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "to", "makes the area %.10g m long, past the limit of %g m", length,
                        WBM_MAX_FILL_LENGTH);
    }
    const wbm_fill_desc *fill = &area->fill;
    if (fill->pattern == WBM_FILL_SOLID) return WBM_OK;
    const double width = wbm_max(area->between[1], area->taper[1]) - wbm_min(area->between[0], area->taper[0]);
    const double lengthwise = length / fill->spacing + 1, crosswise = width / fill->spacing + 1;
    const double bars = fill->pattern == WBM_FILL_GRID ? lengthwise * crosswise : lengthwise + crosswise;
    if (bars <= WBM_MAX_FILL_BARS) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "fill", "takes about %.0f bars in this area, past the limit of %d", bars,
                    WBM_MAX_FILL_BARS);
}

wbm_status wbm_paint_spec_create(wbm_context *context, const wbm_paint_desc *desc, wbm_decor_spec **spec,
                                 wbm_error *error) {
    wbm_decor_spec checked = {.context = context,
                              .kind = desc->area ? WBM_DECOR_AREA : WBM_DECOR_SHAPE,
                              .at = desc->at,
                              .material = desc->material,
                              .rotation = desc->rotation};
    WBM_TRY(wbm_registry_check(context->registry, desc->material.id, WBM_RESOURCE_MATERIAL, "material", error));
    WBM_TRY(check_location(desc->at, error));
    WBM_TRY(wbm_check_magnitude(wbm_or(desc->rotation, 0), MAX_DEGREES, "rotation", error));
    WBM_TRY(desc->area ? take_area(desc, &checked.area, error) : take_shape(desc, &checked.shape, error));
    return copy_spec(&checked, desc->name, spec, error);
}

/* A piece stands in each cell of the snapshot's grid that it reaches into. */
static wbm_status check_reach(const wbm_registry *registry, const wbm_model_spec *spec, wbm_error *error) {
    const wbm_model_data *model = wbm_model_get(registry, spec->model);
    wbm_bounds own = model ? model->bounds : (wbm_bounds){0};
    if (spec->has_light) own = wbm_bounds_with(own, spec->light.position);
    const wbm_transform scaled = wbm_transform_make((wbm_vec3){0}, (wbm_vec3){0}, spec->scale);
    const wbm_bounds bounds = wbm_transform_bounds(&scaled, own);
    const wbm_vec3 furthest = wbm_bounds_with(bounds, wbm_scale(bounds.low, -1)).high;
    const double reach = wbm_max(wbm_max(furthest.x, furthest.y), furthest.z);
    if (reach <= WBM_MAX_PLACED_REACH) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "", "reaches %.10g m from its position as scaled, past the limit of %g m",
                    reach, WBM_MAX_PLACED_REACH);
}

wbm_status wbm_placed_spec_create(wbm_context *context, const wbm_placed_desc *desc, wbm_decor_spec **spec,
                                  wbm_error *error) {
    const wbm_vec3 scale = {wbm_nonzero_or(desc->scale.x, 1), wbm_nonzero_or(desc->scale.y, 1),
                            wbm_nonzero_or(desc->scale.z, 1)};
    wbm_decor_spec checked = {.context = context,
                              .kind = WBM_DECOR_MODEL,
                              .at = desc->at,
                              .model = {desc->model, desc->light != NULL, .above = desc->above, desc->rotation, scale}};
    if (!desc->model.id && !desc->light)
        return wbm_fail(error, WBM_ERROR_INVALID, "", "needs a `model`, a `light` or both");
    WBM_TRY(wbm_registry_check(context->registry, desc->model.id, WBM_RESOURCE_MODEL, "model", error));
    if (desc->light)
        WBM_TRY(wbm_within(wbm_light_make(desc->light, &checked.model.light, error), error, "light", WBM_NO_INDEX));
    WBM_TRY(check_location(desc->at, error));
    WBM_TRY(wbm_check_magnitude(desc->above, WBM_MAX_PLACED_REACH, "above", error));
    WBM_TRY(wbm_check_vec3(desc->rotation, MAX_DEGREES, "rotation", error));
    WBM_TRY(wbm_check_vec3(scale, MAX_SCALE, "scale", error));
    WBM_TRY(check_reach(context->registry, &checked.model, error));
    return copy_spec(&checked, desc->name, spec, error);
}

wbm_status wbm_lots_decor_create(wbm_context *context, const wbm_lots_desc *desc, wbm_decor_spec **spec,
                                 wbm_error *error) {
    if (!desc->road.id) return wbm_fail(error, WBM_ERROR_INVALID, "road", "is missing");
    wbm_decor_spec checked = {.context = context, .kind = WBM_DECOR_LOTS, .at.road = desc->road};
    WBM_TRY(wbm_lots_spec_create(context, desc, &checked.lots, error));
    const wbm_status status = copy_spec(&checked, desc->name, spec, error);
    wbm_drop(checked.lots);
    return status;
}
