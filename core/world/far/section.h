/* A cross-section as it is seen from afar: a few flat strips. */
#pragma once

#include "road/section/carriageway.h"
#include "world/far/mesh.h"

/* The parts across a road, each of which is left out where another road's carriageway takes its place. */
typedef enum wbm_far_band {
    WBM_FAR_LEFT_VERGE,
    WBM_FAR_RIGHT_VERGE,
    WBM_FAR_MIDDLE,      /* What lies or stands on the carriageway. */
    WBM_FAR_CARRIAGEWAY, /* It yields only to a greater road of another material. */
    WBM_FAR_BAND_COUNT
} wbm_far_band;

/* The pairs are for the two ends of the morph. */
typedef struct wbm_far_strip_edge {
    double share[2]; /* Of the way from the ground's left edge to its right. */
    double h[2];
    double aside; /* Metres further to the right. */
    bool is_foot; /* Of a skirt: it lies deeper by that one's depth. */
} wbm_far_strip_edge;

/* It faces to the left of the way from its first edge to its second. */
typedef struct wbm_far_strip {
    wbm_far_strip_edge edges[2];
    wbm_far_look look;
    double blend;
    wbm_far_band band;
    const wbm_presence *presence;
} wbm_far_strip;

typedef struct wbm_far_section {
    WBM_ARRAY(wbm_far_strip) strips;
    wbm_far_strip_edge rims[2]; /* The ground's left and right edge, which are the same at every level. */
    double carriageway[2];      /* The shares of its left and right edge. */
    double width;               /* Of the carriageway. */
    const wbm_slot *surface;    /* Most of that. */
    /* Metres by which all of it is lowered, and which differ from one kind of road to another. So two that overlap on
     * level ground do not fight for the pixels, and the wider shows. */
    double sink;
} wbm_far_section;

/* Of one half (0 or 1) of a morph, with no strip much narrower than `pixel` metres. Inside wbm_arena_run. */
wbm_far_section wbm_far_section_of(wbm_arena *arena, const wbm_morph *morph, int half, double pixel);

/* The band in which a place across the road lies. */
static inline wbm_far_band wbm_far_band_at(const wbm_far_section *section, double share) {
    return share < section->carriageway[0]   ? WBM_FAR_LEFT_VERGE
           : share > section->carriageway[1] ? WBM_FAR_RIGHT_VERGE
                                             : WBM_FAR_MIDDLE;
}
