#include "world/obstacles.h"

const bool *wbm_find_obstacles(wbm_arena *arena, const wbm_snapshot *snapshot, const wbm_bound_piece *piece) {
    (void)arena;
    (void)snapshot;
    (void)piece;
    return NULL;
}
