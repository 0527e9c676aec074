/* Patterns as textures of the registry. The context remembers each map by a weak handle, so whoever asks for one that
 * still lives shares it. */
#include "base/containers/array.h"
#include "base/counted.h"
#include "base/error.h"
#include "base/hash.h"
#include "pattern/maps.h"
#include "registry/context.h"

#include <pthread.h>
#include <stdio.h>

typedef struct known_map {
    uint64_t key;
    wbm_texture texture;
} known_map;

typedef struct known_maps {
    wbm_counted counted;
    const wbm_allocator *allocator;
    pthread_mutex_t lock;
    WBM_ARRAY(known_map) list;
} known_maps;

static void destroy_known(void *object) {
    known_maps *known = object;
    pthread_mutex_destroy(&known->lock);
    WBM_ARRAY_FREE(known->allocator, &known->list);
    wbm_free(known->allocator, known);
}

static void *create_known(wbm_context *context) {
    known_maps *known = WBM_NEW(context->allocator, known_maps);
    if (!known) return NULL;
    wbm_counted_init(&known->counted, destroy_known);
    known->allocator = context->allocator;
    pthread_mutex_init(&known->lock, NULL);
    return known;
}

/* A count on the living map with that key, or null. */
static wbm_texture recall(known_maps *known, wbm_registry *registry, uint64_t key) {
    wbm_texture found = {0};
    pthread_mutex_lock(&known->lock);
    for (size_t i = 0; i < known->list.count && !found.id; i++) {
        const known_map map = known->list.items[i];
        if (map.key == key && wbm_resource_retain(registry, map.texture.id) == WBM_OK) found = map.texture;
    }
    pthread_mutex_unlock(&known->lock);
    return found;
}

/* In the place of one that has died, if there is any. False when out of memory. */
static bool remember(known_maps *known, wbm_registry *registry, known_map map) {
    pthread_mutex_lock(&known->lock);
    size_t i = 0;
    for (; i < known->list.count && wbm_resource_retain(registry, known->list.items[i].texture.id) == WBM_OK; i++)
        wbm_resource_release(registry, known->list.items[i].texture.id);
    bool is_kept = true;
    if (i < known->list.count) {
        known->list.items[i] = map;
    } else {
        is_kept = WBM_PUSH(known->allocator, &known->list, map);
    }
    pthread_mutex_unlock(&known->lock);
    return is_kept;
}

const char *wbm_pattern_name(wbm_pattern pattern) {
    static const char *const names[] = {"none",  "asphalt", "dirt",   "grass",   "rock",  "concrete", "gravel",
                                        "sand",  "snow",    "paving", "cobbles", "wood",  "foliage",  "brick",
                                        "tiles", "window",  "leaves", "needles", "facade"};
    _Static_assert(WBM_COUNT_OF(names) == WBM_PATTERN_COUNT, "each pattern has its word");
    return (size_t)pattern < WBM_PATTERN_COUNT ? names[pattern] : NULL;
}

wbm_status wbm_pattern_check_size(double size, wbm_error *error) {
    for (int allowed = WBM_MIN_PATTERN_SIZE; allowed <= WBM_MAX_PATTERN_SIZE; allowed *= 2) {
        if (size == allowed) return WBM_OK;
    }
    return wbm_fail(error, WBM_ERROR_INVALID, "", "must be a power of two from %d to %d, got %.10g",
                    WBM_MIN_PATTERN_SIZE, WBM_MAX_PATTERN_SIZE, size);
}

static wbm_status check_desc(const wbm_pattern_desc *desc, wbm_error *error) {
    if (desc->pattern == WBM_PATTERN_NONE)
        return wbm_fail(error, WBM_ERROR_INVALID, "pattern", "must name a pattern to bake, got none");
    WBM_TRY(wbm_check_range(desc->pattern, 1, WBM_PATTERN_COUNT - 1, "pattern", error));
    WBM_TRY(wbm_check_range(desc->layer, 0, WBM_PATTERN_LAYER_COUNT - 1, "layer", error));
    if (desc->layer == WBM_PATTERN_LAYER_BROAD && wbm_pattern_fills_tile(desc->pattern)) {
        return wbm_fail(error, WBM_ERROR_INVALID, "layer", "the pattern \"%s\" has no broad layer",
                        wbm_pattern_name(desc->pattern));
    }
    if (desc->size) WBM_TRY(wbm_within(wbm_pattern_check_size(desc->size, error), error, "size", WBM_NO_INDEX));
    return desc->color.set ? wbm_color_check(desc->color.value, "color", error) : WBM_OK;
}

typedef struct baking {
    wbm_context *context;
    known_maps *known;
    wbm_pattern_desc desc; /* With its size filled in. */
    wbm_drawn_layer drawn;
    wbm_texture maps[WBM_MAP_COUNT];
} baking;

static uint64_t key_of(const baking *work, wbm_map_kind kind) {
    const wbm_rgb color = kind == WBM_MAP_COLOR ? work->drawn.color : (wbm_rgb){0};
    const double parts[] = {work->desc.pattern, work->desc.layer, work->desc.size, kind, color.r, color.g, color.b};
    return wbm_hash_bytes(0, parts, sizeof parts);
}

static wbm_status make_if_missing(void *user, size_t index, wbm_error *error) {
    static const char *const kinds[WBM_MAP_COUNT] = {"color", "normal", "roughness", "alpha"};
    baking *work = user;
    const wbm_map_kind kind = (wbm_map_kind)index;
    if (work->maps[kind].id) return WBM_OK;
    uint8_t *pixels = wbm_alloc(work->context->allocator, work->drawn.count, 4);
    if (!pixels) return wbm_fail_memory(error);
    wbm_pattern_map(&work->drawn, kind, pixels);

    char name[32];
    snprintf(name, sizeof name, "%s_%s%s", wbm_pattern_name(work->desc.pattern),
             work->desc.layer == WBM_PATTERN_LAYER_BROAD ? "broad_" : "", kinds[kind]);
    wbm_registry *registry = work->context->registry;
    const wbm_texture_desc texture = {name, work->desc.size, work->desc.size, pixels};
    const wbm_status status = wbm_texture_create(registry, &texture, &work->maps[kind], error);
    wbm_free(work->context->allocator, pixels);
    WBM_TRY(status);
    const known_map made = {key_of(work, kind), work->maps[kind]};
    return remember(work->known, registry, made) ? WBM_OK : wbm_fail_memory(error);
}

static wbm_status find_or_make(baking *work, wbm_error *error) {
    wbm_context *context = work->context;
    const size_t count = wbm_pattern_is_card(work->desc.pattern) ? WBM_MAP_COUNT : WBM_MAP_ALPHA;
    bool has_all = true;
    for (wbm_map_kind kind = 0; kind < count; kind++) {
        work->maps[kind] = recall(work->known, context->registry, key_of(work, kind));
        has_all = has_all && work->maps[kind].id;
    }
    if (has_all) return WBM_OK;
    uint8_t *texels = wbm_pattern_draw(context, work->desc.pattern, work->desc.layer, work->desc.size);
    if (!texels) return wbm_fail_memory(error);
    work->drawn.texels = texels;
    const wbm_status status = wbm_pool_for(context->pool, count, make_if_missing, work, error);
    wbm_free(context->allocator, texels);
    return status;
}

/* `color` takes the place of the desc's. */
static wbm_status bake(wbm_context *context, wbm_pattern_desc desc, wbm_rgb color, wbm_pattern_maps *maps,
                       wbm_error *error) {
    if (!desc.size) desc.size = WBM_DEFAULT_PATTERN_SIZE;
    baking work = {context, wbm_context_cache(context, WBM_CACHE_PATTERN_MAPS, create_known), desc,
                   .drawn = {desc.pattern, NULL, (size_t)desc.size * desc.size, color}};
    const wbm_status status = work.known ? find_or_make(&work, error) : wbm_fail_memory(error);
    *maps = (wbm_pattern_maps){work.maps[WBM_MAP_COLOR], work.maps[WBM_MAP_NORMAL], work.maps[WBM_MAP_ROUGHNESS],
                               work.maps[WBM_MAP_ALPHA],
                               wbm_pattern_fills_tile(desc.pattern) ? 0 : wbm_layer_metres(desc.layer)};
    if (status != WBM_OK) wbm_pattern_maps_release(context->registry, maps);
    return status;
}

/* A texture's colours end at white, so a pattern that brightens is baked on grey, and the material's colour is raised
 * to match. The darker the grey, the less of the pattern is clipped, but the darker a material must be to use it. There
 * are few, so that materials share their maps. */
static const float greys[] = {0.5f, 0.7f, 0.85f, 1};

static wbm_rgb grey(float light) { return (wbm_rgb){light, light, light}; }

wbm_status wbm_pattern_bake(wbm_context *context, const wbm_pattern_desc *desc, wbm_pattern_maps *maps,
                            wbm_error *error) {
    *maps = (wbm_pattern_maps){0};
    WBM_TRY(check_desc(desc, error));
    return bake(context, *desc, desc->color.set ? wbm_linear_of(desc->color.value) : grey(greys[0]), maps, error);
}

void wbm_pattern_maps_release(wbm_registry *registry, wbm_pattern_maps *maps) {
    const wbm_texture textures[] = {maps->color, maps->normal, maps->roughness, maps->alpha};
    for (size_t i = 0; i < WBM_COUNT_OF(textures); i++) wbm_resource_release(registry, textures[i].id);
    *maps = (wbm_pattern_maps){0};
}

/* What differs from pattern to pattern. Gives the colour to bake on. */
static wbm_rgb adapt(const wbm_material_data *data, wbm_material_desc *desc) {
    const wbm_rgb color = wbm_linear_of(data->color);
    if (wbm_pattern_has_panes(data->pattern)) {
        /* Glass has its own colour, whatever the wall's, and windows glow only after dusk. */
        desc->color = (wbm_optional_color){true, {1, 1, 1}};
        desc->emissive = (wbm_color){0};
        desc->alpha_mode = WBM_ALPHA_OPAQUE;
        return color;
    }
    if (wbm_pattern_is_card(data->pattern)) {
        desc->alpha_mode = WBM_ALPHA_MASK;
        desc->alpha_cutoff.value *= WBM_FAR_CUTOFF_SHARE;
        desc->opacity.value = 1;
    }
    const float *light = greys;
    while (*light < color.r || *light < color.g || *light < color.b) light++;
    desc->color = (wbm_optional_color){true, wbm_srgb_of(wbm_rgb_multiply(color, grey(1 / *light)))};
    return grey(*light);
}

wbm_status wbm_material_bake(wbm_context *context, wbm_material material, uint32_t size, wbm_material *baked,
                             wbm_error *error) {
    wbm_registry *registry = context->registry;
    WBM_TRY(wbm_registry_check(registry, material.id, WBM_RESOURCE_MATERIAL, "material", error));
    if (size) WBM_TRY(wbm_within(wbm_pattern_check_size(size, error), error, "size", WBM_NO_INDEX));
    const wbm_material_data *data = wbm_material_get(registry, material);
    if (!data || !data->pattern || data->texture.id || data->normal_map.id || data->roughness_map.id)
        return wbm_material_or_default(registry, material, baked, error);

    wbm_material_desc desc = {.name = data->name,
                              .roughness = WBM_SOME(data->roughness),
                              .metallic = data->metallic,
                              .emissive = data->emissive,
                              .opacity = WBM_SOME(data->opacity),
                              .grip = WBM_SOME(data->grip),
                              .alpha_mode = data->alpha_mode,
                              .alpha_cutoff = WBM_SOME(data->alpha_cutoff)};
    wbm_pattern_desc pattern = {data->pattern, .size = size ? size : WBM_DEFAULT_PATTERN_SIZE};
    /* A town has walls of many colours, each with a map of its own, and straight bars need few texels. */
    if (wbm_pattern_has_panes(data->pattern) && pattern.size > 4 * WBM_MIN_PATTERN_SIZE) pattern.size /= 4;
    wbm_pattern_maps maps;
    WBM_TRY(bake(context, pattern, adapt(data, &desc), &maps, error));
    desc.texture = maps.color;
    desc.normal_map = wbm_pattern_has_panes(data->pattern) ? (wbm_texture){0} : maps.normal;
    desc.roughness_map = maps.roughness;
    desc.tile = wbm_nonzero_or(maps.tile, data->tile);
    desc.tile_along = wbm_nonzero_or(maps.tile, data->tile_along);
    const wbm_status status = wbm_material_create(registry, &desc, baked, error);
    wbm_pattern_maps_release(registry, &maps);
    return status;
}
