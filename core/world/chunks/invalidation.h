/* Which chunks a commit gives new slots. */
#pragma once

#include "base/containers/map.h"
#include "world/chunks/chunks.h"

typedef enum wbm_change_kind { WBM_ROAD_CHANGE, WBM_PLOT_CHANGE, WBM_DECOR_CHANGE, WBM_CHANGE_KINDS } wbm_change_kind;

/* The caller sets the first two, and frees it. */
typedef struct wbm_dirty_areas {
    wbm_snapshot *draft;
    wbm_arena *arena;
    bool is_everywhere;                            /* Every chunk may have changed. */
    WBM_ARRAY(wbm_area *) areas[WBM_CHANGE_KINDS]; /* One for all the changes whose middles lie in one chunk. */
    wbm_map by_chunk[WBM_CHANGE_KINDS];
    wbm_map renewed[WBM_LAYER_COUNT];
} wbm_dirty_areas;

/* These run on its arena. */
void wbm_mark_dirty(wbm_dirty_areas *dirty, wbm_change_kind kind, wbm_area area);
/* Once the draft has its plan. It was made from `last`. */
wbm_status wbm_renew_chunks(wbm_dirty_areas *dirty, const wbm_snapshot *last, wbm_error *error);

void wbm_dirty_areas_free(wbm_dirty_areas *dirty);
