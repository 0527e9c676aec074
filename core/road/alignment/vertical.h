/* A road's height along its plan: through the pinned points, and between them on the smoothed terrain. */
#pragma once

#include "geometry/spline.h"
#include "road/alignment/horizontal.h"

/* Metres past a road's edge in which a condition looks for a drop or a rise. */
#define WBM_CONDITION_REACH 10.0

/* How a road learns of the terrain. */
typedef struct wbm_terrain_sampler {
    /* Gives each place's height, and the height that the road must keep above there. It folds the heights that `key`
     * does not cover into `*local_key`, unless that is NULL. With no function the ground is level at 0. */
    wbm_status (*sample)(void *user, const wbm_xz *places, size_t count, double *heights, double *floors,
                         uint64_t *local_key, wbm_error *error);
    void *user;
    uint64_t key;          /* Of the terrain as a whole. 0 if that is level at 0 but for its landforms. */
    uint64_t local_serial; /* Changes whenever the water or a landform does. */
    double freeboard;      /* How far over the water the heights lie that a road must keep above. */
    /* For the places along a line: gives the height that it must keep above at each that lies in a river or next to a
     * crossing of one, and else minus infinity. NULL if there are no rivers. */
    void (*cross)(void *user, const wbm_xz *places, size_t count, double *floors);
} wbm_terrain_sampler;

typedef struct wbm_height_limits {
    double grade;      /* Rise over run. */
    bool is_asked;     /* The user set it. */
    double off_ground; /* Metres above or below the terrain from which an end that was to lie on it is reported. */
} wbm_height_limits;

/* Fills in `heights` over the plan's distances, and folds into `*key` any water and landforms under them. */
wbm_status wbm_heights_lay(const wbm_horizontal_alignment *plan, const wbm_terrain_sampler *sampler,
                           wbm_height_limits limits, wbm_spline *heights, uint64_t *key, wbm_error *error);
