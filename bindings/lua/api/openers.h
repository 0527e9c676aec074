/* Each opener adds one script type or family of calls. It finds the `wayberm` table on top, and leaves it there. */
#pragma once

#include <lua.h>

void wbm_lua_open_vec3(lua_State *L);
void wbm_lua_open_material(lua_State *L);
void wbm_lua_open_bake(lua_State *L);
void wbm_lua_open_model(lua_State *L);
void wbm_lua_open_section(lua_State *L);
void wbm_lua_open_profile(lua_State *L);
void wbm_lua_open_junction_style(lua_State *L);
void wbm_lua_open_field(lua_State *L);
void wbm_lua_open_field_constructors(lua_State *L); /* After wbm_lua_open_field. */
void wbm_lua_open_field_sampling(lua_State *L);
void wbm_lua_open_world(lua_State *L);
void wbm_lua_open_earth(lua_State *L);
void wbm_lua_open_road(lua_State *L);
void wbm_lua_open_junction(lua_State *L);
void wbm_lua_open_junction_settings(lua_State *L);
void wbm_lua_open_road_queries(lua_State *L);
void wbm_lua_open_terrain(lua_State *L);
void wbm_lua_open_stroke(lua_State *L);
void wbm_lua_open_lots(lua_State *L);
void wbm_lua_open_pad(lua_State *L);
void wbm_lua_open_water(lua_State *L);
void wbm_lua_open_river(lua_State *L);
void wbm_lua_open_paint(lua_State *L);
void wbm_lua_open_place(lua_State *L);
void wbm_lua_open_queries(lua_State *L);
void wbm_lua_open_reports(lua_State *L);
void wbm_lua_open_export(lua_State *L);
void wbm_lua_open_region(lua_State *L);
void wbm_lua_open_road_plan(lua_State *L);
void wbm_lua_open_survey(lua_State *L);
void wbm_lua_open_map(lua_State *L);
void wbm_lua_open_transaction(lua_State *L);
void wbm_lua_open_map_file(lua_State *L);
void wbm_lua_open_progress(lua_State *L);
void wbm_lua_open_import(lua_State *L);
void wbm_lua_open_opendrive(lua_State *L);
void wbm_lua_open_state(lua_State *L);
void wbm_lua_open_route(lua_State *L);
void wbm_lua_open_lane(lua_State *L);
void wbm_lua_open_lane_rules(lua_State *L);
void wbm_lua_open_define(lua_State *L);
