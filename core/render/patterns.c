#include "render/patterns.h"

/* A facade has no picture. */
enum { SIZE = 512, LAYERS = 2 * WBM_PATTERN_FACADE };
#define ARRAY_BYTES ((size_t)SIZE * SIZE * LAYERS * 4 * 4 / 3)

static void draw_pattern(wbm_gpu *gpu, wbm_patterns *patterns, wbm_shader_variants *programs, unsigned pattern) {
    const GladGLContext *gl = &gpu->gl;
    if (!wbm_shader_variants_use(gpu, programs, WBM_SHADER_PATTERN, 0, pattern)) return;
    GLuint framebuffer = 0;
    gl->CreateFramebuffers(1, &framebuffer);
    gl->NamedFramebufferTextureLayer(framebuffer, GL_COLOR_ATTACHMENT0, patterns->array, 0, (GLint)(2 * pattern));
    gl->NamedFramebufferTextureLayer(framebuffer, GL_COLOR_ATTACHMENT1, patterns->array, 0, (GLint)(2 * pattern + 1));
    gl->NamedFramebufferDrawBuffers(framebuffer, 2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->Viewport(0, 0, SIZE, SIZE);
    wbm_gpu_draw_fullscreen(gpu);
    gl->DeleteFramebuffers(1, &framebuffer);
    for (GLuint i = 0; i < 2; i++) wbm_gpu_make_mipmaps(gpu, patterns->array, GL_RGBA8, SIZE, 2 * pattern + i);
    patterns->drawn |= 1u << pattern;
}

void wbm_patterns_bind(wbm_gpu *gpu, wbm_patterns *patterns, wbm_shader_variants *programs, bool fine) {
    if (!patterns->array) {
        patterns->array = wbm_gpu_mipmapped_array(gpu, GL_RGBA8, SIZE, LAYERS);
        wbm_gpu_set_surface_filter(gpu, patterns->array);
        gpu->bytes += ARRAY_BYTES;
        /* Its layers hold the plain noise that the terrain, the clouds and the water use. */
        patterns->wanted |= 1u << WBM_PATTERN_NONE;
    }
    for (unsigned pattern = 0; pattern < WBM_PATTERN_COUNT; pattern++) {
        if ((patterns->wanted & ~patterns->drawn) >> pattern & 1) draw_pattern(gpu, patterns, programs, pattern);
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
