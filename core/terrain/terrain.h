/* A terrain's description, checked and with its defaults filled in. Counted, and never changes. */
#pragma once

#include "base/weak.h"
#include "registry/road_style.h"
#include "wayberm/tiles.h"

/* No tile is drawn nearer than this many of its cells, but for the finest. */
#define WBM_NEAREST_CELLS 72.0

typedef struct wbm_scatter_kind {
    wbm_field *where; /* NULL for everywhere. */
    double pitch;     /* Each square of this side has one candidate. */
    double scale_low, scale_high;
    double range;
    double radius; /* Of its widest copy, seen from above. */
    uint32_t first_slot, slot_count;
} wbm_scatter_kind;

typedef struct wbm_terrain {
    wbm_counted counted;
    wbm_context *context;
    struct wbm_tile_cache *cache;
    wbm_weak_map *sites; /* The context's: what stands where roads lie, by content. */
    uint64_t hash;       /* Of all that shapes a tile. Materials are no part of it. */

    wbm_field *height;
    double cell;
    wbm_field *wheres[WBM_MAX_TERRAIN_LAYERS];          /* NULL for a layer that covers wholly. */
    wbm_material materials[WBM_MAX_TERRAIN_LAYERS + 1]; /* The layers', then the earthworks'. */
    size_t layer_count;
    unsigned layers_on_earthworks; /* A bit for each. */
    bool layers_read_slope, layers_read_roads, scatter_reads_roads;

    wbm_scatter_kind kinds[WBM_MAX_SCATTER_KINDS];
    size_t kind_count;
    wbm_scatter_model *models;
    size_t model_count;
    double solid_reach;     /* How far a solid copy reaches from its foot; 0 if none is solid. */
    double collision_reach; /* The same on the ground, for all that cars hit. */

    const wbm_road_style *style; /* Its own keys for earthworks and structures, */
    const wbm_design *design;    /* and what they come to on a road with no style. */
    wbm_material concrete, lamp; /* For the keys that no style gives. */
} wbm_terrain;

wbm_status wbm_terrain_create(wbm_context *context, const wbm_terrain_desc *desc, wbm_terrain **terrain,
                              wbm_error *error);

/* A new count on `material`, or if that is null, a new material made from `fallback`. */
wbm_status wbm_material_or(wbm_registry *registry, wbm_material material, const wbm_material_desc *fallback,
                           wbm_material *held, wbm_error *error);
