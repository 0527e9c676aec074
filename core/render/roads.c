/* The pieces' part of a frame: roads, junctions and structures, with their props and lights. */
#include "render/renderer.h"

/* Past this many bytes in a frame, pieces wait for the next. */
#define UPLOAD_BUDGET ((size_t)8 << 20)
/* Metres: the size that a road's own shapes are taken to have. */
#define LOW_SHAPE 2.5f
enum { LOOK_AHEAD = 4 };

static void free_piece(wbm_gpu_cache *cache, wbm_piece_proxy *proxy) {
    wbm_instance_batches_free(cache, &proxy->batches);
    wbm_drawable_destroy(cache, proxy->drawable);
    wbm_free(cache->gpu->allocator, proxy->lamps);
}

static bool list_piece(void *user, const wbm_piece *piece) {
    wbm_renderer *renderer = user;
    return WBM_GPU_PUSH(&renderer->gpu, &renderer->roads.incoming,
                        (wbm_piece_proxy){.serial = piece->serial, .piece = piece});
}

static int compare_pieces(const void *a, const void *b) {
    return WBM_COMPARE(((const wbm_piece_proxy *)a)->serial, ((const wbm_piece_proxy *)b)->serial);
}

static void measure_piece(wbm_piece_proxy *proxy) {
    proxy->bounds = proxy->piece->bounds;
    proxy->lamp_count = proxy->piece->light_count;
    for (size_t i = 0; i < proxy->piece->light_count; i++) {
        proxy->bounds = wbm_bounds_with(proxy->bounds, proxy->piece->lights[i].position);
        proxy->light_range = fmaxf(proxy->light_range, (float)proxy->piece->lights[i].range);
    }
}

/* Pieces that both snapshots have keep their uploads. */
void wbm_roads_show(wbm_renderer *renderer, wbm_snapshot *snapshot) {
    wbm_roads *roads = &renderer->roads;
    if (snapshot == roads->snapshot || renderer->gpu.failure.status != WBM_OK) return;
    roads->incoming.count = 0;
    if (snapshot) wbm_snapshot_visit_pieces(snapshot, list_piece, renderer);
    if (renderer->gpu.failure.status != WBM_OK) return;

    const wbm_piece_proxies old = roads->pieces, new = roads->incoming;
    wbm_sort(new.items, new.count, sizeof *new.items, compare_pieces);
    for (size_t i = 0, k = 0; i < old.count || k < new.count;) {
        if (k == new.count || (i < old.count && old.items[i].serial < new.items[k].serial)) {
            free_piece(&renderer->cache, &old.items[i++]);
        } else if (i < old.count && old.items[i].serial == new.items[k].serial) {
            new.items[k++] = old.items[i++];
        } else {
            measure_piece(&new.items[k++]);
        }
    }
    roads->pieces = new;
    roads->incoming = old;
    if (snapshot) wbm_snapshot_retain(snapshot);
    if (roads->snapshot) wbm_snapshot_release(roads->snapshot);
    roads->snapshot = snapshot;
}

static bool upload_piece(wbm_renderer *renderer, wbm_piece_proxy *proxy) {
    if (proxy->is_uploaded) return true;
    wbm_gpu_cache *cache = &renderer->cache;
    const wbm_piece *piece = proxy->piece;
    if (!renderer->is_blocking && renderer->gpu.stats.uploaded_bytes > UPLOAD_BUDGET) {
        renderer->gpu.stats.complete = false;
        return false;
    }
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

float wbm_roads_measure(wbm_renderer *renderer) {
    wbm_roads *roads = &renderer->roads;
    float nearest = INFINITY;
    roads->roofs.count = 0;
    for (size_t i = 0; i < roads->pieces.count; i++) {
        wbm_piece_proxy *proxy = &roads->pieces.items[i];
        proxy->box = wbm_viewpoint_box(&renderer->view, proxy->bounds);
        proxy->distance = wbm_view_aabb_distance(&proxy->box);
        if (proxy->distance >= nearest && proxy->distance >= WBM_SKY_OCCLUSION_RADIUS) continue;
        if (!wbm_viewpoint_sees(&renderer->view, &proxy->box)) {
            /* A camera that looks down at a tunnel's floor sees none of its lining. */
            if (proxy->distance > 0) continue;
        } else if (proxy->distance < nearest) {
            nearest = proxy->distance;
        }
        if (proxy->distance < WBM_SKY_OCCLUSION_RADIUS && upload_piece(renderer, proxy) && proxy->has_roof) {
            WBM_GPU_PUSH(&renderer->gpu, &roads->roofs, proxy->drawable->mesh->roof);
        }
    }
    return nearest;
}

static void gather_lights(wbm_renderer *renderer, wbm_piece_proxy *proxy) {
    wbm_view_aabb radius = proxy->box;
    for (int i = 0; i < 3; i++) radius.half[i] += proxy->light_range;
    if (!wbm_viewpoint_sees(&renderer->view, &radius)) return;
    const size_t count = proxy->lamp_count;
    if (!proxy->lamps) {
        proxy->lamps = wbm_alloc(renderer->gpu.allocator, count, sizeof *proxy->lamps);
        if (!wbm_gpu_require(&renderer->gpu, proxy->lamps)) return;
        for (size_t i = 0; i < count; i++) proxy->lamps[i] = wbm_bound_light(&proxy->piece->lights[i]);
    }
    for (size_t i = 0; i < count; i++) wbm_gather_light(renderer, &proxy->lamps[i]);
}

/* A town's pieces do not stay in the cache from frame to frame, and waiting for each in turn is most of the work. */
static void prefetch(const wbm_piece_proxy *proxy) {
    __builtin_prefetch(proxy->drawable);
    if (proxy->drawable) __builtin_prefetch(proxy->drawable->submeshes);
    for (size_t i = 0; i < proxy->batches.list.count; i++) __builtin_prefetch(&proxy->batches.list.items[i]);
    for (size_t i = 0; proxy->lamps && i < proxy->lamp_count; i++) __builtin_prefetch(&proxy->lamps[i]);
}

void wbm_roads_gather(wbm_renderer *renderer) {
    const wbm_roads *roads = &renderer->roads;
    const float lit_range = renderer->atmosphere.lamps > 0 ? INFINITY
                            : roads->roofs.count           ? (float)WBM_SKY_OCCLUSION_RADIUS
                                                           : 0;
    const unsigned low_passes = wbm_passes_for(renderer, LOW_SHAPE, 0);
    for (size_t i = 0; i < roads->pieces.count; i++) {
        wbm_piece_proxy *proxy = &roads->pieces.items[i];
        if (i + LOOK_AHEAD < roads->pieces.count) prefetch(&proxy[LOOK_AHEAD]);
        if (proxy->light_range > 0 && proxy->distance < lit_range) gather_lights(renderer, proxy);
        /* Kerbs and rails are too low to show in the coarse shadow maps, but a bridge is not. */
        const unsigned own = proxy->has_roof ? ~(unsigned)WBM_PASS_BIT(WBM_PASS_GROUND) : low_passes;
        const unsigned wanted = own | WBM_CASCADE_BITS;
        const unsigned passes = wbm_viewpoint_cull(&renderer->view, &proxy->box, WBM_LAND_DROP, wanted);
        if (!passes || !upload_piece(renderer, proxy)) continue;
        renderer->gpu.stats.pieces += passes & WBM_PASS_BIT(WBM_PASS_CAMERA);
        for (size_t k = 0; k < proxy->batches.list.count; k++) {
            const wbm_instance_batch *batch = &proxy->batches.list.items[k];
            if (batch->drawable == proxy->drawable) {
                wbm_gather_lod(renderer, batch, passes & own, 0);
            } else {
                wbm_gather_batch(renderer, batch, passes, proxy->distance);
            }
        }
    }
}

void wbm_roads_free(wbm_renderer *renderer) {
    wbm_roads *roads = &renderer->roads;
    for (size_t i = 0; i < roads->pieces.count; i++) free_piece(&renderer->cache, &roads->pieces.items[i]);
    if (roads->snapshot) wbm_snapshot_release(roads->snapshot);
    WBM_ARRAY_FREE(renderer->gpu.allocator, &roads->pieces);
    WBM_ARRAY_FREE(renderer->gpu.allocator, &roads->incoming);
    WBM_ARRAY_FREE(renderer->gpu.allocator, &roads->roofs);
}
