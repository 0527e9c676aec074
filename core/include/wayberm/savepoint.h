/* Taking back a world's edits, so that an import that fails half way leaves nothing behind. */
#ifndef WAYBERM_SAVEPOINT_H
#define WAYBERM_SAVEPOINT_H

#include "wayberm/world.h"

WBM_BEGIN_DECLS

/** A moment in a world's life. */
typedef struct wbm_savepoint {
    size_t edits;
} wbm_savepoint;

/** From now until its release, the world keeps whatever an edit replaces. Savepoints may lie within each other. */
WBM_API wbm_savepoint wbm_world_savepoint(wbm_world *world);

/** Takes back each addition, update and removal since, committed or not: of the terrain, roads, junction settings,
 * decor, pads, water, rivers and strokes. What was removed comes back with its handle and its place in the order of
 * adding. Roads that are added later get the ids of lanes and junctions that they would have had without those edits.
 * The savepoint still stands. If it runs out of memory, it may be called again. */
WBM_API wbm_status wbm_world_roll_back(wbm_world *world, wbm_savepoint savepoint, wbm_error *error);

/** Releases the latest savepoint that still stands, and leaves the world as it is. */
WBM_API void wbm_world_release_savepoint(wbm_world *world);

WBM_END_DECLS
#endif
