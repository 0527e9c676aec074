#include "io/gltf/write/pictures.h"

#include "base/error.h"
#include "base/hash.h"
#include "io/image.h"
#include "wayberm/patterns.h"

typedef struct encoded_picture {
    wbm_file png; /* Empty until it is asked for. */
    bool has_mean;
    wbm_rgb mean;
} encoded_picture;

wbm_gltf_pictures wbm_gltf_pictures_of(wbm_context *context, const wbm_export_desc *desc) {
    const uint32_t size = desc->pattern_size ? desc->pattern_size : WBM_DEFAULT_PATTERN_SIZE;
    return (wbm_gltf_pictures){context, desc->no_patterns ? 0 : size};
}

void wbm_gltf_pictures_free(wbm_gltf_pictures *pictures) {
    const wbm_allocator *allocator = wbm_context_allocator(pictures->context);
    for (size_t i = 0; i < pictures->baked.capacity; i++) {
        wbm_material *material = pictures->baked.entries[i].value;
        if (material) wbm_resource_release(wbm_context_registry(pictures->context), material->id);
        wbm_free(allocator, material);
    }
    for (size_t i = 0; i < pictures->encoded.capacity; i++) {
        encoded_picture *picture = pictures->encoded.entries[i].value;
        if (picture) wbm_context_free_file(pictures->context, &picture->png);
        wbm_free(allocator, picture);
    }
    wbm_map_free(&pictures->baked, allocator);
    wbm_map_free(&pictures->encoded, allocator);
}

/* Zeroed if it is new. NULL when out of memory. */
static void *entry_of(const wbm_gltf_pictures *pictures, wbm_map *map, uint64_t key, size_t size) {
    const wbm_allocator *allocator = wbm_context_allocator(pictures->context);
    void *entry = wbm_map_get(map, key);
    if (entry) return entry;
    entry = wbm_alloc_zeroed(allocator, 1, size);
    if (entry && wbm_map_put(map, allocator, key, entry)) return entry;
    wbm_free(allocator, entry);
    return NULL;
}

wbm_status wbm_gltf_pictures_bake(wbm_gltf_pictures *pictures, wbm_material material, const wbm_material_data **baked,
                                  wbm_error *error) {
    const wbm_registry *registry = wbm_context_registry(pictures->context);
    *baked = wbm_material_get(registry, material);
    if (!(*baked)->pattern || !pictures->pattern_size) return WBM_OK;
    wbm_material *kept = entry_of(pictures, &pictures->baked, wbm_mix(material.id), sizeof *kept);
    if (!kept) return wbm_fail_memory(error);
    if (!kept->id) WBM_TRY(wbm_material_bake(pictures->context, material, pictures->pattern_size, kept, error));
    *baked = wbm_material_get(registry, *kept);
    return WBM_OK;
}

uint64_t wbm_gltf_picture_key(wbm_gltf_picture picture) {
    return wbm_hash_u64(picture.texture->hash, picture.is_roughness + 2u * picture.is_baked);
}

static wbm_status encode(wbm_context *context, wbm_gltf_picture picture, wbm_file *png, wbm_error *error) {
    const wbm_texture_data *given = picture.texture;
    /* A baked roughness map is as glTF wants it. */
    if (picture.is_baked) return wbm_png_encode_noise(context, given->width, given->height, given->pixels, png, error);
    if (!picture.is_roughness) return wbm_png_encode(context, given->width, given->height, given->pixels, png, error);

    const size_t size = 4 * (size_t)given->width * given->height;
    uint8_t *pixels = wbm_alloc(wbm_context_allocator(context), size, 1);
    if (!pixels) return wbm_fail_memory(error);
    for (size_t i = 0; i < size; i++) pixels[i] = i % 4 == 1 ? given->pixels[i] : UINT8_MAX;
    const wbm_status status = wbm_png_encode(context, given->width, given->height, pixels, png, error);
    wbm_free(wbm_context_allocator(context), pixels);
    return status;
}

wbm_status wbm_gltf_pictures_encode(wbm_gltf_pictures *pictures, wbm_gltf_picture picture, wbm_file *png,
                                    wbm_error *error) {
    encoded_picture *kept = entry_of(pictures, &pictures->encoded, wbm_gltf_picture_key(picture), sizeof *kept);
    if (!kept) return wbm_fail_memory(error);
    if (!kept->png.bytes) WBM_TRY(encode(pictures->context, picture, &kept->png, error));
    *png = kept->png;
    return WBM_OK;
}

wbm_status wbm_gltf_pictures_mean(wbm_gltf_pictures *pictures, const wbm_texture_data *texture, wbm_rgb *mean,
                                  wbm_error *error) {
    const uint64_t key = wbm_gltf_picture_key((wbm_gltf_picture){texture});
    encoded_picture *kept = entry_of(pictures, &pictures->encoded, key, sizeof *kept);
    if (!kept) return wbm_fail_memory(error);
    if (!kept->has_mean)
        kept->mean = wbm_mean_of_pixels(texture->pixels, (size_t)texture->width * texture->height).light;
    kept->has_mean = true;
    *mean = kept->mean;
    return WBM_OK;
}
