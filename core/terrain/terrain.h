/* A terrain's description, checked and with its defaults filled in. Counted, and never changes. */
#pragma once

#include "base/weak.h"
#include "wayberm/tiles.h"

/* A cell's diagonal and a little more, in cells: no triangle reaches further from one of its vertices. */
#define WBM_TRIANGLE_REACH 1.5

/* No tile is drawn nearer than this many of its cells, but for the finest. */
#define WBM_NEAREST_CELLS 72.0

/* How earthworks are shaped. Slopes are metres up per metre along. */
typedef struct wbm_slopes {
    double cut, fill;
    double verge;
} wbm_slopes;

typedef struct wbm_scatter_kind {
    wbm_field *where; /* NULL for everywhere. */
    double pitch;     /* Each square of this side has one candidate. */
    double scale_low, scale_high;
    double range;
    double radius; /* Of its widest copy, seen from above. */
    uint32_t first_slot, slot_count;
} wbm_scatter_kind;

/* The right half of a cross-section, as wbm_bridge_desc has it. */
typedef struct wbm_half_outline {
    wbm_uh points[WBM_MAX_STRUCTURE_POINTS + 1]; /* The first is the road's edge, whether or not it was given. */
    size_t count;
    double outermost, innermost, lowest, highest;
} wbm_half_outline;

typedef struct wbm_bridge_style {
    wbm_material material;
    wbm_half_outline deck;
    wbm_xz pier[WBM_MAX_STRUCTURE_POINTS]; /* Clockwise from above. */
    size_t pier_count;
    wbm_xz pier_reach; /* From its middle, along and across the road. */
    double span;
} wbm_bridge_style;

typedef struct wbm_tunnel_style {
    wbm_material material, portal_material, lamp_material;
    wbm_half_outline lining;
    wbm_light light;
    double light_every;
} wbm_tunnel_style;

typedef struct wbm_terrain {
    wbm_counted counted;
    wbm_context *context;
    struct wbm_tile_cache *cache;
    wbm_weak_map *sites; /* The context's: what stands where roads lie, by content. */
    /* Of all that shapes a tile, and of all that shapes earthworks and structures. Materials are no part of them. */
    uint64_t hash, works_hash;

    wbm_field *height;
    double cell;
    wbm_field *wheres[WBM_MAX_TERRAIN_LAYERS];          /* NULL for a layer that covers wholly. */
    wbm_material materials[WBM_MAX_TERRAIN_LAYERS + 1]; /* The layers', then the earthworks'. */
    size_t layer_count;
    bool layers_read_slope, layers_read_roads, scatter_reads_roads;
    wbm_slopes slopes;

    wbm_scatter_kind kinds[WBM_MAX_SCATTER_KINDS];
    size_t kind_count;
    wbm_scatter_model *models;
    size_t model_count;
    double solid_reach; /* How far a solid copy reaches from its foot; 0 if none is solid. */

    wbm_bridge_style bridge;
    wbm_tunnel_style tunnel;
} wbm_terrain;

wbm_status wbm_terrain_create(wbm_context *context, const wbm_terrain_desc *desc, wbm_terrain **terrain,
                              wbm_error *error);

/* A new count on `material`, or if that is null, a new material made from `fallback`. */
wbm_status wbm_material_or(wbm_registry *registry, wbm_material material, const wbm_material_desc *fallback,
                           wbm_material *held, wbm_error *error);

/* Both hold materials even after a failure, which the terrain releases. */
wbm_status wbm_bridge_style_make(wbm_registry *registry, const wbm_bridge_desc *desc, wbm_bridge_style *style,
                                 wbm_error *error);
wbm_status wbm_tunnel_style_make(wbm_registry *registry, const wbm_tunnel_desc *desc, wbm_tunnel_style *style,
                                 wbm_error *error);
