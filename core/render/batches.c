#include "render/batches.h"

enum { LIST_COUNT = WBM_PASS_COUNT * WBM_BATCH_COUNT };

static wbm_batch *list_at(wbm_batches *batches, int i) {
    return &batches->lists[i / WBM_BATCH_COUNT][i % WBM_BATCH_COUNT];
}

void wbm_batches_clear(wbm_batches *batches) {
    for (int i = 0; i < LIST_COUNT; i++) list_at(batches, i)->commands.count = 0;
}

static inline void add(wbm_gpu *gpu, wbm_batch *list, wbm_command command) {
    gpu->stats.triangles += (size_t)(command.index_count / 3) * command.instance_count;
    WBM_GPU_PUSH(gpu, &list->commands, command);
}

void wbm_batches_add_tile(wbm_gpu *gpu, wbm_batches *batches, wbm_pass pass, wbm_command command) {
    add(gpu, &batches->lists[pass][WBM_BATCH_TERRAIN], command);
}

/* Runs that differ only in how they are shaded are one to a shadow map. */
static unsigned caster_of(const wbm_run *run) {
    const unsigned style = run->pipeline & WBM_PIPELINE_STYLE;
    return style == WBM_PIPELINE_PANES ? WBM_PIPELINE_OPAQUE : style;
}

void wbm_batches_add_flock(wbm_gpu *gpu, wbm_batches *batches, wbm_pass pass, const wbm_flock *flock,
                           const wbm_drawable *drawable) {
    wbm_batch *lists = batches->lists[pass];
    for (const wbm_run *run = drawable->runs, *end = run + drawable->run_count; run < end; run++) {
        wbm_command command = {run->index_count, flock->instances.count, run->first_index, run->first_vertex,
                               flock->instances.first};
        if (pass == WBM_PASS_CAMERA) {
            add(gpu, &lists[run->pipeline | (flock->reflected ? WBM_PIPELINE_REFLECTED : 0)], command);
        } else if (caster_of(run) < WBM_PIPELINE_MARKING) {
            while (run + 1 < end && caster_of(run + 1) == caster_of(run)) command.index_count += (++run)->index_count;
            add(gpu, &lists[caster_of(run)], command);
        }
    }
}

void wbm_batches_upload(wbm_gpu *gpu, wbm_batches *batches) {
    size_t size = 0;
    for (int i = 0; i < LIST_COUNT; i++) {
        list_at(batches, i)->offset = size;
        size += list_at(batches, i)->commands.count * sizeof(wbm_command);
    }
    wbm_feed_fill(gpu, &batches->feed, NULL, size);
    for (int i = 0; i < LIST_COUNT; i++) {
        const wbm_batch *list = list_at(batches, i);
        if (!list->commands.count) continue;
        gpu->gl.NamedBufferSubData(batches->feed.buffer, (GLintptr)list->offset,
                                   (GLsizeiptr)(list->commands.count * sizeof(wbm_command)), list->commands.items);
    }
    gpu->gl.BindBuffer(GL_DRAW_INDIRECT_BUFFER, batches->feed.buffer);
}

void wbm_batches_draw(wbm_gpu *gpu, const wbm_batches *batches, wbm_pass pass, unsigned batch) {
    const wbm_batch *list = &batches->lists[pass][batch];
    const void *offset = (const void *)list->offset; /* NOLINT(performance-no-int-to-ptr): GL takes it so. */
    gpu->gl.MultiDrawElementsIndirect(GL_TRIANGLES, batch == WBM_BATCH_TERRAIN ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                                      offset, (GLsizei)list->commands.count, 0);
    gpu->stats.draw_calls++;
}

void wbm_batches_free(wbm_gpu *gpu, wbm_batches *batches) {
    for (int i = 0; i < LIST_COUNT; i++) WBM_ARRAY_FREE(gpu->allocator, &list_at(batches, i)->commands);
    wbm_feed_free(gpu, &batches->feed);
}
