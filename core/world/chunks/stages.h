/* Runs one stage of a chunk's work, in which each task obtains objects that other threads may want too. */
#pragma once

#include "base/arena.h"
#include "base/weak.h"
#include "jobs/pool.h"

/* Sets `*is_done` unless `effort` had it do without. It may be called again until then. */
typedef wbm_status wbm_stage_task(void *user, size_t index, wbm_effort effort, bool *is_done, wbm_error *error);

/* Within a run on `scratch`. */
wbm_status wbm_run_stage(wbm_pool *pool, wbm_arena *scratch, size_t count, wbm_stage_task *task, void *user,
                         wbm_error *error);
