/* Splits a cross-section into its carriageway, which a junction opens, and the two verges, which run round its corners.
 */
#pragma once

#include "road/section/transitions/morph.h"

/* The ground points from the outermost lane on the left to the outermost on the right. */
typedef struct wbm_carriageway {
    size_t edges[2];
} wbm_carriageway;

/* Cars' lanes count, or failing those any lanes, or failing those the ground from the centreline to the first steps. */
wbm_carriageway wbm_carriageway_of(const wbm_morph *morph);

/* The strips that have those lanes. None, where it has no lanes at all. */
WBM_INTERNAL_API wbm_strips wbm_carriageway_strips(const wbm_cross_section *cross_section);

/* The most ground that lies beyond it on either side. */
double wbm_widest_verge(const wbm_morph *morph);

/* Metres: what stands this near to the carriageway's edge runs round corners with the verge. */
#define WBM_AT_THE_EDGE 0.6

/* What lies beyond the carriageway on the left (0) or the right (1), at its own offsets, with what stands at its edge.
 */
wbm_cross_section wbm_verge_of(wbm_arena *arena, const wbm_cross_section *cross_section, wbm_carriageway lanes,
                               int side);

/* The strips between lanes that nobody may drive over: medians, islands and barriers. From left to right. */
typedef WBM_ARRAY(wbm_strips) wbm_dividers;

/* `lanes` is the carriageway, which may have been widened to take in lanes for others. */
wbm_dividers wbm_dividers_of(wbm_arena *arena, const wbm_morph *morph, wbm_carriageway lanes);

/* The edge that a carriageway for cars has on one side, if it takes in the lanes for those uses that lie beyond it. */
size_t wbm_carriageway_reach(const wbm_morph *morph, wbm_carriageway cars, int side, unsigned uses);

/* Whether the edge after a point is steep, and too high to drive over. */
bool wbm_is_high_step(const wbm_line *ground, size_t edge);

/* Whether what a carriageway has so taken in has a step that is no divider's. */
bool wbm_has_step_beside_cars(wbm_arena *arena, const wbm_morph *morph, wbm_carriageway lanes);
