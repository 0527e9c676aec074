/* The textures and materials of a model file, whatever its format. */
#include "io/model/import.h"

#include "base/assert.h"
#include "base/hash.h"
#include "base/maths/vector.h"
#include "io/image.h"

/* Mappings that differ by less are one: exporters round each picture's numbers on their own. */
#define SAME_MAPPING 1e-6

static wbm_status decode_picture(wbm_model_import *import, const wbm_model_picture *picture, wbm_image *image,
                                 wbm_error *error) {
    const wbm_allocator *allocator = wbm_context_allocator(import->context);
    if (picture->bytes) return wbm_image_decode(allocator, picture->name, picture->bytes, picture->size, image, error);
    wbm_file file;
    WBM_TRY(wbm_model_read_companion(import, picture->name, &file, error));
    const wbm_status status = wbm_image_decode(allocator, picture->name, file.bytes, file.size, image, error);
    wbm_context_free_file(import->context, &file);
    return status;
}

static void scale_normals(uint8_t *pixels, size_t count, double scale) {
    const double half = UINT8_MAX / 2.0;
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        const wbm_vec3 given = {(pixel[0] - half) * scale, (pixel[1] - half) * scale, pixel[2] - half};
        const wbm_vec3 normal = wbm_unit_or(given, (wbm_vec3){0, 0, 1});
        pixel[0] = (uint8_t)(normal.x * half + half + 0.5);
        pixel[1] = (uint8_t)(normal.y * half + half + 0.5);
        pixel[2] = (uint8_t)(normal.z * half + half + 0.5);
    }
}

static wbm_status create_texture(wbm_model_import *import, const wbm_model_picture *picture, wbm_model_texture *texture,
                                 wbm_error *error) {
    WBM_ARENA_RESERVE(&import->arena, &import->resources, 1);
    wbm_image image;
    wbm_error cause = {0};
    wbm_status status = decode_picture(import, picture, &image, &cause);
    if (status == WBM_ERROR_MEMORY) return wbm_fail_memory(error);
    if (status == WBM_ERROR_FILE || (status != WBM_OK && picture->is_optional)) {
        wbm_model_warn(import, "a picture is left out: %s", cause.message);
        return WBM_OK;
    }
    if (status != WBM_OK) return wbm_fail(error, status, "", "\"%s\": %s", import->path, cause.message);

    const size_t count = (size_t)image.width * image.height;
    const double scale = wbm_clamp(wbm_or(picture->normal_scale, 1), -WBM_MAX_COORDINATE, WBM_MAX_COORDINATE);
    texture->mean = wbm_mean_of_pixels(image.pixels, count);
    if (scale != 1) scale_normals(image.pixels, count, scale);
    for (size_t i = 0; !picture->keeps_alpha && i < count; i++) image.pixels[4 * i + 3] = UINT8_MAX;
    const wbm_texture_desc desc = {wbm_path_name(picture->name), image.width, image.height, image.pixels};
    status = wbm_texture_create(wbm_context_registry(import->context), &desc, &texture->texture, error);
    if (status == WBM_OK) import->resources.items[import->resources.count++] = texture->texture.id;
    wbm_image_free(&image);
    return status;
}

wbm_status wbm_model_load_texture(wbm_model_import *import, const wbm_model_picture *picture,
                                  wbm_model_texture *texture, wbm_error *error) {
    uint64_t key =
        picture->bytes ? wbm_hash_u64(picture->size, (uintptr_t)picture->bytes) : wbm_hash_text(0, picture->name);
    key = wbm_hash_double(wbm_hash_u64(key, picture->keeps_alpha + 2u * picture->is_optional),
                          wbm_or(picture->normal_scale, 1));
    wbm_model_texture *known = wbm_map_get(&import->textures, key);
    if (!known) {
        known = WBM_ARENA_NEW(&import->arena, wbm_model_texture, 1);
        known->mean = WBM_MEAN_OF_WHITE;
        WBM_TRY(create_texture(import, picture, known, error));
        wbm_arena_require(&import->arena, wbm_map_put(&import->textures, import->arena.allocator, key, known));
    }
    *texture = *known;
    return WBM_OK;
}

static bool lie_alike(const wbm_uv_mapping *a, const wbm_uv_mapping *b) {
    bool alike = a->set == b->set;
    for (int i = 0; i < 6; i++) {
        const double x = a->matrix[i / 3][i % 3], y = b->matrix[i / 3][i % 3];
        alike &= fabs(x - y) <= SAME_MAPPING * wbm_max(fabs(x), 1);
    }
    return alike;
}

wbm_texture wbm_model_map_texture(wbm_model_import *import, wbm_model_material *material, wbm_texture texture,
                                  const wbm_uv_mapping *mapping, const char *role) {
    if (!texture.id) return texture;
    if (!material->is_mapped) material->mapping = *mapping;
    material->is_mapped = true;
    const wbm_uv_mapping *first = &material->mapping;
    if (!lie_alike(first, mapping)) {
        wbm_model_warn(
            import,
            "the %s of \"%s\" is left out, since it has other texture coordinates than the material's first picture",
            role, material->desc.name);
        return (wbm_texture){0};
    }
    if (first->wrap[0] != mapping->wrap[0] || first->wrap[1] != mapping->wrap[1]) {
        wbm_model_warn(import, "the %s of \"%s\" wraps as the material's first picture does", role,
                       material->desc.name);
    }
    return texture;
}

wbm_status wbm_model_create_material(wbm_model_import *import, wbm_model_material *material, wbm_error *error) {
    WBM_ASSERT(!material->material.id);
    if (!material->is_mapped) material->mapping = WBM_PLAIN_MAPPING;
    memcpy(material->desc.wrap, material->mapping.wrap, sizeof material->desc.wrap);
    WBM_ARENA_RESERVE(&import->arena, &import->resources, 1);
    wbm_error cause = {0};
    const wbm_status status =
        wbm_material_create(wbm_context_registry(import->context), &material->desc, &material->material, &cause);
    if (status == WBM_ERROR_MEMORY) return wbm_fail_memory(error);
    if (status != WBM_OK) {
        return wbm_fail(error, status, "", "\"%s\": the %s of material \"%s\" %s", import->path, cause.path,
                        material->desc.name, cause.message);
    }
    import->resources.items[import->resources.count++] = material->material.id;
    return WBM_OK;
}
