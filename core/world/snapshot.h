/* A snapshot from the inside. A commit starts from a copy of the last one, which costs a few counts, and edits it. */
#pragma once

#include "network/network.h"
#include "registry/context.h"
#include "world/decor/decor.h"
#include "world/laid_map.h"
#include "world/land/land.h"
#include "world/piece.h"

/* Metres around the roads and the placed models. */
#define WBM_AREA_MARGIN 64.0

struct wbm_snapshot {
    wbm_counted counted;
    wbm_context *context;
    uint64_t serial;
    wbm_world_desc settings;
    wbm_laid_map map;
    wbm_stats stats;   /* Those of the roads. */
    size_t head_count; /* Of signals. */
    wbm_land land;
    wbm_table pieces; /* A grid of wbm_bound_piece. */
    wbm_table bound;  /* Those of roads and junctions, by their bindings' ids. */
    wbm_network network;
    wbm_decor_set decor;
};

/* NULL if there is none. */
static inline const wbm_bound_piece *wbm_snapshot_bound_piece(const wbm_snapshot *snapshot, uint64_t binding) {
    return wbm_table_get(&snapshot->bound, binding);
}

/* WBM_ERROR_STALE if the snapshot has no such road. */
wbm_status wbm_snapshot_built_road(const wbm_snapshot *snapshot, wbm_road road, const wbm_built_road **built,
                                   wbm_error *error);

/* The first snapshot of a world, or with `last` a draft of the next one. NULL when out of memory. */
wbm_snapshot *wbm_snapshot_draft(wbm_context *context, const wbm_snapshot *last);

/* Brings the draft's roads, their pieces and then its land up to date. */
wbm_status wbm_snapshot_build(wbm_snapshot *draft, const wbm_road_change *changes, size_t count,
                              const wbm_table *junction_settings, const wbm_land_plan *plan, wbm_error *error);

/* While a commit builds the snapshot. After a failure it is fit only to be released. */
wbm_status wbm_snapshot_add_piece(wbm_snapshot *draft, const wbm_bound_piece *piece, wbm_error *error);
wbm_status wbm_snapshot_remove_piece(wbm_snapshot *draft, const wbm_bound_piece *piece, wbm_error *error);

/* What the next commit hands to wbm_land_commit. The owning thread edits it in place, and then says so. */
wbm_land_plan *wbm_world_land_plan(wbm_world *world);
void wbm_world_land_plan_changed(wbm_world *world);
/* So that the roads which may bridge a water there are laid again. */
void wbm_world_water_changed(wbm_world *world, wbm_area area);
