/* The arrows, words and symbols that a junction's style paints in the lanes before it. They may lie beyond the
 * junction's own ground, so they are decor. Counted, and never changes. */
#pragma once

#include "world/decor/layout.h"
#include "world/snapshot.h"

typedef struct wbm_approach_paint {
    wbm_counted counted;
    wbm_arena arena;
    uint64_t key;
    WBM_ARRAY(const wbm_decor_layout *) layouts; /* Held. */
} wbm_approach_paint;

/* A hash of all that a node's is made from, or 0 if it has none. */
uint64_t wbm_approach_paint_key(const wbm_network *network, const wbm_road_node *node);

/* For a node that has such a key. The draft's roads are finished. Any thread. */
wbm_status wbm_approach_paint_create(const wbm_snapshot *draft, const wbm_road_node *node,
                                     const wbm_approach_paint **paint, wbm_error *error);
