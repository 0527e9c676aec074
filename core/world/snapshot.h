/* A snapshot from the inside. A commit starts from a copy of the last one, which costs a few counts, and edits it. */
#pragma once

#include "network/links.h"
#include "registry/context.h"
#include "world/chunks/chunks.h"
#include "world/decor/decor.h"
#include "world/laid_map.h"
#include "world/land/land.h"
#include "world/lots/lots.h"

#include <pthread.h>

/* Metres around the roads and the placed models. */
#define WBM_AREA_MARGIN 64.0

enum { WBM_RECENT_PIECES = 64 };

/* Counted. */
typedef struct wbm_build_count {
    wbm_counted counted;
    const wbm_allocator *allocator;
    atomic_size_t patches;
} wbm_build_count;

struct wbm_snapshot {
    wbm_counted counted;
    wbm_context *context;
    uint64_t serial;
    wbm_world_desc settings;
    wbm_laid_map map;
    double commit_seconds;  /* Since the world began. */
    wbm_build_count *built; /* Shared by all of the world's snapshots. */
    wbm_land land;
    wbm_network network;
    wbm_decor_set decor;
    wbm_plot_index lot_rows;           /* wbm_lot_row by the id of its decor. */
    wbm_table chunks[WBM_LAYER_COUNT]; /* wbm_chunk_slot by its key. */

    /* The last pieces that wbm_node_piece has built, as a junction's lanes ask for its ground in turn. */
    _Atomic(void *) recent[WBM_RECENT_PIECES];
    atomic_size_t recent_count;
    pthread_mutex_t lock;
    wbm_table lent_props; /* By road, under that lock. */
};

/* WBM_ERROR_STALE if the snapshot has no such road. */
wbm_status wbm_snapshot_planned_road(const wbm_snapshot *snapshot, wbm_road road, const wbm_planned_road **planned,
                                     wbm_error *error);

/* For a call that cannot fail: logs why it has left something out. */
void wbm_snapshot_log_failure(const wbm_snapshot *snapshot, const char *call, const wbm_error *error);

/* The first snapshot of a world, or with `last` a draft of the next one. NULL when out of memory. */
wbm_snapshot *wbm_snapshot_draft(wbm_context *context, const wbm_snapshot *last);

/* All that has been edited since the last commit. */
typedef struct wbm_world_edit {
    const wbm_road_change *roads;
    size_t road_count;
    const wbm_table *junction_settings;
    const wbm_land_plan *land;
    const wbm_decor_plan *decor;
} wbm_world_edit;

/* Brings the plan of a draft that was made from `last` up to date. After a failure it is fit only to be released. */
wbm_status wbm_snapshot_plan(wbm_snapshot *draft, const wbm_snapshot *last, const wbm_world_edit *edit,
                             wbm_error *error);

/* For an edit that names a thing which the world does not have. */
#define wbm_fail_stale(error) wbm_fail(error, WBM_ERROR_STALE, "", "it has been removed, or belongs to another world")

/* What the next commit hands to wbm_land_commit. The owning thread edits it in place, and then says so. */
wbm_land_plan *wbm_world_land_plan(wbm_world *world);
void wbm_world_land_plan_changed(wbm_world *world);
/* So that the roads which read the ground or the water there are laid again. */
void wbm_world_ground_changed(wbm_world *world, wbm_area area);
