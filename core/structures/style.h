/* What a road's style comes to once it is laid over the terrain's. Each `style` may be NULL. */
#pragma once

#include "structures/builder.h"

/* Gives a count on its dimensions. */
wbm_status wbm_style_design(const wbm_terrain *terrain, const wbm_road_style *style, const wbm_design **design,
                            wbm_error *error);

/* As in wbm_footprint. */
uint64_t wbm_style_earth(const wbm_terrain *terrain, const wbm_road_style *style);

/* Borrowed from the terrain and the style. */
void wbm_style_materials(const wbm_terrain *terrain, const wbm_road_style *style,
                         wbm_material materials[WBM_SLOT_COUNT]);
