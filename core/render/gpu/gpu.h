/* What every part of the renderer shares: GL's functions, memory, and the tally of the frame in hand. */
#pragma once

#include "base/containers/array.h"
#include "base/error.h"
#include "wayberm/render.h"

#include <glad/gl.h>

/* The texture units, as shaders/frame.glsl numbers them. */
typedef enum wbm_unit {
    WBM_UNIT_PATTERNS,
    WBM_UNIT_COLORS,
    WBM_UNIT_DATA, /* The same layers as the colours, but linear. */
    WBM_UNIT_SHADOWS,
    WBM_UNIT_MATERIALS,
    WBM_UNIT_TILES,
    WBM_UNIT_LIGHTS,
    WBM_UNIT_CLUSTERS,
    WBM_UNIT_SCENE,
    WBM_UNIT_DEPTH,
    WBM_UNIT_MASK, /* Occlusion, or glyphs. */
    WBM_UNIT_BLOOM,
    WBM_UNIT_COUNT,
} wbm_unit;

typedef struct wbm_gpu {
    GladGLContext gl;
    wbm_context *context;
    const wbm_allocator *allocator;
    wbm_registry *registry;
    char device[128];
    bool is_software, is_debugged;
    GLint max_size, max_texels;
    GLuint no_vertices; /* The vertex array of draws that make their own. */
    size_t bytes;       /* Held in GL. */
    wbm_frame_stats stats;
    /* The first failure of the call in hand. Work goes on without what failed, and the call reports it at its end. */
    wbm_error failure;
} wbm_gpu;

wbm_status wbm_gpu_open(wbm_gpu *gpu, wbm_context *context, const wbm_renderer_desc *desc, wbm_error *error);
void wbm_gpu_close(wbm_gpu *gpu);

/* Where to write a failure: NULL if there has been one already. */
static inline wbm_error *wbm_gpu_error(wbm_gpu *gpu) { return gpu->failure.status == WBM_OK ? &gpu->failure : NULL; }

/* Notes that memory ran out, unless `allocated`, which it gives back. */
static inline bool wbm_gpu_require(wbm_gpu *gpu, bool allocated) {
    if (!allocated) (void)wbm_fail_memory(wbm_gpu_error(gpu));
    return allocated;
}

#define WBM_GPU_RESERVE(gpu, array, extra) wbm_gpu_require(gpu, WBM_RESERVE((gpu)->allocator, array, extra))
#define WBM_GPU_PUSH(gpu, array, ...) wbm_gpu_require(gpu, WBM_PUSH((gpu)->allocator, array, __VA_ARGS__))

/* A buffer that is filled anew for each frame. A zeroed one is ready for use. */
typedef struct wbm_stream_buffer {
    GLuint buffer, texture;
    size_t capacity;
} wbm_stream_buffer;

/* Lets go of the last frame's content, which the GPU may still be reading. `bytes` may be NULL. */
void wbm_stream_buffer_fill(wbm_gpu *gpu, wbm_stream_buffer *stream, const void *bytes, size_t size);
void wbm_stream_buffer_free(wbm_gpu *gpu, wbm_stream_buffer *stream);

/* Binds a buffer as texels, through a texture that it makes in `*texture` on first use. */
void wbm_gpu_bind_texels(wbm_gpu *gpu, wbm_unit unit, GLuint *texture, GLenum format, GLuint buffer);

typedef enum wbm_attribute_kind { WBM_AS_FLOAT, WBM_AS_FRACTION, WBM_AS_INTEGER } wbm_attribute_kind;

typedef struct wbm_attribute {
    GLint size;
    GLenum type;
    wbm_attribute_kind kind;
    GLuint offset;
    bool per_instance; /* These read binding 1, and the others binding 0. */
} wbm_attribute;

/* A vertex array whose locations follow the list's order. */
GLuint wbm_gpu_vertex_array(wbm_gpu *gpu, const wbm_attribute *attributes, size_t count);

/* One triangle over the whole viewport, for a program whose vertex stage is screen.vert. */
void wbm_gpu_draw_fullscreen(wbm_gpu *gpu);
void wbm_gpu_switch(const wbm_gpu *gpu, GLenum capability, bool on);
void wbm_gpu_set_filter(const wbm_gpu *gpu, GLuint texture, GLint minify, GLint wrap);
/* Mipmapped, repeating, and sharp at a slant where the device can afford it. */
void wbm_gpu_set_surface_filter(const wbm_gpu *gpu, GLuint texture);

/* These take the size of a square, which is a power of two. */
static inline GLuint wbm_mipmap_levels(uint32_t size) { return (GLuint)__builtin_ctz(size) + 1; }
GLuint wbm_gpu_mipmapped_array(const wbm_gpu *gpu, GLenum format, uint32_t size, uint32_t layers);
/* Makes the smaller levels of one layer of an array, averaging them as `format`. */
void wbm_gpu_make_mipmaps(const wbm_gpu *gpu, GLuint array, GLenum format, uint32_t size, GLuint layer);
