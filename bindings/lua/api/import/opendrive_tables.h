/* What the import of an OpenDRIVE file shows to scripts. Each pushes one table. Roads count from 1. */
#pragma once

#include "wayberm/opendrive.h"

#include <lua.h>

void wbm_lua_push_opendrive_part(lua_State *L, const wbm_opendrive_part *part);
/* The keys of world:road. Its profiles must be ones that scripts have made. */
void wbm_lua_push_opendrive_road(lua_State *L, const wbm_road_desc *road);
void wbm_lua_push_opendrive_sources(lua_State *L, const wbm_opendrive_layout *layout);
void wbm_lua_push_opendrive_junctions(lua_State *L, const wbm_opendrive_layout *layout);
void wbm_lua_push_opendrive_items(lua_State *L, const wbm_opendrive_item *items, size_t count);
