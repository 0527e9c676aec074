/* The terrain's part of a frame: its streaming view, its tiles and what is scattered on them. */
#include "render/renderer.h"

#include "base/hash.h"

/* How far a scattered copy is taken to reach out of its tile before its models are known, in metres. */
#define SCATTER_RADIUS 40.0f

static void take_palette(wbm_renderer *renderer) {
    wbm_ground_pass *ground = &renderer->ground;
    ground->palette = wbm_snapshot_palette(renderer->shown.snapshot);
    if (!ground->palette.material_count) return;
    const wbm_vec3 eye = renderer->view.pose.position;
    ground->eye_cell = (wbm_xz){floor(eye.x / ground->palette.cell), floor(eye.z / ground->palette.cell)};
    ground->is_textured = false;
    for (size_t i = 0; i < ground->palette.material_count; i++) {
        ground->materials[i] = wbm_gpu_cache_material(&renderer->cache, ground->palette.materials[i]);
        ground->is_textured |= ground->materials[i].color_layer || ground->materials[i].normal_layer ||
                               ground->materials[i].roughness_layer;
    }
}

void wbm_ground_update(wbm_renderer *renderer) {
    const wbm_terrain_frame *tiles = &renderer->shown.terrain;
    renderer->ground.palette = (wbm_terrain_palette){0};
    if (tiles->snapshot) take_palette(renderer);
    /* Those behind the camera too, or turning round would stall. A capture needs only what it draws. */
    for (size_t i = 0; !renderer->is_blocking && i < tiles->arrival_count; i++)
        wbm_gpu_cache_tile(&renderer->cache, tiles->arrivals[i]);
}

static wbm_view_aabb box_of(const wbm_viewpoint *view, const wbm_view_tile *tile) {
    const wbm_tile_data *data = tile->data;
    const double width = data->spacing * WBM_TILE_CELLS;
    /* Morphing can move a vertex to its parent's height, which earthworks may have pushed far below its own. */
    const bool morphs = tile->morph[0] + tile->morph[1] + tile->morph[2] + tile->morph[3] > 0;
    const wbm_tile_data *other = morphs ? tile->parent_data : data;
    return wbm_viewpoint_box(
        view, (wbm_bounds){{data->origin.x, wbm_min(data->low, other->low) - data->spacing, data->origin.z},
                           {data->origin.x + width, wbm_max(data->high, other->high), data->origin.z + width}});
}

float wbm_ground_measure(wbm_renderer *renderer) {
    wbm_ground_pass *ground = &renderer->ground;
    wbm_terrain_frame *shown = &renderer->shown.terrain;
    float nearest = INFINITY;
    if (!WBM_GPU_RESERVE(&renderer->gpu, &ground->boxes, shown->tile_count)) shown->tile_count = 0;
    for (size_t i = 0; i < shown->tile_count; i++) {
        const wbm_view_aabb box = ground->boxes.items[i] = box_of(&renderer->view, &shown->tiles[i]);
        if (!wbm_viewpoint_sees(&renderer->view, &box)) continue;
        wbm_viewpoint_note_seen(&renderer->view, &box);
        nearest = (float)wbm_min(nearest, wbm_view_aabb_distance(&box));
    }
    return nearest;
}

static int32_t cells_from_eye(int32_t index, int32_t level, double eye_cell) {
    return (int32_t)wbm_clamp((double)index * (double)((int64_t)WBM_TILE_CELLS << level) - eye_cell, -0x1p30, 0x1p30);
}

/* `cells` is the distance in the tile's own cells. Only exact triangles meet their neighbours' without a skirt. */
static wbm_heap_range triangles_of(const wbm_renderer *renderer, const wbm_gpu_tile *cached, bool exact, float cells) {
    if (!cached->simplified[0].count) {
        return (wbm_heap_range){cached->holed.first, exact ? cached->holed_without_skirt : cached->holed.count};
    }
    if (exact) return (wbm_heap_range){renderer->cache.whole_tile.first, WBM_TILE_INDICES};
    wbm_heap_range range = renderer->cache.whole_tile;
    for (int i = 0; i < WBM_SIMPLIFICATIONS && cells >= (float)(WBM_WHOLE_TILE_CELLS << i); i++)
        range = cached->simplified[i];
    return range;
}

static void gather_tile(wbm_renderer *renderer, const wbm_view_tile *tile, unsigned passes, float distance) {
    wbm_ground_pass *ground = &renderer->ground;
    const wbm_gpu_tile *own = wbm_gpu_cache_tile(&renderer->cache, tile->tile);
    const wbm_gpu_tile *parent = wbm_gpu_cache_tile(&renderer->cache, tile->parent);
    if (!own || !parent) return;
    const wbm_tile_place place = tile->data->place;
    const wbm_tile_draw draw = {
        .corner = {cells_from_eye(place.i, place.level, ground->eye_cell.x),
                   cells_from_eye(place.j, place.level, ground->eye_cell.z)},
        .planes = {own->planes.first, parent->planes.first},
        .level = (uint8_t)place.level,
        .edges_and_quarter =
            (uint8_t)(tile->coarser_edges | (unsigned)(place.i & 1) << 4 | (unsigned)(place.j & 1) << 5),
        .weight_planes = {(uint8_t)own->weight_planes, (uint8_t)parent->weight_planes},
        .morph = {tile->morph[0], tile->morph[1], tile->morph[2], tile->morph[3]},
    };
    if (!WBM_GPU_PUSH(&renderer->gpu, &ground->draws, draw)) return;
    renderer->gpu.stats.tiles += passes & WBM_PASS_BIT(WBM_PASS_CAMERA);
    for (; passes; passes &= passes - 1) {
        const wbm_pass pass = (wbm_pass)__builtin_ctz(passes);
        const bool fine = pass == WBM_PASS_CAMERA && renderer->preset.fine;
        const wbm_heap_range range = triangles_of(renderer, own, fine, distance / (float)tile->data->spacing);
        wbm_draw_lists_add_tile(&renderer->gpu, &renderer->draws, pass,
                                (wbm_draw_command){range.count, 1, range.first, 0, (uint32_t)ground->draws.count - 1});
    }
}

static void upload_scatter(wbm_renderer *renderer, const wbm_tile_data *data, wbm_gpu_tile *cached, uint64_t key) {
    wbm_gpu_cache *cache = &renderer->cache;
    wbm_instance_batches_clear(cache, &cached->scatter);
    for (size_t i = 0; i < data->copy_count; i++) {
        const wbm_scatter_model *kind = &renderer->ground.palette.models[data->copies[i].slot];
        const wbm_transform transform = wbm_tile_copy_transform(data, &data->copies[i]);
        wbm_instance_batches_add(cache, &cached->scatter,
                                 &(wbm_batch_item){wbm_gpu_cache_model(cache, kind->model), &transform, kind->range});
    }
    cached->scatter_key = wbm_instance_batches_upload(cache, &cached->scatter) ? key : 0;
}

static void gather_scatter(wbm_renderer *renderer, const wbm_view_tile *tile, wbm_view_aabb box, uint64_t key) {
    const float distance = wbm_view_aabb_distance(&box);
    for (int i = 0; i < 3; i++) box.half[i] += SCATTER_RADIUS;
    if (!wbm_viewpoint_cull(&renderer->view, &box, WBM_MODEL_DROP * SCATTER_RADIUS,
                            WBM_PASS_BIT(WBM_PASS_CAMERA) | WBM_CASCADE_BITS))
        return;
    wbm_gpu_tile *cached = wbm_gpu_cache_tile(&renderer->cache, tile->tile);
    if (!cached) return;
    if (cached->scatter_key != key) upload_scatter(renderer, tile->data, cached, key);
    for (size_t i = 0; i < cached->scatter.list.count; i++) {
        const wbm_instance_batch *batch = &cached->scatter.list.items[i];
        wbm_view_aabb radius = box;
        for (int k = 0; k < 3; k++) radius.half[k] += batch->radius - SCATTER_RADIUS;
        const unsigned passes = wbm_viewpoint_cull(&renderer->view, &radius, WBM_MODEL_DROP * batch->radius,
                                                   WBM_PASS_BIT(WBM_PASS_CAMERA) | WBM_CASCADE_BITS);
        wbm_gather_batch(renderer, batch, passes, distance);
    }
}

void wbm_ground_gather(wbm_renderer *renderer) {
    wbm_ground_pass *ground = &renderer->ground;
    const wbm_terrain_frame *shown = &renderer->shown.terrain;
    ground->draws.count = 0;
    if (!shown->tile_count || !wbm_gpu_cache_whole_tile(&renderer->cache)) return;
    uint64_t scatter_key = 1;
    double scatter_range = 0;
    for (size_t i = 0; i < ground->palette.model_count; i++) {
        const wbm_scatter_model *kind = &ground->palette.models[i];
        scatter_key = wbm_hash_double(wbm_hash_u64(scatter_key, kind->model.id), kind->range);
        scatter_range = wbm_max(scatter_range, kind->range * renderer->preset.scatter_range);
    }
    const unsigned wanted =
        WBM_PASS_BIT(WBM_PASS_CAMERA) | WBM_PASS_BIT(WBM_PASS_GROUND) | (renderer->preset.fine ? WBM_CASCADE_BITS : 0);
    for (size_t i = 0; i < shown->tile_count; i++) {
        const wbm_view_tile *tile = &shown->tiles[i];
        const wbm_view_aabb box = ground->boxes.items[i];
        const float distance = wbm_view_aabb_distance(&box);
        const unsigned passes =
            wbm_viewpoint_cull(&renderer->view, &box, wbm_viewpoint_drop(&renderer->view, &box), wanted);
        if (passes) gather_tile(renderer, tile, passes, distance);
        if (tile->data->copy_count && distance < scatter_range) gather_scatter(renderer, tile, box, scatter_key);
    }
}

void wbm_ground_upload(wbm_renderer *renderer) {
    static const wbm_attribute attributes[] = {
        {2, GL_INT, WBM_AS_INTEGER, offsetof(wbm_tile_draw, corner), true},
        {2, GL_INT, WBM_AS_INTEGER, offsetof(wbm_tile_draw, planes), true},
        {4, GL_UNSIGNED_BYTE, WBM_AS_INTEGER, offsetof(wbm_tile_draw, level), true},
        {4, GL_FLOAT, WBM_AS_FLOAT, offsetof(wbm_tile_draw, morph), true},
    };
    wbm_ground_pass *ground = &renderer->ground;
    wbm_gpu *gpu = &renderer->gpu;
    wbm_heap *planes = &renderer->cache.tile_planes;
    if (!ground->vertex_array) ground->vertex_array = wbm_gpu_vertex_array(gpu, attributes, WBM_COUNT_OF(attributes));
    wbm_stream_buffer_fill(gpu, &ground->stream, ground->draws.items, ground->draws.count * sizeof(wbm_tile_draw));
    gpu->gl.VertexArrayVertexBuffer(ground->vertex_array, 1, ground->stream.buffer, 0, sizeof(wbm_tile_draw));
    gpu->gl.VertexArrayElementBuffer(ground->vertex_array, renderer->cache.tile_indices.buffer);
    wbm_gpu_bind_texels(gpu, WBM_UNIT_TILES, &planes->texture, GL_R32UI, planes->buffer);
}

void wbm_ground_free(wbm_renderer *renderer) {
    wbm_ground_pass *ground = &renderer->ground;
    renderer->gpu.gl.DeleteVertexArrays(1, &ground->vertex_array);
    wbm_stream_buffer_free(&renderer->gpu, &ground->stream);
    WBM_ARRAY_FREE(renderer->gpu.allocator, &ground->boxes);
    WBM_ARRAY_FREE(renderer->gpu.allocator, &ground->draws);
}
