/* Materials, with their patterns baked into textures. */
#pragma once

#include "stream/resources/resources.h"
#include "wayberm/tiles.h"

/* All that decides how a run of triangles is drawn. */
typedef struct material_use {
    wbm_material first, second;
    wbm_mesh_kind kind;
    uint32_t layer;
} material_use;

material_use material_use_of(const wbm_mesh_part *part, const wbm_material *materials);

/* Borrowed while the materials are held. */
handle *material_for(resource_cache *cache, material_use use);
handle *material_for_water(resource_cache *cache, wbm_material material);

/* One that only `owner` has, since its tint may change. NULL where the game has put a material of its own. */
handle *material_for_tinting(resource_cache *cache, material_use use, group *owner);
void material_set_tint(recorder *to, handle *material, wbm_optional_color tint);

/* One for all layers. It and its textures go into `owner`. */
handle *material_for_terrain(resource_cache *cache, const wbm_terrain_palette *palette, group *owner);
