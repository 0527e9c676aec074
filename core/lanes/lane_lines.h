/* Where lanes lie on the ground, and which lie near a position. All of it runs inside an arena's work. */
#pragma once

#include "lanes/lane_graph.h"
#include "lanes/lanes.h"
#include "lanes/line.h"

/* A place on a lane: `at` is the road's `s`, or on a turn the `s` of its line. */
typedef struct wbm_lane_place {
    const wbm_lane *lane;
    double at;
} wbm_lane_place;

typedef WBM_ARRAY(wbm_lane_place) wbm_lane_places;

static inline wbm_traffic wbm_traffic_of(const wbm_lane_world *world, const char *kind) {
    return (wbm_traffic){kind ? kind : WBM_DEFAULT_LANE_KIND, world->drive_on};
}

wbm_route_sample wbm_place_point(wbm_arena *arena, const wbm_lane_world *world, wbm_lane_place place);

/* Draws a road's lane between two places of one lane section, changing lanes on the way if they are on two. */
void wbm_draw_road_lane(wbm_route_line *line, const wbm_lane_world *world, wbm_lane_place from, wbm_lane_place to);
void wbm_draw_turn(wbm_route_line *line, const wbm_lane_world *world, const wbm_lane *turn);

/* Metres between the points of a line that is to be laid on a node's ground. */
#define WBM_GROUND_STEP 1.5

/* Adds a line that was drawn along the roads as they were laid, moved up or down onto the ground of their node. */
void wbm_lay_on_node(wbm_route_line *line, const wbm_route_line *drawn, const wbm_lane_world *world,
                     const wbm_road_node *node);

/* The lane's whole line, which it keeps. */
const wbm_route *wbm_lane_line(wbm_arena *arena, const wbm_lane_world *world, const wbm_lane *lane);

/* The nearest place on any lane, and after it the others that are as good: where lanes lie on one another, or the
 * position between two. With a heading, only of lanes that run that way. */
wbm_lane_places wbm_nearest_lanes(wbm_arena *arena, const wbm_lane_world *world, wbm_traffic traffic,
                                  wbm_position position, wbm_optional heading);

/* Visits the lane sections and the nodes with turns that a proxy of a road runs through. */
typedef struct wbm_proxy_visitor {
    void (*lane_section)(void *user, const wbm_lane_section *lane_section);
    void (*turns)(void *user, const wbm_lane_set *turns);
    void *user;
} wbm_proxy_visitor;

void wbm_visit_proxy_lanes(wbm_arena *arena, const wbm_lane_world *world, wbm_traffic traffic, const wbm_proxy *proxy,
                           wbm_proxy_visitor visitor);
