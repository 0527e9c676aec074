#include "render/gpu/patterns.h"

#include "pattern/layers.h"

/* A facade has no picture. */
enum { SIZE = WBM_DEFAULT_PATTERN_SIZE, LAYERS = WBM_PATTERN_LAYER_COUNT * WBM_PATTERN_FACADE };
#define ARRAY_BYTES ((size_t)SIZE * SIZE * LAYERS * 4 * 4 / 3)

static void upload_pattern(wbm_gpu *gpu, wbm_patterns *patterns, wbm_pattern pattern) {
    const unsigned layers = wbm_pattern_is_card(pattern) ? 1 : WBM_PATTERN_LAYER_COUNT;
    for (wbm_pattern_layer layer = 0; layer < layers; layer++) {
        uint8_t *texels = wbm_pattern_draw(gpu->context, pattern, layer, SIZE);
        if (!wbm_gpu_require(gpu, texels)) return;
        const GLuint index = WBM_PATTERN_LAYER_COUNT * pattern + layer;
        gpu->gl.TextureSubImage3D(patterns->array, 0, 0, 0, (GLint)index, SIZE, SIZE, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                                  texels);
        wbm_gpu_make_mipmaps(gpu, patterns->array, GL_RGBA8, SIZE, index);
        wbm_free(gpu->allocator, texels);
    }
    patterns->drawn |= 1u << pattern;
}

void wbm_patterns_bind(wbm_gpu *gpu, wbm_patterns *patterns, bool fine) {
    if (!patterns->array) {
        patterns->array = wbm_gpu_mipmapped_array(gpu, GL_RGBA8, SIZE, LAYERS);
        wbm_gpu_set_surface_filter(gpu, patterns->array);
        gpu->bytes += ARRAY_BYTES;
        /* Its layers hold the plain noise that the terrain, the clouds and the water use. */
        patterns->wanted |= 1u << WBM_PATTERN_NONE;
    }
    for (unsigned pattern = 0; pattern < WBM_PATTERN_COUNT; pattern++) {
        if ((patterns->wanted & ~patterns->drawn) >> pattern & 1) upload_pattern(gpu, patterns, pattern);
    }
    gpu->gl.TextureParameteri(patterns->array, GL_TEXTURE_MIN_FILTER,
                              fine ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_NEAREST);
    gpu->gl.BindTextureUnit(WBM_UNIT_PATTERNS, patterns->array);
}

void wbm_patterns_free(wbm_gpu *gpu, wbm_patterns *patterns) {
    if (patterns->array) gpu->bytes -= ARRAY_BYTES;
    gpu->gl.DeleteTextures(1, &patterns->array);
    *patterns = (wbm_patterns){0};
}
