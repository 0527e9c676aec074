/* The terrain's layer, and the view that has only that. */
#include "world/stream/terrain_layer.h"

#include "base/error.h"

/* Seconds. A node opens or closes no faster than this, but at any frame rate by a step between these two. */
#define MORPH_TIME 0.25
#define LEAST_STEP (1.0 / 32)
#define GREATEST_STEP 0.25
/* A camera that moves further in one update, in cells, has jumped: there is nothing to morph from. */
#define JUMP_CELLS 256.0
#define MAX_RANGE 1e7

struct wbm_terrain_view {
    wbm_streamer streamer;
    wbm_terrain_layer ground;
};

static wbm_status build_tile(wbm_build_task *task, void *source, wbm_error *error) {
    wbm_quadtree_node *node = (wbm_quadtree_node *)task;
    const wbm_snapshot *snapshot = source;
    wbm_tile tile = {0};
    WBM_TRY(wbm_landscape_tile(&snapshot->land.landscape, node->place, &task->cancelled, &tile, error));
    node->tile = tile;
    return WBM_OK;
}

static void close_stage(wbm_terrain_stage *old) {
    if (old->tree.context) wbm_quadtree_free(&old->tree);
    *old = (wbm_terrain_stage){0};
}

static void begin(wbm_stream_layer *layer, const wbm_streamer *streamer) {
    wbm_terrain_layer *ground = (wbm_terrain_layer *)layer;
    close_stage(&ground->coming);
    const wbm_terrain *terrain = streamer->coming ? streamer->coming->land.landscape.terrain : NULL;
    if (!terrain) return;
    ground->coming = (wbm_terrain_stage){
        {ground->context, terrain->cell, ground->settings.range, ground->settings.detail, .camera = streamer->camera},
        true};
}

static bool list_waiting(wbm_terrain_layer *ground, const wbm_quadtree *tree) {
    ground->waiting.count = 0;
    if (!WBM_RESERVE(ground->context->allocator, &ground->waiting, tree->nodes.count)) return false;
    for (int level = 0; level <= tree->top; level++) {
        for (size_t i = 0; i < tree->levels[level].count; i++) {
            wbm_quadtree_node *node = tree->levels[level].items[i];
            if (!node->data) ground->waiting.items[ground->waiting.count++] = &node->task;
        }
    }
    return true;
}

/* Takes in built tiles, the most urgent first, up to `limit` arrivals in all. Gives how many it took. */
static size_t take_in(wbm_terrain_layer *ground, size_t limit) {
    size_t taken = 0;
    for (size_t i = ground->waiting.count; i-- > 0;) {
        wbm_quadtree_node *node = (wbm_quadtree_node *)ground->waiting.items[i];
        if (!wbm_is_built(&node->task)) continue;
        const wbm_quadtree_node *shown = wbm_quadtree_find(&ground->shown.tree, node->place);
        if (!shown || !shown->data || shown->tile.id != node->tile.id) {
            if (ground->arrivals.count >= limit) continue;
            wbm_resource_retain(ground->context->registry, node->tile.id);
            ground->arrivals.items[ground->arrivals.count++] = node->tile;
        }
        node->data = wbm_tile_get(ground->context->registry, node->tile);
        taken++;
    }
    return taken;
}

static wbm_status stream(wbm_stream_layer *layer, const wbm_streamer *streamer, wbm_error *error) {
    wbm_terrain_layer *ground = (wbm_terrain_layer *)layer;
    wbm_terrain_stage *working = streamer->coming ? &ground->coming : &ground->shown;
    wbm_quadtree *tree = &working->tree;
    layer->pending = 0;
    layer->changed = false;
    if (tree->cell == 0) return WBM_OK;

    const wbm_vec3 camera = wbm_streamer_aim(streamer);
    working->snaps |= streamer->finishes ||
                      wbm_distance(camera, tree->camera) > JUMP_CELLS * tree->cell + fabs(camera.y - tree->camera.y);
    const wbm_quadtree *earlier = wbm_have_one_ground(streamer->coming, streamer->shown) ? &ground->shown.tree : NULL;
    if (!wbm_quadtree_aim(tree, camera, earlier) || !list_waiting(ground, tree) ||
        !WBM_RESERVE(ground->context->allocator, &ground->arrivals, ground->waiting.count)) {
        return wbm_fail_memory(error);
    }
    WBM_TRY(wbm_build_queue_fill(&layer->queue, &ground->waiting, wbm_streamer_working(streamer), error));
    const size_t taken = take_in(ground, streamer->finishes ? SIZE_MAX : ground->settings.arrivals);

    const float step = (float)wbm_clamp(streamer->seconds / MORPH_TIME, LEAST_STEP, GREATEST_STEP);
    layer->pending = ground->waiting.count - taken;
    layer->changed = wbm_quadtree_advance(tree, working->snaps ? 1 : step) || taken > 0;
    working->snaps &= layer->pending > 0 || layer->changed;
    return WBM_OK;
}

static bool has_all_roots(const wbm_stream_layer *layer) {
    const wbm_quadtree *tree = &((const wbm_terrain_layer *)layer)->coming.tree;
    for (size_t i = 0; i < tree->levels[tree->top].count; i++) {
        if (!tree->levels[tree->top].items[i]->data) return false;
    }
    return true;
}

static void take_over(wbm_stream_layer *layer) {
    wbm_terrain_layer *ground = (wbm_terrain_layer *)layer;
    close_stage(&ground->shown);
    ground->shown = ground->coming;
    ground->coming = (wbm_terrain_stage){0};
    layer->changed |= ground->shown.tree.cell != 0;
}

static bool list_tiles(wbm_stream_layer *layer, const wbm_streamer *streamer) {
    (void)streamer;
    wbm_terrain_layer *ground = (wbm_terrain_layer *)layer;
    ground->tiles.count = 0;
    return ground->shown.tree.cell == 0 || wbm_quadtree_draw(&ground->shown.tree, &ground->leaves, &ground->tiles);
}

wbm_status wbm_terrain_layer_open(wbm_terrain_layer *ground, wbm_streamer *streamer, const wbm_terrain_view_desc *desc,
                                  wbm_error *error) {
    static const wbm_layer_calls calls = {begin, stream, has_all_roots, take_over, list_tiles};
    ground->context = streamer->context;
    if (desc) ground->settings = *desc;
    if (!ground->settings.arrivals) ground->settings.arrivals = 48;
    WBM_TRY(wbm_check_view_reach(&ground->settings.range, MAX_RANGE, &ground->settings.detail, error));
    ground->layer.calls = &calls;
    wbm_build_queue_open(&ground->layer.queue, ground->context->allocator, ground->context->pool, build_tile);
    streamer->layers[streamer->layer_count++] = &ground->layer;
    return WBM_OK;
}

void wbm_terrain_layer_forget_arrivals(wbm_terrain_layer *ground) {
    for (size_t i = 0; i < ground->arrivals.count; i++)
        wbm_resource_release(ground->context->registry, ground->arrivals.items[i].id);
    ground->arrivals.count = 0;
}

wbm_terrain_frame wbm_terrain_layer_frame(const wbm_terrain_layer *ground, const wbm_streamer *streamer) {
    return (wbm_terrain_frame){streamer->shown,        ground->tiles.items,    ground->tiles.count,
                               ground->arrivals.items, ground->arrivals.count, ground->layer.pending,
                               streamer->is_settled};
}

void wbm_terrain_layer_free(wbm_terrain_layer *ground) {
    const wbm_allocator *allocator = ground->context->allocator;
    wbm_terrain_layer_forget_arrivals(ground);
    WBM_ARRAY_FREE(allocator, &ground->leaves);
    WBM_ARRAY_FREE(allocator, &ground->tiles);
    WBM_ARRAY_FREE(allocator, &ground->arrivals);
    WBM_ARRAY_FREE(allocator, &ground->waiting);
}

wbm_status wbm_terrain_view_create(wbm_context *context, const wbm_terrain_view_desc *desc, wbm_terrain_view **view,
                                   wbm_error *error) {
    wbm_terrain_view *made = WBM_NEW(context->allocator, wbm_terrain_view);
    if (!made) return wbm_fail_memory(error);
    made->streamer.context = context;
    const wbm_status status = wbm_terrain_layer_open(&made->ground, &made->streamer, desc, error);
    if (status == WBM_OK) {
        *view = made;
    } else {
        wbm_free(context->allocator, made);
    }
    return status;
}

void wbm_terrain_view_destroy(wbm_terrain_view *view) {
    if (!view) return;
    wbm_streamer_close(&view->streamer);
    wbm_terrain_layer_free(&view->ground);
    wbm_free(view->streamer.context->allocator, view);
}

static wbm_status update(wbm_terrain_view *view, wbm_snapshot *snapshot, wbm_vec3 camera, bool finishes,
                         wbm_terrain_frame *frame, wbm_error *error) {
    wbm_terrain_layer_forget_arrivals(&view->ground);
    WBM_TRY(wbm_streamer_update(&view->streamer, snapshot, camera, finishes, error));
    *frame = wbm_terrain_layer_frame(&view->ground, &view->streamer);
    return WBM_OK;
}

wbm_status wbm_terrain_view_update(wbm_terrain_view *view, wbm_snapshot *snapshot, wbm_vec3 camera,
                                   wbm_terrain_frame *frame, wbm_error *error) {
    return update(view, snapshot, camera, false, frame, error);
}

wbm_status wbm_terrain_view_finish(wbm_terrain_view *view, wbm_snapshot *snapshot, wbm_vec3 camera,
                                   wbm_terrain_frame *frame, wbm_error *error) {
    return update(view, snapshot, camera, true, frame, error);
}
