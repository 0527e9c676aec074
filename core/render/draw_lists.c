#include "render/draw_lists.h"

enum { LIST_COUNT = WBM_PASS_COUNT * WBM_DRAW_LIST_COUNT };

static wbm_draw_list *list_at(wbm_draw_lists *draws, int i) {
    return &draws->lists[i / WBM_DRAW_LIST_COUNT][i % WBM_DRAW_LIST_COUNT];
}

void wbm_draw_lists_clear(wbm_draw_lists *draws) {
    for (int i = 0; i < LIST_COUNT; i++) list_at(draws, i)->commands.count = 0;
}

static inline void add(wbm_gpu *gpu, wbm_draw_list *list, wbm_draw_command command) {
    gpu->stats.triangles += (size_t)(command.index_count / 3) * command.instance_count;
    WBM_GPU_PUSH(gpu, &list->commands, command);
}

void wbm_draw_lists_add_tile(wbm_gpu *gpu, wbm_draw_lists *draws, wbm_pass pass, wbm_draw_command command) {
    add(gpu, &draws->lists[pass][WBM_DRAW_LIST_TERRAIN], command);
}

/* Submeshes that differ only in how they are shaded are one to a shadow map. */
static unsigned caster_of(const wbm_submesh *submesh) {
    const unsigned style = submesh->pipeline & WBM_PIPELINE_STYLE;
    return style == WBM_PIPELINE_PANES ? WBM_PIPELINE_OPAQUE : style;
}

void wbm_draw_lists_add_batch(wbm_gpu *gpu, wbm_draw_lists *draws, wbm_pass pass, const wbm_instance_batch *batch,
                              const wbm_drawable *drawable) {
    wbm_draw_list *lists = draws->lists[pass];
    for (const wbm_submesh *submesh = drawable->submeshes, *end = submesh + drawable->submesh_count; submesh < end;
         submesh++) {
        wbm_draw_command command = {submesh->index_count, batch->instances.count, submesh->first_index,
                                    submesh->first_vertex, batch->instances.first};
        if (pass == WBM_PASS_CAMERA) {
            add(gpu, &lists[submesh->pipeline | (batch->reflected ? WBM_PIPELINE_REFLECTED : 0)], command);
        } else if (caster_of(submesh) < WBM_PIPELINE_MARKING) {
            while (submesh + 1 < end && caster_of(submesh + 1) == caster_of(submesh))
                command.index_count += (++submesh)->index_count;
            add(gpu, &lists[caster_of(submesh)], command);
        }
    }
}

void wbm_draw_lists_upload(wbm_gpu *gpu, wbm_draw_lists *draws) {
    size_t size = 0;
    for (int i = 0; i < LIST_COUNT; i++) {
        list_at(draws, i)->offset = size;
        size += list_at(draws, i)->commands.count * sizeof(wbm_draw_command);
    }
    wbm_stream_buffer_fill(gpu, &draws->stream, NULL, size);
    for (int i = 0; i < LIST_COUNT; i++) {
        const wbm_draw_list *list = list_at(draws, i);
        if (!list->commands.count) continue;
        gpu->gl.NamedBufferSubData(draws->stream.buffer, (GLintptr)list->offset,
                                   (GLsizeiptr)(list->commands.count * sizeof(wbm_draw_command)), list->commands.items);
    }
    gpu->gl.BindBuffer(GL_DRAW_INDIRECT_BUFFER, draws->stream.buffer);
}

void wbm_draw_lists_draw(wbm_gpu *gpu, const wbm_draw_lists *draws, wbm_pass pass, unsigned list_index) {
    const wbm_draw_list *list = &draws->lists[pass][list_index];
    const void *offset = (const void *)list->offset; /* NOLINT(performance-no-int-to-ptr): GL takes it so. */
    gpu->gl.MultiDrawElementsIndirect(GL_TRIANGLES,
                                      list_index == WBM_DRAW_LIST_TERRAIN ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, offset,
                                      (GLsizei)list->commands.count, 0);
    gpu->stats.draw_calls++;
}

void wbm_draw_lists_free(wbm_gpu *gpu, wbm_draw_lists *draws) {
    for (int i = 0; i < LIST_COUNT; i++) WBM_ARRAY_FREE(gpu->allocator, &list_at(draws, i)->commands);
    wbm_stream_buffer_free(gpu, &draws->stream);
}
