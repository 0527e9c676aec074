/* Textures and materials. */
#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "registry/registry.h"

#include <float.h>

#define MAX_GRIP 100.0
#define MAX_TILE 1e6
#define DEFAULT_CUTOFF 0.5

static wbm_texture_data *pack_texture(wbm_packer *packer, const wbm_texture_desc *desc) {
    wbm_texture_data *data = wbm_pack(packer, NULL, 1, sizeof *data);
    const char *name = wbm_pack_text(packer, desc->name);
    const uint8_t *pixels = wbm_pack(packer, desc->pixels, (size_t)desc->width * desc->height, 4);
    if (data) *data = (wbm_texture_data){.name = name, .width = desc->width, .height = desc->height, .pixels = pixels};
    return data;
}

wbm_status wbm_texture_create(wbm_registry *registry, const wbm_texture_desc *desc, wbm_texture *texture,
                              wbm_error *error) {
    WBM_TRY(wbm_check_positive(desc->width, WBM_MAX_TEXTURE_SIZE, "width", error));
    WBM_TRY(wbm_check_positive(desc->height, WBM_MAX_TEXTURE_SIZE, "height", error));
    const size_t bytes = (size_t)desc->width * desc->height * 4;
    WBM_TRY(wbm_check_list(desc->pixels, bytes, SIZE_MAX, "pixels", error));

    wbm_packer packer = {0};
    pack_texture(&packer, desc);
    if (!wbm_packer_allocate(&packer, wbm_registry_allocator(registry))) return wbm_fail_memory(error);
    wbm_texture_data *data = pack_texture(&packer, desc);
    for (size_t i = 3; i < bytes && !data->has_alpha; i += 4) data->has_alpha = data->pixels[i] < 255;
    data->hash = wbm_hash_bytes(data->width, data->pixels, bytes);
    return wbm_registry_add(registry, &(wbm_resource_desc){WBM_RESOURCE_TEXTURE, data, packer.size, data->name, NULL},
                            &texture->id, error);
}

const wbm_texture_data *wbm_texture_get(const wbm_registry *registry, wbm_texture texture) {
    return wbm_registry_get(registry, texture.id, WBM_RESOURCE_TEXTURE);
}

wbm_status wbm_color_check(wbm_color color, const char *path, wbm_error *error) {
    WBM_TRY(wbm_check_range(color.r, 0, 1, path, error));
    WBM_TRY(wbm_check_range(color.g, 0, 1, path, error));
    return wbm_check_range(color.b, 0, 1, path, error);
}

static wbm_status check_material(const wbm_registry *registry, const wbm_material_data *data, wbm_error *error) {
    WBM_TRY(wbm_color_check(data->color, "color", error));
    WBM_TRY(wbm_color_check(data->emissive, "emissive", error));
    WBM_TRY(wbm_check_range(data->roughness, 0, 1, "roughness", error));
    WBM_TRY(wbm_check_range(data->metallic, 0, 1, "metallic", error));
    WBM_TRY(wbm_check_range(data->opacity, 0, 1, "opacity", error));
    WBM_TRY(wbm_check_range(data->grip, 0, MAX_GRIP, "grip", error));
    WBM_TRY(wbm_check_positive(data->tile, MAX_TILE, "tile", error));
    WBM_TRY(wbm_check_positive(data->tile_along, MAX_TILE, "tile_along", error));
    WBM_TRY(wbm_check_range(data->alpha_mode, 0, WBM_ALPHA_COUNT - 1, "alpha_mode", error));
    WBM_TRY(wbm_check_range(data->alpha_cutoff, 0, FLT_MAX, "alpha_cutoff", error));
    for (int i = 0; i < 2; i++) WBM_TRY(wbm_check_range(data->wrap[i], 0, WBM_WRAP_COUNT - 1, "wrap", error));
    WBM_TRY(wbm_check_range(data->pattern, 0, WBM_PATTERN_COUNT - 1, "pattern", error));
    WBM_TRY(wbm_registry_check(registry, data->texture.id, WBM_RESOURCE_TEXTURE, "texture", error));
    WBM_TRY(wbm_registry_check(registry, data->roughness_map.id, WBM_RESOURCE_TEXTURE, "roughness_map", error));
    return wbm_registry_check(registry, data->normal_map.id, WBM_RESOURCE_TEXTURE, "normal_map", error);
}

/* These fields enter the hash only where one is set, so that the hashes that users have stored stay true. */
static uint64_t hash_sampling(const wbm_registry *registry, const wbm_material_data *data, uint64_t hash) {
    const wbm_texture_data *roughness_map = wbm_texture_get(registry, data->roughness_map);
    if (roughness_map) hash = wbm_hash_u64(hash, roughness_map->hash);
    const bool is_default = data->alpha_mode == WBM_ALPHA_AUTO && data->alpha_cutoff == DEFAULT_CUTOFF &&
                            data->wrap[0] == WBM_WRAP_REPEAT && data->wrap[1] == WBM_WRAP_REPEAT &&
                            data->tile_along == data->tile;
    const double numbers[] = {data->alpha_mode, data->alpha_cutoff, data->wrap[0], data->wrap[1], data->tile_along};
    return is_default ? hash : wbm_hash_bytes(hash, numbers, sizeof numbers);
}

static uint64_t hash_material(const wbm_registry *registry, const wbm_material_data *data) {
    const wbm_texture_data *texture = wbm_texture_get(registry, data->texture);
    const wbm_texture_data *normal_map = wbm_texture_get(registry, data->normal_map);
    const double numbers[] = {data->color.r,    data->color.g,    data->color.b,   data->emissive.r,
                              data->emissive.g, data->emissive.b, data->roughness, data->metallic,
                              data->opacity,    data->grip,       data->tile,      data->pattern};
    const uint64_t hash = wbm_hash_bytes(texture ? texture->hash : 0, numbers, sizeof numbers);
    return hash_sampling(registry, data, wbm_hash_u64(hash, normal_map ? normal_map->hash : 0));
}

static void dispose_material(wbm_registry *registry, void *data) {
    const wbm_material_data *material = data;
    wbm_resource_release(registry, material->texture.id);
    wbm_resource_release(registry, material->normal_map.id);
    wbm_resource_release(registry, material->roughness_map.id);
}

static wbm_material_data *pack_material(wbm_packer *packer, const wbm_material_data *source) {
    wbm_material_data *data = wbm_pack(packer, source, 1, sizeof *data);
    const char *name = wbm_pack_text(packer, source->name);
    if (data) data->name = name;
    return data;
}

wbm_status wbm_material_create(wbm_registry *registry, const wbm_material_desc *desc, wbm_material *material,
                               wbm_error *error) {
    const float grey = desc->texture.id ? 1.0f : 0.7f;
    const double tile = wbm_nonzero_or(desc->tile, 1);
    wbm_material_data resolved = {
        .name = desc->name,
        .color = desc->color.set ? desc->color.value : (wbm_color){grey, grey, grey},
        .emissive = desc->emissive,
        .roughness = wbm_or(desc->roughness, 0.9),
        .metallic = desc->metallic,
        .opacity = wbm_or(desc->opacity, 1),
        .grip = wbm_or(desc->grip, 1),
        .tile = tile,
        .pattern = desc->pattern,
        .texture = desc->texture,
        .normal_map = desc->normal_map,
        .alpha_mode = desc->alpha_mode,
        .alpha_cutoff = wbm_or(desc->alpha_cutoff, DEFAULT_CUTOFF),
        .wrap = {desc->wrap[0], desc->wrap[1]},
        .roughness_map = desc->roughness_map,
        .tile_along = wbm_nonzero_or(desc->tile_along, tile),
    };
    WBM_TRY(check_material(registry, &resolved, error));
    resolved.hash = hash_material(registry, &resolved);

    wbm_packer packer = {0};
    pack_material(&packer, &resolved);
    if (!wbm_packer_allocate(&packer, wbm_registry_allocator(registry))) return wbm_fail_memory(error);
    wbm_material_data *data = pack_material(&packer, &resolved);
    wbm_resource_retain(registry, data->texture.id);
    wbm_resource_retain(registry, data->normal_map.id);
    wbm_resource_retain(registry, data->roughness_map.id);
    const wbm_resource_desc resource = {WBM_RESOURCE_MATERIAL, data, packer.size, data->name, dispose_material};
    return wbm_registry_add(registry, &resource, &material->id, error);
}

const wbm_material_data *wbm_material_get(const wbm_registry *registry, wbm_material material) {
    return wbm_registry_get(registry, material.id, WBM_RESOURCE_MATERIAL);
}

wbm_status wbm_material_or_default(wbm_registry *registry, wbm_material material, wbm_material *held,
                                   wbm_error *error) {
    if (!material.id) return wbm_material_create(registry, &(wbm_material_desc){.name = "default"}, held, error);
    WBM_TRY(wbm_registry_check(registry, material.id, WBM_RESOURCE_MATERIAL, "material", error));
    wbm_resource_retain(registry, material.id);
    *held = material;
    return WBM_OK;
}
