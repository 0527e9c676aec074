/* A junction's outline, seen from above: a mouth for each arm, and the kerbs that run from each mouth to the next. */
#pragma once

#include "geometry/triangulation.h"
#include "network/heights/plan.h"

/* The road's edge that a side of the outline runs along. */
typedef struct wbm_edge_source {
    const wbm_ribbon *ribbon;
    const wbm_layout *layout;
    int side;
    double s[2];   /* At the side's start and end. */
    bool is_loose; /* It only lies near there: a corner's curve, a taper, a road's end. */
} wbm_edge_source;

/* About how wide the verge is there. */
double wbm_source_verge(const wbm_edge_source *source);
/* Whether it has a certain kind of section there. */
bool wbm_source_has(const wbm_edge_source *source, bool (*is_wanted)(const wbm_section *section));

static inline bool wbm_is_parking(const wbm_section *section) { return section->data->is_parking; }

typedef struct wbm_kerb_point {
    wbm_xz place;
    wbm_edge_source source; /* Of the side that starts here. */
    bool is_corner;         /* While the kerb is being filleted: that is still to do here. */
} wbm_kerb_point;

typedef WBM_ARRAY(wbm_kerb_point) wbm_kerb_points;

/* Where an arm's collar meets the middle. */
typedef struct wbm_mouth {
    const wbm_ribbon *ribbon;
    int end;
    wbm_xz corners[2]; /* On the road's left and right. */
    bool is_open;      /* Else it has no arm, or other ground covers it. */
    bool is_whole;     /* Nothing covers any of it. */
} wbm_mouth;

/* The slice at which the middle ends, or with `is_arms` the arm's own ring. */
static inline const wbm_slice *wbm_mouth_slice(const wbm_mouth *mouth, bool is_arms) {
    const wbm_ribbon *ribbon = mouth->ribbon;
    return &ribbon->slices.items[!is_arms ? ribbon->inner[mouth->end] : mouth->end ? ribbon->slices.count - 1 : 0];
}

/* The outline from one mouth to the next, or round an island. The middle lies to its left. */
typedef struct wbm_kerb {
    wbm_kerb_points points;     /* A closed one ends on its first. */
    const wbm_mouth *mouths[2]; /* NULL in a closed one. */
    bool has_fillets;
} wbm_kerb;

/* The ground by which a road widens into the one that carries on from it. */
typedef struct wbm_taper {
    const wbm_ribbon *ribbon;
    const wbm_xz *corners; /* Convex, and ending on the first. */
    size_t count;
} wbm_taper;

typedef WBM_ARRAY(wbm_taper) wbm_tapers;

typedef struct wbm_junction_outline {
    const wbm_mouth *mouths; /* Two for each ribbon: at its start and its end. */
    WBM_ARRAY(wbm_kerb) kerbs;
    wbm_tapers tapers;
} wbm_junction_outline;

/* The outline of the union of the carriageways. Its kerbs have sharp corners, and cross nothing. False if they enclose
 * no ground. */
bool wbm_outline_trace(const wbm_node_plan *plan, wbm_junction_outline *outline);

/* The kerb with its corners filleted. It may cross another, which the triangulation will find. */
wbm_kerb wbm_kerb_fillet(const wbm_node_plan *plan, const wbm_kerb *kerb);
/* Whether a closed kerb encloses too little for even the smallest fillet. */
bool wbm_kerb_has_collapsed(const wbm_kerb *kerb);
/* The kerb on the vertex grid, with sides that are short enough to follow the ground's heights. */
wbm_kerb wbm_kerb_subdivided(wbm_arena *arena, const wbm_kerb *kerb);
