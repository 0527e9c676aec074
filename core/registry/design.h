/* The design of earthworks and structures: a style's dimensions, checked and with their defaults filled in. It names no
 * material, so what is built from it can be shared by content. */
#pragma once

#include "base/counted.h"
#include "wayberm/terrain.h"

/* A cell's diagonal and a little more, in cells: no triangle reaches further from one of its vertices. */
#define WBM_TRIANGLE_REACH 1.5

/* How earthworks are shaped. Slopes are metres up per metre along. */
typedef struct wbm_slopes {
    double cut, fill;
    double verge;
} wbm_slopes;

/* The right half of a cross-section, as wbm_bridge_desc has it. */
typedef struct wbm_half_outline {
    wbm_uh points[WBM_MAX_STRUCTURE_POINTS + 1]; /* The first is the road's edge, whether or not it was given. */
    size_t count;
    double outermost, innermost, lowest, highest;
} wbm_half_outline;

typedef struct wbm_bridge_design {
    wbm_half_outline deck;
    wbm_xz pier[WBM_MAX_STRUCTURE_POINTS]; /* Clockwise from above. */
    size_t pier_count;
    wbm_xz pier_reach; /* From its middle, along and across the road. */
    double span;
} wbm_bridge_design;

typedef struct wbm_tunnel_design {
    wbm_half_outline lining;
    wbm_light light;
    double light_every;
} wbm_tunnel_design;

/* Counted, and never changes. */
typedef struct wbm_design {
    wbm_counted counted;
    const wbm_allocator *allocator;
    uint64_t hash;
    double cell; /* Of the terrain. */
    wbm_slopes slopes;
    double wall_above; /* WBM_NEVER where there are no walls. */
    wbm_bridge_design bridge;
    wbm_tunnel_design tunnel;
} wbm_design;

wbm_status wbm_design_create(const wbm_allocator *allocator, const wbm_road_style_desc *desc, double cell,
                             const wbm_design **design, wbm_error *error);

static inline bool wbm_design_asks_for_walls(const wbm_design *design) { return design->wall_above < WBM_NEVER; }
static inline bool wbm_design_has_walls(const wbm_design *design) {
    return wbm_design_asks_for_walls(design) && design->slopes.verge <= WBM_MAX_WALL_VERGE;
}
