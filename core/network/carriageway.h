/* Splits a cut into its carriageway, which a junction opens, and the two verges, which run round its corners. */
#pragma once

#include "road/morph.h"

/* The ground points from the outermost lane on the left to the outermost on the right. */
typedef struct wbm_carriageway {
    size_t edges[2];
} wbm_carriageway;

/* Cars' lanes count, or failing those any lanes, or failing those the ground from the centreline to the first steps. */
wbm_carriageway wbm_carriageway_of(const wbm_morph *morph);

/* The most ground that lies beyond it on either side. */
double wbm_widest_verge(const wbm_morph *morph);

/* A cut's ground from point `first` to `last`, with what stands on that. Where it reaches an edge of the cut, it takes
 * what overhangs there too. */
wbm_cut wbm_cut_between(wbm_arena *arena, const wbm_cut *cut, size_t first, size_t last);

/* Whether a strip has lanes that vehicles use. */
bool wbm_strip_is_driven(const wbm_strip *strip);
