/* Where lanes lie on the ground, and which lie near a position. All of it runs inside an arena's work. */
#pragma once

#include "network/lanes.h"
#include "world/routes/line.h"
#include "world/snapshot.h"

/* A place on a lane: `at` is the road's `s`, or on a turn the `s` of its line. */
typedef struct wbm_lane_place {
    const wbm_lane *lane;
    double at;
} wbm_lane_place;

typedef WBM_ARRAY(wbm_lane_place) wbm_lane_places;

static inline wbm_traffic wbm_traffic_of(const wbm_snapshot *snapshot, const char *kind) {
    return (wbm_traffic){kind ? kind : "car", snapshot->settings.drive_on};
}

wbm_route_sample wbm_place_point(wbm_arena *arena, const wbm_snapshot *snapshot, wbm_lane_place place);

/* Draws a road's lane between two places of one bundle, changing lanes on the way if they are on two. */
void wbm_draw_road_lane(wbm_route_line *line, const wbm_snapshot *snapshot, wbm_lane_place from, wbm_lane_place to);
void wbm_draw_turn(wbm_route_line *line, const wbm_snapshot *snapshot, const wbm_lane *turn);

/* Metres between the points of a line that is to be laid on a meeting's ground. */
#define WBM_GROUND_STEP 1.5

/* Adds a line that was drawn along the roads as they were laid, moved up or down onto the ground of their meeting. */
void wbm_lay_on_meeting(wbm_route_line *line, const wbm_route_line *drawn, const wbm_snapshot *snapshot,
                        const wbm_meeting *meeting);

/* The lane's whole line, which it keeps. */
const wbm_route *wbm_lane_line(wbm_arena *arena, const wbm_snapshot *snapshot, const wbm_lane *lane);

/* The nearest place on any lane, and after it the others that are as good: where lanes lie on one another, or the
 * position between two. With a heading, only of lanes that run that way. */
wbm_lane_places wbm_nearest_lanes(wbm_arena *arena, const wbm_snapshot *snapshot, wbm_traffic traffic,
                                  wbm_position position, wbm_optional heading);

/* Visits the bundles and the meetings with turns that a track of a road runs through. */
typedef struct wbm_track_visitor {
    void (*bundle)(void *user, const wbm_bundle *bundle);
    void (*turns)(void *user, const wbm_lane_set *turns);
    void *user;
} wbm_track_visitor;

void wbm_visit_track_lanes(wbm_arena *arena, const wbm_snapshot *snapshot, wbm_traffic traffic, const wbm_track *track,
                           wbm_track_visitor visitor);
