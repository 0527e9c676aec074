/* A ribbon: one member's carriageway through a junction, as slices across it, lifted and banked to fit the others. */
#pragma once

#include "geometry/convex.h"
#include "network/node.h"
#include "road/section/carriageway.h"

/* Metres: slices stand no further apart, and neither do the points of a junction's outline. */
#define WBM_SLICE_SPACING 4.0

/* One zone of a ribbon's road. */
typedef struct wbm_layout {
    const wbm_zone *zone;
    double lap;            /* What the ribbon's count of `s` is ahead of the zone's by. */
    wbm_carriageway lanes; /* With what it carries of its verges. */
    wbm_dividers dividers;
    wbm_carriageway cars; /* Without that. */
} wbm_layout;

typedef struct wbm_slice {
    double s;
    const wbm_layout *layout; /* From here to the next slice. */
    wbm_station station;
    const wbm_uh *points; /* Of all the ground. */
    wbm_xz centre, forward;
    wbm_xz edges[2]; /* Of the carriageway, on the vertex grid. */
    wbm_uh *deck;    /* The carriageway without its dividers: level offsets, and heights in the world. */
    size_t deck_count;
} wbm_slice;

typedef struct wbm_ribbon {
    wbm_member *member;
    const wbm_alignment *alignment;
    WBM_ARRAY(wbm_slice) slices;
    /* The first and last slice of the junction's middle. Between each and its arm's own ring lies a collar, which takes
     * up whatever the two differ by. */
    size_t inner[2];
    wbm_regrade fit;   /* What is added to its member's regrade. */
    size_t first_step; /* In its plan's list. */
    WBM_ARRAY(const wbm_tie *) ties;
    bool goes_through;      /* It carries on at both ends, itself or as another road. */
    bool is_crowded;        /* In a declared node: other ground lies across its mouth. */
    bool is_guest;          /* A path that is drawn to a map's roads, and moves none of them. */
    bool has_crossovers[2]; /* On its left and its right. */
    size_t rank;            /* From 1, for the one that the others are fitted to; 0 until it is fitted itself. */
} wbm_ribbon;

/* Sets the member's range and arms, and lays its slices. `aprons` are how much road it would like before and after its
 * claim, and `extensions` how much more it needs, even if that takes in a dead end. */
void wbm_ribbon_lay(wbm_arena *arena, wbm_ribbon *ribbon, const double aprons[2], const double extensions[2]);

/* How much of an apron belongs to the junction's middle, at the least. */
double wbm_mouth_within(double apron);
/* That the member has room for. */
double wbm_longest_apron(const wbm_member *member, int end);

/* Works out the slices again, after a change of the lift or the bank. */
void wbm_ribbon_refit(wbm_arena *arena, wbm_ribbon *ribbon);

/* Folds in what is added to its road's own heights and bank. */
uint64_t wbm_ribbon_hash_heights(uint64_t hash, const wbm_ribbon *ribbon);

wbm_station wbm_ribbon_station(const wbm_ribbon *ribbon, const wbm_layout *layout, double s);
wbm_phasing wbm_ribbon_phasing(const wbm_ribbon *ribbon, const wbm_world_desc *settings);

static inline wbm_range wbm_ribbon_middle(const wbm_ribbon *ribbon) {
    return (wbm_range){ribbon->slices.items[ribbon->inner[0]].s, ribbon->slices.items[ribbon->inner[1]].s};
}

static inline double wbm_slice_edge(const wbm_slice *slice, int side) {
    return slice->deck[side ? slice->deck_count - 1 : 0].u;
}

/* A point of the ground between a slice and the next, at a profile's offset. */
wbm_xz wbm_slice_place(const wbm_slice *slice, double s, double u);

/* The `u` of the edge of its lanes for cars. */
static inline double wbm_slice_car_edge(const wbm_slice *slice, int side) {
    return slice->points[slice->layout->cars.edges[side]].u;
}

/* The `u` of a divider's two edges. */
static inline wbm_range wbm_slice_divider(const wbm_slice *slice, wbm_strips divider) {
    const wbm_cross_section *own = slice->layout->zone->morph->ends;
    return (wbm_range){slice->points[wbm_cross_section_border(own, divider.first)].u,
                       slice->points[wbm_cross_section_border(own, divider.end)].u};
}

/* Where a place lies, seen from one ribbon. */
typedef struct wbm_projection {
    const wbm_ribbon *ribbon;
    const wbm_slice *slice; /* It lies between this and the next, */
    double share;           /* so far along. */
    double s, offset;
    double beyond;   /* How far it lies before or after those two. */
    double distance; /* From the carriageway; 0 on it. */
} wbm_projection;

wbm_projection wbm_projection_at(const wbm_ribbon *ribbon, double s, double offset);
static inline const wbm_slice *wbm_ribbon_slice_at(const wbm_ribbon *ribbon, double s) {
    return wbm_projection_at(ribbon, s, 0).slice;
}

wbm_projection wbm_projection_between(const wbm_ribbon *ribbon, const wbm_slice *slice, wbm_xz place);

wbm_xz wbm_projection_place(const wbm_projection *projection);
/* Of the carriageway, carried on beyond its edges and ends. */
double wbm_projection_height(const wbm_projection *projection);

static inline double wbm_projection_edge(const wbm_projection *projection, int side) {
    return wbm_lerp(wbm_slice_edge(projection->slice, side), wbm_slice_edge(projection->slice + 1, side),
                    projection->share);
}

static inline wbm_xz wbm_projection_forward(const wbm_projection *projection) {
    return wbm_xz_unit(wbm_xz_between(projection->slice->forward, projection->slice[1].forward, projection->share));
}

/* The divider of a layout that has the ground's edge after this point, or NULL. */
const wbm_strips *wbm_layout_divider(const wbm_layout *layout, size_t edge);

/* Where a divider lies: in what is carried of the left or the right verge, or between lanes for cars. */
typedef enum wbm_divider_place { WBM_IN_LEFT_VERGE, WBM_IN_RIGHT_VERGE, WBM_IN_MEDIAN } wbm_divider_place;

wbm_divider_place wbm_divider_place_of(const wbm_layout *layout, wbm_strips divider);

/* Where a divider in a verge is open, a ramp climbs from its inner edge to this point of the ground, which is its outer
 * edge if that is far enough. */
wbm_uh wbm_ramp_top(const wbm_layout *layout, const wbm_uh *points, wbm_strips divider);

/* On both sides. */
bool wbm_slice_has_pavements(const wbm_slice *slice);
