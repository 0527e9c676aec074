/* What a strip is to a road engineer, told from its lanes, its role, its shape and its neighbours. So transitions work
 * for any modder's sections. */
#pragma once

#include "road/section/cross_section.h"

/* Metres: ground with less relief is flush. */
#define WBM_FLUSH 0.03

/* How a strip with no partner starts and stops. */
typedef enum wbm_ending {
    WBM_ENDING_TAPER,    /* It narrows while the road does. */
    WBM_ENDING_HATCHED,  /* The same, under hatching. */
    WBM_ENDING_NOSE,     /* Room is made for it, in which it opens over a few metres: a kerb, an island or parking. */
    WBM_ENDING_SQUARE,   /* Room is made for it, and it starts at its full width. */
    WBM_ENDING_ABUTTING, /* It keeps its width up to the square end of a road, and goes there at once: a path. */
} wbm_ending;

typedef struct wbm_strip_traits {
    wbm_ending ending;
    bool is_carriageway; /* It lies between the lanes for cars, or is paved and flush with them. */
    double width;
    double fall;    /* What its gentle slopes rise by, from left to right. */
    double relief;  /* How far its ground lies from a line with that rise. */
    double barrier; /* The length over which its shapes ramp down. */
} wbm_strip_traits;

wbm_strip_traits wbm_traits_of(const wbm_cross_section *cross_section, size_t strip);

/* Only the numbers, for a strip whose neighbours are not known. */
wbm_strip_traits wbm_strip_measures(const wbm_cross_section *cross_section, size_t strip);

/* NULL if the strip has no ground. */
const wbm_edge *wbm_widest_edge(const wbm_cross_section *cross_section, const wbm_strip *strip);

/* These find in a cross-section the looks that a transition needs. Each keeps `best` unless it finds a better. */
const wbm_slot *wbm_find_verge(const wbm_cross_section *cross_section, const wbm_slot *best);
const wbm_slot *wbm_find_paint(const wbm_cross_section *cross_section, const wbm_slot *best);

/* The look of the outermost lane for cars on one side, or failing that on the other. With no such lane it has no slot.
 */
wbm_look wbm_find_road_surface(const wbm_cross_section *cross_section, int side);

/* The index of the solid line at the carriageway's edge on one side, and the ground point of that edge. False for none.
 */
bool wbm_find_edge_line(const wbm_cross_section *cross_section, int side, size_t *stripe, size_t *edge);
