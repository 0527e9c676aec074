/* world:start and wb.sleep: coroutines on the world's clock.
 *
 * A calendar queue: a table from the number of a step to the list of coroutines that wake in it. So a step costs
 * nothing for those that sleep on, and those of one step wake in the order in which they fell asleep. */
#include "play/coroutines.h"

#include "api/world.h"
#include "assertions.h"
#include "play/events.h"
#include "play/openers.h"
#include "play/play.h"
#include "runtime/budget/resume.h"
#include "runtime/errors/raise.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/values/metatable.h"

#include <math.h>

/* The key in Lua's registry of a weak set: the coroutines that world:start made. */
static const char started_key = 0;

static void put_to_sleep(lua_State *L, int play, int box, double seconds) {
    wbm_lua_play *state = lua_touserdata(L, play);
    const lua_Integer due =
        state->steps + (lua_Integer)fmax(ceil(seconds * WBM_STEPS_PER_SECOND - WBM_STEP_ROUNDING), 1);
    lua_getiuservalue(L, play, WBM_PLAY_DUE);
    if (lua_rawgeti(L, -1, due) == LUA_TNIL) {
        lua_newtable(L);
        lua_copy(L, -1, -2);
        lua_rawseti(L, -3, due);
    }
    lua_pushvalue(L, box);
    wbm_lua_append(L, lua_absindex(L, -2));
    state->sleepers++;
    lua_pop(L, 2);
}

/* Runs the coroutine of the box on top, if it has not been stopped, until it sleeps or ends. */
static void resume(lua_State *L, int play, int arguments) {
    const int box = lua_gettop(L);
    lua_rawgeti(L, box, 1);
    lua_State *thread = lua_tothread(L, -1);
    if (thread && (lua_status(thread) == LUA_YIELD || lua_gettop(thread) > 0)) {
        int results = 0;
        const int status = wbm_lua_resume(L, thread, arguments, &results);
        if (status > LUA_YIELD) {
            wbm_lua_close_thread(L, thread);
            lua_xmove(thread, L, 1);
            lua_error(L);
        }
        const bool slept = results == 2 && lua_touserdata(thread, -2) == &started_key;
        const double seconds = slept ? lua_tonumber(thread, -1) : 0;
        lua_pop(thread, results);
        if (status == LUA_YIELD) put_to_sleep(L, play, box, seconds);
    }
    lua_settop(L, box);
}

void wbm_lua_wake_sleepers(lua_State *L, int play) {
    wbm_lua_play *state = lua_touserdata(L, play);
    if (!state->sleepers && !state->woken_boxes) state->woken = state->steps;
    if (state->woken == state->steps) return;
    lua_getiuservalue(L, play, WBM_PLAY_DUE);
    const int due = lua_gettop(L), list = due + 1;
    /* An error may have cut an earlier step short. */
    for (; state->woken < state->steps; state->woken++, state->woken_boxes = 0, lua_settop(L, due)) {
        if (lua_rawgeti(L, due, state->woken + 1) == LUA_TNIL) continue;
        for (; lua_rawgeti(L, list, state->woken_boxes + 1) != LUA_TNIL; lua_pop(L, 1)) {
            state->woken_boxes++;
            WBM_ASSERT(state->sleepers > 0);
            state->sleepers--;
            resume(L, play, 0);
        }
        lua_pushnil(L);
        lua_rawseti(L, due, state->woken + 1);
    }
    lua_pop(L, 1);
}

static int stop(lua_State *L) {
    lua_pushnil(L);
    lua_rawseti(L, lua_upvalueindex(1), 1);
    return 0;
}

static int start(lua_State *L) {
    wbm_lua_world_at(L, 1);
    wbm_lua_check(L, 2, "world:start", "fn", wbm_lua_read_function, NULL);
    const int arguments = lua_gettop(L) - 2;
    lua_State *thread = lua_newthread(L);
    lua_insert(L, 2);
    if (!lua_checkstack(thread, arguments + 1)) wbm_lua_error(L, "world:start: has too many arguments");
    lua_xmove(L, thread, arguments + 1);

    enum { THREAD = 2, PLAY };
    lua_rawgetp(L, LUA_REGISTRYINDEX, &started_key);
    lua_pushvalue(L, THREAD);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    wbm_lua_push_play(L, 1);
    wbm_lua_push_box(L, THREAD);
    resume(L, PLAY, arguments);
    lua_pushcclosure(L, stop, 1);
    return 1;
}

static int sleep_for(lua_State *L) {
    double seconds = 0;
    if (!lua_isnoneornil(L, 1)) wbm_lua_check(L, 1, "sleep", "seconds", wbm_lua_read_number, &seconds);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &started_key);
    lua_pushthread(L);
    if (lua_rawget(L, -2) == LUA_TNIL || !lua_isyieldable(L)) {
        wbm_lua_error(L, "sleep: works only within a function that world:start runs");
    }
    lua_pushlightuserdata(L, (void *)&started_key);
    lua_pushnumber(L, fmin(seconds, WBM_MAX_COORDINATE));
    return lua_yield(L, 2);
}

void wbm_lua_open_coroutines(lua_State *L) {
    wbm_lua_new_weak_table(L, "k");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &started_key);
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"start", start}, {0}});
    luaL_setfuncs(L, (const luaL_Reg[]){{"sleep", sleep_for}, {0}}, 0);
}
