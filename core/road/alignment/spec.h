/* A road's description, checked and copied. Counted, and never changes. */
#pragma once

#include "base/arena.h"
#include "base/counted.h"
#include "wayberm/road.h"

/* Metres, seen from above: points nearer than this are one. */
#define WBM_SAME_POINT 0.05

typedef struct wbm_road_spec {
    wbm_counted counted;
    wbm_arena arena;
    wbm_road_desc desc; /* Its name is never NULL. */
    uint64_t hash;      /* Of all but its name and `after`. */
} wbm_road_spec;

/* `start` is where the road that it continues ends, or NULL. */
wbm_status wbm_spec_create(const wbm_allocator *allocator, const wbm_road_desc *desc, const wbm_vec3 *start,
                           wbm_road_spec **spec, wbm_error *error);

/* Whether a point leaves its height to the terrain. */
bool wbm_spec_follows_terrain(const wbm_road_spec *spec);
