/* A snapshot from the inside. A commit starts from a copy of the last one, which costs a few counts, and edits it. */
#pragma once

#include "registry/context.h"
#include "world/land.h"
#include "world/piece.h"

struct wbm_snapshot {
    wbm_counted counted;
    wbm_context *context;
    uint64_t serial;
    wbm_world_desc settings;
    wbm_stats stats; /* Those of the roads. */
    wbm_land land;
    wbm_table pieces; /* A grid of wbm_bound_piece. */
    wbm_table roads;  /* wbm_built_road by id. */
};

/* While a commit builds the snapshot. After a failure it is fit only to be released. */
wbm_status wbm_snapshot_add_piece(wbm_snapshot *draft, const wbm_bound_piece *piece, wbm_error *error);
wbm_status wbm_snapshot_remove_piece(wbm_snapshot *draft, const wbm_bound_piece *piece, wbm_error *error);

/* What the next commit hands to wbm_land_commit. The owning thread edits it in place, and then says so. */
wbm_land_plan *wbm_world_land_plan(wbm_world *world);
void wbm_world_land_plan_changed(wbm_world *world);
