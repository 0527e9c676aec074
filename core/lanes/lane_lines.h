/* Where lanes lie on the ground, and which lie near a position. All of it runs inside an arena's work. */
#pragma once

#include "lanes/lane_graph.h"
#include "lanes/lanes.h"
#include "lanes/line.h"

/* A place on a lane: `at` is the road's `s`, or on a turn the `s` of its line. */
typedef struct wbm_lane_place {
    const wbm_lane *lane;
    double at;
    double aside; /* How much further it lies from what was asked for than the nearest place does. */
} wbm_lane_place;

typedef WBM_ARRAY(wbm_lane_place) wbm_lane_places;

static inline wbm_traffic wbm_traffic_of(const wbm_lane_world *world, const char *kind) {
    return (wbm_traffic){kind ? kind : WBM_DEFAULT_LANE_KIND, world->drive_on};
}

wbm_route_sample wbm_place_point(wbm_arena *arena, const wbm_lane_world *world, wbm_lane_place place);

/* Draws a road's lane between two places of one lane section, changing lanes on the way if they are on two. */
void wbm_draw_road_lane(wbm_route_line *line, const wbm_lane_world *world, wbm_lane_place from, wbm_lane_place to);

/* A node's finished ground, as one kind of lane reads it. */
typedef struct wbm_ground_reader {
    const wbm_lane_world *world;
    const void *ground;
    const char *kind;
} wbm_ground_reader;

bool wbm_section_has_kind(const wbm_section *section, const char *kind);
/* Whether the ground at a place is for that kind, or is the junction's own. */
bool wbm_is_on_own_ground(const wbm_ground_reader *ground, wbm_xz place);

static inline bool wbm_is_roadway(const wbm_ground_reader *ground, wbm_xz place) {
    return wbm_is_on_own_ground(&(wbm_ground_reader){ground->world, ground->ground, WBM_DEFAULT_LANE_KIND}, place);
}

/* These draw a turn into an empty line, at the height of its roads as they were laid. `offsets` are those of its ends.
 */
void wbm_draw_movement(wbm_route_line *line, const wbm_ground_reader *ground, const wbm_lane *turn,
                       const double offsets[2]);
void wbm_draw_u_turn(wbm_route_line *line, const wbm_ground_reader *ground, const wbm_lane *turn);
void wbm_draw_footway(wbm_route_line *line, const wbm_ground_reader *ground, const wbm_lane *lane);

/* Metres between the points of a line that is to be laid on a node's ground. */
#define WBM_GROUND_STEP 1.5

/* Adds a line that was drawn along the roads as they were laid, moved up or down onto the ground of their node. */
void wbm_lay_on_node(wbm_route_line *line, const wbm_route_line *drawn, const wbm_lane_world *world,
                     const wbm_road_node *node);

/* Draws any turn on its node's ground. */
void wbm_draw_turn(wbm_route_line *line, const wbm_lane_world *world, const wbm_lane *turn);

/* The lane's whole line, which it keeps. */
const wbm_route *wbm_lane_line(wbm_arena *arena, const wbm_lane_world *world, const wbm_lane *lane);

/* Of no length if it is not set. */
static inline wbm_xz wbm_facing_of(wbm_optional heading) {
    const wbm_sincos yaw = wbm_sincos_of_degrees(fmod(wbm_or(heading, 0), 360));
    return (wbm_xz){yaw.cos * heading.set, -yaw.sin * heading.set};
}

/* The nearest place on any lane, and after it the others that are as good: where lanes lie on one another, or the
 * position between two. On a junction where roads cross, each of its turns is one. With a heading, only of lanes that
 * run that way. */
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
