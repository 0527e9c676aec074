/* Where the ground of roads lies on other ground without joining it. It is worked out from the finished pieces, when
 * it is asked for, so it holds however they came to lie there. */
#pragma once

#include "world/snapshot.h"

/* One connected place at which two roads overlap, or one does itself. */
typedef struct wbm_overlap {
    const wbm_aligned_road *roads[2]; /* In the order of wbm_compare_roads. For a junction, its nearest road. */
    bool is_in_junction;              /* Either ground at `position` is a junction's or a bend's. */
    wbm_vec3 position;                /* Where most of it lies. */
    wbm_area bounds;
    double area; /* Square metres of the largest part, which `position` lies in. */
} wbm_overlap;

typedef WBM_ARRAY(wbm_overlap) wbm_overlaps;

/* Adds those that a chunk's own ground has with ground that comes before it. Within wbm_arena_run. */
void wbm_find_overlaps(wbm_arena *arena, const wbm_network *network, const wbm_chunk *chunk, wbm_overlaps *found);

/* Of all chunks' together: one for each place, by the id of the first road, and then in an order that depends on
 * content alone. Within wbm_arena_run. */
wbm_overlaps wbm_merge_overlaps(wbm_arena *arena, wbm_overlaps all);
