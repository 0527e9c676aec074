/* Of all the scene's lamps, the nearest that are on. */
#pragma once

#include "stream/groups.h"
#include "wayberm/road_view.h"

typedef struct light_candidate {
    wbm_light light; /* In world space. */
    uint64_t key;
    double distance, strength;
    bool has_moved;
} light_candidate;

/* A zeroed one is empty. */
typedef struct light_set {
    table lit; /* Of groups. */
    LIST(light_candidate) candidates;
} light_set;

typedef struct light_request {
    const wbm_road_view_frame *frame;
    const table *objects;
    wbm_vec3 camera;
    double lamps; /* As wbm_sky_lamps. */
    size_t most;
} light_request;

void lights_update(light_set *set, recorder *to, const light_request *wanted);
void lights_clear(light_set *set, recorder *to);
