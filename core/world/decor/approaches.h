/* The arrows, words and symbols that a junction's style paints in the lanes before it. They may lie beyond the
 * junction's own ground, so they are decor. */
#pragma once

#include "world/decor/layout.h"
#include "world/snapshot.h"

/* Metres past a junction's mouth: no such paint lies further up its arm. */
#define WBM_LONGEST_APPROACH 150.0

/* Adds those of one end of a member, which `arena` holds. Within a run on that. Any thread. */
wbm_status wbm_paint_approach(wbm_arena *arena, const wbm_snapshot *snapshot, const wbm_road_node *node,
                              const wbm_member *member, int end, wbm_layout_list *layouts, wbm_error *error);
