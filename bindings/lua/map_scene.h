/* A map as a script's scene. */
#pragma once

#include "runtime/script.h"

/* Keeps the descriptor's settings for wbm_lua_run_map_scene. False when out of memory. */
bool wbm_lua_prepare_map_scene(wbm_script *script, const wbm_map_scene_desc *desc);
/* Lets the sandbox read the map and its heights, and nothing else beside them. */
void wbm_lua_open_map_files(lua_State *L);
void wbm_lua_run_map_scene(lua_State *L);
