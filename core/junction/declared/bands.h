/* Bands: the strips of a declared node's roads, seen from above. They overlap as the roads do. */
#pragma once

#include "junction/declared/declared.h"

/* Where two overlap, the one that is listed first shows. */
typedef enum wbm_band_kind {
    WBM_BAND_ARM_LANE, /* For cars, as is the next. */
    WBM_BAND_TURN,
    WBM_BAND_MASK,  /* No ground: the arm beyond a mouth. Other arms show on it, unless it is crowded. */
    WBM_BAND_FLUSH, /* Paved, and level with the lanes. */
    WBM_BAND_RAISED,
    WBM_BAND_LOOSE,
    WBM_BAND_CORNER, /* The verge round a corner that no road has. */
} wbm_band_kind;

/* A line across a band. Each pair is of its left and its right end. */
typedef struct wbm_band_row {
    wbm_xz places[2];
    double s;
    double offsets[2];
    double reliefs[2]; /* Metres above the carriageway, as that would go on there. */
} wbm_band_row;

typedef struct wbm_band {
    wbm_band_kind kind;
    const wbm_ribbon *ribbon;
    bool is_arm;
    wbm_look look;        /* A mask has none. */
    const wbm_slot *kerb; /* Of a step up to it. */
    const wbm_band_row *rows;
    size_t count; /* At least 2. */
} wbm_band;

/* The quadrilateral between a row and the next. */
typedef struct wbm_band_step {
    const wbm_band *band;
    const wbm_band_row *row;
} wbm_band_step;

typedef struct wbm_bands {
    const wbm_node_plan *plan;
    WBM_ARRAY(wbm_band) list;
    wbm_band_step *steps;
    wbm_buckets near_steps;
} wbm_bands;

wbm_bands wbm_bands_lay(const wbm_node_plan *plan);

static inline bool wbm_band_is_lane(const wbm_band *band) { return band->kind <= WBM_BAND_TURN; }

/* The one that shows at a place, but for those of `except`, which may be NULL. Its band is NULL if there is none. */
wbm_band_step wbm_band_at(const wbm_bands *bands, wbm_xz place, const wbm_ribbon *except);

/* A place, as a band has it. The relief is that of the nearest place on the band. */
typedef struct wbm_band_place {
    double s, offset, u, relief;
    wbm_xz right;
} wbm_band_place;

/* It looks from that step on. */
wbm_band_place wbm_band_locate(wbm_band_step near, wbm_xz place);

/* For those that lay bands. */

/* A ribbon's ground along one of its slices, with a place and a relief for each point. */
typedef struct wbm_ground_row {
    double s;
    const wbm_uh *points;
    wbm_xz *places;
    double *reliefs;
} wbm_ground_row;

/* Of a layout that the slice starts or ends. */
wbm_ground_row wbm_ground_row_at(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const wbm_layout *layout,
                                 const wbm_slice *slice);

/* With no rows yet, for an edge of a layout's ground. */
wbm_band wbm_band_of_edge(const wbm_ribbon *ribbon, const wbm_layout *layout, size_t edge);

bool wbm_layout_has_cars(const wbm_layout *layout);

void wbm_bands_add_corners(wbm_bands *bands);
