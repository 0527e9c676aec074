#include "stream/scenery.h"

/* What one update takes in. Small steps keep objects moving smoothly, since the same thread moves those. */
enum { VERTICES_PER_UPDATE = 20000, TILES_PER_UPDATE = 6 };

static wbm_status add_piece(void *user, wbm_view_piece *arrival, wbm_error *error) {
    (void)error;
    scenery *shown = user;
    group *owner = arrival->user = NEW(group);
    table_put(&shown->pieces, (uintptr_t)arrival, owner);
    piece_add(shown->cache, arrival->piece, owner);
    return WBM_OK;
}

static void remove_piece(void *user, wbm_view_piece *departure) {
    scenery *shown = user;
    group_clear(shown->cache->to, departure->user);
    free(table_remove(&shown->pieces, (uintptr_t)departure));
}

static void show_listed_pieces(scenery *shown) {
    for (size_t i = 0; i < shown->frame.cell_count; i++) {
        const wbm_view_cell *cell = &shown->frame.cells[i];
        for (size_t k = 0; k < cell->piece_count; k++) ((group *)cell->pieces[k]->user)->is_marked = true;
    }
    for (size_t i = 0; i < shown->pieces.entries.count; i++) {
        group *owner = shown->pieces.entries.items[i].value;
        group_show(shown->cache->to, owner, owner->is_marked);
        owner->is_marked = false;
    }
}

static void close_view(scenery *shown) {
    wbm_road_view_destroy(shown->view);
    shown->view = NULL;
    shown->frame = (wbm_road_view_frame){0};
}

wbm_status scenery_update(scenery *shown, wbm_snapshot *snapshot, wbm_vec3 camera, double range, bool finishes,
                          wbm_error *error) {
    if (range != shown->range) close_view(shown);
    shown->range = range;
    const wbm_road_view_desc desc = {.range = range,
                                     .arrivals = VERTICES_PER_UPDATE,
                                     .listener = {add_piece, remove_piece, shown},
                                     .terrain = &(wbm_terrain_view_desc){.range = range, .arrivals = TILES_PER_UPDATE}};
    wbm_status status =
        shown->view ? WBM_OK : wbm_road_view_create(shown->cache->to->context, &desc, &shown->view, error);
    if (status == WBM_OK)
        status = (finishes ? wbm_road_view_finish : wbm_road_view_update)(shown->view, snapshot, camera, &shown->frame,
                                                                          error);
    if (status != WBM_OK) {
        shown->frame = (wbm_road_view_frame){0};
        return status;
    }
    show_listed_pieces(shown);
    terrain_update(&shown->terrain, shown->cache, &shown->frame.terrain);
    water_update(&shown->water, shown->cache, shown->frame.snapshot, camera, range);
    return WBM_OK;
}

void scenery_clear(scenery *shown) {
    close_view(shown);
    table_free(&shown->pieces);
    terrain_update(&shown->terrain, shown->cache, &shown->frame.terrain);
    water_update(&shown->water, shown->cache, NULL, (wbm_vec3){0}, 0);
}
