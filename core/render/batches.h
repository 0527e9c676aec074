/* A frame's draws, gathered by pass and pipeline: each list becomes one call. */
#pragma once

#include "render/store.h"
#include "render/viewpoint.h"

/* Tiles have a list after those of the meshes. */
enum { WBM_BATCH_TERRAIN = WBM_PIPELINE_COUNT, WBM_BATCH_COUNT };

/* As glMultiDrawElementsIndirect reads it. */
typedef struct wbm_command {
    uint32_t index_count, instance_count, first_index, first_vertex, first_instance;
} wbm_command;

typedef struct wbm_batch {
    WBM_ARRAY(wbm_command) commands;
    size_t offset; /* In the feed. */
} wbm_batch;

/* A zeroed one is empty. */
typedef struct wbm_batches {
    wbm_batch lists[WBM_PASS_COUNT][WBM_BATCH_COUNT];
    wbm_feed feed;
} wbm_batches;

void wbm_batches_clear(wbm_batches *batches);
void wbm_batches_add_tile(wbm_gpu *gpu, wbm_batches *batches, wbm_pass pass, wbm_command command);
/* What the pass needs of `drawable`, which is the flock's own or a coarser one. Paint and what is see-through cast no
 * shadow. */
void wbm_batches_add_flock(wbm_gpu *gpu, wbm_batches *batches, wbm_pass pass, const wbm_flock *flock,
                           const wbm_drawable *drawable);
/* Leaves the feed bound. */
void wbm_batches_upload(wbm_gpu *gpu, wbm_batches *batches);
void wbm_batches_draw(wbm_gpu *gpu, const wbm_batches *batches, wbm_pass pass, unsigned batch);
void wbm_batches_free(wbm_gpu *gpu, wbm_batches *batches);
