/* The places in which a preview tries a profile, to find and show the parts that have a `when`. */
#pragma once

#include "common.h"
#include "wayberm/road.h"

typedef enum site { ON_THE_LEVEL, AT_A_DROP, AT_A_RISE, ON_A_BRIDGE, IN_A_TUNNEL, SITE_COUNT } site;

typedef struct surroundings {
    site site;
    int turn; /* 1 in a bend to the right, -1 in one to the left. */
} surroundings;

enum { SURROUNDINGS_COUNT = 3 * SITE_COUNT, ROAD_POINT_COUNT = 3 };

typedef struct surroundings_list {
    surroundings items[SURROUNDINGS_COUNT];
    size_t count;
} surroundings_list;

/* The level straight, and then each of the others in which the profile has a part that it has in none before. */
wbm_status surroundings_find(wbm_context *context, wbm_profile *profile, surroundings_list *found, wbm_error *error);

/* Such as "at a drop, in a left bend", or empty for the level straight. The caller frees it. */
char *surroundings_name(surroundings place);

/* Gives a world level ground with a valley or a hill across it, from east to west, for each site. */
wbm_status surroundings_shape_terrain(wbm_world *world, wbm_error *error);

/* Where a road starts on that terrain. It leaves its surroundings within sight. */
wbm_vec3 surroundings_start(surroundings place, const wbm_profile *profile, double x);

/* A road that heads north from `start`. It borrows `points`. */
wbm_road_desc surroundings_road(surroundings place, wbm_profile *profile, wbm_vec3 start, double length,
                                wbm_road_point points[ROAD_POINT_COUNT]);
