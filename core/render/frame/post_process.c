/* From the scene as it was drawn to the host's framebuffer.
 *
 * Samples are resolved, or with one sample edges are smoothed in the manner of FXAA. Screen-space ambient occlusion
 * dims the light that came from the sky, and bloom is read from the mipmaps of a quarter-size copy of what is bright.
 * The result is upscaled if the preset drew it small. */
#include "render/renderer.h"

static void bind_as_scene(const wbm_gpu *gpu, const wbm_target *target) {
    gpu->gl.BindTextureUnit(WBM_UNIT_SCENE, target->color);
    gpu->gl.BindTextureUnit(WBM_UNIT_DEPTH, target->depth);
}

bool wbm_resolve_scene(wbm_renderer *renderer, bool color, bool depth) {
    wbm_gpu *gpu = &renderer->gpu;
    wbm_target *resolved = &renderer->resolved;
    if (!wbm_target_fit(gpu, resolved, renderer->view.width, renderer->view.height, 0, GL_RGBA8)) return false;
    if (color) wbm_target_copy(gpu, &renderer->scene, resolved, GL_COLOR_BUFFER_BIT);
    if (depth) wbm_target_copy(gpu, &renderer->scene, resolved, GL_DEPTH_BUFFER_BIT);
    bind_as_scene(gpu, resolved);
    return true;
}

static bool fill(wbm_renderer *renderer, const wbm_target *target, wbm_shader shader, unsigned features) {
    if (!wbm_shader_variants_use(&renderer->gpu, &renderer->programs, shader, features, 0)) return false;
    wbm_target_bind(&renderer->gpu, target);
    wbm_gpu_draw_fullscreen(&renderer->gpu);
    return true;
}

static bool find_occlusion(wbm_renderer *renderer) {
    wbm_gpu *gpu = &renderer->gpu;
    wbm_target *occlusion = &renderer->occlusion;
    if (!wbm_target_fit(gpu, occlusion, renderer->view.width, renderer->view.height, 0, GL_R8)) return false;
    if (!fill(renderer, occlusion, WBM_SHADER_OCCLUSION, 0)) return false;
    gpu->gl.BindTextureUnit(WBM_UNIT_MASK, occlusion->color);
    return true;
}

static bool find_bloom(wbm_renderer *renderer) {
    wbm_gpu *gpu = &renderer->gpu;
    wbm_target *bloom = &renderer->bloom;
    const int width = (renderer->view.width + 3) / 4, height = (renderer->view.height + 3) / 4;
    if (!wbm_target_fit(gpu, bloom, width, height, 0, GL_RGBA16F)) return false;
    if (!fill(renderer, bloom, WBM_SHADER_BLOOM, 0)) return false;
    gpu->gl.GenerateTextureMipmap(bloom->color);
    gpu->gl.BindTextureUnit(WBM_UNIT_BLOOM, bloom->color);
    return true;
}

bool wbm_post_process(wbm_renderer *renderer, GLuint framebuffer) {
    wbm_gpu *gpu = &renderer->gpu;
    const wbm_frame *frame = renderer->frame;
    const wbm_viewpoint *view = &renderer->view;
    const bool is_sampled = renderer->scene.samples || renderer->scene.width > view->width;
    const bool occluded = renderer->preset.occlusion && frame->mode == WBM_VIEW_SHADED;
    const bool blooms = renderer->preset.fine && renderer->atmosphere.lamps > 0 && frame->mode == WBM_VIEW_SHADED;
    if (!is_sampled) {
        bind_as_scene(gpu, &renderer->scene);
    } else if (!wbm_resolve_scene(renderer, true, occluded && renderer->scene.samples)) {
        return false;
    }
    /* Halving depth would pick either of two rows as the rounding falls, which shows as stripes in the shade. */
    if (!renderer->scene.samples) gpu->gl.BindTextureUnit(WBM_UNIT_DEPTH, renderer->scene.depth);
    unsigned features = is_sampled ? 0 : WBM_FEATURE_FXAA;
    if (occluded && find_occlusion(renderer)) features |= WBM_FEATURE_OCCLUSION;
    if (blooms && find_bloom(renderer)) features |= WBM_FEATURE_BLOOM;

    const wbm_target whole = {.framebuffer = framebuffer, .width = frame->width, .height = frame->height};
    if (view->width == frame->width && view->height == frame->height) {
        return fill(renderer, &whole, WBM_SHADER_PRESENT, features);
    }
    /* No preset with samples is drawn small, so that target is free. */
    if (!wbm_target_fit(gpu, &renderer->resolved, view->width, view->height, 0, GL_RGBA8)) return false;
    fill(renderer, &renderer->resolved, WBM_SHADER_PRESENT, features);
    bind_as_scene(gpu, &renderer->resolved);
    return fill(renderer, &whole, WBM_SHADER_UPSCALE, 0);
}
