/* world:on. A list of listeners is only ever appended to or replaced, so a callback may subscribe and unsubscribe. */
#include "play/events.h"

#include "api/world.h"
#include "play/openers.h"
#include "play/play.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/values/metatable.h"

/* The entries of a box. */
enum { CALLBACK = 1, EVENT };

void wbm_lua_push_box(lua_State *L, int index) {
    index = lua_absindex(L, index);
    lua_createtable(L, EVENT, 0);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, CALLBACK);
}

void wbm_lua_call_box(lua_State *L, int play, int arguments) {
    const int box = lua_gettop(L);
    if (lua_rawgeti(L, box, CALLBACK) != LUA_TNIL) {
        lua_pushvalue(L, box);
        lua_setiuservalue(L, play, WBM_PLAY_CALLED);
        for (int i = box - arguments; i < box; i++) lua_pushvalue(L, i);
        lua_call(L, arguments, 0);
        lua_pushnil(L);
        lua_setiuservalue(L, play, WBM_PLAY_CALLED);
    }
    lua_settop(L, box - 1);
}

void wbm_lua_emit(lua_State *L, int play, wbm_lua_event event, int arguments) {
    const int list = lua_gettop(L) - arguments + 1;
    lua_getiuservalue(L, play, WBM_PLAY_LISTENERS);
    lua_rawgeti(L, -1, event);
    lua_insert(L, list);
    lua_pop(L, 1);
    const lua_Integer count = (lua_Integer)lua_rawlen(L, list);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, list, i);
        wbm_lua_call_box(L, play, arguments);
    }
    lua_settop(L, list - 1);
}

static void empty_box(lua_State *L, int play, int box) {
    if (lua_rawgeti(L, box, CALLBACK) != LUA_TNIL) {
        if (lua_rawgeti(L, box, EVENT) != LUA_TNIL) {
            ((wbm_lua_play *)lua_touserdata(L, play))->listening[lua_tointeger(L, -1)]--;
        }
        lua_pushnil(L);
        lua_rawseti(L, box, CALLBACK);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

void wbm_lua_drop_failed_callback(lua_State *L, int play) {
    if (lua_getiuservalue(L, play, WBM_PLAY_CALLED) != LUA_TNIL) empty_box(L, play, lua_gettop(L));
    lua_pop(L, 1);
}

static int unsubscribe(lua_State *L) {
    empty_box(L, lua_upvalueindex(1), lua_upvalueindex(2));
    return 0;
}

/* Pushes an event's list, without its empty boxes if they have come to be most of it. */
static void push_list(lua_State *L, int play, int event) {
    const size_t listening = ((wbm_lua_play *)lua_touserdata(L, play))->listening[event];
    lua_getiuservalue(L, play, WBM_PLAY_LISTENERS);
    const int lists = lua_gettop(L), old = lists + 1, fresh = lists + 2;
    const bool exists = lua_rawgeti(L, lists, event) != LUA_TNIL;
    if (!exists || lua_rawlen(L, old) > 2 * listening) {
        lua_newtable(L);
        for (lua_Integer i = 1; exists && lua_rawgeti(L, old, i) != LUA_TNIL; i++, lua_settop(L, fresh)) {
            if (lua_rawgeti(L, -1, CALLBACK) == LUA_TNIL) continue;
            lua_pop(L, 1);
            wbm_lua_append(L, fresh);
        }
        lua_settop(L, fresh);
        lua_copy(L, fresh, old);
        lua_rawseti(L, lists, event);
    }
    lua_replace(L, lists);
}

static void read_event(wbm_lua_reader *reader, void *out) {
    static const char *const events[] = {"update", "draw", "key", "click", NULL};
    *(int *)out = wbm_lua_read_word(reader, events);
}

static int subscribe(lua_State *L) {
    enum { WORLD = 1, NAME, FUNCTION, PLAY, BOX, LIST };
    int event = 0;
    lua_settop(L, FUNCTION);
    wbm_lua_play *play = wbm_lua_push_play(L, WORLD);
    wbm_lua_check(L, NAME, "world:on", "event", read_event, &event);
    wbm_lua_check(L, FUNCTION, "world:on", "fn", wbm_lua_read_function, NULL);
    wbm_lua_push_box(L, FUNCTION);
    lua_pushinteger(L, event);
    lua_rawseti(L, BOX, EVENT);
    push_list(L, PLAY, event);
    lua_pushvalue(L, BOX);
    wbm_lua_append(L, LIST);
    play->listening[event]++;
    lua_settop(L, BOX);
    lua_pushcclosure(L, unsubscribe, 2);
    return 1;
}

void wbm_lua_open_events(lua_State *L) {
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"on", subscribe}, {0}});
}
