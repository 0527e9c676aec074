/* A model file's materials and textures, as ours. */
#include "io/model/import.h"

#ifdef WBM_HAVE_ASSIMP

#include "base/error.h"
#include "base/maths.h"
#include "base/output.h"

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void wbm_model_tidy_reference(const wbm_model_import *import, char *text) {
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (import->format == WBM_MODEL_GLTF && in[0] == '%' && isxdigit((unsigned char)in[1]) &&
            isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else {
            *out++ = (char)(*in == '\\' ? '/' : *in);
        }
    }
    *out = '\0';
}

static const char *file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const struct aiTexture *find_embedded(const wbm_model_import *import, const char *reference) {
    const struct aiScene *scene = import->scene;
    if (reference[0] == '*') {
        const unsigned long index = strtoul(reference + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        struct aiString name = scene->mTextures[i]->mFilename;
        wbm_model_tidy_reference(import, name.data);
        if (strcmp(file_name_of(name.data), file_name_of(reference)) == 0) return scene->mTextures[i];
    }
    return NULL;
}

static wbm_status read_beside(const wbm_model_import *import, const char *relative, wbm_image *image,
                              wbm_error *error) {
    char path[WBM_MAX_PATH];
    snprintf(path, sizeof path, "%.*s%s", (int)(file_name_of(import->path) - import->path), import->path, relative);
    return wbm_image_read(import->context, path, image, error);
}

static wbm_status read_image(const wbm_model_import *import, const char *reference, wbm_image *image,
                             wbm_error *error) {
    const struct aiTexture *embedded = find_embedded(import, reference);
    wbm_error cause = {0};
    /* A height of 0 marks a texture that is still encoded, which all are in these formats. */
    wbm_status status =
        embedded && !embedded->mHeight
            ? wbm_image_decode(import->arena.allocator, reference, embedded->pcData, embedded->mWidth, image, &cause)
            : read_beside(import, reference, image, &cause);
    /* A model often names the folder on its author's disk, while the picture travels beside it. */
    if ((status == WBM_ERROR_FILE || status == WBM_ERROR_DENIED) && file_name_of(reference) != reference) {
        const wbm_status beside = read_beside(import, file_name_of(reference), image, NULL);
        if (beside == WBM_OK || beside == WBM_ERROR_MEMORY) status = beside;
    }
    if (status == WBM_ERROR_MEMORY) return wbm_fail_memory(error);
    return status == WBM_OK ? WBM_OK : wbm_fail(error, status, "", "\"%s\": %s", import->path, cause.message);
}

static bool find_reference(const wbm_model_import *import, const struct aiMaterial *source, enum aiTextureType type,
                           struct aiString *reference) {
    if (aiGetMaterialString(source, _AI_MATKEY_TEXTURE_BASE, type, 0, reference) != aiReturn_SUCCESS) return false;
    wbm_model_tidy_reference(import, reference->data);
    return reference->data[0] != '\0';
}

static wbm_status load_texture(wbm_model_import *import, const struct aiMaterial *source, enum aiTextureType type,
                               bool opaque, wbm_texture *texture, wbm_error *error) {
    struct aiString reference;
    if (!find_reference(import, source, type, &reference)) return WBM_OK;
    for (size_t i = 0; i < import->textures.count; i++) {
        const wbm_model_texture *known = &import->textures.items[i];
        if (known->opaque != opaque || strcmp(known->reference, reference.data) != 0) continue;
        *texture = known->texture;
        return WBM_OK;
    }
    WBM_APPEND(&import->arena, &import->textures,
               (wbm_model_texture){wbm_arena_text(&import->arena, reference.data), opaque});
    wbm_image image;
    WBM_TRY(read_image(import, reference.data, &image, error));
    for (size_t i = 0; opaque && i < (size_t)image.width * image.height; i++) image.pixels[4 * i + 3] = UINT8_MAX;
    const wbm_texture_desc desc = {file_name_of(reference.data), image.width, image.height, image.pixels};
    const wbm_status status = wbm_texture_create(wbm_context_registry(import->context), &desc, texture, error);
    import->textures.items[import->textures.count - 1].texture = *texture;
    wbm_image_free(&image);
    return status;
}

/* For the maps that a material of ours has no place for: the mean stands in. White where there is none. */
static wbm_status mean_of_map(const wbm_model_import *import, const struct aiMaterial *source, enum aiTextureType type,
                              wbm_color *mean, wbm_error *error) {
    struct aiString reference;
    *mean = (wbm_color){1, 1, 1};
    if (!find_reference(import, source, type, &reference)) return WBM_OK;
    wbm_image image;
    WBM_TRY(read_image(import, reference.data, &image, error));
    const size_t count = (size_t)image.width * image.height;
    double sums[4] = {0};
    for (size_t i = 0; i < 4 * count; i++) sums[i % 4] += image.pixels[i];
    const double whole = (double)count * UINT8_MAX;
    *mean = (wbm_color){(float)(sums[0] / whole), (float)(sums[1] / whole), (float)(sums[2] / whole)};
    wbm_image_free(&image);
    return WBM_OK;
}

static double share(double value) { return value > 0 ? wbm_min(value, 1) : 0; }

static double number_or(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                        double fallback) {
    float value = 0;
    return aiGetMaterialFloatArray(source, key, type, index, &value, NULL) == aiReturn_SUCCESS ? value : fallback;
}

/* glTF's colours are linear; those of the other formats are what a colour picker showed. */
float wbm_model_channel(const wbm_model_import *import, float given) {
    const double value = share(given);
    if (import->format != WBM_MODEL_GLTF) return (float)value;
    return (float)share(value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055);
}

static wbm_optional_color color_of(const wbm_model_import *import, const struct aiMaterial *source, const char *key,
                                   unsigned type, unsigned index) {
    struct aiColor4D color;
    if (aiGetMaterialColor(source, key, type, index, &color) != aiReturn_SUCCESS) return (wbm_optional_color){0};
    return (wbm_optional_color)WBM_SOME(
        {wbm_model_channel(import, color.r), wbm_model_channel(import, color.g), wbm_model_channel(import, color.b)});
}

static wbm_status read_finish(const wbm_model_import *import, const struct aiMaterial *source, wbm_material_desc *desc,
                              wbm_error *error) {
    wbm_color glow, packed = {1, 1, 1};
    WBM_TRY(mean_of_map(import, source, aiTextureType_EMISSIVE, &glow, error));
    const wbm_color emissive = color_of(import, source, AI_MATKEY_COLOR_EMISSIVE).value;
    desc->emissive = (wbm_color){emissive.r * glow.r, emissive.g * glow.g, emissive.b * glow.b};

    /* The roughness whose highlight is as wide as that of a Phong exponent. */
    double roughness = sqrt(sqrt(2 / (wbm_max(number_or(source, AI_MATKEY_SHININESS, 0), 0) + 2)));
    if (import->format == WBM_MODEL_GLTF) {
        /* glTF packs roughness into green and metalness into blue, and assimp files that map as unknown. */
        WBM_TRY(mean_of_map(import, source, aiTextureType_UNKNOWN, &packed, error));
        roughness = number_or(source, AI_MATKEY_ROUGHNESS_FACTOR, roughness);
    }
    desc->roughness = (wbm_optional)WBM_SOME(share(roughness * packed.g));
    desc->metallic = share(number_or(source, AI_MATKEY_METALLIC_FACTOR, 0) * packed.b);
    return WBM_OK;
}

wbm_status wbm_model_make_material(wbm_model_import *import, unsigned index, wbm_error *error) {
    wbm_model_material *made = &import->materials[index];
    if (made->material.id) return WBM_OK;
    const struct aiMaterial *source = import->scene->mMaterials[index];
    wbm_registry *registry = wbm_context_registry(import->context);

    struct aiString name = {0}, alpha_mode = {0};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    aiGetMaterialString(source, AI_MATKEY_GLTF_ALPHAMODE, &alpha_mode);
    const bool opaque = strcmp(alpha_mode.data, "OPAQUE") == 0;
    wbm_material_desc desc = {.name = name.data};
    WBM_TRY(load_texture(import, source, aiTextureType_DIFFUSE, opaque, &desc.texture, error));
    WBM_TRY(load_texture(import, source, aiTextureType_NORMALS, true, &desc.normal_map, error));
    WBM_TRY(read_finish(import, source, &desc, error));
    /* In glTF a colour tints the texture; in the others the texture replaces it. */
    if (import->format == WBM_MODEL_GLTF || !desc.texture.id) {
        desc.color = color_of(import, source, AI_MATKEY_COLOR_DIFFUSE);
    }
    /* Exporters disagree on whether 0 means clear or solid, and nobody models what cannot be seen. */
    const double opacity = share(number_or(source, AI_MATKEY_OPACITY, 1));
    if (!opaque && opacity > 0) desc.opacity = (wbm_optional)WBM_SOME(opacity);

    /* Cut-outs are drawn from both sides as they are. */
    int two_sided = 0;
    aiGetMaterialIntegerArray(source, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    made->needs_back_faces =
        (two_sided & 0xff) && !(desc.texture.id && wbm_texture_get(registry, desc.texture)->has_alpha);
    return wbm_material_create(registry, &desc, &made->material, error);
}

#endif
