/* Where the posts of a junction's signs and signals can stand, and putting models there. */
#pragma once

#include "junction/style/furniture.h"

/* One end of a ribbon, and the traffic that arrives by it. */
typedef struct wbm_approach {
    wbm_junction_ground *ground;
    const wbm_ribbon *ribbon;
    int end;
} wbm_approach;

static inline const wbm_arm_rules *wbm_approach_rules(const wbm_approach *arm) {
    return &arm->ribbon->member->rules[arm->end];
}

/* The ribbon's left (0) or right (1), that its drivers keep to. */
static inline int wbm_kerb_side(const wbm_approach *arm) {
    return (arm->ground->plan->world->settings.drive_on == WBM_SIDE_LEFT) == arm->end;
}

/* The edge of its crossing that is further from the junction. */
static inline double wbm_crossing_edge(const wbm_approach *arm) {
    return wbm_range_end(wbm_approach_rules(arm)->crossing, arm->end);
}

/* The offsets of the middles of the car lanes at a transect, from the driver's left: all, or those that arrive. */
typedef WBM_ARRAY(double) wbm_lane_offsets;
wbm_lane_offsets wbm_car_lane_offsets(const wbm_approach *arm, const wbm_transect *transect, bool only_arriving);

typedef struct wbm_post {
    const wbm_transect *transect; /* NULL where there is no room for one. */
    wbm_vec3 foot;
    wbm_xz outward; /* Along the arm, away from the junction. */
} wbm_post;

/* Beside the ribbon's left or right, at `s` or else a little further out, and clear of all that stands there. */
wbm_post wbm_find_post(const wbm_approach *arm, double s, int side);

/* Has a sign or a signal that is wanted at `s`, and has found no post, reported. */
void wbm_note_no_post(const wbm_approach *arm, double s);

/* On an island between the car lanes: the first place that is wide enough, from one `s` towards another. */
wbm_post wbm_find_island_post(const wbm_approach *arm, double from, double to);

/* Upright, with its +X along `facing`. */
static inline wbm_transform wbm_upright_at(wbm_vec3 position, wbm_xz facing) {
    return (wbm_transform){wbm_xz_at(facing, 0), WBM_UP, wbm_xz_at(wbm_xz_right(facing), 0), wbm_snapped(position)};
}

/* A null model is left out. */
void wbm_place_furniture(const wbm_approach *arm, wbm_model model, wbm_transform transform, wbm_head_kind kind,
                         wbm_turns turns);

void wbm_place_signals(wbm_junction_ground *ground);
