/* Buckets a frame's draws by pass and pipeline, so that each bucket is one glMultiDrawElementsIndirect.
 *
 * Translucent things follow the painter's algorithm. Each part of each instance is a command of its own, and they are
 * sorted by the distance to the part's centre. GL keeps the order of the commands in a call, so they are still one
 * call, with a shader that has the features of them all and culls back faces itself. */
#include "render/frame/draw_lists.h"

#include "base/assert.h"

#include <float.h>

enum { LIST_COUNT = WBM_PASS_COUNT * WBM_DRAW_LIST_COUNT };

static wbm_draw_list *list_at(wbm_draw_lists *draws, int i) {
    return &draws->lists[i / WBM_DRAW_LIST_COUNT][i % WBM_DRAW_LIST_COUNT];
}

void wbm_draw_lists_clear(wbm_draw_lists *draws, wbm_vec3 eye, bool is_all_opaque) {
    draws->eye = eye;
    draws->is_all_opaque = is_all_opaque;
    draws->unsorted.count = draws->translucent_flags = 0;
    for (int i = 0; i < LIST_COUNT; i++) list_at(draws, i)->commands.count = 0;
}

static inline void add(wbm_gpu *gpu, wbm_draw_list *list, wbm_draw_command command) {
    gpu->stats.triangles += (size_t)(command.index_count / 3) * command.instance_count;
    WBM_GPU_PUSH(gpu, &list->commands, command);
}

void wbm_draw_lists_add_tile(wbm_gpu *gpu, wbm_draw_lists *draws, wbm_pass pass, wbm_draw_command command) {
    add(gpu, &draws->lists[pass][WBM_DRAW_LIST_TERRAIN], command);
}

static float squared_distance_to(const wbm_gpu_instance *instance, const float point[3], wbm_vec3 eye) {
    wbm_vec3 offset = wbm_sub((wbm_vec3){instance->whole[0], instance->whole[1], instance->whole[2]}, eye);
    offset = wbm_add(offset, wbm_from_floats(instance->rest));
    for (int i = 0; i < 3; i++) offset = wbm_along(offset, wbm_from_floats(instance->axes[i]), point[i]);
    /* The sort needs a total order, so this also makes a number of NaN. */
    return (float)fmin(wbm_dot(offset, offset), FLT_MAX);
}

static void add_translucent(wbm_gpu *gpu, wbm_draw_lists *draws, const wbm_instance_batch *batch,
                            const wbm_submesh *submesh, wbm_draw_command command) {
    WBM_ASSERT(batch->kept);
    if (submesh->has_prepass) add(gpu, &draws->lists[WBM_PASS_CAMERA][WBM_DRAW_LIST_PREPASS], command);
    if (!WBM_GPU_RESERVE(gpu, &draws->unsorted, batch->instances.count)) return;
    draws->translucent_flags |= submesh->pipeline & (WBM_PIPELINE_TEXTURED | WBM_PIPELINE_BLEND);
    command.instance_count = 1;
    for (uint32_t i = 0; i < batch->instances.count; i++, command.first_instance++) {
        draws->unsorted.items[draws->unsorted.count++] =
            (wbm_translucent_draw){squared_distance_to(&batch->kept[i], submesh->centre, draws->eye), command};
    }
}

void wbm_draw_lists_add_batch(wbm_gpu *gpu, wbm_draw_lists *draws, wbm_pass pass, const wbm_instance_batch *batch,
                              const wbm_drawable *drawable) {
    wbm_draw_list *lists = draws->lists[pass];
    const wbm_submesh *end = drawable->submeshes + drawable->submesh_count;
    for (const wbm_submesh *submesh = drawable->submeshes; submesh < end; submesh++) {
        wbm_draw_command command = {submesh->index_count, batch->instances.count, submesh->first_index,
                                    submesh->first_vertex, batch->instances.first};
        const unsigned pipeline = submesh->pipeline | (batch->reflected ? WBM_PIPELINE_REFLECTED : 0u);
        if (pass != WBM_PASS_CAMERA) {
            if (submesh->caster == WBM_CASTS_NO_SHADOW) continue;
            while (submesh + 1 < end && submesh[1].caster == submesh->caster)
                command.index_count += (++submesh)->index_count;
            add(gpu, &lists[submesh->caster], command);
        } else if (pipeline < WBM_PIPELINE_TRANSLUCENT) {
            add(gpu, &lists[pipeline], command);
        } else if (draws->is_all_opaque) {
            add(gpu, &lists[pipeline & ~(unsigned)WBM_PIPELINE_STYLE], command);
        } else {
            add_translucent(gpu, draws, batch, submesh, command);
        }
    }
}

static int compare_furthest_first(const void *left, const void *right) {
    const wbm_translucent_draw *a = left, *b = right;
    if (a->squared_distance != b->squared_distance) return WBM_COMPARE(b->squared_distance, a->squared_distance);
    if (a->command.first_index != b->command.first_index)
        return WBM_COMPARE(a->command.first_index, b->command.first_index);
    return WBM_COMPARE(a->command.first_instance, b->command.first_instance);
}

void wbm_draw_lists_sort(wbm_gpu *gpu, wbm_draw_lists *draws) {
    wbm_sort(draws->unsorted.items, draws->unsorted.count, sizeof *draws->unsorted.items, compare_furthest_first);
    for (size_t i = 0; i < draws->unsorted.count; i++) {
        add(gpu, &draws->lists[WBM_PASS_CAMERA][WBM_DRAW_LIST_TRANSLUCENT], draws->unsorted.items[i].command);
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
    WBM_ARRAY_FREE(gpu->allocator, &draws->unsorted);
    wbm_stream_buffer_free(gpu, &draws->stream);
}
