/* The shaders, each compiled on first use with just the features that a draw needs. A software renderer runs both
 * sides of every branch, so what is switched off has to be left out of the text. */
#pragma once

#include "render/gpu/gpu.h"

/* Each is NAME.frag in shaders/, with NAME.vert or else screen.vert. */
typedef enum wbm_shader {
    WBM_SHADER_MESH,
    WBM_SHADER_TERRAIN,
    WBM_SHADER_SKY,
    WBM_SHADER_WATER,
    WBM_SHADER_GLOW,
    WBM_SHADER_OCCLUSION,
    WBM_SHADER_BLOOM,
    WBM_SHADER_PRESENT,
    WBM_SHADER_UPSCALE,
    WBM_SHADER_OVERLAY,
} wbm_shader;

/* Each is a macro in the shader, under its last word. */
typedef enum wbm_feature {
    WBM_FEATURE_TEXTURED = 1 << 0,
    WBM_FEATURE_BLEND = 1 << 1,         /* Between two materials. */
    WBM_FEATURE_CUTOUT = 1 << 2,        /* By the texture's alpha. */
    WBM_FEATURE_MARKING = 1 << 3,       /* Never thinner than a pixel. */
    WBM_FEATURE_DEPTH = 1 << 4,         /* And no colour. */
    WBM_FEATURE_DEBUG = 1 << 5,         /* A view mode other than shaded. */
    WBM_FEATURE_FINE = 1 << 6,          /* What the light preset leaves out. */
    WBM_FEATURE_LIGHTS = 1 << 7,        /* Point and spot lights. */
    WBM_FEATURE_SKY_OCCLUSION = 1 << 8, /* Shade under decks and in tunnels. */
    WBM_FEATURE_OCCLUSION = 1 << 9,     /* Shade in corners. */
    WBM_FEATURE_FXAA = 1 << 10,         /* Edges, where there is no multisampling. */
    WBM_FEATURE_TRANSLUCENT = 1 << 11,
    WBM_FEATURE_PANES = 1 << 12,      /* The window pattern. */
    WBM_FEATURE_LEAF_CARDS = 1 << 13, /* Cut out by a pattern. */
    WBM_FEATURE_BLOOM = 1 << 14,
    WBM_FEATURE_MULTISAMPLE = 1 << 15,
} wbm_feature;

typedef struct wbm_shader_variant {
    wbm_shader shader;
    unsigned features;
    unsigned number; /* The macro NUMBER: how many planes of weights the terrain has, or 1 for far glows. */
    GLuint name;
} wbm_shader_variant;

typedef WBM_ARRAY(wbm_shader_variant) wbm_shader_variants;

/* False, with the failure noted, if it does not compile. */
bool wbm_shader_variants_use(wbm_gpu *gpu, wbm_shader_variants *programs, wbm_shader shader, unsigned features,
                             unsigned number);
void wbm_shader_variants_free(wbm_gpu *gpu, wbm_shader_variants *programs);
