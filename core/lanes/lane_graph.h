/* What a world asks of the lanes. Each call is as its namesake in wayberm/route.h. */
#pragma once

#include "lanes/lanes.h"
#include "registry/context.h"

/* The finished ground of a node at one place. */
typedef struct wbm_ground_sample {
    double height; /* Minus infinity where there is none. */
    wbm_vec3 normal;
    const wbm_section *section;
    bool is_between_kerbs; /* Whatever its section: a shoulder, tram lines or a crossover. */
} wbm_ground_sample;

/* What lanes read of a snapshot. Which lanes and turns exist follows from the network. Only the lines that are drawn
 * for them ask for the ground. */
typedef struct wbm_lane_world {
    wbm_context *context;
    const wbm_network *network;
    wbm_side drive_on;
    /* Gives a count on a node's ground, ready for `sample`. NULL when out of memory. */
    const void *(*ground_of)(const void *user, const wbm_road_node *node);
    wbm_ground_sample (*sample)(const void *ground, wbm_xz place);
    const void *user;
} wbm_lane_world;

wbm_status wbm_lanes_line(const wbm_lane_world *world, const wbm_lane *lane, const wbm_route **line, wbm_error *error);
wbm_status wbm_lanes_visit(const wbm_lane_world *world, const wbm_area *area, const char *kind, wbm_lane_visitor *visit,
                           void *user, wbm_error *error);
wbm_status wbm_lanes_nearest(const wbm_lane_world *world, wbm_position position, const char *kind,
                             const wbm_lane **lane, double *s, wbm_error *error);
wbm_status wbm_lanes_allow(const wbm_lane_world *world, const wbm_lane *const *lanes, size_t count, bool *is_allowed,
                           wbm_error *error);
wbm_status wbm_lanes_route(const wbm_lane_world *world, const wbm_route_desc *desc, wbm_route **route,
                           const char **reason, wbm_error *error);
wbm_status wbm_lanes_turn_rules(const wbm_lane_world *world, const wbm_lane *lane, wbm_turn_rules *rules,
                                wbm_error *error);
wbm_status wbm_lanes_signal(const wbm_lane_world *world, const wbm_lane *lane, double time, wbm_signal *signal,
                            wbm_error *error);

/* What a head shows that stands for some turns of an arm, or with no turns for its crossing: the best of their signals.
 * Arm 2k is the start of the node's member k, and arm 2k + 1 its end. */
wbm_status wbm_lanes_arm_signal(const wbm_lane_world *world, const wbm_road_node *node, size_t arm, wbm_turns turns,
                                double time, wbm_signal *signal, wbm_error *error);

/* Lends what in a node's settings does not fit its turns. */
wbm_status wbm_lanes_problems(const wbm_lane_world *world, const wbm_road_node *node, const wbm_problems **problems,
                              wbm_error *error);
