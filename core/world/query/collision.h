/* The queries of wayberm/collision.h against one copy of a model, for the snapshot's copies and for objects. */
#pragma once

#include "base/maths/vector.h"
#include "wayberm/collision.h"

/* A cast that is under way. */
typedef struct wbm_boxcast {
    const wbm_registry *registry;
    wbm_transform box; /* From its middle, with axes that reach to its faces. */
    wbm_vec3 motion;
    wbm_bounds bounds;        /* Of its whole way. */
    double most_upward;       /* Of a normal that counts. */
    wbm_box_contact subject;  /* Names what is being tested. */
    wbm_box_contact *contact; /* The best so far. */
    wbm_bounds patch;         /* Round where that touches. */
} wbm_boxcast;

wbm_status wbm_boxcast_begin(wbm_boxcast *cast, const wbm_registry *registry, const wbm_boxcast_desc *desc,
                             wbm_box_contact *contact, wbm_error *error);
wbm_status wbm_boxcast_copy(wbm_boxcast *cast, const wbm_instance *copy, wbm_error *error);

/* Overwrites the hit if the copy has a higher top at or below `position`. */
wbm_status wbm_copy_top(const wbm_registry *registry, const wbm_instance *copy, wbm_vec3 position, wbm_hit *hit,
                        wbm_error *error);
