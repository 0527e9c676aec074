#include "play/play.h"

#include "api/world.h"
#include "play/openers.h"
#include "play/ui.h"
#include "runtime/context.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"
#include "runtime/values/metatable.h"
#include "runtime/values/type.h"

static const wbm_lua_type play_type = {"clock"};

wbm_lua_play *wbm_lua_find_play(lua_State *L, int world) {
    if (!wbm_lua_find_world_table(L, world, &play_type)) return NULL;
    lua_rawgeti(L, -1, 1);
    lua_replace(L, -2);
    wbm_lua_play *play = lua_touserdata(L, -1);
    if (play && play->objects) return play;
    lua_pop(L, 1);
    return NULL;
}

wbm_lua_play *wbm_lua_push_play(lua_State *L, int world) {
    world = lua_absindex(L, world);
    wbm_lua_world *owner = wbm_lua_world_at(L, world);
    wbm_lua_play *play = wbm_lua_find_play(L, world);
    if (play) return play;

    wbm_lua_ensure_world_table(L, world, &play_type);
    play = wbm_lua_new(L, &play_type, sizeof *play, WBM_PLAY_BUSY);
    for (int table = WBM_PLAY_OBJECTS; table <= WBM_PLAY_LISTENERS; table++) {
        lua_newtable(L);
        lua_setiuservalue(L, -2, table);
    }
    wbm_error error;
    wbm_lua_raise_if(L, "world", wbm_objects_create(wbm_lua_registry(L), &play->objects, &error), &error);
    play->events_read = wbm_lua_ui_of(L)->input.event_count;
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, 1);
    owner->objects = &play->objects;
    lua_replace(L, -2);
    return play;
}

static int collect(lua_State *L) {
    wbm_lua_play *play = lua_touserdata(L, 1);
    wbm_objects_destroy(play->objects);
    play->objects = NULL;
    return 0;
}

void wbm_lua_leave_play(lua_State *L, int play) {
    ((wbm_lua_play *)lua_touserdata(L, play))->busy = NULL;
    wbm_lua_ui_of(L)->drawing = false;
}

static int close_play(lua_State *L) {
    wbm_lua_leave_play(L, 1);
    return 0;
}

void wbm_lua_enter_play(lua_State *L, int play, const char *what) {
    wbm_lua_play *state = lua_touserdata(L, play);
    /* A coroutine that died of an error never left. */
    if (state->busy && lua_status(state->busy) == LUA_OK) {
        wbm_lua_error(L, "%s: cannot be called from one of this world's own callbacks or coroutines", what);
    }
    lua_pushthread(L);
    lua_setiuservalue(L, play, WBM_PLAY_BUSY);
    lua_pushvalue(L, play);
    lua_toclose(L, -1);
    state->busy = L;
}

void wbm_lua_open_play(lua_State *L) {
    wbm_lua_add_methods(L, &play_type, (const luaL_Reg[]){{"__gc", collect}, {"__close", close_play}, {0}});
}
