#include "render/gpu/gpu.h"

#include "base/assert.h"

#include <stdio.h>
#include <string.h>

#define ANISOTROPY 8.0f
#define MIN_STREAM_BYTES 4096

static void GLAD_API_PTR on_debug_output(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                         const GLchar *message, const void *user) {
    (void)source, (void)id, (void)length;
    if (severity == GL_DEBUG_SEVERITY_NOTIFICATION || type == GL_DEBUG_TYPE_PERFORMANCE) return;
    wbm_gpu *gpu = (wbm_gpu *)user;
    wbm_context_log(gpu->context, WBM_LOG_ERROR, message);
    wbm_error_set(wbm_gpu_error(gpu), WBM_ERROR_GRAPHICS, "", "OpenGL: %s", message);
}

static bool is_software(const char *device) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Basic Render"};
    for (size_t i = 0; i < WBM_COUNT_OF(names); i++) {
        if (strstr(device, names[i])) return true;
    }
    return false;
}

wbm_status wbm_gpu_open(wbm_gpu *gpu, wbm_context *context, const wbm_renderer_desc *desc, wbm_error *error) {
    if (!desc || !desc->loader) return wbm_fail(error, WBM_ERROR_INVALID, "loader", "is NULL");
    *gpu = (wbm_gpu){
        .context = context, .allocator = wbm_context_allocator(context), .registry = wbm_context_registry(context)};
    const GladGLContext *gl = &gpu->gl;
    const int version = gladLoadGLContext(&gpu->gl, desc->loader);
    if (!version) return wbm_fail(error, WBM_ERROR_GRAPHICS, "", "drawing needs OpenGL 4.5, but no context is current");
    snprintf(gpu->device, sizeof gpu->device, "%s", (const char *)gl->GetString(GL_RENDERER));
    if (!gl->VERSION_4_5) {
        return wbm_fail(error, WBM_ERROR_GRAPHICS, "", "drawing needs OpenGL 4.5, but %s has %d.%d", gpu->device,
                        GLAD_VERSION_MAJOR(version), GLAD_VERSION_MINOR(version));
    }
    gpu->is_software = is_software(gpu->device);
    gpu->is_debugged = desc->debug;
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &gpu->max_size);
    gl->GetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &gpu->max_texels);
    if (desc->debug) {
        gl->Enable(GL_DEBUG_OUTPUT);
        gl->Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        gl->DebugMessageCallback(on_debug_output, gpu);
    }
    gl->CreateVertexArrays(1, &gpu->no_vertices);
    return WBM_OK;
}

void wbm_gpu_close(wbm_gpu *gpu) {
    gpu->gl.DeleteVertexArrays(1, &gpu->no_vertices);
    if (gpu->is_debugged) gpu->gl.DebugMessageCallback(NULL, NULL);
}

void wbm_stream_buffer_fill(wbm_gpu *gpu, wbm_stream_buffer *stream, const void *bytes, size_t size) {
    const GladGLContext *gl = &gpu->gl;
    if (!stream->buffer) gl->CreateBuffers(1, &stream->buffer);
    /* The size seldom changes, so that the driver can hand back the memory of an earlier frame. */
    gpu->bytes -= stream->capacity;
    if (!stream->capacity) stream->capacity = MIN_STREAM_BYTES;
    while (stream->capacity < size) stream->capacity *= 2;
    gpu->bytes += stream->capacity;
    gl->NamedBufferData(stream->buffer, (GLsizeiptr)stream->capacity, NULL, GL_STREAM_DRAW);
    if (bytes && size) gl->NamedBufferSubData(stream->buffer, 0, (GLsizeiptr)size, bytes);
}

void wbm_stream_buffer_free(wbm_gpu *gpu, wbm_stream_buffer *stream) {
    gpu->gl.DeleteTextures(1, &stream->texture);
    gpu->gl.DeleteBuffers(1, &stream->buffer);
    gpu->bytes -= stream->capacity;
    *stream = (wbm_stream_buffer){0};
}

void wbm_gpu_bind_texels(wbm_gpu *gpu, wbm_unit unit, GLuint *texture, GLenum format, GLuint buffer) {
    if (!buffer) return;
    if (!*texture) gpu->gl.CreateTextures(GL_TEXTURE_BUFFER, 1, texture);
    gpu->gl.TextureBuffer(*texture, format, buffer);
    gpu->gl.BindTextureUnit(unit, *texture);
}

GLuint wbm_gpu_vertex_array(wbm_gpu *gpu, const wbm_attribute *attributes, size_t count) {
    const GladGLContext *gl = &gpu->gl;
    GLuint array = 0;
    gl->CreateVertexArrays(1, &array);
    gl->VertexArrayBindingDivisor(array, 1, 1);
    for (GLuint i = 0; i < count; i++) {
        const wbm_attribute *it = &attributes[i];
        gl->EnableVertexArrayAttrib(array, i);
        gl->VertexArrayAttribBinding(array, i, it->per_instance);
        if (it->kind == WBM_AS_INTEGER) {
            gl->VertexArrayAttribIFormat(array, i, it->size, it->type, it->offset);
        } else {
            gl->VertexArrayAttribFormat(array, i, it->size, it->type, it->kind == WBM_AS_FRACTION, it->offset);
        }
    }
    return array;
}

void wbm_gpu_draw_fullscreen(wbm_gpu *gpu) {
    gpu->gl.BindVertexArray(gpu->no_vertices);
    gpu->gl.DrawArrays(GL_TRIANGLES, 0, 3);
    gpu->stats.draw_calls++;
}

void wbm_gpu_switch(const wbm_gpu *gpu, GLenum capability, bool on) {
    (on ? gpu->gl.Enable : gpu->gl.Disable)(capability);
}

void wbm_gpu_set_filter(const wbm_gpu *gpu, GLuint texture, GLint minify, GLint wrap) {
    gpu->gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, minify);
    gpu->gl.TextureParameteri(texture, GL_TEXTURE_MAG_FILTER, minify == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
    gpu->gl.TextureParameteri(texture, GL_TEXTURE_WRAP_S, wrap);
    gpu->gl.TextureParameteri(texture, GL_TEXTURE_WRAP_T, wrap);
}

void wbm_gpu_set_surface_filter(const wbm_gpu *gpu, GLuint texture) {
    wbm_gpu_set_filter(gpu, texture, GL_LINEAR_MIPMAP_LINEAR, GL_REPEAT);
    if (gpu->gl.EXT_texture_filter_anisotropic && !gpu->is_software) {
        gpu->gl.TextureParameterf(texture, GL_TEXTURE_MAX_ANISOTROPY_EXT, ANISOTROPY);
    }
}

GLuint wbm_gpu_mipmapped_array(const wbm_gpu *gpu, GLenum format, uint32_t size, uint32_t layers) {
    WBM_ASSERT(size && !(size & (size - 1)));
    GLuint array = 0;
    gpu->gl.CreateTextures(GL_TEXTURE_2D_ARRAY, 1, &array);
    gpu->gl.TextureStorage3D(array, (GLsizei)wbm_mipmap_levels(size), format, (GLsizei)size, (GLsizei)size,
                             (GLsizei)layers);
    return array;
}

/* In a texture of its own. Given a view of the one layer, Mesa rewrites all layers of the array in the view's format.
 */
void wbm_gpu_make_mipmaps(const wbm_gpu *gpu, GLuint array, GLenum format, uint32_t size, GLuint layer) {
    const GladGLContext *gl = &gpu->gl;
    const GLenum target = GL_TEXTURE_2D_ARRAY;
    const GLuint scratch = wbm_gpu_mipmapped_array(gpu, format, size, 1);
    gl->CopyImageSubData(array, target, 0, 0, 0, (GLint)layer, scratch, target, 0, 0, 0, 0, (GLsizei)size,
                         (GLsizei)size, 1);
    gl->GenerateTextureMipmap(scratch);
    for (GLint level = 1; size >> level; level++) {
        const GLsizei side = (GLsizei)(size >> level);
        gl->CopyImageSubData(scratch, target, level, 0, 0, 0, array, target, level, 0, 0, (GLint)layer, side, side, 1);
    }
    gl->DeleteTextures(1, &scratch);
}
