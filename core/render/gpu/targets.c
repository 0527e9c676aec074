#include "render/gpu/targets.h"

#include "base/maths/maths.h"

enum { HALO_LEVELS = 4 };

static GLuint attach(const wbm_gpu *gpu, const wbm_target *target, GLenum attachment, GLenum format) {
    const GladGLContext *gl = &gpu->gl;
    GLuint texture = 0;
    gl->CreateTextures(target->samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, 1, &texture);
    if (target->samples) {
        gl->TextureStorage2DMultisample(texture, target->samples, format, target->width, target->height, GL_TRUE);
    } else if (format == GL_RGBA16F) {
        const int levels = (int)log2(wbm_max(target->width, target->height)) + 1;
        gl->TextureStorage2D(texture, levels < HALO_LEVELS ? levels : HALO_LEVELS, format, target->width,
                             target->height);
        wbm_gpu_set_filter(gpu, texture, GL_LINEAR_MIPMAP_NEAREST, GL_CLAMP_TO_EDGE);
    } else {
        gl->TextureStorage2D(texture, 1, format, target->width, target->height);
        wbm_gpu_set_filter(gpu, texture, attachment == GL_DEPTH_ATTACHMENT ? GL_NEAREST : GL_LINEAR, GL_CLAMP_TO_EDGE);
    }
    gl->NamedFramebufferTexture(target->framebuffer, attachment, texture, 0);
    return texture;
}

bool wbm_target_fit(wbm_gpu *gpu, wbm_target *target, int width, int height, int samples, GLenum color_format) {
    if (target->width == width && target->height == height && target->samples == samples) return true;
    const bool has_depth = color_format == GL_RGBA8;
    wbm_target_free(gpu, target);
    *target = (wbm_target){.width = width, .height = height, .samples = samples};
    target->bytes = (size_t)width * (size_t)height * (size_t)(samples ? samples : 1) * (color_format == GL_R8 ? 1 : 8);
    gpu->bytes += target->bytes;
    gpu->gl.CreateFramebuffers(1, &target->framebuffer);
    target->color = attach(gpu, target, GL_COLOR_ATTACHMENT0, color_format);
    if (has_depth) target->depth = attach(gpu, target, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    if (gpu->gl.CheckNamedFramebufferStatus(target->framebuffer, GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return true;
    wbm_error_set(wbm_gpu_error(gpu), WBM_ERROR_GRAPHICS, "", "%s has no room for a picture of %d by %d pixels",
                  gpu->device, width, height);
    wbm_target_free(gpu, target);
    return false;
}

void wbm_target_bind(const wbm_gpu *gpu, const wbm_target *target) {
    gpu->gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gpu->gl.Viewport(0, 0, target->width, target->height);
}

void wbm_target_copy(const wbm_gpu *gpu, const wbm_target *from, const wbm_target *to, GLbitfield buffer) {
    const GLenum filter = buffer == GL_COLOR_BUFFER_BIT && from->width > to->width ? GL_LINEAR : GL_NEAREST;
    gpu->gl.BlitNamedFramebuffer(from->framebuffer, to->framebuffer, 0, 0, from->width, from->height, 0, 0, to->width,
                                 to->height, buffer, filter);
}

void wbm_target_free(wbm_gpu *gpu, wbm_target *target) {
    gpu->gl.DeleteFramebuffers(1, &target->framebuffer);
    gpu->gl.DeleteTextures(2, (GLuint[]){target->color, target->depth});
    gpu->bytes -= target->bytes;
    *target = (wbm_target){0};
}

static size_t bytes_of(const wbm_shadow_maps *maps) {
    return (size_t)maps->size * (size_t)maps->size * (size_t)maps->layers * sizeof(float);
}

void wbm_shadow_maps_fit(wbm_gpu *gpu, wbm_shadow_maps *maps, int size, int layers) {
    if (maps->size == size && maps->layers == layers) return;
    const GladGLContext *gl = &gpu->gl;
    wbm_shadow_maps_free(gpu, maps);
    *maps = (wbm_shadow_maps){.size = size, .layers = layers};
    gl->CreateTextures(GL_TEXTURE_2D_ARRAY, 1, &maps->array);
    gl->TextureStorage3D(maps->array, 1, GL_DEPTH_COMPONENT32F, size, size, layers);
    wbm_gpu_set_filter(gpu, maps->array, GL_LINEAR, GL_CLAMP_TO_EDGE);
    gl->TextureParameteri(maps->array, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl->TextureParameteri(maps->array, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    gl->CreateFramebuffers(1, &maps->framebuffer);
    gl->NamedFramebufferDrawBuffer(maps->framebuffer, GL_NONE);
    gl->NamedFramebufferReadBuffer(maps->framebuffer, GL_NONE);
    gpu->bytes += bytes_of(maps);
}

void wbm_shadow_maps_bind(const wbm_gpu *gpu, const wbm_shadow_maps *maps, int layer) {
    const GladGLContext *gl = &gpu->gl;
    gl->NamedFramebufferTextureLayer(maps->framebuffer, GL_DEPTH_ATTACHMENT, maps->array, 0, layer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, maps->framebuffer);
    gl->Viewport(0, 0, maps->size, maps->size);
    gl->ClearNamedFramebufferfv(maps->framebuffer, GL_DEPTH, 0, (GLfloat[]){0});
}

void wbm_shadow_maps_free(wbm_gpu *gpu, wbm_shadow_maps *maps) {
    gpu->gl.DeleteFramebuffers(1, &maps->framebuffer);
    gpu->gl.DeleteTextures(1, &maps->array);
    gpu->bytes -= bytes_of(maps);
    *maps = (wbm_shadow_maps){0};
}
