/* The pieces' part of a frame: roads, junctions and structures, with their props and lights. */
#include "render/renderer.h"

/* Past this many bytes in a frame, pieces wait for the next. */
#define UPLOAD_BUDGET ((size_t)8 << 20)
/* Metres: the size that a road's own shapes are taken to have. */
#define LOW_SHAPE 2.5f
enum { LOOK_AHEAD = 4 };

static void free_piece(wbm_store *store, wbm_shown_piece *shown) {
    wbm_flocks_free(store, &shown->flocks);
    wbm_drawable_destroy(store, shown->drawable);
    wbm_free(store->gpu->allocator, shown->lamps);
}

static bool list_piece(void *user, const wbm_piece *piece) {
    wbm_renderer *renderer = user;
    return WBM_GPU_PUSH(&renderer->gpu, &renderer->roads.incoming,
                        (wbm_shown_piece){.serial = piece->serial, .piece = piece});
}

static int compare_pieces(const void *a, const void *b) {
    return WBM_COMPARE(((const wbm_shown_piece *)a)->serial, ((const wbm_shown_piece *)b)->serial);
}

static void measure_piece(wbm_shown_piece *shown) {
    shown->bounds = shown->piece->bounds;
    shown->lamp_count = shown->piece->light_count;
    for (size_t i = 0; i < shown->piece->light_count; i++) {
        shown->bounds = wbm_bounds_with(shown->bounds, shown->piece->lights[i].position);
        shown->light_range = fmaxf(shown->light_range, (float)shown->piece->lights[i].range);
    }
}

/* Pieces that both snapshots have keep their uploads. */
void wbm_roads_show(wbm_renderer *renderer, wbm_snapshot *snapshot) {
    wbm_roads *roads = &renderer->roads;
    if (snapshot == roads->snapshot || renderer->gpu.failure.status != WBM_OK) return;
    roads->incoming.count = 0;
    if (snapshot) wbm_snapshot_visit_pieces(snapshot, list_piece, renderer);
    if (renderer->gpu.failure.status != WBM_OK) return;

    const wbm_shown_pieces old = roads->pieces, new = roads->incoming;
    wbm_sort(new.items, new.count, sizeof *new.items, compare_pieces);
    for (size_t i = 0, k = 0; i < old.count || k < new.count;) {
        if (k == new.count || (i < old.count && old.items[i].serial < new.items[k].serial)) {
            free_piece(&renderer->store, &old.items[i++]);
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

static bool upload_piece(wbm_renderer *renderer, wbm_shown_piece *shown) {
    if (shown->is_uploaded) return true;
    wbm_store *store = &renderer->store;
    const wbm_piece *piece = shown->piece;
    if (!renderer->waits && renderer->gpu.stats.uploaded_bytes > UPLOAD_BUDGET) {
        renderer->gpu.stats.complete = false;
        return false;
    }
    wbm_flocks_clear(store, &shown->flocks);
    if (piece->mesh.id) {
        if (!shown->drawable) {
            shown->drawable = wbm_drawable_create(store, piece->mesh, piece->materials, piece->material_count);
        }
        const wbm_vec3 origin = wbm_mesh_get(renderer->gpu.registry, piece->mesh)->origin;
        const wbm_transform moved = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, origin};
        wbm_flocks_add(store, &shown->flocks, &(wbm_copy){shown->drawable, &moved, .seed = (uint32_t)piece->serial});
    }
    for (size_t i = 0; i < piece->instance_count; i++) {
        const wbm_instance *instance = &piece->instances[i];
        wbm_flocks_add(store, &shown->flocks,
                       &(wbm_copy){wbm_store_model(store, instance->model), &instance->transform});
    }
    shown->has_roof = shown->drawable && shown->drawable->mesh->roof.low.x <= shown->drawable->mesh->roof.high.x;
    shown->is_uploaded = wbm_flocks_upload(store, &shown->flocks);
    return shown->is_uploaded;
}

float wbm_roads_survey(wbm_renderer *renderer) {
    wbm_roads *roads = &renderer->roads;
    float nearest = INFINITY;
    roads->roofs.count = 0;
    for (size_t i = 0; i < roads->pieces.count; i++) {
        wbm_shown_piece *shown = &roads->pieces.items[i];
        shown->box = wbm_viewpoint_box(&renderer->view, shown->bounds);
        shown->distance = wbm_box_distance(&shown->box);
        if (shown->distance >= nearest && shown->distance >= WBM_COVER_RADIUS) continue;
        if (!wbm_viewpoint_sees(&renderer->view, &shown->box)) {
            /* A camera that looks down at a tunnel's floor sees none of its lining. */
            if (shown->distance > 0) continue;
        } else if (shown->distance < nearest) {
            nearest = shown->distance;
        }
        if (shown->distance < WBM_COVER_RADIUS && upload_piece(renderer, shown) && shown->has_roof) {
            WBM_GPU_PUSH(&renderer->gpu, &roads->roofs, shown->drawable->mesh->roof);
        }
    }
    return nearest;
}

static void gather_lights(wbm_renderer *renderer, wbm_shown_piece *shown) {
    wbm_box reach = shown->box;
    for (int i = 0; i < 3; i++) reach.half[i] += shown->light_range;
    if (!wbm_viewpoint_sees(&renderer->view, &reach)) return;
    const size_t count = shown->lamp_count;
    if (!shown->lamps) {
        shown->lamps = wbm_alloc(renderer->gpu.allocator, count, sizeof *shown->lamps);
        if (!wbm_gpu_require(&renderer->gpu, shown->lamps)) return;
        for (size_t i = 0; i < count; i++) shown->lamps[i] = wbm_lamp_of(&shown->piece->lights[i]);
    }
    for (size_t i = 0; i < count; i++) wbm_gather_lamp(renderer, &shown->lamps[i]);
}

/* A town's pieces do not stay in the cache from frame to frame, and waiting for each in turn is most of the work. */
static void prefetch(const wbm_shown_piece *shown) {
    __builtin_prefetch(shown->drawable);
    if (shown->drawable) __builtin_prefetch(shown->drawable->runs);
    for (size_t i = 0; i < shown->flocks.list.count; i++) __builtin_prefetch(&shown->flocks.list.items[i]);
    for (size_t i = 0; shown->lamps && i < shown->lamp_count; i++) __builtin_prefetch(&shown->lamps[i]);
}

void wbm_roads_gather(wbm_renderer *renderer) {
    const wbm_roads *roads = &renderer->roads;
    const float lit_range = renderer->air.lamps > 0 ? INFINITY : roads->roofs.count ? (float)WBM_COVER_RADIUS : 0;
    const unsigned low_passes = wbm_passes_for(renderer, LOW_SHAPE, 0);
    for (size_t i = 0; i < roads->pieces.count; i++) {
        wbm_shown_piece *shown = &roads->pieces.items[i];
        if (i + LOOK_AHEAD < roads->pieces.count) prefetch(&shown[LOOK_AHEAD]);
        if (shown->light_range > 0 && shown->distance < lit_range) gather_lights(renderer, shown);
        /* Kerbs and rails are too low to show in the coarse shadow maps, but a bridge is not. */
        const unsigned own = shown->has_roof ? ~(unsigned)WBM_PASS_BIT(WBM_PASS_GROUND) : low_passes;
        const unsigned wanted = own | WBM_CASCADE_BITS;
        const unsigned passes = wbm_viewpoint_cull(&renderer->view, &shown->box, WBM_LAND_DROP, wanted);
        if (!passes || !upload_piece(renderer, shown)) continue;
        renderer->gpu.stats.pieces += passes & WBM_PASS_BIT(WBM_PASS_CAMERA);
        for (size_t k = 0; k < shown->flocks.list.count; k++) {
            const wbm_flock *flock = &shown->flocks.list.items[k];
            if (flock->drawable == shown->drawable) {
                wbm_gather_level(renderer, flock, passes & own, 0);
            } else {
                wbm_gather_flock(renderer, flock, passes, shown->distance);
            }
        }
    }
}

void wbm_roads_free(wbm_renderer *renderer) {
    wbm_roads *roads = &renderer->roads;
    for (size_t i = 0; i < roads->pieces.count; i++) free_piece(&renderer->store, &roads->pieces.items[i]);
    if (roads->snapshot) wbm_snapshot_release(roads->snapshot);
    WBM_ARRAY_FREE(renderer->gpu.allocator, &roads->pieces);
    WBM_ARRAY_FREE(renderer->gpu.allocator, &roads->incoming);
    WBM_ARRAY_FREE(renderer->gpu.allocator, &roads->roofs);
}
