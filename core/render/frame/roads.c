/* The pieces' part of a frame: roads, junctions and structures, with their props and lights. The view's cells are the
 * spatial index: a piece is looked at only if its cell is in sight, or casts a shadow that is. */
#include "render/renderer.h"

/* Metres: the size that a road's own shapes are taken to have. */
#define LOW_SHAPE 2.5f

static bool upload_piece(wbm_renderer *renderer, const wbm_piece *piece, wbm_piece_proxy *proxy) {
    if (proxy->is_uploaded) return true;
    wbm_gpu_cache *cache = &renderer->cache;
    wbm_instance_batches_clear(cache, &proxy->batches);
    if (piece->mesh.id) {
        if (!proxy->drawable) {
            proxy->drawable = wbm_drawable_create(cache, piece->mesh, piece->materials, NULL, piece->material_count);
        }
        const wbm_vec3 origin = wbm_mesh_get(renderer->gpu.registry, piece->mesh)->origin;
        const wbm_transform moved = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, origin};
        wbm_instance_batches_add(cache, &proxy->batches,
                                 &(wbm_batch_item){proxy->drawable, &moved, .seed = (uint32_t)piece->serial});
    }
    for (size_t i = 0; i < piece->instance_count; i++) {
        const wbm_instance *instance = &piece->instances[i];
        wbm_instance_batches_add(cache, &proxy->batches,
                                 &(wbm_batch_item){wbm_gpu_cache_model(cache, instance->model), &instance->transform});
    }
    proxy->has_roof = proxy->drawable && proxy->drawable->mesh->roof.low.x <= proxy->drawable->mesh->roof.high.x;
    proxy->is_uploaded = wbm_instance_batches_upload(cache, &proxy->batches);
    return proxy->is_uploaded;
}

static wbm_status add_proxy(void *user, wbm_view_piece *arrival, wbm_error *error) {
    wbm_renderer *renderer = user;
    const wbm_piece *piece = arrival->piece;
    wbm_piece_proxy *proxy = arrival->user = WBM_NEW(renderer->gpu.allocator, wbm_piece_proxy);
    if (!proxy) return wbm_fail_memory(error);
    proxy->bounds = piece->bounds;
    proxy->light_count = piece->light_count;
    for (size_t i = 0; i < piece->light_count; i++) {
        proxy->bounds = wbm_bounds_with(proxy->bounds, piece->lights[i].position);
        proxy->light_range = fmaxf(proxy->light_range, (float)piece->lights[i].range);
    }
    renderer->roads.light_range = fmaxf(renderer->roads.light_range, proxy->light_range);
    /* Those behind the camera too, or turning round would stall. A capture needs only what it draws. */
    if (!renderer->is_blocking) upload_piece(renderer, piece, proxy);
    return WBM_OK;
}

static void free_proxy(void *user, wbm_view_piece *departure) {
    wbm_gpu_cache *cache = &((wbm_renderer *)user)->cache;
    wbm_piece_proxy *proxy = departure->user;
    wbm_instance_batches_free(cache, &proxy->batches);
    wbm_drawable_destroy(cache, proxy->drawable);
    wbm_heap_release(cache->gpu, &cache->far_lights, &proxy->far_lights);
    wbm_free(cache->gpu->allocator, proxy->lamps);
    wbm_free(cache->gpu->allocator, proxy);
}

wbm_view_listener wbm_roads_listener(wbm_renderer *renderer) {
    return (wbm_view_listener){add_proxy, free_proxy, renderer};
}

/* A town's pieces do not stay in the cache from frame to frame, and waiting for each in turn is most of the work. */
static void prefetch_proxies(const wbm_view_cell *cell) {
    for (size_t k = 0; k < cell->piece_count; k++) __builtin_prefetch(cell->pieces[k]);
    for (size_t k = 0; k < cell->piece_count; k++) {
        const wbm_piece_proxy *proxy = cell->pieces[k]->user;
        __builtin_prefetch(proxy);
        __builtin_prefetch(&proxy->batches.list);
    }
}

float wbm_roads_measure(wbm_renderer *renderer) {
    wbm_roads *roads = &renderer->roads;
    wbm_viewpoint *view = &renderer->view;
    float nearest = INFINITY;
    roads->roofs.count = 0;
    for (size_t i = 0; i < renderer->shown.cell_count; i++) {
        const wbm_view_cell *cell = &renderer->shown.cells[i];
        const wbm_view_aabb whole = wbm_viewpoint_box(view, cell->bounds);
        const float gap = wbm_view_aabb_distance(&whole);
        if (gap > 0 && !wbm_viewpoint_sees(view, &whole)) continue;
        wbm_viewpoint_note_seen(view, &whole);
        if (gap >= nearest && gap >= WBM_SKY_OCCLUSION_RADIUS) continue;
        prefetch_proxies(cell);
        for (size_t k = 0; k < cell->piece_count; k++) {
            wbm_piece_proxy *proxy = cell->pieces[k]->user;
            const wbm_view_aabb box = wbm_viewpoint_box(view, proxy->bounds);
            const float distance = wbm_view_aabb_distance(&box);
            const bool is_seen = wbm_viewpoint_sees(view, &box);
            if (is_seen && distance < nearest) nearest = distance;
            /* A camera that looks down at a tunnel's floor sees none of its lining. */
            if ((is_seen || distance == 0) && distance < WBM_SKY_OCCLUSION_RADIUS &&
                upload_piece(renderer, cell->pieces[k]->piece, proxy) && proxy->has_roof) {
                WBM_GPU_PUSH(&renderer->gpu, &roads->roofs, proxy->drawable->mesh->roof);
            }
        }
    }
    return nearest;
}

static void gather_lights(wbm_renderer *renderer, const wbm_piece *piece, wbm_piece_proxy *proxy, float distance) {
    if (distance > renderer->view.lit_range + proxy->light_range) {
        wbm_lights_add_far(&renderer->gpu, &renderer->lights, &renderer->cache.far_lights, piece, &proxy->far_lights);
        return;
    }
    if (!proxy->lamps) {
        proxy->lamps = wbm_alloc(renderer->gpu.allocator, piece->light_count, sizeof *proxy->lamps);
        if (!wbm_gpu_require(&renderer->gpu, proxy->lamps)) return;
        for (size_t i = 0; i < piece->light_count; i++) proxy->lamps[i] = wbm_bound_light(&piece->lights[i]);
    }
    for (size_t i = 0; i < proxy->light_count; i++) wbm_gather_light(renderer, &proxy->lamps[i]);
}

typedef struct cell_gathering {
    unsigned passes;     /* That need the cell. */
    unsigned low_passes; /* In which kerbs and rails show. */
    float lamp_reach;    /* How far off its lamps are on. */
} cell_gathering;

static void gather_piece(wbm_renderer *renderer, const wbm_view_piece *shown, const cell_gathering *cell) {
    wbm_piece_proxy *proxy = shown->user;
    const wbm_view_aabb box = wbm_viewpoint_box(&renderer->view, proxy->bounds);
    const float distance = wbm_view_aabb_distance(&box);
    if (proxy->light_range > 0 && distance < cell->lamp_reach &&
        wbm_viewpoint_sees_within(&renderer->view, box, proxy->light_range))
        gather_lights(renderer, shown->piece, proxy, distance);
    /* Kerbs and rails are too low to show in the coarse shadow maps, but a bridge is not. */
    const unsigned wanted = cell->passes & ~(unsigned)(proxy->has_roof ? 0 : WBM_PASS_BIT(WBM_PASS_ROOFS));
    const unsigned passes =
        wanted ? wbm_viewpoint_cull(&renderer->view, &box, wbm_viewpoint_drop(&renderer->view, &box), wanted) : 0;
    if (!passes || !upload_piece(renderer, shown->piece, proxy)) return;
    renderer->gpu.stats.pieces += passes & WBM_PASS_BIT(WBM_PASS_CAMERA);
    for (size_t k = 0; k < proxy->batches.list.count; k++) {
        const wbm_instance_batch *batch = &proxy->batches.list.items[k];
        if (batch->drawable == proxy->drawable) {
            wbm_gather_lod(renderer, batch, proxy->has_roof ? passes : passes & cell->low_passes, 0);
        } else {
            wbm_gather_batch(renderer, batch, passes, distance);
        }
    }
}

static void prefetch_draws(const wbm_view_cell *cell, bool is_lit) {
    prefetch_proxies(cell);
    for (size_t k = 0; k < cell->piece_count; k++) {
        const wbm_piece_proxy *proxy = cell->pieces[k]->user;
        __builtin_prefetch(proxy->drawable);
        if (proxy->drawable) __builtin_prefetch(proxy->drawable->submeshes);
        for (size_t i = 0; i < proxy->batches.list.count; i++) __builtin_prefetch(&proxy->batches.list.items[i]);
        for (size_t i = 0; is_lit && proxy->lamps && i < proxy->light_count; i++) __builtin_prefetch(&proxy->lamps[i]);
    }
}

void wbm_roads_gather(wbm_renderer *renderer) {
    const wbm_roads *roads = &renderer->roads;
    const wbm_viewpoint *view = &renderer->view;
    const float lamp_reach = renderer->frame->mode != WBM_VIEW_SHADED ? 0
                             : renderer->atmosphere.lamps > 0         ? INFINITY
                             : roads->roofs.count                     ? (float)WBM_SKY_OCCLUSION_RADIUS
                                                                      : 0;
    cell_gathering work = {.low_passes = wbm_passes_for(renderer, LOW_SHAPE, 0)};
    for (size_t i = 0; i < renderer->shown.cell_count; i++) {
        const wbm_view_cell *cell = &renderer->shown.cells[i];
        const wbm_view_aabb box = wbm_viewpoint_box(view, cell->bounds);
        const float gap = wbm_view_aabb_distance(&box);
        const bool is_lit = gap < lamp_reach && wbm_viewpoint_sees_within(view, box, roads->light_range);
        work.passes =
            wbm_viewpoint_cull(view, &box, wbm_viewpoint_drop(view, &box), ~(unsigned)WBM_PASS_BIT(WBM_PASS_GROUND));
        work.lamp_reach = is_lit ? lamp_reach : 0;
        if (!work.passes && !is_lit) continue;
        prefetch_draws(cell, is_lit && gap < view->lit_range);
        for (size_t k = 0; k < cell->piece_count; k++) gather_piece(renderer, cell->pieces[k], &work);
    }
}

void wbm_roads_free(wbm_renderer *renderer) { WBM_ARRAY_FREE(renderer->gpu.allocator, &renderer->roads.roofs); }
