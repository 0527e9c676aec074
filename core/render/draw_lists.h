/* A frame's draws, gathered by pass and pipeline: each list becomes one call. */
#pragma once

#include "render/gpu_cache.h"
#include "render/viewpoint.h"

/* Tiles have a list after those of the meshes. */
enum { WBM_DRAW_LIST_TERRAIN = WBM_PIPELINE_COUNT, WBM_DRAW_LIST_COUNT };

/* As glMultiDrawElementsIndirect reads it. */
typedef struct wbm_draw_command {
    uint32_t index_count, instance_count, first_index, first_vertex, first_instance;
} wbm_draw_command;

typedef struct wbm_draw_list {
    WBM_ARRAY(wbm_draw_command) commands;
    size_t offset; /* In the stream buffer. */
} wbm_draw_list;

/* A zeroed one is empty. */
typedef struct wbm_draw_lists {
    wbm_draw_list lists[WBM_PASS_COUNT][WBM_DRAW_LIST_COUNT];
    wbm_stream_buffer stream;
} wbm_draw_lists;

void wbm_draw_lists_clear(wbm_draw_lists *draws);
void wbm_draw_lists_add_tile(wbm_gpu *gpu, wbm_draw_lists *draws, wbm_pass pass, wbm_draw_command command);
/* What the pass needs of `drawable`, which is the batch's own or a coarser one. Paint and what is see-through cast no
 * shadow. */
void wbm_draw_lists_add_batch(wbm_gpu *gpu, wbm_draw_lists *draws, wbm_pass pass, const wbm_instance_batch *batch,
                              const wbm_drawable *drawable);
/* Leaves the stream buffer bound. */
void wbm_draw_lists_upload(wbm_gpu *gpu, wbm_draw_lists *draws);
void wbm_draw_lists_draw(wbm_gpu *gpu, const wbm_draw_lists *draws, wbm_pass pass, unsigned list_index);
void wbm_draw_lists_free(wbm_gpu *gpu, wbm_draw_lists *draws);
