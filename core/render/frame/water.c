/* Seas, lakes and rivers: sheets, which the shader colours by how much water lies between them and the bed. */
#include "render/renderer.h"

/* In place of the foam, as in water.vert. */
#define LEVEL_WATER (-1.0f)

static void add_vertex(wbm_renderer *renderer, wbm_vec3 from_eye, wbm_gpu_material material,
                       const wbm_water_corner *corner) {
    wbm_water_vertex vertex = {.material = material, .current = {0, 0, LEVEL_WATER}};
    if (corner) wbm_to_floats((wbm_vec3){corner->flow.x, corner->flow.z, corner->foam}, vertex.current);
    wbm_to_floats(from_eye, vertex.position);
    wbm_viewpoint_note_seen(&renderer->view, &(wbm_view_aabb){{0, vertex.position[1], 0}});
    WBM_GPU_PUSH(&renderer->gpu, &renderer->waters.vertices, vertex);
}

/* A fan round the eye, out to where the haze is whole. */
static void add_sea(wbm_renderer *renderer, double height, wbm_gpu_material material) {
    const double far = 2.0 * renderer->view.range;
    const wbm_vec3 corners[] = {{far, height, 0}, {0, height, -far}, {-far, height, 0}, {0, height, far}};
    for (size_t i = 0; i < 4; i++) {
        add_vertex(renderer, (wbm_vec3){0, height, 0}, material, NULL);
        add_vertex(renderer, corners[i], material, NULL);
        add_vertex(renderer, corners[(i + 1) % 4], material, NULL);
    }
}

static void add_sheet(wbm_renderer *renderer, const wbm_water_surface *water, wbm_gpu_material material) {
    const wbm_viewpoint *view = &renderer->view;
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (size_t i = 0; i < water->outline_count; i++) {
        bounds = wbm_bounds_with(bounds, wbm_water_position(water, i));
    }
    const wbm_view_aabb box = wbm_viewpoint_box(view, bounds);
    if (!wbm_viewpoint_sees(view, &box)) return;
    for (size_t i = 0; i < water->index_count; i++) {
        const uint32_t corner = water->indices[i];
        add_vertex(renderer, wbm_sub(wbm_water_position(water, corner), view->pose.position), material,
                   water->corners ? &water->corners[corner] : NULL);
    }
}

void wbm_waters_gather(wbm_renderer *renderer) {
    const wbm_snapshot *snapshot = renderer->shown.snapshot;
    renderer->waters.vertices.count = 0;
    for (size_t i = 0; snapshot && i < wbm_snapshot_water_count(snapshot); i++) {
        const wbm_water_surface *water = wbm_snapshot_water(snapshot, i);
        const wbm_gpu_material material = wbm_gpu_cache_material(&renderer->cache, water->material);
        if (water->outline_count) {
            add_sheet(renderer, water, material);
        } else {
            add_sea(renderer, water->level - renderer->view.pose.position.y, material);
        }
    }
}

void wbm_waters_draw(wbm_renderer *renderer) {
    static const wbm_attribute attributes[] = {
        {3, GL_FLOAT, WBM_AS_FLOAT, offsetof(wbm_water_vertex, position)},
        {4, GL_UNSIGNED_INT, WBM_AS_INTEGER, offsetof(wbm_water_vertex, material)},
        {3, GL_FLOAT, WBM_AS_FLOAT, offsetof(wbm_water_vertex, current)},
    };
    wbm_waters *waters = &renderer->waters;
    wbm_gpu *gpu = &renderer->gpu;
    if (!waters->vertex_array) waters->vertex_array = wbm_gpu_vertex_array(gpu, attributes, WBM_COUNT_OF(attributes));
    wbm_stream_buffer_fill(gpu, &waters->stream, waters->vertices.items,
                           waters->vertices.count * sizeof(wbm_water_vertex));
    gpu->gl.VertexArrayVertexBuffer(waters->vertex_array, 0, waters->stream.buffer, 0, sizeof(wbm_water_vertex));
    gpu->gl.BindVertexArray(waters->vertex_array);
    gpu->gl.DrawArrays(GL_TRIANGLES, 0, (GLsizei)waters->vertices.count);
    gpu->stats.draw_calls++;
    gpu->stats.triangles += waters->vertices.count / 3;
}

void wbm_waters_free(wbm_renderer *renderer) {
    renderer->gpu.gl.DeleteVertexArrays(1, &renderer->waters.vertex_array);
    wbm_stream_buffer_free(&renderer->gpu, &renderer->waters.stream);
    WBM_ARRAY_FREE(renderer->gpu.allocator, &renderer->waters.vertices);
}
