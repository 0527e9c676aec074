/* The keys of a road that give its exact geometry. */
#pragma once

#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "wayberm/road.h"

wbm_lua_read_fn wbm_lua_read_plan_segment; /* wbm_plan_segment */
wbm_lua_read_fn wbm_lua_read_polynomials;  /* wbm_polynomials, also from one number */
wbm_lua_read_fn wbm_lua_read_lane_section; /* wbm_lane_section_desc */
wbm_lua_read_fn wbm_lua_read_node_names;   /* uint64_t[2] */

/* `exact` is the path of a wbm_exact_desc within `type`. */
/* clang-format off */
#define WBM_LUA_EXACT_KEYS(type, exact) \
    {"plan", WBM_LUA_LIST(type, exact.plan, exact.plan_count, WBM_MAX_PLAN_SEGMENTS), \
     .read = wbm_lua_read_plan_segment}, \
    {"scale", WBM_LUA_AT(type, exact.scale), wbm_lua_read_positive}, \
    {"elevation", WBM_LUA_AT(type, exact.elevation), wbm_lua_read_polynomials}, \
    {"superelevation", WBM_LUA_AT(type, exact.superelevation), wbm_lua_read_polynomials}, \
    {"lane_sections", WBM_LUA_LIST(type, exact.lane_sections, exact.lane_section_count, WBM_MAX_LANE_SECTIONS), \
     .read = wbm_lua_read_lane_section}, \
    {"offset", WBM_LUA_AT(type, exact.offset), wbm_lua_read_polynomials}, \
    {"nodes", WBM_LUA_AT(type, exact.nodes), wbm_lua_read_node_names}, \
    {"connects", WBM_LUA_AT(type, exact.connects), wbm_lua_read_boolean}
/* clang-format on */

/* So that `update` can give an exact road points or a profile: takes out of it what those stand in for. */
void wbm_lua_override_exact(wbm_road_desc *desc);

/* Sets those keys in the table on top. */
void wbm_lua_set_exact(lua_State *L, const wbm_exact_desc *exact);
