/* The keys that a terrain, a road or a stretch gives for earthworks and structures, checked and copied. Those that were
 * left out stay so, for another style to show through. Counted, and never changes. */
#pragma once

#include "registry/design.h"

typedef struct wbm_road_style {
    wbm_counted counted;
    wbm_registry *registry;
    uint64_t id;              /* Equal ids have equal keys, and the very same materials. */
    wbm_road_style_desc desc; /* It holds the materials. */
    wbm_material lamp;        /* Glows in the colour of the tunnel's light. Null if that is not given. */
    double deck_depth;        /* 0 if no deck is given. */
} wbm_road_style;

wbm_status wbm_road_style_create(wbm_registry *registry, const wbm_road_style_desc *desc, const wbm_road_style **style,
                                 wbm_error *error);

/* Replaces each key of `base` that `over` gives. What they point to is borrowed. */
void wbm_road_style_overlay(wbm_road_style_desc *base, const wbm_road_style_desc *over);

wbm_status wbm_lamp_material_create(wbm_registry *registry, const wbm_light *light, wbm_material *lamp,
                                    wbm_error *error);
