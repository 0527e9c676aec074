/* The streaming view: has the workers build the tiles that a quadtree wants, and hands them over.
 *
 * Each snapshot gets a tree of its own. A new one is filled behind the one that is shown, mostly from the cache, and
 * takes its place at once: so roads and the ground under them always change in the same frame. */
#include "base/assert.h"
#include "base/error.h"
#include "terrain/quadtree.h"
#include "world/snapshot.h"

#include <pthread.h>

/* Seconds. A node opens or closes no faster than this, but at any frame rate by a step between these two. */
#define MORPH_TIME 0.25
#define LEAST_STEP (1.0 / 32)
#define GREATEST_STEP 0.25
/* Seconds for which the old ground stays while a different terrain is still coarse. */
#define PATIENCE 0.5
/* Seconds that an update spends on building where there are no workers. */
#define OWN_WORK 0.004
/* A camera that moves further in one update, in cells, has jumped: there is nothing to morph from. */
#define JUMP_CELLS 256.0
#define MAX_RANGE 1e7

typedef struct stage {
    wbm_snapshot *snapshot; /* NULL in a stage that is not in use. */
    wbm_quadtree tree;
    bool snaps; /* Until it first has all that it wants, nodes open at once. */
    double began;
} stage;

struct wbm_terrain_view {
    wbm_context *context;
    wbm_terrain_view_desc settings;
    stage shown, coming;
    double last_update;
    bool is_settled;
    wbm_quadtree_nodes leaves;
    wbm_view_tile_list tiles;
    WBM_ARRAY(wbm_tile) arrivals; /* Each with a count. */
    wbm_quadtree_nodes waiting;   /* The working stage's nodes that have not arrived, the most urgent last. */

    wbm_job job;
    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t built;
    wbm_quadtree_nodes queue; /* Empty while a tree is being changed. */
    wbm_snapshot *queued_for;
    int building;
    wbm_error failure;
};

static bool build_next(void *user) {
    wbm_terrain_view *view = user;
    pthread_mutex_lock(&view->lock);
    wbm_quadtree_node *node = view->queue.count ? wbm_hold(view->queue.items[--view->queue.count]) : NULL;
    wbm_snapshot *snapshot = node ? wbm_snapshot_retain(view->queued_for) : NULL;
    if (node) node->is_building = true;
    view->building += node != NULL;
    pthread_mutex_unlock(&view->lock);
    if (!node) return false;

    wbm_error error;
    wbm_tile tile = {0};
    const wbm_status status =
        wbm_landscape_tile(&snapshot->land.landscape, node->place, &node->cancelled, &tile, &error);
    wbm_snapshot_release(snapshot);

    pthread_mutex_lock(&view->lock);
    if (status == WBM_OK) node->tile = tile;
    if (status != WBM_OK && status != WBM_ERROR_CANCELLED) view->failure = error;
    node->is_building = false;
    wbm_drop(node);
    view->building--;
    pthread_cond_broadcast(&view->built);
    pthread_mutex_unlock(&view->lock);
    return true;
}

wbm_status wbm_terrain_view_create(wbm_context *context, const wbm_terrain_view_desc *desc, wbm_terrain_view **view,
                                   wbm_error *error) {
    wbm_terrain_view_desc settings = desc ? *desc : (wbm_terrain_view_desc){0};
    settings.range = wbm_nonzero_or(settings.range, 16000);
    settings.detail = wbm_nonzero_or(settings.detail, 2.5);
    settings.arrivals = settings.arrivals ? settings.arrivals : 48;
    WBM_TRY(wbm_check_positive(settings.range, MAX_RANGE, "range", error));
    WBM_TRY(wbm_check_range(settings.detail, 2.25, 16, "detail", error));
    wbm_terrain_view *made = WBM_NEW(context->allocator, wbm_terrain_view);
    if (!made) return wbm_fail_memory(error);
    made->context = context;
    made->settings = settings;
    made->job = (wbm_job){.step = build_next, .user = made};
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->built, NULL);
    *view = made;
    return WBM_OK;
}

static void close_stage(stage *old) {
    if (!old->snapshot) return;
    wbm_quadtree_free(&old->tree);
    wbm_snapshot_release(old->snapshot);
    *old = (stage){0};
}

static void empty_queue(wbm_terrain_view *view) {
    pthread_mutex_lock(&view->lock);
    view->queue.count = 0;
    pthread_mutex_unlock(&view->lock);
}

static void forget_arrivals(wbm_terrain_view *view) {
    for (size_t i = 0; i < view->arrivals.count; i++)
        wbm_resource_release(view->context->registry, view->arrivals.items[i].id);
    view->arrivals.count = 0;
}

void wbm_terrain_view_destroy(wbm_terrain_view *view) {
    if (!view) return;
    const wbm_allocator *allocator = view->context->allocator;
    empty_queue(view);
    close_stage(&view->coming);
    close_stage(&view->shown);
    wbm_pool_stop(view->context->pool, &view->job);
    forget_arrivals(view);
    WBM_ARRAY_FREE(allocator, &view->leaves);
    WBM_ARRAY_FREE(allocator, &view->tiles);
    WBM_ARRAY_FREE(allocator, &view->arrivals);
    WBM_ARRAY_FREE(allocator, &view->waiting);
    WBM_ARRAY_FREE(allocator, &view->queue);
    pthread_cond_destroy(&view->built);
    pthread_mutex_destroy(&view->lock);
    wbm_free(allocator, view);
}

static const wbm_terrain *terrain_of(const wbm_snapshot *snapshot) {
    return snapshot ? snapshot->land.landscape.terrain : NULL;
}

static bool have_one_terrain(const wbm_snapshot *a, const wbm_snapshot *b) {
    return terrain_of(a) && terrain_of(b) && terrain_of(a)->hash == terrain_of(b)->hash;
}

/* A snapshot of the same terrain waits its turn, or a road that is being dragged would never show. */
static void follow_snapshot(wbm_terrain_view *view, wbm_snapshot *snapshot, wbm_vec3 camera, bool at_once) {
    if (snapshot == view->coming.snapshot) return;
    if (!at_once && have_one_terrain(snapshot, view->coming.snapshot)) return;
    close_stage(&view->coming);
    if (snapshot == view->shown.snapshot) return;
    const double cell = terrain_of(snapshot) ? terrain_of(snapshot)->cell : 0;
    view->coming = (stage){wbm_snapshot_retain(snapshot),
                           {view->context, cell, view->settings.range, view->settings.detail, .camera = camera},
                           true,
                           wbm_clock_now()};
}

static int compare_urgency(const void *first, const void *second) {
    return WBM_COMPARE((*(wbm_quadtree_node *const *)second)->urgency, (*(wbm_quadtree_node *const *)first)->urgency);
}

static bool list_waiting(wbm_terrain_view *view, const wbm_quadtree *tree) {
    view->waiting.count = 0;
    if (!WBM_RESERVE(view->context->allocator, &view->waiting, tree->nodes.count)) return false;
    for (int level = 0; level <= tree->top; level++) {
        for (size_t i = 0; i < tree->levels[level].count; i++) {
            wbm_quadtree_node *node = tree->levels[level].items[i];
            if (!node->data) view->waiting.items[view->waiting.count++] = node;
        }
    }
    wbm_sort((void *)view->waiting.items, view->waiting.count, sizeof *view->waiting.items, compare_urgency);
    return true;
}

/* Takes in built tiles, up to `limit` arrivals in all, and queues those that nobody has begun. Gives how many it took.
 */
static size_t take_in_and_queue(wbm_terrain_view *view, const stage *working, size_t limit) {
    size_t taken = 0;
    WBM_ASSERT(view->queue.count == 0 && view->queue.capacity >= view->waiting.count);
    view->queued_for = working->snapshot;
    for (size_t i = view->waiting.count; i-- > 0;) {
        wbm_quadtree_node *node = view->waiting.items[i];
        if (!node->tile.id) continue;
        const wbm_quadtree_node *shown = wbm_quadtree_find(&view->shown.tree, node->place);
        if (!shown || !shown->data || shown->tile.id != node->tile.id) {
            if (view->arrivals.count >= limit) continue;
            wbm_resource_retain(view->context->registry, node->tile.id);
            view->arrivals.items[view->arrivals.count++] = node->tile;
        }
        node->data = wbm_tile_get(view->context->registry, node->tile);
        taken++;
    }
    for (size_t i = 0; i < view->waiting.count; i++) {
        wbm_quadtree_node *node = view->waiting.items[i];
        if (!node->tile.id && !node->is_building) view->queue.items[view->queue.count++] = node;
    }
    return taken;
}

typedef struct frame_update {
    wbm_vec3 camera;
    float step;
    bool finishes;
    size_t pending;
    bool changed;
} frame_update;

static wbm_status stream(wbm_terrain_view *view, stage *working, frame_update *now, wbm_error *error) {
    const wbm_allocator *allocator = view->context->allocator;
    const bool is_coming = working == &view->coming;
    /* A coming tree that chased the camera might never be whole. */
    const wbm_vec3 camera = is_coming && !now->finishes ? working->tree.camera : now->camera;
    working->snaps |= now->finishes || wbm_distance(camera, working->tree.camera) >
                                           JUMP_CELLS * working->tree.cell + fabs(camera.y - working->tree.camera.y);
    const wbm_quadtree *earlier =
        is_coming && have_one_terrain(working->snapshot, view->shown.snapshot) ? &view->shown.tree : NULL;
    if (!wbm_quadtree_aim(&working->tree, camera, earlier) || !list_waiting(view, &working->tree) ||
        !WBM_RESERVE(allocator, &view->arrivals, view->waiting.count)) {
        return wbm_fail_memory(error);
    }
    pthread_mutex_lock(&view->lock);
    wbm_status status =
        WBM_RESERVE(allocator, &view->queue, view->waiting.count) ? view->failure.status : wbm_fail_memory(error);
    if (view->failure.status != WBM_OK && error) *error = view->failure;
    view->failure.status = WBM_OK;
    const size_t taken =
        status == WBM_OK ? take_in_and_queue(view, working, now->finishes ? SIZE_MAX : view->settings.arrivals) : 0;
    pthread_mutex_unlock(&view->lock);
    WBM_TRY(status);

    now->pending = view->waiting.count - taken;
    now->changed = wbm_quadtree_advance(&working->tree, working->snaps ? 1 : now->step) || taken > 0;
    working->snaps &= now->pending > 0 || now->changed;
    return WBM_OK;
}

static bool has_all_roots(const wbm_quadtree *tree) {
    for (size_t i = 0; i < tree->levels[tree->top].count; i++) {
        if (!tree->levels[tree->top].items[i]->data) return false;
    }
    return true;
}

static bool may_take_over(const wbm_terrain_view *view, const frame_update *now) {
    if (now->pending == 0) return true;
    if (have_one_terrain(view->coming.snapshot, view->shown.snapshot) || !has_all_roots(&view->coming.tree))
        return false;
    return !terrain_of(view->shown.snapshot) || wbm_clock_now() - view->coming.began > PATIENCE;
}

static wbm_status advance(wbm_terrain_view *view, wbm_snapshot *snapshot, frame_update *now, wbm_error *error) {
    empty_queue(view);
    follow_snapshot(view, snapshot, now->camera, now->finishes);
    stage *working = view->coming.snapshot ? &view->coming : &view->shown;
    now->pending = 0;
    now->changed = false;
    if (terrain_of(working->snapshot)) WBM_TRY(stream(view, working, now, error));
    if (view->coming.snapshot && may_take_over(view, now)) {
        close_stage(&view->shown);
        view->shown = view->coming;
        view->coming = (stage){0};
        now->changed |= terrain_of(view->shown.snapshot) != NULL;
    }
    if (now->pending)
        wbm_pool_start(view->context->pool, &view->job, wbm_context_workers(view->context) - now->finishes);
    return WBM_OK;
}

static void help_until_built(wbm_terrain_view *view) {
    while (build_next(view)) {}
    pthread_mutex_lock(&view->lock);
    while (view->building > 0) pthread_cond_wait(&view->built, &view->lock);
    pthread_mutex_unlock(&view->lock);
}

static wbm_status work_towards(wbm_terrain_view *view, wbm_snapshot *snapshot, frame_update *now, wbm_error *error) {
    view->is_settled = false;
    WBM_TRY(advance(view, snapshot, now, error));
    while (now->finishes && (now->pending || now->changed)) {
        help_until_built(view);
        WBM_TRY(advance(view, snapshot, now, error));
    }
    while (wbm_context_workers(view->context) == 0 && build_next(view) &&
           wbm_clock_now() - view->last_update < OWN_WORK) {}

    view->tiles.count = 0;
    if (terrain_of(view->shown.snapshot) && !wbm_quadtree_draw(&view->shown.tree, &view->leaves, &view->tiles))
        return wbm_fail_memory(error);
    view->is_settled = !now->pending && !now->changed && view->shown.snapshot == snapshot;
    return WBM_OK;
}

static wbm_status update(wbm_terrain_view *view, wbm_snapshot *snapshot, frame_update now, wbm_terrain_frame *frame,
                         wbm_error *error) {
    WBM_TRY(wbm_check_vec3(now.camera, 1.25 * WBM_MAX_COORDINATE, "camera", error));
    if (!snapshot) return wbm_fail(error, WBM_ERROR_INVALID, "snapshot", "is missing");
    const double time = wbm_clock_now();
    now.step = (float)wbm_clamp((time - view->last_update) / MORPH_TIME, LEAST_STEP, GREATEST_STEP);
    view->last_update = time;
    forget_arrivals(view);
    if (!view->is_settled || snapshot != view->shown.snapshot || !wbm_vec3_equal(now.camera, view->shown.tree.camera))
        WBM_TRY(work_towards(view, snapshot, &now, error));
    *frame = (wbm_terrain_frame){view->shown.snapshot, view->tiles.items, view->tiles.count, view->arrivals.items,
                                 view->arrivals.count, now.pending,       view->is_settled};
    return WBM_OK;
}

wbm_status wbm_terrain_view_update(wbm_terrain_view *view, wbm_snapshot *snapshot, wbm_vec3 camera,
                                   wbm_terrain_frame *frame, wbm_error *error) {
    return update(view, snapshot, (frame_update){camera}, frame, error);
}

wbm_status wbm_terrain_view_finish(wbm_terrain_view *view, wbm_snapshot *snapshot, wbm_vec3 camera,
                                   wbm_terrain_frame *frame, wbm_error *error) {
    return update(view, snapshot, (frame_update){camera, .finishes = true}, frame, error);
}
