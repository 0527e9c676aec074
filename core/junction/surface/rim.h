/* Checks and repairs of a junction's finished ground, by its rim. */
#pragma once

#include "junction/outline/outline.h"

/* A triangle faces down where its normal's y is this far below 0. */
#define WBM_FACING_DOWN 0.55

/* Whether the ground has no edge twice, and none open but its rim and its arms' rings. */
bool wbm_junction_is_watertight(const wbm_node_plan *plan, const wbm_junction_outline *outline,
                                const wbm_builder *builder);

/* Where two edges of the patch's rim run against each other. */
typedef struct wbm_slit {
    wbm_xz place;
    size_t edges[2];
} wbm_slit;

typedef WBM_ARRAY(wbm_slit) wbm_slits;

wbm_slits wbm_find_slits(wbm_arena *arena, const wbm_builder *builder);
/* Closes those whose two edges meet. */
void wbm_stitch_slits(const wbm_node_plan *plan, const wbm_slits *slits, wbm_builder *builder);

/* Of the ground at a carriageway's left edge. */
static inline const wbm_slot *wbm_layout_slot(const wbm_layout *layout) {
    return layout->zone->morph->ends->ground.edges[layout->lanes.edges[0]].slot;
}

/* A triangle of ground that belongs to no road, in the builder's present part. */
void wbm_add_filler_triangle(const wbm_node_plan *plan, wbm_builder *builder, const wbm_vec3 corners[3]);

/* Covers the hole within the builder's rim from an edge on, if it is narrow, or small and sloping, and takes that rim
 * away. */
void wbm_fill_hole(const wbm_node_plan *plan, wbm_builder *builder, size_t first_rim, const wbm_slot *slot,
                   bool has_verge);
