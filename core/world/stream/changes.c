/* Compares two snapshots, and skips the nodes that they share. */
#include "wayberm/changes.h"

#include "world/snapshot.h"

static void tell_removed(void *user, void *object) {
    const wbm_piece_listener *listener = user;
    listener->removed(listener->user, &((const wbm_bound_piece *)object)->piece);
}

static void tell_added(void *user, void *object) {
    const wbm_piece_listener *listener = user;
    listener->added(listener->user, &((const wbm_bound_piece *)object)->piece);
}

void wbm_snapshot_visit_changes(const wbm_snapshot *before, const wbm_snapshot *after, wbm_piece_listener listener) {
    static const wbm_table none;
    const wbm_table *earlier = before ? &before->pieces : &none, *later = after ? &after->pieces : &none;
    if (listener.removed) wbm_grid_visit_extra(earlier, later, tell_removed, &listener);
    if (listener.added) wbm_grid_visit_extra(later, earlier, tell_added, &listener);
}
