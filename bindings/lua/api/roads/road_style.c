#include "api/roads/road_style.h"

#include "api/resources/light.h"
#include "api/resources/material.h"
#include "api/roads/section.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "wayberm/terrain.h"

#include <float.h>

static const wbm_lua_key wall_keys[] = {
    {"material", WBM_LUA_AT(wbm_wall_desc, material), wbm_lua_read_material},
    {"above", WBM_LUA_AT(wbm_wall_desc, above), wbm_lua_read_optional},
    {0},
};

/* Any table asks for walls, and false for none. */
static void read_wall(wbm_lua_reader *reader, void *out) {
    wbm_wall_desc *wall = out;
    if (!lua_toboolean(reader->L, -1)) {
        wall->above = (wbm_optional)WBM_SOME(WBM_NEVER);
        return;
    }
    wbm_lua_read_table(reader, wall_keys, wall);
    if (!wall->material.id && !wall->above.set) wall->above = (wbm_optional)WBM_SOME(WBM_DEFAULT_WALL_ABOVE);
}

/* The core takes 0 for a verge that is not given, but a script's 0 asks for the narrowest. */
static void read_verge(wbm_lua_reader *reader, void *out) {
    double *verge = out;
    wbm_lua_read_number(reader, verge);
    if (*verge == 0) *verge = DBL_MIN;
}

static const wbm_lua_key earthworks_keys[] = {
    {"material", WBM_LUA_AT(wbm_earthworks_desc, material), wbm_lua_read_material},
    {"cut_slope", WBM_LUA_AT(wbm_earthworks_desc, cut_slope), wbm_lua_read_positive},
    {"fill_slope", WBM_LUA_AT(wbm_earthworks_desc, fill_slope), wbm_lua_read_positive},
    {"verge", WBM_LUA_AT(wbm_earthworks_desc, verge), read_verge},
    {"wall", WBM_LUA_AT(wbm_earthworks_desc, wall), read_wall, .takes_false = true},
    {0},
};

static const wbm_lua_key bridge_keys[] = {
    {"material", WBM_LUA_AT(wbm_bridge_desc, material), wbm_lua_read_material},
    {"deck", WBM_LUA_LIST(wbm_bridge_desc, deck, deck_count, WBM_MAX_STRUCTURE_POINTS), .read = wbm_lua_read_uh},
    {"pier", WBM_LUA_LIST(wbm_bridge_desc, pier, pier_count, WBM_MAX_STRUCTURE_POINTS), .read = wbm_lua_read_xz},
    {"span", WBM_LUA_AT(wbm_bridge_desc, span), wbm_lua_read_positive},
    {0},
};

static const wbm_lua_key tunnel_keys[] = {
    {"material", WBM_LUA_AT(wbm_tunnel_desc, material), wbm_lua_read_material},
    {"portal_material", WBM_LUA_AT(wbm_tunnel_desc, portal_material), wbm_lua_read_material},
    {"lining", WBM_LUA_LIST(wbm_tunnel_desc, lining, lining_count, WBM_MAX_STRUCTURE_POINTS), .read = wbm_lua_read_uh},
    {"light", WBM_LUA_AT(wbm_tunnel_desc, light), wbm_lua_read_light_pointer},
    {"light_every", WBM_LUA_AT(wbm_tunnel_desc, light_every), wbm_lua_read_optional},
    {0},
};

void wbm_lua_read_earthworks(wbm_lua_reader *reader, void *out) { wbm_lua_read_table(reader, earthworks_keys, out); }
void wbm_lua_read_bridge(wbm_lua_reader *reader, void *out) { wbm_lua_read_table(reader, bridge_keys, out); }
void wbm_lua_read_tunnel(wbm_lua_reader *reader, void *out) { wbm_lua_read_table(reader, tunnel_keys, out); }

static const wbm_lua_key style_keys[] = {
    {"earthworks", WBM_LUA_AT(wbm_road_style_desc, earthworks), .keys = earthworks_keys},
    {"bridge", WBM_LUA_AT(wbm_road_style_desc, bridge), .keys = bridge_keys},
    {"tunnel", WBM_LUA_AT(wbm_road_style_desc, tunnel), .keys = tunnel_keys},
    {0},
};

void wbm_lua_read_road_style(wbm_lua_reader *reader, void *out) {
    wbm_road_style_desc *style = wbm_lua_scratch(reader, 1, sizeof *style);
    wbm_lua_read_table(reader, style_keys, style);
    *(const wbm_road_style_desc **)out = style;
}
