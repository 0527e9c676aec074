/* Materials as the shaders read them, and how each must be drawn. */
#pragma once

#include "render/gpu/textures.h"

/* As shaders/material.glsl unpacks it: two texels, of which a draw without textures reads only the first. */
typedef struct wbm_gpu_material {
    uint32_t color_and_opacity, emissive_and_roughness, pattern_metallic_and_flags;
    float cutoff; /* The least alpha of the texture at which a mask is solid, or a blend casts a shadow. */
    float repeats_per_metre[2];
    uint16_t color_layer, normal_layer, roughness_layer; /* Counting from 1; 0 is none. */
    uint8_t wrap[2];
} wbm_gpu_material;

/* A bit of `pattern_metallic_and_flags`: an instance's tint colours it. */
enum { WBM_GPU_MATERIAL_TINTED = 1 << 11 };

/* The tint as wbm_gpu_instance has it. */
uint32_t wbm_gpu_tint_pack(wbm_color tint);

/* What a material's alpha comes to, whatever its mode. */
typedef enum wbm_alpha_class {
    WBM_ALPHA_CLASS_OPAQUE,
    WBM_ALPHA_CLASS_CUTOUT,
    WBM_ALPHA_CLASS_TRANSLUCENT,
} wbm_alpha_class;

typedef struct wbm_material_traits {
    wbm_alpha_class alpha;
    bool is_textured;
    bool casts_shadow;    /* Of a translucent one: somewhere its alpha may reach the cutoff. */
    bool has_solid_parts; /* Of a translucent one: somewhere its alpha may be 1. */
} wbm_material_traits;

wbm_material_traits wbm_material_traits_of(const wbm_registry *registry, const wbm_material_data *material);

/* Also gives its textures their layers. */
wbm_gpu_material wbm_gpu_material_pack(wbm_gpu *gpu, wbm_textures *textures, const wbm_material_data *material);
