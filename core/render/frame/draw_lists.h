/* A frame's draws, gathered by pass and pipeline: each list becomes one call. */
#pragma once

#include "render/frame/viewpoint.h"
#include "render/gpu/cache.h"

/* Each pipeline that needs no order has a list, and after those come these. */
enum {
    WBM_DRAW_LIST_TERRAIN = WBM_PIPELINE_TRANSLUCENT,
    WBM_DRAW_LIST_PREPASS,     /* Translucent submeshes whose solid texels write depth. */
    WBM_DRAW_LIST_TRANSLUCENT, /* All translucent submeshes, from the back to the front. */
    WBM_DRAW_LIST_COUNT,
};

/* As glMultiDrawElementsIndirect reads it. */
typedef struct wbm_draw_command {
    uint32_t index_count, instance_count, first_index, first_vertex, first_instance;
} wbm_draw_command;

typedef struct wbm_draw_list {
    WBM_ARRAY(wbm_draw_command) commands;
    size_t offset; /* In the stream buffer. */
} wbm_draw_list;

typedef struct wbm_translucent_draw {
    float squared_distance;
    wbm_draw_command command;
} wbm_translucent_draw;

/* A zeroed one is empty. */
typedef struct wbm_draw_lists {
    wbm_draw_list lists[WBM_PASS_COUNT][WBM_DRAW_LIST_COUNT];
    WBM_ARRAY(wbm_translucent_draw) unsorted;
    unsigned translucent_flags; /* The pipeline flags that any of those needs. */
    wbm_vec3 eye;
    bool is_all_opaque;
    wbm_stream_buffer stream;
} wbm_draw_lists;

/* With `is_all_opaque`, as in the views other than shaded, translucent things are listed as opaque ones. */
void wbm_draw_lists_clear(wbm_draw_lists *draws, wbm_vec3 eye, bool is_all_opaque);
void wbm_draw_lists_add_tile(wbm_gpu *gpu, wbm_draw_lists *draws, wbm_pass pass, wbm_draw_command command);
/* What the pass needs of `drawable`, which is the batch's own or a coarser one. */
void wbm_draw_lists_add_batch(wbm_gpu *gpu, wbm_draw_lists *draws, wbm_pass pass, const wbm_instance_batch *batch,
                              const wbm_drawable *drawable);
/* Once all is added. */
void wbm_draw_lists_sort(wbm_gpu *gpu, wbm_draw_lists *draws);
/* Leaves the stream buffer bound. */
void wbm_draw_lists_upload(wbm_gpu *gpu, wbm_draw_lists *draws);
void wbm_draw_lists_draw(wbm_gpu *gpu, const wbm_draw_lists *draws, wbm_pass pass, unsigned list_index);
void wbm_draw_lists_free(wbm_gpu *gpu, wbm_draw_lists *draws);
