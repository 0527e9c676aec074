/* Follows a frame's snapshot and camera with one view, of the roads and the terrain together. */
#include "render/renderer.h"

enum { TILES_PER_FRAME = 24 };

void wbm_streaming_close(wbm_renderer *renderer) {
    wbm_road_view_destroy(renderer->streaming.view);
    renderer->streaming = (wbm_streaming){0};
}

static bool fit_view(wbm_renderer *renderer) {
    wbm_streaming *streaming = &renderer->streaming;
    const double range = renderer->preset.view_range, detail = renderer->preset.terrain_detail;
    if (!renderer->frame->snapshot || streaming->range != range || streaming->detail != detail)
        wbm_streaming_close(renderer);
    if (!renderer->frame->snapshot || streaming->view) return streaming->view != NULL;
    *streaming = (wbm_streaming){NULL, range, detail};
    const wbm_road_view_desc desc = {range, detail, .listener = wbm_roads_listener(renderer),
                                     .terrain = &(wbm_terrain_view_desc){range, detail, TILES_PER_FRAME}};
    return wbm_road_view_create(renderer->gpu.context, &desc, &streaming->view, wbm_gpu_error(&renderer->gpu)) ==
           WBM_OK;
}

void wbm_streaming_update(wbm_renderer *renderer) {
    wbm_gpu *gpu = &renderer->gpu;
    const wbm_frame *frame = renderer->frame;
    renderer->shown = (wbm_road_view_frame){0};
    if (!fit_view(renderer)) return;
    wbm_error error;
    const wbm_status status = (renderer->is_blocking ? wbm_road_view_finish : wbm_road_view_update)(
        renderer->streaming.view, frame->snapshot, frame->camera.position, &renderer->shown, &error);
    if (status != WBM_OK && wbm_gpu_error(gpu)) gpu->failure = error;
    gpu->stats.pending_tiles = renderer->shown.terrain.pending;
    gpu->stats.pending_cells = renderer->shown.pending;
    gpu->stats.complete &= renderer->shown.settled;
}
