#include "terrain/terrain.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths/vector.h"
#include "base/memory.h"
#include "field/run.h"
#include "geometry/hull.h"
#include "registry/context.h"
#include "terrain/cache.h"

#define MAX_SCATTER_SCALE 1000.0
#define RANGE_PER_SIZE 75.0
/* Sparser scatter would have no copy within the world's limits. */
#define LEAST_DENSITY 1e-18

static const wbm_material_desc grass = {
    .name = "grass", .color = {true, {0.31f, 0.45f, 0.21f}}, .grip = WBM_SOME(0.6), .pattern = WBM_PATTERN_GRASS};
static const wbm_material_desc earth = {
    .name = "earth", .color = {true, {0.47f, 0.40f, 0.31f}}, .grip = WBM_SOME(0.5), .pattern = WBM_PATTERN_DIRT};
static const wbm_material_desc concrete = {
    .name = "concrete", .color = {true, {0.68f, 0.67f, 0.64f}}, .grip = WBM_SOME(0.9), .pattern = WBM_PATTERN_CONCRETE};

wbm_status wbm_material_or(wbm_registry *registry, wbm_material material, const wbm_material_desc *fallback,
                           wbm_material *held, wbm_error *error) {
    if (!material.id) return wbm_material_create(registry, fallback, held, error);
    return wbm_material_or_default(registry, material, held, error);
}

static void destroy_terrain(void *object) {
    wbm_terrain *terrain = object;
    wbm_registry *registry = terrain->context->registry;
    if (terrain->cache) wbm_tile_cache_leave(terrain->cache, terrain->hash);
    wbm_field_release(terrain->height);
    for (size_t i = 0; i < WBM_COUNT_OF(terrain->wheres); i++) wbm_field_release(terrain->wheres[i]);
    for (size_t i = 0; i < WBM_COUNT_OF(terrain->kinds); i++) wbm_field_release(terrain->kinds[i].where);
    for (size_t i = 0; i < WBM_COUNT_OF(terrain->materials); i++)
        wbm_resource_release(registry, terrain->materials[i].id);
    for (size_t i = 0; i < terrain->model_count; i++) wbm_resource_release(registry, terrain->models[i].model.id);
    wbm_resource_release(registry, terrain->concrete.id);
    wbm_resource_release(registry, terrain->lamp.id);
    wbm_drop(terrain->style);
    wbm_drop(terrain->design);
    wbm_free(terrain->context->allocator, terrain->models);
    wbm_free(terrain->context->allocator, terrain);
}

static void fold(wbm_terrain *terrain, double value) { terrain->hash = wbm_hash_double(terrain->hash, value); }

static wbm_status take_field(wbm_terrain *terrain, wbm_field *field, const char *key, wbm_field **held,
                             wbm_error *error) {
    terrain->hash = wbm_hash_u64(terrain->hash, field ? wbm_field_hash(field) : 0);
    *held = wbm_field_retain(field);
    return field ? wbm_within(wbm_field_compile(field, error), error, key, WBM_NO_INDEX) : WBM_OK;
}

static wbm_status take_where(wbm_terrain *terrain, wbm_field *where, wbm_field **held, wbm_error *error) {
    wbm_field *grounded = NULL;
    if (where)
        WBM_TRY(wbm_within(wbm_field_bind_terrain(where, terrain->height, terrain->cell, &grounded, error), error,
                           "where", WBM_NO_INDEX));
    const wbm_status status = take_field(terrain, grounded, "where", held, error);
    wbm_field_release(grounded);
    return status;
}

static bool reads(const wbm_field *field, wbm_field_op input) { return field && wbm_field_reads(field, input); }

static wbm_status take_ground(wbm_terrain *terrain, const wbm_terrain_desc *desc, wbm_error *error) {
    const double cell = wbm_nonzero_or(desc->cell, 1);
    WBM_TRY(wbm_check_range(cell, WBM_MIN_TERRAIN_CELL, WBM_MAX_TERRAIN_CELL, "cell", error));
    int exponent = 0;
    const double mantissa = frexp(cell, &exponent);
    terrain->cell = ldexp(round(mantissa * 0x1p16), exponent - 16);
    fold(terrain, terrain->cell);
    if (!desc->height) return wbm_field_constant(terrain->context->registry, 0, &terrain->height, error);
    WBM_TRY(wbm_within(wbm_field_check_positional(desc->height, "the terrain's height", error), error, "height",
                       WBM_NO_INDEX));
    return take_field(terrain, desc->height, "height", &terrain->height, error);
}

static wbm_status take_layer(wbm_terrain *terrain, const wbm_layer_desc *layer, size_t index, wbm_error *error) {
    WBM_TRY(wbm_material_or_default(terrain->context->registry, layer->material, &terrain->materials[index], error));
    if (layer->on_earthworks) fold(terrain, -1.0 - (double)index);
    if (layer->on_earthworks || (index && reads(layer->where, WBM_FIELD_ROAD_DISTANCE)))
        terrain->layers_on_earthworks |= 1u << index;
    if (index == 0) return WBM_OK;
    terrain->layers_read_slope |= reads(layer->where, WBM_FIELD_SLOPE);
    terrain->layers_read_roads |= reads(layer->where, WBM_FIELD_ROAD_DISTANCE);
    return take_where(terrain, layer->where, &terrain->wheres[index], error);
}

static wbm_status take_layers(wbm_terrain *terrain, const wbm_terrain_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->layers, desc->layer_count, WBM_MAX_TERRAIN_LAYERS, "layers", error));
    terrain->layer_count = desc->layer_count ? desc->layer_count : 1;
    if (!desc->layer_count) return wbm_material_create(terrain->context->registry, &grass, terrain->materials, error);
    for (size_t i = 0; i < desc->layer_count; i++) {
        WBM_TRY(wbm_within(take_layer(terrain, &desc->layers[i], i, error), error, "layers", i));
    }
    return WBM_OK;
}

static wbm_status take_style(wbm_terrain *terrain, const wbm_terrain_desc *desc, wbm_error *error) {
    wbm_registry *registry = terrain->context->registry;
    const wbm_road_style_desc keys = {desc->earthworks, desc->bridge, desc->tunnel};
    WBM_TRY(wbm_road_style_create(registry, &keys, &terrain->style, error));
    WBM_TRY(wbm_design_create(terrain->context->allocator, &keys, terrain->cell, &terrain->design, error));
    terrain->hash = wbm_hash_bytes(terrain->hash, &terrain->design->slopes, sizeof(wbm_slopes));
    WBM_TRY(wbm_material_create(registry, &concrete, &terrain->concrete, error));
    if (!keys.tunnel.light)
        WBM_TRY(wbm_lamp_material_create(registry, &terrain->design->tunnel.light, &terrain->lamp, error));
    return wbm_material_or(registry, keys.earthworks.material, &earth, &terrain->materials[terrain->layer_count],
                           error);
}

/* Adds the kind's models to the palette, and finds how large they are. */
static wbm_status take_models(wbm_terrain *terrain, const wbm_scatter_desc *desc, wbm_scatter_kind *kind,
                              wbm_error *error) {
    wbm_registry *registry = terrain->context->registry;
    wbm_scatter_model *models = wbm_realloc(terrain->context->allocator, terrain->models,
                                            terrain->model_count + desc->model_count, sizeof *models);
    if (!models) return wbm_fail_memory(error);
    terrain->models = models;
    kind->first_slot = (uint32_t)terrain->model_count;
    kind->slot_count = (uint32_t)desc->model_count;
    double size = 0;
    for (size_t i = 0; i < desc->model_count; i++) {
        WBM_TRY(wbm_registry_check(registry, desc->models[i].id, WBM_RESOURCE_MODEL, "model", error));
        const wbm_model_data *model = wbm_model_get(registry, desc->models[i]);
        if (!model) return wbm_fail(error, WBM_ERROR_INVALID, "model", "is missing");
        wbm_resource_retain(registry, desc->models[i].id);
        models[terrain->model_count++].model = desc->models[i];
        const wbm_vec3 low = model->bounds.low, high = model->bounds.high;
        const wbm_vec3 reach = {wbm_max(-low.x, high.x), wbm_max(-low.y, high.y), wbm_max(-low.z, high.z)};
        const wbm_vec3 extent = wbm_sub(high, low);
        size = wbm_max(size, wbm_max(extent.y, wbm_max(extent.x, extent.z)) * kind->scale_high);
        kind->radius = wbm_max(kind->radius, wbm_max(reach.x, reach.z) * kind->scale_high);
        if (model->solid) terrain->solid_reach = wbm_max(terrain->solid_reach, wbm_length(reach) * kind->scale_high);
        if (!model->collides) continue;
        const double hard = wbm_area_reach(wbm_area_of(model->collision_bounds), (wbm_xz){0});
        terrain->collision_reach = wbm_max(terrain->collision_reach, hard * kind->scale_high);
    }
    kind->radius = wbm_min(kind->radius, WBM_MAX_ROAD_DISTANCE / 2);
    /* Where a level begins, or that one would carry all its copies for the sake of the nearest few. */
    double range = 2 * WBM_NEAREST_CELLS * terrain->cell;
    while (range < RANGE_PER_SIZE * size) range *= 2;
    kind->range = wbm_nonzero_or(desc->range, wbm_min(range, 2 * RANGE_PER_SIZE * size));
    for (size_t i = 0; i < desc->model_count; i++) models[kind->first_slot + i].range = kind->range;
    return WBM_OK;
}

static wbm_status take_kind(wbm_terrain *terrain, const wbm_scatter_desc *desc, wbm_scatter_kind *kind,
                            wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->models, desc->model_count, WBM_MAX_SCATTER_MODELS, "model", error));
    if (!desc->model_count) return wbm_fail(error, WBM_ERROR_INVALID, "model", "is missing");
    const double densest = WBM_MAX_SCATTER_PER_CELL / (terrain->cell * terrain->cell);
    WBM_TRY(wbm_check_finite(desc->density, "density", error));
    if (desc->density < 0) return wbm_fail(error, WBM_ERROR_INVALID, "density", "%g is below 0", desc->density);
    if (desc->density > densest) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "density",
                        "%g is past the limit of %g per square metre, for a cell of %g m", desc->density, densest,
                        terrain->cell);
    }
    WBM_TRY(wbm_check_range(desc->range, 0, WBM_MAX_COORDINATE, "range", error));
    kind->scale_low = wbm_nonzero_or(desc->scale_low, wbm_min(wbm_nonzero_or(desc->scale_high, 1), 1));
    kind->scale_high = wbm_nonzero_or(desc->scale_high, wbm_max(kind->scale_low, 1));
    WBM_TRY(wbm_check_positive(kind->scale_low, MAX_SCATTER_SCALE, "scale[1]", error));
    WBM_TRY(wbm_check_range(kind->scale_high, kind->scale_low, MAX_SCATTER_SCALE, "scale[2]", error));
    kind->pitch = desc->density < LEAST_DENSITY ? 0 : 1 / sqrt(desc->density);
    WBM_TRY(take_models(terrain, desc, kind, error));
    terrain->scatter_reads_roads |= reads(desc->where, WBM_FIELD_ROAD_DISTANCE);
    const double shape[] = {kind->pitch, kind->scale_low, kind->scale_high,
                            kind->range, kind->radius,    kind->slot_count};
    terrain->hash = wbm_hash_bytes(terrain->hash, shape, sizeof shape);
    return take_where(terrain, desc->where, &kind->where, error);
}

static wbm_status take_all(wbm_terrain *terrain, const wbm_terrain_desc *desc, wbm_error *error) {
    WBM_TRY(take_ground(terrain, desc, error));
    WBM_TRY(take_layers(terrain, desc, error));
    WBM_TRY(take_style(terrain, desc, error));
    WBM_TRY(wbm_check_list(desc->scatter, desc->scatter_count, WBM_MAX_SCATTER_KINDS, "scatter", error));
    terrain->kind_count = desc->scatter_count;
    for (size_t i = 0; i < desc->scatter_count; i++) {
        WBM_TRY(wbm_within(take_kind(terrain, &desc->scatter[i], &terrain->kinds[i], error), error, "scatter", i));
    }
    terrain->sites = wbm_context_weak_cache(terrain->context, WBM_CACHE_SITES);
    terrain->cache = terrain->sites ? wbm_tile_cache_join(terrain->context, terrain->hash) : NULL;
    return terrain->cache ? WBM_OK : wbm_fail_memory(error);
}

wbm_status wbm_terrain_create(wbm_context *context, const wbm_terrain_desc *desc, wbm_terrain **terrain,
                              wbm_error *error) {
    wbm_terrain *made = WBM_NEW(context->allocator, wbm_terrain);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_terrain);
    made->context = context;
    const wbm_status status = take_all(made, desc, error);
    if (status == WBM_OK)
        *terrain = made;
    else
        wbm_drop(made);
    return status;
}
