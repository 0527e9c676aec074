/* assimp's materials, as the engine's. */
#include "io/model/assimp/assimp.h"

#ifdef WBM_HAVE_ASSIMP

#include "base/maths/maths.h"
#include "io/model/assimp/mtl.h"

#include <assimp/material.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

typedef struct material_reader {
    wbm_model_import *import;
    const struct aiMaterial *source;
    wbm_model_material *material;
} material_reader;

static const struct aiTexture *find_embedded(const wbm_model_import *import, const char *reference) {
    const struct aiScene *scene = import->scene;
    if (reference[0] == '*') {
        const unsigned long index = strtoul(reference + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        struct aiString name = scene->mTextures[i]->mFilename;
        wbm_model_tidy_reference(import, name.data);
        if (strcmp(wbm_path_name(name.data), wbm_path_name(reference)) == 0) return scene->mTextures[i];
    }
    return NULL;
}

/* A picture with no `role` is only wanted for its mean. */
static wbm_status read_texture(const material_reader *reader, enum aiTextureType type, const char *role,
                               wbm_model_texture *texture, wbm_error *error) {
    *texture = (wbm_model_texture){.mean = WBM_MEAN_OF_WHITE};
    struct aiString reference;
    if (aiGetMaterialString(reader->source, _AI_MATKEY_TEXTURE_BASE, type, 0, &reference) != aiReturn_SUCCESS)
        return WBM_OK;
    wbm_model_tidy_reference(reader->import, reference.data);
    wbm_uv_mapping mapping = WBM_PLAIN_MAPPING;
    wbm_optional bump_scale = {0};
    wbm_model_picture picture = {wbm_mtl_read_options(reference.data, &mapping, &bump_scale),
                                 .keeps_alpha = type == aiTextureType_DIFFUSE};
    if (!picture.name[0]) return WBM_OK;
    /* These often come as EXR or TIFF, and the model is still of use without them. */
    picture.is_optional = type == aiTextureType_DIFFUSE_ROUGHNESS || type == aiTextureType_METALNESS;
    if (type == aiTextureType_NORMALS) picture.normal_scale = bump_scale;
    const struct aiTexture *embedded = find_embedded(reader->import, picture.name);
    /* A height of 0 marks a texture that is still encoded, which all are in these formats. */
    if (embedded && !embedded->mHeight) {
        picture.bytes = embedded->pcData;
        picture.size = embedded->mWidth;
    }
    WBM_TRY(wbm_model_load_texture(reader->import, &picture, texture, error));
    if (role)
        texture->texture = wbm_model_map_texture(reader->import, reader->material, texture->texture, &mapping, role);
    return WBM_OK;
}

static double saturate(double value) { return wbm_clamp(value, 0, 1); }

static double number_or(const material_reader *reader, const char *key, unsigned type, unsigned index,
                        double fallback) {
    float value = 0;
    return aiGetMaterialFloatArray(reader->source, key, type, index, &value, NULL) == aiReturn_SUCCESS ? value
                                                                                                       : fallback;
}

/* glTF's colours are linear; those of the other formats are what a colour picker showed. */
static wbm_optional_color color_of(const material_reader *reader, const char *key, unsigned type, unsigned index) {
    struct aiColor4D c;
    if (aiGetMaterialColor(reader->source, key, type, index, &c) != aiReturn_SUCCESS) return (wbm_optional_color){0};
    if (reader->import->format == WBM_MODEL_GLTF)
        return (wbm_optional_color)WBM_SOME(wbm_srgb_of((wbm_rgb){c.r, c.g, c.b}));
    return (wbm_optional_color)WBM_SOME({(float)saturate(c.r), (float)saturate(c.g), (float)saturate(c.b)});
}

static wbm_status read_shading(const material_reader *reader, wbm_material_desc *desc, wbm_error *error) {
    wbm_model_texture emissive, roughness, metalness;
    WBM_TRY(read_texture(reader, aiTextureType_EMISSIVE, NULL, &emissive, error));
    WBM_TRY(read_texture(reader, aiTextureType_DIFFUSE_ROUGHNESS, "roughness map", &roughness, error));
    WBM_TRY(read_texture(reader, aiTextureType_METALNESS, NULL, &metalness, error));
    desc->emissive = color_of(reader, AI_MATKEY_COLOR_EMISSIVE).value;
    if (emissive.texture.id)
        desc->emissive = wbm_srgb_of(wbm_rgb_multiply(wbm_linear_of(desc->emissive), emissive.mean.light));

    /* The roughness whose highlight is as wide as that of a Phong exponent. In these formats a map replaces a value. */
    const double phong = sqrt(sqrt(2 / (wbm_max(number_or(reader, AI_MATKEY_SHININESS, 0), 0) + 2)));
    desc->roughness = (wbm_optional)WBM_SOME(roughness.texture.id ? 1 : saturate(phong));
    desc->roughness_map = roughness.texture;
    desc->metallic =
        saturate(metalness.texture.id ? metalness.mean.channels[2] : number_or(reader, AI_MATKEY_METALLIC_FACTOR, 0));
    return WBM_OK;
}

wbm_status wbm_assimp_read_material(wbm_model_import *import, unsigned index, wbm_model_material *material,
                                    wbm_error *error) {
    const material_reader reader = {import, import->scene->mMaterials[index], material};
    wbm_material_desc *desc = &material->desc;
    struct aiString name = {0};
    aiGetMaterialString(reader.source, AI_MATKEY_NAME, &name);
    desc->name = wbm_arena_text(&import->arena, name.data);

    wbm_model_texture color, normals;
    WBM_TRY(read_texture(&reader, aiTextureType_DIFFUSE, "colour map", &color, error));
    WBM_TRY(read_texture(&reader, aiTextureType_NORMALS, "normal map", &normals, error));
    WBM_TRY(read_shading(&reader, desc, error));
    desc->texture = color.texture;
    desc->normal_map = normals.texture;
    /* In glTF a colour tints the texture; in the others the texture replaces it. */
    if (import->format == WBM_MODEL_GLTF || !desc->texture.id) desc->color = color_of(&reader, AI_MATKEY_COLOR_DIFFUSE);
    /* Exporters disagree on whether 0 means clear or solid, and nobody models what cannot be seen. */
    const double opacity = saturate(number_or(&reader, AI_MATKEY_OPACITY, 1));
    if (opacity > 0) desc->opacity = (wbm_optional)WBM_SOME(opacity);

    int two_sided = 0;
    aiGetMaterialIntegerArray(reader.source, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    material->two_sided = (two_sided & 0xff) != 0;
    return wbm_model_create_material(import, material, error);
}

#endif
