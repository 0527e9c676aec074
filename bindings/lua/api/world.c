/* wb.world, and the world as a Lua value. Its methods stand in the files of their subjects. */
#include "api/world.h"

#include "api/network/junction_style.h"
#include "api/openers.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/errors/raise.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/dependents.h"
#include "runtime/values/metatable.h"
#include "runtime/values/spec.h"
#include "runtime/values/type.h"
#include "wayberm/junction_style.h"

/* Roughly what a world holds outside Lua, so that the collector hurries when a script makes many. */
#define WORLD_BYTES ((size_t)256 << 10)

#define DEFAULT_STYLE "stock:continental"

enum { SPEC = 1, TABLES };

static const char *const sides[] = {"right", "left", NULL};

static const wbm_lua_key keys[] = {
    {"seed", WBM_LUA_AT(wbm_world_desc, seed), wbm_lua_read_seed},
    {"area", WBM_LUA_AT(wbm_world_desc, area), wbm_lua_read_area},
    {"drive_on", WBM_LUA_AT(wbm_world_desc, drive_on), .words = sides},
    {"style", WBM_LUA_AT(wbm_world_desc, style), wbm_lua_read_junction_style},
    {"latitude", WBM_LUA_AT(wbm_world_desc, latitude), wbm_lua_read_optional},
    {"longitude", WBM_LUA_AT(wbm_world_desc, longitude), wbm_lua_read_optional},
    {0},
};

const wbm_lua_type wbm_lua_world_type = {"world", keys};

wbm_lua_world *wbm_lua_world_at(lua_State *L, int index) {
    wbm_lua_world *world =
        index == 1 ? wbm_lua_self(L, &wbm_lua_world_type) : wbm_lua_test(L, index, &wbm_lua_world_type);
    if (!world) wbm_lua_error(L, "needs a world, got a %s", luaL_typename(L, index));
    if (!world->core) wbm_lua_error(L, "this world was destroyed");
    return world;
}

wbm_world *wbm_lua_check_world(lua_State *L, int world) { return wbm_lua_world_at(L, world)->core; }

wbm_world *wbm_lua_to_world(lua_State *L, int index) {
    const wbm_lua_world *world = wbm_lua_test(L, index, &wbm_lua_world_type);
    return world ? world->core : NULL;
}

wbm_world *wbm_script_world(const wbm_script *script) {
    lua_State *L = wbm_script_lua(script);
    if (!wbm_lua_push_first_world(L)) return NULL;
    wbm_world *world = wbm_lua_to_world(L, -1);
    lua_pop(L, 1);
    return world;
}

static wbm_status commit(lua_State *L, wbm_lua_world *world, wbm_snapshot **snapshot, wbm_error *error) {
    if (world->edited) wbm_lua_begin_wait(L);
    const wbm_status status = wbm_world_commit(world->core, snapshot, error);
    if (world->edited) wbm_lua_end_wait(L);
    if (status == WBM_OK) world->edited = false;
    return status;
}

wbm_snapshot *wbm_lua_snapshot(lua_State *L, int world) {
    wbm_snapshot *snapshot = NULL;
    wbm_error error;
    wbm_lua_raise_if(L, "world", commit(L, wbm_lua_world_at(L, world), &snapshot, &error), &error);
    return snapshot;
}

wbm_vec3 wbm_lua_on_ground(lua_State *L, wbm_lua_world *world, wbm_position position) {
    wbm_vec3 placed = {position.x, position.y.set ? position.y.value : 0, position.z};
    wbm_snapshot *snapshot = NULL;
    wbm_hit hit;
    if (position.y.set || !world || !world->core || commit(L, world, &snapshot, NULL) != WBM_OK) return placed;
    if (wbm_snapshot_probe(snapshot, position, &hit, NULL) == WBM_OK && hit.found) placed.y = hit.position.y;
    return placed;
}

bool wbm_lua_find_world_table(lua_State *L, int world, const void *key) {
    lua_getiuservalue(L, world, TABLES);
    const bool found = lua_rawgetp(L, -1, key) != LUA_TNIL;
    if (found) lua_copy(L, -1, -2);
    lua_pop(L, found ? 1 : 2);
    return found;
}

void wbm_lua_ensure_world_table(lua_State *L, int world, const void *key) {
    if (wbm_lua_find_world_table(L, world, key)) return;
    lua_getiuservalue(L, world, TABLES);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, -3, key);
    lua_remove(L, -2);
}

/* Lists a world that is whole, so that wbm_lua_close finds it, and seeds math.random. */
static void adopt(lua_State *L, int world, uint64_t seed) {
    world = lua_absindex(L, world);
    lua_pushboolean(L, true);
    wbm_lua_store(L, WBM_LUA_WORLDS, world);
    wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
    if (lua_rawgeti(L, -1, WBM_LUA_FIRST_WORLD) == LUA_TNIL && wbm_lua_module_of(L)->script) {
        lua_pushvalue(L, world);
        lua_rawseti(L, -3, WBM_LUA_FIRST_WORLD);
    }
    if (lua_rawgeti(L, -2, WBM_LUA_RANDOMSEED) == LUA_TFUNCTION) {
        lua_pushinteger(L, (lua_Integer)seed);
        lua_call(L, 1, 1);
    }
    lua_pop(L, 3);
}

/* Gives the world at argument 1 its style, and does so again after an override of anything in that. */
static int restyle(lua_State *L) {
    wbm_lua_world *world = lua_touserdata(L, 1);
    if (!world->core) return 0;
    wbm_lua_reader reader;
    wbm_junction_style *style = NULL;
    wbm_lua_reader_open(&reader, L, "world");
    lua_getiuservalue(L, 1, SPEC);
    lua_getfield(L, -1, "style");
    if (!lua_toboolean(L, -1)) lua_pushliteral(L, DEFAULT_STYLE);
    wbm_lua_read_argument(&reader, lua_gettop(L), "style", wbm_lua_read_junction_style, (void *)&style);
    wbm_world_set_junction_style(world->core, style);
    wbm_lua_depend_on_names(L, &reader, 1, restyle);
    world->has_style = world->edited = true;
    return 0;
}

void wbm_lua_ensure_style(lua_State *L, int world) {
    if (wbm_lua_world_at(L, world)->has_style) return;
    lua_pushvalue(L, world);
    lua_pushcfunction(L, restyle);
    lua_insert(L, -2);
    lua_call(L, 1, 0);
}

static int construct(lua_State *L) {
    wbm_world_desc desc = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_check_one_table(L, 1, "world");
    wbm_lua_read_desc(&reader, L, 1, "world", keys, &desc);
    wbm_lua_world *world = wbm_lua_new(L, &wbm_lua_world_type, sizeof *world, TABLES);
    const int made = lua_gettop(L);
    wbm_lua_push_spec(L, 1);
    lua_setiuservalue(L, made, SPEC);
    lua_newtable(L);
    lua_setiuservalue(L, made, TABLES);
    wbm_lua_try(&reader, wbm_world_create(wbm_lua_context(L), &desc, &world->core, &error), &error);
    adopt(L, made, desc.seed);
    wbm_lua_add_pressure(L, WORLD_BYTES);
    lua_settop(L, made);
    return 1;
}

static int destroy(lua_State *L) {
    wbm_lua_world *world = lua_touserdata(L, 1);
    if (world->core) wbm_world_destroy(world->core);
    world->core = NULL;
    return 0;
}

void wbm_lua_open_world(lua_State *L) {
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"__gc", destroy}, {0}});
    luaL_setfuncs(L, (const luaL_Reg[]){{"world", construct}, {0}}, 0);
}
