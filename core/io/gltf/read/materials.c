/* glTF's materials, as the engine's. Those have maps of colour, normals and roughness; of any other map, the mean is
 * taken into its factor. */
#include "io/gltf/read/reader.h"

#include "base/maths/maths.h"
#include "io/gltf/constants.h"

#include <stdio.h>
#include <string.h>

static double saturate(double value) { return wbm_clamp(value, 0, 1); }

static wbm_wrap read_wrap(wbm_gltf_reader *reader, const json_t *sampler, const char *key) {
    const size_t mode = wbm_gltf_get_size(reader, sampler, key, WBM_GLTF_REPEAT);
    if (mode == WBM_GLTF_CLAMP_TO_EDGE) return WBM_WRAP_CLAMP;
    if (mode == WBM_GLTF_MIRRORED_REPEAT) return WBM_WRAP_MIRROR;
    if (mode != WBM_GLTF_REPEAT)
        wbm_gltf_warn(reader, sampler, key, "is %zu, which is none of glTF's, so the picture repeats", mode);
    return WBM_WRAP_REPEAT;
}

/* KHR_texture_transform scales, then turns counter-clockwise as one sees the picture, in which v runs down, and then
 * moves; all about the picture's top left corner. */
static wbm_uv_mapping read_mapping(wbm_gltf_reader *reader, const json_t *info, const json_t *texture) {
    const json_t *transform = wbm_gltf_get_extension(reader, info, "KHR_texture_transform");
    const json_t *sampler = wbm_gltf_follow(reader, WBM_GLTF_SAMPLER, texture, "sampler").json;
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    wbm_gltf_get_numbers(reader, transform, "offset", 2, offset);
    wbm_gltf_get_numbers(reader, transform, "scale", 2, scale);
    const wbm_sincos turn = wbm_sincos_of(fmod(wbm_gltf_get_number(reader, transform, "rotation", 0), 2 * WBM_PI));
    return (wbm_uv_mapping){
        .set = wbm_gltf_get_size(reader, transform, "texCoord", wbm_gltf_get_size(reader, info, "texCoord", 0)),
        .matrix = {{turn.cos * scale[0], turn.sin * scale[1], offset[0]},
                   {-turn.sin * scale[0], turn.cos * scale[1], offset[1]}},
        .wrap = {read_wrap(reader, sampler, "wrapS"), read_wrap(reader, sampler, "wrapT")}};
}

static wbm_model_picture read_image(wbm_gltf_reader *reader, wbm_gltf_item image) {
    if (!*image.cache) {
        /* Its view may be one of the geometry's. */
        reader->is_lenient = false;
        char fallback[32];
        snprintf(fallback, sizeof fallback, "images[%zu]", image.index);
        const char *name = json_string_value(json_object_get(image.json, "name"));
        wbm_model_picture picture = {wbm_arena_text(reader->arena, name && name[0] ? name : fallback)};
        const wbm_gltf_bytes bytes = wbm_gltf_follow(reader, WBM_GLTF_BUFFER_VIEW, image.json, "bufferView").json
                                         ? wbm_gltf_read_view(reader, image.json, NULL)
                                         : wbm_gltf_read_uri(reader, image.json, &picture.name);
        reader->is_lenient = true;
        picture.bytes = bytes.data;
        picture.size = bytes.size;
        *image.cache = wbm_arena_copy(reader->arena, &picture, 1, sizeof picture);
    }
    return *(const wbm_model_picture *)*image.cache;
}

typedef struct texture_use {
    const char *key;
    const char *role; /* NULL if only its mean is wanted. */
    bool keeps_alpha, holds_normals;
} texture_use;

static wbm_model_texture read_texture(wbm_gltf_reader *reader, wbm_model_material *material, const json_t *parent,
                                      texture_use use) {
    wbm_model_texture loaded = {.mean = WBM_MEAN_OF_WHITE};
    const json_t *info = wbm_gltf_get_object(reader, parent, use.key);
    if (!info) return loaded;
    const json_t *texture =
        wbm_gltf_follow(reader, WBM_GLTF_TEXTURE, wbm_gltf_with(reader, info, "index"), "index").json;
    const wbm_gltf_item image = wbm_gltf_follow(reader, WBM_GLTF_IMAGE, texture, "source");
    /* gltfpack writes an image with neither where it could not read the picture. */
    if (!json_object_get(image.json, "uri") && !json_object_get(image.json, "bufferView")) {
        wbm_gltf_warn(reader, texture, NULL, "is left out, since it has no PNG or JPEG picture");
        return loaded;
    }
    wbm_model_picture picture = read_image(reader, image);
    picture.keeps_alpha = use.keeps_alpha;
    if (use.holds_normals) picture.normal_scale = (wbm_optional)WBM_SOME(wbm_gltf_get_number(reader, info, "scale", 1));
    wbm_gltf_try(reader, wbm_model_load_texture(reader->import, &picture, &loaded, reader->error));
    const wbm_uv_mapping mapping = read_mapping(reader, info, texture);
    if (use.role) loaded.texture = wbm_model_map_texture(reader->import, material, loaded.texture, &mapping, use.role);
    return loaded;
}

static void read_base_color(wbm_gltf_reader *reader, wbm_model_material *material, const json_t *parent,
                            const char *factor_key, const char *texture_key) {
    wbm_material_desc *desc = &material->desc;
    const bool has_alpha = desc->alpha_mode != WBM_ALPHA_OPAQUE;
    double factor[4] = {1, 1, 1, 1};
    wbm_gltf_get_numbers(reader, parent, factor_key, 4, factor);
    desc->color = (wbm_optional_color)WBM_SOME(
        wbm_srgb_of((wbm_rgb){(float)saturate(factor[0]), (float)saturate(factor[1]), (float)saturate(factor[2])}));
    desc->opacity = (wbm_optional)WBM_SOME(has_alpha ? saturate(factor[3]) : 1);
    desc->texture = read_texture(reader, material, parent, (texture_use){texture_key, "colour map", has_alpha}).texture;
}

/* Roughness is in the map's green, and metalness in its blue. */
static void read_metallic_roughness(wbm_gltf_reader *reader, wbm_model_material *material, const json_t *pbr) {
    wbm_material_desc *desc = &material->desc;
    const wbm_model_texture map =
        read_texture(reader, material, pbr, (texture_use){"metallicRoughnessTexture", "roughness map"});
    const double roughness = wbm_gltf_get_number(reader, pbr, "roughnessFactor", 1);
    desc->roughness_map = map.texture;
    desc->roughness = (wbm_optional)WBM_SOME(saturate(map.texture.id ? roughness : roughness * map.mean.channels[1]));
    desc->metallic = saturate(wbm_gltf_get_number(reader, pbr, "metallicFactor", 1) * map.mean.channels[2]);
}

/* Glossiness is in the map's alpha. The specular colour has no counterpart, so the material is a dielectric. */
static void read_glossiness(wbm_gltf_reader *reader, wbm_model_material *material, const json_t *glossy) {
    const wbm_pixel_mean mean = read_texture(reader, material, glossy, (texture_use){"specularGlossinessTexture"}).mean;
    material->desc.roughness = (wbm_optional)WBM_SOME(
        saturate(1 - wbm_gltf_get_number(reader, glossy, "glossinessFactor", 1) * mean.channels[3]));
}

/* A glow that is stronger than a material can hold keeps its hue. */
static wbm_color read_emissive(wbm_gltf_reader *reader, wbm_model_material *material, const json_t *json) {
    double factor[3] = {0};
    wbm_gltf_get_numbers(reader, json, "emissiveFactor", 3, factor);
    const json_t *extension = wbm_gltf_get_extension(reader, json, "KHR_materials_emissive_strength");
    const double strength = wbm_gltf_get_number(reader, extension, "emissiveStrength", 1);
    const wbm_rgb mean = read_texture(reader, material, json, (texture_use){"emissiveTexture"}).mean.light;
    const double r = saturate(factor[0]) * mean.r, g = saturate(factor[1]) * mean.g, b = saturate(factor[2]) * mean.b;
    const double brightest = wbm_max(r, wbm_max(g, b)),
                 gain = brightest > 0 ? wbm_clamp(strength, 0, 1 / brightest) : 0;
    return wbm_srgb_of((wbm_rgb){(float)(r * gain), (float)(g * gain), (float)(b * gain)});
}

/* With no JSON, this gives the specification's default material. */
static wbm_model_material *load_material(wbm_gltf_reader *reader, const json_t *json) {
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    wbm_model_material *material = WBM_ARENA_NEW(reader->arena, wbm_model_material, 1);
    wbm_material_desc *desc = &material->desc;
    /* A fault here spoils only the looks. */
    reader->is_lenient = true;
    desc->name = wbm_gltf_get_string(reader, json, "name", "");
    desc->alpha_mode = (wbm_alpha_mode)(WBM_ALPHA_OPAQUE + wbm_gltf_get_word(reader, json, "alphaMode", alpha_modes));
    if (desc->alpha_mode == WBM_ALPHA_MASK) {
        desc->alpha_cutoff = (wbm_optional)WBM_SOME(wbm_max(wbm_gltf_get_number(reader, json, "alphaCutoff", 0.5), 0));
    }
    material->two_sided = wbm_gltf_get_boolean(reader, json, "doubleSided");

    /* The colour map goes first and the normal map second, as the first picture's mapping is the one that is kept. */
    const json_t *pbr = wbm_gltf_get_object(reader, json, "pbrMetallicRoughness");
    const json_t *glossy = wbm_gltf_get_extension(reader, json, "KHR_materials_pbrSpecularGlossiness");
    read_base_color(reader, material, glossy ? glossy : pbr, glossy ? "diffuseFactor" : "baseColorFactor",
                    glossy ? "diffuseTexture" : "baseColorTexture");
    desc->normal_map =
        read_texture(reader, material, json, (texture_use){"normalTexture", "normal map", .holds_normals = true})
            .texture;
    if (glossy) {
        read_glossiness(reader, material, glossy);
    } else {
        read_metallic_roughness(reader, material, pbr);
    }
    desc->emissive = read_emissive(reader, material, json);
    reader->is_lenient = false;

    /* Anyone may put anything in `extras`, so only Wayberm's own exports are believed. */
    const char *generator = json_string_value(json_object_get(json_object_get(reader->root, "asset"), "generator"));
    const json_t *grip = json_object_get(json_object_get(json, "extras"), "grip");
    if (generator && strncmp(generator, "Wayberm", strlen("Wayberm")) == 0 && json_is_number(grip)) {
        desc->grip = (wbm_optional)WBM_SOME(json_number_value(grip));
    }
    wbm_gltf_try(reader, wbm_model_create_material(reader->import, material, reader->error));
    return material;
}

wbm_model_material *wbm_gltf_read_material(wbm_gltf_reader *reader, const json_t *primitive) {
    const wbm_gltf_item item = wbm_gltf_follow(reader, WBM_GLTF_MATERIAL, primitive, "material");
    if (!item.json) {
        if (!reader->default_material) reader->default_material = load_material(reader, NULL);
        return reader->default_material;
    }
    if (!*item.cache) *item.cache = load_material(reader, item.json);
    return *item.cache;
}
