/* What a world's savepoints need of its edits. Each edit first notes what it is about to replace. */
#pragma once

#include "base/containers/array.h"
#include "wayberm/world.h"

/* Makes the thing with that id `old` again, or with NULL removes it. It may be so already, if the edit failed. */
typedef wbm_status wbm_undo(wbm_world *world, uint64_t id, const void *old, wbm_error *error);

typedef struct wbm_undo_record {
    wbm_undo *undo;
    uint64_t id;
    const void *old; /* Counted, and held. */
} wbm_undo_record;

/* A zeroed one is empty. */
typedef struct wbm_undo_log {
    WBM_ARRAY(wbm_undo_record) records;
    size_t savepoints; /* That are not released. With none, nothing is noted. */
} wbm_undo_log;

wbm_status wbm_world_note_undo(wbm_world *world, wbm_undo *undo, uint64_t id, const void *old, wbm_error *error);

void wbm_undo_log_free(wbm_undo_log *log, const wbm_allocator *allocator);
