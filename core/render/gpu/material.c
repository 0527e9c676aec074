/* Reduces glTF's alpha modes to the cheapest way of drawing that gives the same picture.
 *
 * A material's alpha is its opacity times its texture's. So a mask is a test of the texture's alpha against the cutoff
 * over the opacity, and a mask or a blend whose alpha cannot matter is opaque. */
#include "render/gpu/material.h"

#include "base/maths/maths.h"

#include <float.h>

/* Bits of `pattern_metallic_and_flags`. A marking is always blended, so it needs to be told that its alpha is binary.
 */
enum { METALLIC_SHIFT = 5, IS_BINARY = 1 << 10 };
/* No alpha reaches this cutoff, even as the shader lowers it with distance. */
#define UNREACHABLE 1e3f

_Static_assert(sizeof(wbm_gpu_material) == 2 * sizeof(uint32_t[4]), "the shaders read two texels of four words");
_Static_assert(WBM_PATTERN_COUNT <= 1 << METALLIC_SHIFT, "a pattern fits its bits");

/* Halfway between two of a texture's 256 values, so that rounding never decides for one that equals the cutoff. */
static float cutoff_of(const wbm_material_data *material) {
    if (material->alpha_mode == WBM_ALPHA_OPAQUE || material->alpha_cutoff == 0) return -UNREACHABLE;
    const double opacity = material->alpha_mode == WBM_ALPHA_AUTO ? 1 : material->opacity;
    if (material->alpha_cutoff > opacity) return UNREACHABLE;
    /* A cutoff that was a float in its file is off by far less than this share of a step. */
    const double slack = 1e-3;
    return (float)((ceil(material->alpha_cutoff / opacity * UINT8_MAX - slack) - 0.5) / UINT8_MAX);
}

wbm_material_traits wbm_material_traits_of(const wbm_registry *registry, const wbm_material_data *material) {
    const wbm_texture_data *texture = wbm_texture_get(registry, material->texture);
    const wbm_alpha_mode mode = material->alpha_mode;
    const bool varies = texture && texture->has_alpha;
    const float cutoff = cutoff_of(material);
    wbm_material_traits traits = {.is_textured = texture || material->normal_map.id || material->roughness_map.id};
    if (mode == WBM_ALPHA_BLEND) {
        if (varies || material->opacity < 1) traits.alpha = WBM_ALPHA_CLASS_TRANSLUCENT;
        traits.casts_shadow = cutoff < 1;
        traits.has_solid_parts = material->opacity == 1;
    } else if (mode == WBM_ALPHA_AUTO && material->opacity < 1) {
        traits.alpha = WBM_ALPHA_CLASS_TRANSLUCENT;
    } else if (cutoff > 1 || (varies && mode != WBM_ALPHA_OPAQUE)) {
        traits.alpha = WBM_ALPHA_CLASS_CUTOUT;
    }
    return traits;
}

static uint32_t quantise(double share, uint32_t top) { return (uint32_t)(share * top + 0.5); }

static uint32_t pack_color(wbm_color color, double fourth) {
    return quantise(color.r, 255) | quantise(color.g, 255) << 8 | quantise(color.b, 255) << 16 |
           quantise(fourth, 255) << 24;
}

/* A host's instances are not checked, so this takes any number. */
static float absorbed_share(float channel) { return channel > 0 ? 1 - fminf(channel, 1) : 1; }

uint32_t wbm_gpu_tint_pack(wbm_color tint) {
    return pack_color((wbm_color){absorbed_share(tint.r), absorbed_share(tint.g), absorbed_share(tint.b)}, 0);
}

static uint16_t layer_of(wbm_gpu *gpu, wbm_textures *textures, const wbm_material_data *material, wbm_texture texture,
                         wbm_texture_usage usage) {
    const wbm_texture_key key = {
        texture, usage, {material->wrap[0] == WBM_WRAP_REPEAT, material->wrap[1] == WBM_WRAP_REPEAT}};
    return (uint16_t)wbm_textures_layer(gpu, textures, key);
}

wbm_gpu_material wbm_gpu_material_pack(wbm_gpu *gpu, wbm_textures *textures, const wbm_material_data *material) {
    const bool is_binary = material->alpha_mode == WBM_ALPHA_OPAQUE || material->alpha_mode == WBM_ALPHA_MASK;
    const float cutoff = cutoff_of(material);
    const bool ignores_alpha =
        cutoff < 0 && wbm_material_traits_of(gpu->registry, material).alpha != WBM_ALPHA_CLASS_TRANSLUCENT;
    wbm_gpu_material packed = {
        .color_and_opacity = pack_color(material->color, is_binary ? cutoff < 1 : material->opacity),
        .emissive_and_roughness = pack_color(material->emissive, material->roughness),
        .pattern_metallic_and_flags = (uint32_t)material->pattern | quantise(material->metallic, 31) << METALLIC_SHIFT |
                                      (is_binary ? IS_BINARY : 0),
        .cutoff = cutoff,
        .repeats_per_metre = {(float)wbm_min(1 / material->tile, FLT_MAX),
                              (float)wbm_min(1 / material->tile_along, FLT_MAX)},
        .wrap = {(uint8_t)material->wrap[0], (uint8_t)material->wrap[1]},
    };
    packed.color_layer = layer_of(gpu, textures, material, material->texture,
                                  ignores_alpha ? WBM_USAGE_COLOR : WBM_USAGE_COLOR_AND_ALPHA);
    packed.normal_layer = layer_of(gpu, textures, material, material->normal_map, WBM_USAGE_DATA);
    packed.roughness_layer = layer_of(gpu, textures, material, material->roughness_map, WBM_USAGE_DATA);
    return packed;
}
