/* A morph: how one cross-section becomes another. Its two ends are those cross-sections, rewritten to have the same
 * parts in the same order, so that every place between them is a plain weighted mean. A mean of two ground lines that
 * never run backwards never runs backwards either, which is why any two profiles join. */
#pragma once

#include "road/section/cross_section.h"
#include "wayberm/road.h"

/* Metres: stations stand no closer, and no zone or corridor is shorter, so that the vertex grid turns no triangle over.
 */
#define WBM_SHORTEST_STEP 0.03125
/* Metres: even an abrupt change takes this long, so that its ground never stands on edge. */
#define WBM_SHORTEST_CHANGE 0.125

typedef struct wbm_morph {
    wbm_cross_section ends[2];
    /* For each end and ground point, the nearest point that the original cross-section has too. At the very end the
     * others stand on those, so that the last ring is the neighbour's own, with no vertex in the middle of an edge. */
    const size_t *originals[2];
    bool is_steady;
    bool
        has_halves; /* Its ends differ in their materials or in what they have, so each gives those for its own half. */
    bool is_shaped; /* By a lane section, so its lanes keep to their own ground. */
    bool is_step;   /* From one lane section to the next: its lanes go straight on, however its ground moves. */
    wbm_reach reach;
    wbm_uh travel;      /* The furthest that any ground point moves. */
    double slide;       /* The furthest across that one lies from the original that it stands on. */
    double widest_edge; /* Of the ground. */
    double fall;        /* The furthest that any point of a shape moves up or down. */
    double stray;       /* How far along the road from a copy lies what its placing depends on. */
    uint64_t hash;
} wbm_morph;

wbm_morph wbm_morph_steady(const wbm_cross_section *cross_section);

/* All at once, as round the corner of a junction. The cross-sections must outlive the morph. */
const wbm_morph *wbm_morph_between(wbm_arena *arena, const wbm_cross_section *from, const wbm_cross_section *to);

/* Fills in the rest of a morph whose ends are set. */
void wbm_morph_measure(wbm_morph *morph);

/* How far along a morph a place is. `rate` is the weight's change per metre. */
typedef struct wbm_blend {
    double weight, rate;
    double coarsening[2]; /* As wbm_ground_weld's, on a side that a bend squeezes. */
} wbm_blend;

static inline bool wbm_blend_is_coarse(const wbm_blend *blend) {
    return blend->coarsening[0] > 0 || blend->coarsening[1] > 0;
}

/* The ground point that stands in for point `i` at this weight. */
static inline size_t wbm_morph_point(const wbm_morph *morph, double weight, size_t i) {
    const size_t *originals = weight == 0 ? morph->originals[0] : weight == 1 ? morph->originals[1] : NULL;
    return originals ? originals[i] : i;
}

/* Writes all of the ground's points. Equal blends give equal bits. */
void wbm_morph_ground(const wbm_morph *morph, wbm_blend blend, wbm_uh *points);

/* The ground's height at an offset, as wbm_ground_height. */
WBM_INTERNAL_API double wbm_morph_height(const wbm_morph *morph, double weight, double offset);

/* How far a shape has gone down, from 0 to 1. It is all the way down halfway along the morph. */
double wbm_sinking_share(const wbm_sinking *sinking, wbm_blend blend);

/* What a point of the shape, at height `h` in its own cross-section, has lost by then. */
static inline double wbm_sinking_loss(const wbm_sinking *sinking, double share, double h) {
    return share * ((h - sinking->foot) * (1 - sinking->scale) + sinking->drop);
}

/* Writes all of a shape's points, and gives the share of its height that is left. */
double wbm_morph_shape(const wbm_morph *morph, size_t shape, wbm_blend blend, wbm_uh *points);

/* The shaded tangent at one end (0 or 1) of edge `i` of two matching lines. */
wbm_uh wbm_blend_tangent(const wbm_line *from, const wbm_line *to, size_t i, int end, double weight);

/* The cross-section at one place of a morph. Its points are, to the bit, those that a sweep has there. */
wbm_cross_section wbm_morph_cross_section(wbm_arena *arena, const wbm_morph *morph, wbm_blend blend);
