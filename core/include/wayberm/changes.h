/* What differs between two snapshots, for a host that keeps pieces and tiles in a renderer or a physics engine of its
 * own. */
#ifndef WAYBERM_CHANGES_H
#define WAYBERM_CHANGES_H

#include "wayberm/world.h"

WBM_BEGIN_DECLS

/** Either function may be NULL. A piece is borrowed from the snapshot that has it. */
typedef struct wbm_piece_listener {
    void (*added)(void *user, const wbm_piece *piece);
    void (*removed)(void *user, const wbm_piece *piece);
    void *user;
} wbm_piece_listener;

/** Tells of each piece that only `before` has, and then of each that only `after` has. Either may be NULL, for an empty
 * world. Pieces with one serial are the same, so a scene that is reloaded unchanged has no changes, though its roads
 * have new ids. Between snapshots of one world it skips what they share. It builds the rest, and the snapshots then
 * keep that whatever the budget: to stay within one, follow a large world with a view. After a failure it has told of
 * nothing. Any thread. */
WBM_API wbm_status wbm_snapshot_compare(const wbm_snapshot *before, const wbm_snapshot *after,
                                        wbm_piece_listener listener, wbm_error *error);
/** The same, but a failure is only logged. */
WBM_API void wbm_snapshot_visit_changes(const wbm_snapshot *before, const wbm_snapshot *after,
                                        wbm_piece_listener listener);

/** Tells of areas, which may overlap, outside which both have the same tiles at a level of detail: in their heights,
 * normals, weights, holes and scatter, and in what their slots stand for. So only the tiles that cover part of such an
 * area need fetching again. Another terrain, or a sea that may drown scatter, gives one infinite area. Either snapshot
 * may be NULL, for an empty world. It builds the roads near the edits, and no tiles. Any thread. */
WBM_API wbm_status wbm_snapshot_visit_terrain_changes(const wbm_snapshot *before, const wbm_snapshot *after, int level,
                                                      void (*visit)(void *user, wbm_area area), void *user,
                                                      wbm_error *error);

WBM_END_DECLS
#endif
