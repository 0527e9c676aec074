/* Channels: short lengths of river, which carve the ground and hold water. Any thread. */
#pragma once

#include "geometry/polygon.h"
#include "terrain/landforms/landforms.h"
#include "wayberm/river.h"

/* Rise over run of a bank that is heaped up, on its dry side. */
#define WBM_LEVEE_SLOPE 0.5
/* The same of the ridge that is left between two channels, where the bank of the lower would drain the higher. */
#define WBM_RIDGE_SLOPE 3.0

/* Metres past the crest of a levee: no banks have a shorter reach. */
#define WBM_LEAST_BANK_REACH 8.0
/* Metres from a river over which a road's cut or fill sets in, at least. */
#define WBM_LEAST_SPARED 2.5

/* A cross-section. All is linear between two of them. It has no padding, so it can be hashed. */
typedef struct wbm_channel_station {
    wbm_xz place;
    wbm_xz mitre; /* The direction of the river, or zero at its two ends, which are round. */
    double level, half_width, depth;
    double bank_slope; /* Rise over run from the water's edge. */
    double reach;      /* The banks steepen so as to end within this, past the crest of a levee. */
    double steepest;   /* The greatest fall of the surface for a metre, as far away as the banks reach. */
    double is_drowned; /* 1 in other water, where it heaps up no ground, and else 0. */
} wbm_channel_station;

/* Metres from a station to the next, and how far the surface falls in each of them. */
static inline double wbm_step_after(const wbm_channel_station *station) {
    return wbm_max(wbm_xz_distance(station->place, station[1].place), WBM_FINEST_DETAIL);
}

static inline double wbm_fall_after(const wbm_channel_station *station) {
    return (station->level - station[1].level) / wbm_step_after(station);
}

/* Counted through its landform, and never changes. Its water is another plot, which holds it. */
typedef struct wbm_channel {
    wbm_landform landform;
    double cell; /* The terrain's. */
    const wbm_channel_station *stations;
    size_t station_count;
} wbm_channel;

/* Metres past the water's edge within which every triangle has risen out of the water. The surface is so much wider. */
static inline double wbm_shore_width(double cell) { return WBM_TRIANGLE_REACH * cell; }

/* From the middle to where the banks end. */
static inline double wbm_channel_extent(const wbm_channel_station *station, double cell) {
    return station->half_width + 2 * wbm_shore_width(cell) + station->reach;
}

/* The `shape` of every channel. It only narrows the batch's limits; once all have, the second call carves the ground.
 */
void wbm_limit_by_channel(const wbm_landform *landform, wbm_ground_batch *batch);
void wbm_carve_to_limits(wbm_ground_batch *batch);

/* A coarse tile would hide a river that runs between its vertices, so there the bed is up to so much wider on each
 * side: half the diagonal of a cell. */
static inline double wbm_channel_widening(double spacing, double cell) { return 0.7 * wbm_max(spacing - cell, 0); }

/* The cross-section of a river that a place lies in. */
typedef struct wbm_channel_point {
    double level; /* Minus infinity if it lies in none, and then the rest means nothing. */
    double edge;  /* Its distance past the water's edge: negative within, and at most the shore's width. */
    double half_width, depth;
    double fall; /* Of the surface, for a metre. */
    wbm_xz forward;
} wbm_channel_point;

/* Where channels overlap, of the one whose edge it lies furthest within. Level water is passed over. */
void wbm_channels_find(const wbm_plot_index *waters, const wbm_xz *places, size_t count, wbm_channel_point *points);

/* Whether a line crosses the middle of a river; and the first place where it does, `t` from 0 to 1 along it. */
bool wbm_channels_cross(const wbm_plot_index *waters, wbm_xz from, wbm_xz to, double *t, wbm_channel_point *point);

static inline bool wbm_is_in_channel(const wbm_channel_point *point) { return point->level > -INFINITY; }

static inline bool wbm_takes_culvert(const wbm_channel_point *point) {
    return wbm_is_in_channel(point) && 2 * point->half_width <= WBM_CULVERT_WIDTH;
}
