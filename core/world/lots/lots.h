/* A snapshot's rows of lots, as a commit has divided them. */
#pragma once

#include "world/decor/decor.h"
#include "world/land/land.h"

/* A commit's stage after the land: divides the rows that were edited or lie by a change, and gives the draft their pads
 * and their models. It runs on the arena of `dirty`. */
wbm_status wbm_lots_commit(const wbm_decor_plan *plan, const wbm_land_plan *land, const wbm_snapshot *last,
                           struct wbm_dirty_areas *dirty, wbm_error *error);

/* In the order of adding. */
wbm_status wbm_lots_visit_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                   void *user, wbm_error *error);
