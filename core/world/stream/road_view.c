/* The view of roads: a layer that has the workers build the cells that a tree wants, and perhaps the terrain's too. */
#include "base/error.h"
#include "world/stream/cell_tree.h"
#include "world/stream/terrain_layer.h"

#define MAX_RANGE 128000.0
/* Metres. A camera that has moved less wants the same cells, near enough: the first level begins 576 m away. */
#define LEAST_MOVE 24.0
/* Levels that merely trade places are in no hurry. An update hands over this share of those that are built, or else
 * that share of its limit, so that no frame pays for a whole cell. */
enum { BACKLOG_SHARE = 8, LEAST_SHARE = 32 };
/* So many lengths of road give the guess at a world's heights. They come in a hundred or so stretches from all over it.
 */
enum { SAMPLED_PROXIES = 4096 };

struct wbm_road_view {
    wbm_stream_layer layer;
    wbm_streamer streamer;
    wbm_terrain_layer ground; /* All zero unless it was asked for. */
    wbm_road_view_desc settings;
    wbm_cell_store store;
    wbm_handover handover;
    wbm_cell_tree shown, coming;
    wbm_vec3 listed_for; /* The camera at which the shown tree was last aimed and listed, if `is_listed`. */
    bool is_listed;
    wbm_cell_nodes drawn;
    WBM_ARRAY(wbm_view_cell) cells;
    WBM_ARRAY(wbm_view_piece *) pieces; /* Those of the cells that have sides, one after another. */
};

static wbm_status build_cell(wbm_build_task *task, void *source, wbm_error *error) {
    wbm_cell_node *node = (wbm_cell_node *)task;
    return wbm_cell_get(source, node->place, &task->cancelled, &node->cell, error);
}

static wbm_range guess_heights(const wbm_snapshot *snapshot) {
    wbm_range heights = {INFINITY, -INFINITY};
    wbm_table_cursor cursor = {0};
    const wbm_table_entry *entry = NULL;
    for (int i = 0; i < SAMPLED_PROXIES && (entry = wbm_table_next(&snapshot->network.proxies, &cursor)); i++) {
        heights = wbm_range_union(heights, ((const wbm_proxy *)entry->object)->heights);
    }
    return heights.from <= heights.to ? heights : (wbm_range){-INFINITY, INFINITY};
}

static void begin(wbm_stream_layer *layer, const wbm_streamer *streamer) {
    wbm_road_view *view = (wbm_road_view *)layer;
    wbm_cell_tree_free(&view->coming);
    if (!streamer->coming) return;
    view->coming = (wbm_cell_tree){&view->store, &view->handover, view->settings.range, view->settings.detail,
                                   guess_heights(streamer->coming)};
}

static size_t limit_of(const wbm_road_view *view, const wbm_cell_tree *tree) {
    const size_t most = view->settings.arrivals;
    if (view->streamer.finishes) return SIZE_MAX;
    if (view->streamer.coming) return most;
    size_t backlog = 0;
    for (size_t i = 0; i < tree->waiting.count; i++) {
        const wbm_cell_node *node = (const wbm_cell_node *)tree->waiting.items[i];
        if (!wbm_is_built(&node->task) || !node->cell) continue;
        for (size_t k = node->piece_count; k < node->cell->pieces.count; k++)
            backlog += wbm_piece_weight(node->cell->pieces.items[k].piece);
    }
    const size_t wanted =
        backlog / BACKLOG_SHARE > most / LEAST_SHARE ? backlog / BACKLOG_SHARE : most / LEAST_SHARE + 1;
    return wanted < most ? wanted : most;
}

static wbm_status take_in_and_aim(wbm_road_view *view, wbm_cell_tree *tree, wbm_error *error) {
    const size_t limit = limit_of(view, tree);
    for (size_t i = tree->waiting.count; i-- > 0;) {
        wbm_cell_node *node = (wbm_cell_node *)tree->waiting.items[i];
        if (!wbm_is_built(&node->task) || node->has_arrived) continue;
        view->is_listed = false;
        WBM_TRY(wbm_cell_tree_take_in(tree, node, limit, error));
    }
    if (view->is_listed) return WBM_OK;
    const wbm_streamer *streamer = &view->streamer;
    return wbm_cell_tree_aim(tree, wbm_streamer_aim(streamer), streamer->finishes) ? WBM_OK : wbm_fail_memory(error);
}

static wbm_status stream(wbm_stream_layer *layer, const wbm_streamer *streamer, wbm_error *error) {
    wbm_road_view *view = (wbm_road_view *)layer;
    wbm_cell_tree *tree = streamer->coming ? &view->coming : &view->shown;
    view->is_listed &=
        !streamer->coming && !streamer->finishes && wbm_distance(streamer->camera, view->listed_for) < LEAST_MOVE;
    WBM_TRY(take_in_and_aim(view, tree, error));
    layer->pending = tree->waiting.count;
    layer->changed = false;
    return wbm_build_queue_fill(&layer->queue, &tree->waiting, wbm_streamer_working(streamer), error);
}

static void take_over(wbm_stream_layer *layer) {
    wbm_road_view *view = (wbm_road_view *)layer;
    wbm_cell_tree_free(&view->shown);
    view->shown = view->coming;
    view->coming = (wbm_cell_tree){0};
}

/* Leaves out the pieces that do not suit the cell's neighbours. The view has room for the others. */
static void choose_pieces(wbm_road_view *view, const wbm_cell_node *node, wbm_view_cell *cell) {
    bool is_far[4] = {false};
    for (unsigned side = 1; side < 4; side++)
        is_far[side] = wbm_cell_tree_draws_whole(&view->shown, wbm_cell_beside(node->place, side));
    wbm_view_piece **chosen = &view->pieces.items[view->pieces.count];
    cell->pieces = chosen;
    cell->piece_count = 0;
    for (size_t k = 0; k < node->piece_count; k++) {
        const wbm_cell_piece *piece = &node->cell->pieces.items[k];
        if (piece->is_for_far == is_far[piece->side]) chosen[cell->piece_count++] = node->pieces[k];
    }
    view->pieces.count += cell->piece_count;
}

static bool list_cells(wbm_stream_layer *layer, const wbm_streamer *streamer) {
    wbm_road_view *view = (wbm_road_view *)layer;
    const wbm_allocator *allocator = streamer->context->allocator;
    if (view->is_listed) return true;
    view->cells.count = view->pieces.count = 0;
    if (!wbm_cell_tree_list(&view->shown, &view->drawn)) return false;
    size_t total = 0;
    for (size_t i = 0; i < view->drawn.count; i++) total += view->drawn.items[i]->piece_count;
    if (!WBM_RESERVE(allocator, &view->cells, view->drawn.count) || !WBM_RESERVE(allocator, &view->pieces, total))
        return false;
    for (size_t i = 0; i < view->drawn.count; i++) {
        const wbm_cell_node *node = view->drawn.items[i];
        wbm_view_cell cell = {node->place, node->cell->bounds, node->pieces, node->piece_count};
        if (node->cell->has_sides) choose_pieces(view, node, &cell);
        if (cell.piece_count) view->cells.items[view->cells.count++] = cell;
    }
    view->listed_for = streamer->camera;
    view->is_listed = !layer->changed && !streamer->coming;
    return true;
}

static wbm_status open_view(wbm_road_view *view, wbm_context *context, wbm_error *error) {
    static const wbm_layer_calls calls = {begin, stream, NULL, take_over, list_cells};
    wbm_road_view_desc *settings = &view->settings;
    if (!settings->arrivals) settings->arrivals = 150000;
    WBM_TRY(wbm_check_view_reach(&settings->range, MAX_RANGE, &settings->detail, error));
    view->streamer.context = context;
    if (settings->terrain) {
        WBM_TRY(wbm_within(wbm_terrain_layer_open(&view->ground, &view->streamer, settings->terrain, error), error,
                           "terrain", WBM_NO_INDEX));
    }
    view->handover = (wbm_handover){context->allocator, settings->listener};
    view->store.allocator = context->allocator;
    view->layer.calls = &calls;
    wbm_build_queue_open(&view->layer.queue, context->allocator, context->pool, build_cell);
    view->streamer.layers[view->streamer.layer_count++] = &view->layer;
    return WBM_OK;
}

wbm_status wbm_road_view_create(wbm_context *context, const wbm_road_view_desc *desc, wbm_road_view **view,
                                wbm_error *error) {
    wbm_road_view *made = WBM_NEW(context->allocator, wbm_road_view);
    if (!made) return wbm_fail_memory(error);
    if (desc) made->settings = *desc;
    const wbm_status status = open_view(made, context, error);
    if (status == WBM_OK) {
        *view = made;
    } else {
        wbm_free(context->allocator, made);
    }
    return status;
}

void wbm_road_view_destroy(wbm_road_view *view) {
    if (!view) return;
    const wbm_allocator *allocator = view->streamer.context->allocator;
    wbm_streamer_close(&view->streamer);
    if (view->ground.context) wbm_terrain_layer_free(&view->ground);
    wbm_cell_store_free(&view->store);
    wbm_map_free(&view->handover.pieces, allocator);
    WBM_ARRAY_FREE(allocator, &view->drawn);
    WBM_ARRAY_FREE(allocator, &view->cells);
    WBM_ARRAY_FREE(allocator, &view->pieces);
    wbm_free(allocator, view);
}

static wbm_status update(wbm_road_view *view, wbm_snapshot *snapshot, wbm_vec3 camera, bool finishes,
                         wbm_road_view_frame *frame, wbm_error *error) {
    wbm_terrain_layer_forget_arrivals(&view->ground);
    view->handover.weight = 0;
    WBM_TRY(wbm_streamer_update(&view->streamer, snapshot, camera, finishes, error));
    *frame = (wbm_road_view_frame){view->streamer.shown, view->cells.items, view->cells.count, view->layer.pending,
                                   view->streamer.is_settled};
    if (view->ground.context) frame->terrain = wbm_terrain_layer_frame(&view->ground, &view->streamer);
    return WBM_OK;
}

wbm_status wbm_road_view_update(wbm_road_view *view, wbm_snapshot *snapshot, wbm_vec3 camera,
                                wbm_road_view_frame *frame, wbm_error *error) {
    return update(view, snapshot, camera, false, frame, error);
}

wbm_status wbm_road_view_finish(wbm_road_view *view, wbm_snapshot *snapshot, wbm_vec3 camera,
                                wbm_road_view_frame *frame, wbm_error *error) {
    return update(view, snapshot, camera, true, frame, error);
}
