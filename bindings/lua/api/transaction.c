/* A transaction keeps an undo log: each member that is touched, with the spec that it had.
 *
 * On a failure the core first rolls back to its savepoint, which needs no memory of Lua's. The log then gives each
 * member the spec that it had, or marks it as removed. */
#include "api/transaction.h"

#include "api/member.h"
#include "api/openers.h"
#include "runtime/values/metatable.h"
#include "wayberm/savepoint.h"

enum { WORLD = 1, LOG };

typedef struct transaction {
    wbm_savepoint savepoint;
    lua_Integer start; /* The length that the log had, which one that lies within another shares. */
    bool has_succeeded;
} transaction;

static const wbm_lua_type transaction_type = {"transaction"};

/* The log is on top. */
static void restore_members(lua_State *L, lua_Integer start) {
    const int log = lua_gettop(L);
    const lua_Integer end = (lua_Integer)lua_rawlen(L, log) & ~(lua_Integer)1;
    for (lua_Integer i = end; i > start; i -= 2, lua_settop(L, log)) {
        lua_rawgeti(L, log, i - 1);
        lua_rawgeti(L, log, i);
        wbm_lua_restore_member(L, log + 1, log + 2);
    }
    for (lua_Integer i = start + 1; i < end; i += 2, lua_settop(L, log)) {
        lua_rawgeti(L, log, i);
        wbm_lua_refresh_member(L, log + 1);
    }
}

static int finish(lua_State *L) {
    const transaction *open = lua_touserdata(L, 1);
    lua_getiuservalue(L, 1, WORLD);
    wbm_lua_world *world = lua_touserdata(L, -1);
    lua_getiuservalue(L, 1, LOG);
    world->transactions--;
    world->edited = true;
    if (world->core) {
        if (!open->has_succeeded) wbm_world_roll_back(world->core, open->savepoint, NULL);
        wbm_world_release_savepoint(world->core);
        if (!open->has_succeeded) restore_members(L, open->start);
    }
    if (open->has_succeeded && world->transactions) return 0;
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, -1); i > open->start; i--) {
        lua_pushnil(L);
        lua_rawseti(L, -2, i);
    }
    return 0;
}

/* Its arguments are the edit and then the edit's own. */
static int guard(lua_State *L) {
    wbm_lua_world *world = lua_touserdata(L, 2);
    transaction *open = wbm_lua_new(L, &transaction_type, sizeof *open, LOG);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, WORLD);
    wbm_lua_push_undo_log(L, 2);
    *open = (transaction){wbm_world_savepoint(world->core), (lua_Integer)lua_rawlen(L, -1)};
    lua_setiuservalue(L, -2, LOG);
    lua_insert(L, 1);
    world->transactions++;
    lua_toclose(L, 1);
    lua_call(L, lua_gettop(L) - 2, LUA_MULTRET);
    open->has_succeeded = true;
    return lua_gettop(L) - 1;
}

int wbm_lua_transact(lua_State *L, lua_CFunction edit) {
    wbm_lua_world_at(L, 1);
    const bool is_main_thread = lua_pushthread(L);
    lua_pop(L, 1);
    lua_pushcfunction(L, guard);
    lua_pushcfunction(L, edit);
    lua_rotate(L, 1, 2);
    /* A coroutine that fails closes nothing, so there the error is caught, at the cost of the calls that led to it. */
    if (is_main_thread)
        lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    else if (lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0) != LUA_OK)
        lua_error(L);
    return lua_gettop(L);
}

void wbm_lua_open_transaction(lua_State *L) {
    wbm_lua_add_methods(L, &transaction_type, (const luaL_Reg[]){{"__close", finish}, {0}});
}
