/* The openers of gameplay, which are as those of api/openers.h. */
#pragma once

#include <lua.h>

void wbm_lua_open_view(lua_State *L);
void wbm_lua_open_play(lua_State *L);
void wbm_lua_open_clock(lua_State *L);
/* The parts of wbm_lua_open_play. */
void wbm_lua_open_coroutines(lua_State *L);
void wbm_lua_open_events(lua_State *L);
void wbm_lua_open_objects(lua_State *L);
void wbm_lua_open_triggers(lua_State *L);
void wbm_lua_open_raycast(lua_State *L);
void wbm_lua_open_input(lua_State *L);
void wbm_lua_open_hud(lua_State *L);
void wbm_lua_open_save(lua_State *L);
