/* Savepoints, by an undo log that holds what each edit replaced.
 *
 * It is played backwards, so the world passes only through states that it has been in: whatever a thing depends on is
 * back before it. Things return under their own ids, and with that in their own order. */
#include "wayberm/savepoint.h"

#include "world/world.h"

wbm_status wbm_world_note_undo(wbm_world *world, wbm_undo *undo, uint64_t id, const void *old, wbm_error *error) {
    if (!world->undo.savepoints) return WBM_OK;
    if (!WBM_PUSH(world->context->allocator, &world->undo.records, (wbm_undo_record){undo, id, old}))
        return wbm_fail_memory(error);
    wbm_hold(old);
    return WBM_OK;
}

void wbm_undo_log_free(wbm_undo_log *log, const wbm_allocator *allocator) {
    for (size_t i = 0; i < log->records.count; i++) wbm_drop(log->records.items[i].old);
    WBM_ARRAY_FREE(allocator, &log->records);
    *log = (wbm_undo_log){0};
}

wbm_savepoint wbm_world_savepoint(wbm_world *world) {
    world->undo.savepoints++;
    return (wbm_savepoint){world->undo.records.count};
}

wbm_status wbm_world_roll_back(wbm_world *world, wbm_savepoint savepoint, wbm_error *error) {
    wbm_undo_log *log = &world->undo;
    const size_t savepoints = log->savepoints;
    if (!savepoints) return wbm_fail(error, WBM_ERROR_STALE, "", "the savepoint was released, or is of another world");
    log->savepoints = 0; /* Undoing is not noted. */
    wbm_status status = WBM_OK;
    while (log->records.count > savepoint.edits) {
        const wbm_undo_record *last = &log->records.items[log->records.count - 1];
        status = last->undo(world, last->id, last->old, error);
        if (status != WBM_OK) break;
        wbm_drop(last->old);
        log->records.count--;
    }
    log->savepoints = savepoints;
    return status;
}

void wbm_world_release_savepoint(wbm_world *world) {
    if (world->undo.savepoints && !--world->undo.savepoints) wbm_undo_log_free(&world->undo, world->context->allocator);
}
