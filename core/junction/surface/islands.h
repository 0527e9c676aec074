/* Traffic islands: what is left within a junction of the roads' medians and barriers, and of the kerbs before their
 * cycle tracks. */
#pragma once

#include "junction/outline/outline.h"
#include "network/rules/boxes.h"

/* A length of a divider that runs into or through the junction, within one layout. */
typedef struct wbm_island {
    const wbm_ribbon *ribbon;
    const wbm_layout *layout;
    wbm_strips strips;
    WBM_ARRAY(wbm_station) stations;
    wbm_range body; /* Of `s`: between its noses. */
} wbm_island;

typedef WBM_ARRAY(wbm_island) wbm_islands;

wbm_islands wbm_lay_islands(const wbm_node_plan *plan, const wbm_junction_outline *outline, const wbm_boxes *boxes);
void wbm_sweep_islands(const wbm_node_plan *plan, const wbm_islands *islands, wbm_builder *builder);

/* Whether an island runs out through a mouth, on the ground's edge after this point. */
bool wbm_mouth_has_island(const wbm_islands *islands, const wbm_mouth *mouth, size_t edge);

/* The vertices of an island's left and right edge at one of its stations. */
void wbm_island_edges(wbm_arena *arena, const wbm_island *island, size_t station, wbm_vec3 edges[2]);
