/* What can be collided with near the camera and near the game's bodies. It is always of the finest level. */
#pragma once

#include "stream/groups.h"
#include "wayberm/world.h"

enum { MOST_CENTRES = 256 };

/* The ground within `radius` of any of the centres, seen from above. */
typedef struct neighbourhood {
    wbm_vec3 centres[MOST_CENTRES];
    size_t count;
    double radius;
} neighbourhood;

/* Whether a place is within a share of the radius from a centre. */
bool neighbourhood_has(const neighbourhood *near, wbm_vec3 place, double share);

/* A zeroed one is empty. */
typedef struct collision_set {
    table ground, objects; /* Of groups. */
    neighbourhood covered;
    uint64_t serial; /* Of the snapshot. */
} collision_set;

/* `objects` is a table of shown_object. */
wbm_status collision_update(collision_set *set, recorder *to, const wbm_snapshot *snapshot, const table *objects,
                            const neighbourhood *wanted, wbm_error *error);
void collision_clear(collision_set *set, recorder *to);
