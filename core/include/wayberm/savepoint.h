/* Taking back what has been added to a world, so that an import that fails half way leaves nothing behind. */
#ifndef WAYBERM_SAVEPOINT_H
#define WAYBERM_SAVEPOINT_H

#include "wayberm/world.h"

WBM_BEGIN_DECLS

/** A moment in a world's life. It holds nothing, and needs no release. */
typedef struct wbm_savepoint {
    uint64_t serial;
} wbm_savepoint;

WBM_API wbm_savepoint wbm_world_savepoint(wbm_world *world);

/** Removes all that was added since, committed or not: roads, junction settings, decor, pads, water, rivers and
 * strokes. Roads that are added later get the ids of lanes and junctions that they would have had without those.
 * Updates and removals are not taken back. If it runs out of memory, it may be called again. */
WBM_API wbm_status wbm_world_roll_back(wbm_world *world, wbm_savepoint savepoint, wbm_error *error);

WBM_END_DECLS
#endif
