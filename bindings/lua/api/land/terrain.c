/* world:terrain. */
#include "wayberm/terrain.h"
#include "api/land/field.h"
#include "api/land/terrain.h"
#include "api/member.h"
#include "api/openers.h"
#include "api/resources/material.h"
#include "api/resources/model.h"
#include "api/roads/road_style.h"
#include "api/world.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/metatable.h"

/* A world has one terrain, so each takes the place of the last among the members. */
#define TERRAIN_ID 1

static const wbm_lua_key layer_keys[] = {
    {"material", WBM_LUA_AT(wbm_layer_desc, material), wbm_lua_read_material},
    {"where", WBM_LUA_AT(wbm_layer_desc, where), wbm_lua_read_field},
    {"on_earthworks", WBM_LUA_AT(wbm_layer_desc, on_earthworks), wbm_lua_read_boolean},
    {0},
};

static void read_scattered_models(wbm_lua_reader *reader, void *out) {
    wbm_scatter_desc *scatter = out;
    scatter->models = wbm_lua_read_models(reader, &scatter->model_count);
}

static void read_scatter_scale(wbm_lua_reader *reader, void *out) {
    wbm_scatter_desc *scatter = out;
    double scale[2];
    if (lua_type(reader->L, -1) == LUA_TNUMBER) {
        wbm_lua_read_positive(reader, &scale[0]);
        scale[1] = scale[0];
    } else {
        wbm_lua_read_numbers(reader, "{low, high}", 2, 2, scale);
    }
    if (scale[0] <= 0 || scale[1] < scale[0]) {
        wbm_lua_fail(reader, "must be {low, high} with 0 < low <= high, got {%.10g, %.10g}", scale[0], scale[1]);
    }
    scatter->scale_low = scale[0];
    scatter->scale_high = scale[1];
}

static const wbm_lua_key scatter_keys[] = {
    {"model", .read = read_scattered_models, .required = true},
    {"density", WBM_LUA_AT(wbm_scatter_desc, density), wbm_lua_read_number, .required = true},
    {"where", WBM_LUA_AT(wbm_scatter_desc, where), wbm_lua_read_field},
    {"scale", .read = read_scatter_scale},
    {"range", WBM_LUA_AT(wbm_scatter_desc, range), wbm_lua_read_positive},
    {0},
};

static const wbm_lua_key keys[] = {
    {"height", WBM_LUA_AT(wbm_terrain_desc, height), wbm_lua_read_field},
    {"cell", WBM_LUA_AT(wbm_terrain_desc, cell), wbm_lua_read_positive},
    {"layers", WBM_LUA_LIST(wbm_terrain_desc, layers, layer_count, WBM_MAX_TERRAIN_LAYERS), .keys = layer_keys},
    {"scatter", WBM_LUA_LIST(wbm_terrain_desc, scatter, scatter_count, WBM_MAX_SCATTER_KINDS), .keys = scatter_keys},
    {"earthworks", WBM_LUA_AT(wbm_terrain_desc, earthworks), wbm_lua_read_earthworks},
    {"bridge", WBM_LUA_AT(wbm_terrain_desc, bridge), wbm_lua_read_bridge},
    {"tunnel", WBM_LUA_AT(wbm_terrain_desc, tunnel), wbm_lua_read_tunnel},
    {0},
};

static wbm_status put(wbm_lua_member *member, void *desc, wbm_error *error) {
    const wbm_status status = wbm_world_set_terrain(member->world->core, desc, error);
    if (status == WBM_OK) member->id = TERRAIN_ID;
    return status;
}

static wbm_status remove_from_core(wbm_world *world, uint64_t id, wbm_error *error) {
    (void)id;
    return wbm_world_set_terrain(world, NULL, error);
}

static const wbm_lua_member_kind kind = {
    {"terrain", keys, .check = wbm_lua_check_member}, sizeof(wbm_terrain_desc), put, remove_from_core};

void wbm_lua_push_terrain(lua_State *L, int world) { wbm_lua_push_member(L, &kind, world, TERRAIN_ID); }

static int construct(lua_State *L) {
    wbm_lua_world_at(L, 1);
    wbm_lua_check_one_table(L, 2, "terrain");
    wbm_lua_push_terrain(L, 1);
    wbm_lua_add_member(L, &kind, 1, 2);
    if (!lua_isnil(L, 3)) wbm_lua_mark_removed(L, 3);
    return 1;
}

static int update(lua_State *L) { return wbm_lua_update_member(L, &kind); }
static int remove_terrain(lua_State *L) { return wbm_lua_remove_member(L, &kind); }

void wbm_lua_open_terrain(lua_State *L) {
    wbm_lua_open_member(L, &kind);
    wbm_lua_add_methods(L, &kind.type, (const luaL_Reg[]){{"update", update}, {"remove", remove_terrain}, {0}});
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"terrain", construct}, {0}});
}
