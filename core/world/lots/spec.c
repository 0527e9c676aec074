#include "world/lots/spec.h"

#include "base/counted.h"
#include "base/error.h"
#include "base/maths/vector.h"

#define DEFAULT_FRONTAGE 20.0
#define DEFAULT_DEPTH 30.0
#define DEFAULT_SETBACK 5.0

static void destroy_spec(void *object) {
    wbm_lots_spec *spec = object;
    for (size_t i = 0; i < spec->model_count; i++)
        wbm_resource_release(spec->context->registry, spec->models[i].model.id);
    wbm_free(spec->context->allocator, spec);
}

static wbm_status take_model(wbm_lots_spec *spec, wbm_model model, size_t index, wbm_error *error) {
    wbm_registry *registry = spec->context->registry;
    WBM_TRY(wbm_registry_check(registry, model.id, WBM_RESOURCE_MODEL, "", error));
    const wbm_model_data *data = wbm_model_get(registry, model);
    if (!data) return wbm_fail(error, WBM_ERROR_INVALID, "", "is missing");
    const wbm_area footprint = wbm_area_of(data->bounds);
    const wbm_area walls = data->collides ? wbm_area_of(data->collision_bounds) : footprint;
    const wbm_xz need = {spec->setback + footprint.x1 - footprint.x0,
                         wbm_min(walls.z1 - walls.z0, footprint.z1 - footprint.z0)};
    if (need.x > spec->depth + WBM_LOT_SLACK || need.z > spec->frontage + WBM_LOT_SLACK) {
        if (!spec->misfit) spec->need = need;
        if (!spec->misfit) spec->misfit = index + 1;
        return WBM_OK;
    }
    wbm_resource_retain(registry, model.id);
    spec->models[spec->model_count++] = (wbm_lot_model){model, footprint, need.z / 2};
    spec->widest = wbm_max(spec->widest, footprint.z1 - footprint.z0);
    return WBM_OK;
}

static wbm_status take_all(wbm_lots_spec *spec, const wbm_lots_desc *desc, wbm_error *error) {
    spec->side = desc->side;
    spec->from = desc->from;
    spec->to = desc->to;
    spec->frontage = wbm_nonzero_or(desc->frontage, DEFAULT_FRONTAGE);
    spec->depth = wbm_nonzero_or(desc->depth, DEFAULT_DEPTH);
    spec->setback = wbm_or(desc->setback, wbm_min(DEFAULT_SETBACK, DEFAULT_SETBACK * spec->depth / DEFAULT_DEPTH));
    WBM_TRY(wbm_check_range(desc->side, WBM_LOTS_BOTH, WBM_LOTS_LEFT, "side", error));
    WBM_TRY(wbm_check_range(wbm_or(desc->from, 0), 0, WBM_MAX_COORDINATE, "from", error));
    WBM_TRY(wbm_check_range(wbm_or(desc->to, 0), 0, WBM_MAX_COORDINATE, "to", error));
    WBM_TRY(wbm_check_range(spec->frontage, WBM_MIN_LOT_SIZE, WBM_MAX_LOT_SIZE, "frontage", error));
    WBM_TRY(wbm_check_range(spec->depth, WBM_MIN_LOT_SIZE, WBM_MAX_LOT_SIZE, "depth", error));
    WBM_TRY(wbm_check_range(spec->setback, 0, spec->depth, "setback", error));
    for (size_t i = 0; i < desc->model_count; i++)
        WBM_TRY(wbm_within(take_model(spec, desc->models[i], i, error), error, "models", i));
    return WBM_OK;
}

wbm_status wbm_lots_spec_create(wbm_context *context, const wbm_lots_desc *desc, const wbm_lots_spec **spec,
                                wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->models, desc->model_count, WBM_MAX_LOT_MODELS, "models", error));
    wbm_lots_spec *made =
        wbm_alloc_zeroed(context->allocator, 1, sizeof *made + desc->model_count * sizeof *made->models);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_spec);
    made->context = context;
    const wbm_status status = take_all(made, desc, error);
    if (status == WBM_OK) {
        *spec = made;
    } else {
        wbm_drop(made);
    }
    return status;
}

size_t wbm_lots_room(const wbm_lots_spec *spec, double road_length) {
    const double from = wbm_min(wbm_or(spec->from, 0), road_length),
                 to = wbm_min(wbm_or(spec->to, road_length), road_length);
    /* On a closed road the row may run on past the start. */
    const double length = to < from ? road_length - from + to : to - from;
    return (size_t)wbm_max(floor(length / spec->frontage) * (spec->side == WBM_LOTS_BOTH ? 2 : 1), 1);
}
