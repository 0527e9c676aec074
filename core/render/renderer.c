/* The renderer's life, and the ways to draw a frame. */
#include "render/renderer.h"

#include "render/gpu/host_state.h"

#include <string.h>

const char *wbm_quality_name(wbm_quality quality) {
    static const char *const names[WBM_QUALITY_COUNT] = {"auto", "light", "medium", "high"};
    return (size_t)quality < WBM_QUALITY_COUNT ? names[quality] : "unknown";
}

const char *wbm_view_mode_name(wbm_view_mode mode) {
    static const char *const names[WBM_VIEW_COUNT] = {"shaded", "wireframe", "normals", "tiles"};
    return (size_t)mode < WBM_VIEW_COUNT ? names[mode] : "unknown";
}

wbm_status wbm_renderer_create(wbm_context *context, const wbm_renderer_desc *desc, wbm_renderer **renderer,
                               wbm_error *error) {
    wbm_renderer *made = WBM_NEW(wbm_context_allocator(context), wbm_renderer);
    if (!made) return wbm_fail_memory(error);
    wbm_status status = wbm_gpu_open(&made->gpu, context, desc, error);
    if (status == WBM_OK) {
        status = wbm_gpu_cache_open(&made->cache, &made->gpu, error);
        if (status != WBM_OK) wbm_gpu_close(&made->gpu);
    }
    if (status != WBM_OK) {
        wbm_free(wbm_context_allocator(context), made);
        return status;
    }
    *renderer = made;
    return WBM_OK;
}

void wbm_renderer_destroy(wbm_renderer *renderer) {
    if (!renderer) return;
    wbm_gpu *gpu = &renderer->gpu;
    wbm_streaming_close(renderer);
    wbm_ground_free(renderer);
    wbm_roads_free(renderer);
    wbm_waters_free(renderer);
    wbm_dynamic_objects_free(renderer);
    wbm_gpu_cache_close(&renderer->cache);

    wbm_draw_lists_free(gpu, &renderer->draws);
    wbm_lights_free(gpu, &renderer->lights);
    wbm_overlay_free(gpu, &renderer->overlay);
    wbm_stream_buffer_free(gpu, &renderer->uniforms);
    wbm_shadow_maps_free(gpu, &renderer->shadows);
    wbm_target *targets[] = {&renderer->scene, &renderer->resolved, &renderer->occlusion,
                             &renderer->bloom, &renderer->captured, &renderer->backdrop};
    for (size_t i = 0; i < WBM_COUNT_OF(targets); i++) wbm_target_free(gpu, targets[i]);
    gpu->gl.DeleteVertexArrays(1, &renderer->mesh_vertex_array);
    wbm_shader_variants_free(gpu, &renderer->programs);
    wbm_gpu_close(gpu);
    wbm_free(gpu->allocator, renderer);
}

const char *wbm_renderer_device(const wbm_renderer *renderer) { return renderer->gpu.device; }
wbm_frame_stats wbm_renderer_stats(const wbm_renderer *renderer) { return renderer->gpu.stats; }

static wbm_status check_size(const wbm_gpu *gpu, int size, const char *path, wbm_error *error) {
    return wbm_check_positive(size, wbm_min(WBM_MAX_FRAME_SIZE, gpu->max_size), path, error);
}

static wbm_status check_frame(const wbm_gpu *gpu, const wbm_frame *frame, wbm_error *error) {
    WBM_TRY(check_size(gpu, frame->width, "width", error));
    WBM_TRY(check_size(gpu, frame->height, "height", error));
    if (frame->snapshot && wbm_snapshot_context(frame->snapshot) != gpu->context) {
        return wbm_fail(error, WBM_ERROR_INVALID, "snapshot", "belongs to another context");
    }
    WBM_TRY(wbm_within(wbm_camera_check(&frame->camera, error), error, "camera", WBM_NO_INDEX));
    WBM_TRY(wbm_within(wbm_sky_check(&frame->sky, error), error, "sky", WBM_NO_INDEX));
    WBM_TRY(wbm_check_finite(frame->time, "time", error));
    WBM_TRY(wbm_check_range(frame->quality, 0, WBM_QUALITY_COUNT - 1, "quality", error));
    WBM_TRY(wbm_check_range(frame->mode, 0, WBM_VIEW_COUNT - 1, "mode", error));
    WBM_TRY(wbm_check_range(frame->pixel_scale, 0, WBM_MAX_FRAME_SIZE, "pixel_scale", error));
    WBM_TRY(wbm_check_list(frame->instances, frame->instance_count, INT32_MAX, "instances", error));
    WBM_TRY(wbm_check_list(frame->lights, frame->light_count, INT32_MAX, "lights", error));
    WBM_TRY(wbm_check_list(frame->markers, frame->marker_count, INT32_MAX, "markers", error));
    return wbm_check_list(frame->overlay, frame->overlay_count, INT32_MAX, "overlay", error);
}

static void read_pixels(wbm_renderer *renderer, uint8_t *pixels) {
    const GladGLContext *gl = &renderer->gpu.gl;
    const wbm_target *captured = &renderer->captured;
    const size_t row = (size_t)captured->width * 4;
    gl->GetTextureImage(captured->color, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLsizei)row * captured->height, pixels);
    uint8_t spare[WBM_MAX_FRAME_SIZE * 4];
    for (uint8_t *top = pixels, *bottom = pixels + row * (size_t)(captured->height - 1); top < bottom;
         top += row, bottom -= row) {
        memcpy(spare, top, row);
        memcpy(top, bottom, row);
        memcpy(bottom, spare, row);
    }
}

/* With `pixels`, this is a capture. */
static wbm_status render(wbm_renderer *renderer, const wbm_frame *frame, uint8_t *pixels, wbm_error *error) {
    wbm_gpu *gpu = &renderer->gpu;
    WBM_TRY(check_frame(gpu, frame, error));
    const wbm_quality fitting = gpu->is_software && !pixels ? WBM_QUALITY_LIGHT : WBM_QUALITY_HIGH;
    gpu->stats = (wbm_frame_stats){.quality = frame->quality ? frame->quality : fitting, .complete = true};
    gpu->failure.status = WBM_OK;
    renderer->frame = frame;
    renderer->is_blocking = pixels != NULL;
    renderer->preset = wbm_preset_of(gpu->stats.quality, gpu->is_software);

    const double start = wbm_clock_now();
    wbm_gather_frame(renderer);
    /* The heaps have counted what their uploads spent in the driver. */
    gpu->stats.prepare_seconds = wbm_clock_now() - start - gpu->stats.submit_seconds;
    wbm_host_state host;
    wbm_host_state_take(gpu, &host);
    if (!pixels) {
        wbm_submit_frame(renderer, frame->framebuffer);
    } else if (wbm_target_fit(gpu, &renderer->captured, frame->width, frame->height, 0, GL_RGBA8)) {
        wbm_submit_frame(renderer, renderer->captured.framebuffer);
        read_pixels(renderer, pixels);
    }
    wbm_host_state_restore(gpu, &host);

    const bool is_kept = !pixels && gpu->failure.status == WBM_OK;
    renderer->drawn_width = is_kept ? frame->width : 0;
    renderer->drawn_height = is_kept ? frame->height : 0;
    renderer->has_backdrop = false;
    renderer->frame = NULL;
    gpu->stats.submit_seconds = wbm_clock_now() - start - gpu->stats.prepare_seconds;
    gpu->stats.gpu_bytes = gpu->bytes;
    gpu->stats.pixel_share = (double)renderer->view.width * renderer->view.height / frame->width / frame->height;
    if (gpu->failure.status != WBM_OK && error) *error = gpu->failure;
    return gpu->failure.status;
}

wbm_status wbm_renderer_draw(wbm_renderer *renderer, const wbm_frame *frame, wbm_error *error) {
    if (frame->width && frame->height) return render(renderer, frame, NULL, error);
    wbm_registry_sweep(renderer->gpu.registry);
    return WBM_OK;
}

wbm_status wbm_renderer_draw_overlay(wbm_renderer *renderer, const wbm_frame *frame, wbm_error *error) {
    if (!frame->width || frame->width != renderer->drawn_width || frame->height != renderer->drawn_height) {
        return wbm_renderer_draw(renderer, frame, error);
    }
    wbm_gpu *gpu = &renderer->gpu;
    WBM_TRY(check_frame(gpu, frame, error));
    gpu->failure.status = WBM_OK;
    renderer->frame = frame;
    wbm_host_state host;
    wbm_host_state_take(gpu, &host);
    wbm_submit_overlay(renderer, frame->framebuffer);
    wbm_host_state_restore(gpu, &host);
    renderer->frame = NULL;
    if (gpu->failure.status != WBM_OK && error) *error = gpu->failure;
    return gpu->failure.status;
}

wbm_status wbm_renderer_capture(wbm_renderer *renderer, const wbm_frame *frame, uint8_t *pixels, wbm_error *error) {
    if (!pixels) return wbm_fail(error, WBM_ERROR_INVALID, "pixels", "is NULL");
    return render(renderer, frame, pixels, error);
}
