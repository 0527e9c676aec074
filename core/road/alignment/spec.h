/* A road's description, checked and copied. Counted, and never changes. */
#pragma once

#include "base/arena.h"
#include "base/counted.h"
#include "registry/road_style.h"
#include "wayberm/road.h"

/* Metres, seen from above: points nearer than this are one. */
#define WBM_SAME_POINT 0.05

typedef struct wbm_road_spec {
    wbm_counted counted;
    wbm_arena arena;
    wbm_road_desc desc; /* Its name is never NULL. */
    uint64_t hash;      /* Of all but its name, its styles and `after`: none of those changes a patch. */
    WBM_ARRAY(const wbm_road_style *) styles; /* Those that `desc` points into, the road's own first. */
} wbm_road_spec;

/* `start` is where the road that it continues ends, or NULL. */
wbm_status wbm_spec_create(const wbm_allocator *allocator, const wbm_road_desc *desc, const wbm_vec3 *start,
                           wbm_road_spec **spec, wbm_error *error);

/* Parts of making and destroying one. The first runs inside its arena's work, on its own copy of the stretches. */
wbm_status wbm_spec_take_styles(wbm_road_spec *spec, wbm_stretch_desc *stretches, wbm_error *error);
void wbm_spec_drop_styles(wbm_road_spec *spec);

/* Whether a point leaves its height to the terrain. */
bool wbm_spec_follows_terrain(const wbm_road_spec *spec);
