/* All that stands still round the camera: the pieces of roads, the terrain with its scatter, and water. */
#pragma once

#include "stream/resources/resources.h"
#include "wayberm/road_view.h"

typedef struct terrain_layer {
    table tiles, seams, materials; /* Of groups. */
    handle *material;
} terrain_layer;

typedef struct water_layer {
    table sheets, seas; /* Of groups. */
    uint64_t serial;    /* Of the snapshot that it shows. */
} water_layer;

/* A zeroed one, with its cache set, is empty. */
typedef struct scenery {
    resource_cache *cache;
    wbm_road_view *view;
    double range;
    wbm_road_view_frame frame; /* The latest, or zeroed. */
    table pieces;              /* Groups, by the address of their wbm_view_piece. */
    terrain_layer terrain;
    water_layer water;
} scenery;

/* With `finishes` it waits until the frame is settled. */
wbm_status scenery_update(scenery *shown, wbm_snapshot *snapshot, wbm_vec3 camera, double range, bool finishes,
                          wbm_error *error);
void scenery_clear(scenery *shown);

/* Its parts. A zeroed frame, or no snapshot, empties one. */
void piece_add(resource_cache *cache, const wbm_piece *piece, group *owner);
void terrain_update(terrain_layer *layer, resource_cache *cache, const wbm_terrain_frame *frame);
void water_update(water_layer *layer, resource_cache *cache, const wbm_snapshot *snapshot, wbm_vec3 camera,
                  double range);
