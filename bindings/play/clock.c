/* A world's clock: world:step and world.time. */
#include "openers.h"
#include "play/play.h"
#include "script.h"

#include <math.h>

#define MAX_STEP_SECONDS 1e6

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
    wbm_lua_world_at(L, world);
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

lua_Integer wbm_lua_accumulate(wbm_lua_play *play, double seconds) {
    const double accumulator = play->accumulator + seconds * WBM_STEPS_PER_SECOND,
                 due = floor(accumulator + WBM_STEP_ROUNDING);
    play->accumulator = accumulator - due > WBM_STEP_ROUNDING ? accumulator - due : 0;
    return (lua_Integer)due;
}

void wbm_lua_run_step(lua_State *L, int world, int play) {
    wbm_lua_play *state = lua_touserdata(L, play);
    wbm_error error;
    wbm_lua_check_budget(L);
    state->steps++;
    wbm_objects_begin_step(state->objects);
    wbm_lua_emit_input(L, world, play);
    wbm_lua_wake_sleepers(L, play);
    lua_pushnumber(L, 1.0 / WBM_STEPS_PER_SECOND);
    wbm_lua_emit(L, play, WBM_ON_UPDATE, 1);
    wbm_lua_raise_if(L, "world:step", wbm_objects_end_step(state->objects, &error), &error);
    wbm_lua_emit_crossings(L, play);
    wbm_input_end_step(&wbm_lua_ui_of(L)->input);
    wbm_registry_sweep(wbm_lua_registry(L));
}

static void read_seconds(wbm_lua_reader *reader, void *out) {
    double *seconds = out;
    wbm_lua_read_number(reader, seconds);
    if (*seconds < 0) wbm_lua_fail(reader, "must not be negative, got %.10g", *seconds);
    if (*seconds > MAX_STEP_SECONDS)
        wbm_lua_fail(reader, "%.10g is past the limit of %.10g", *seconds, MAX_STEP_SECONDS);
}

static int step(lua_State *L) {
    enum { WORLD = 1, SECONDS, PLAY };
    double seconds = 1.0 / WBM_STEPS_PER_SECOND;
    lua_settop(L, SECONDS);
    wbm_lua_play *play = wbm_lua_push_play(L, WORLD);
    if (!lua_isnil(L, SECONDS)) wbm_lua_check(L, SECONDS, "world:step", "seconds", read_seconds, &seconds);
    wbm_lua_enter_play(L, PLAY, "world:step");
    for (lua_Integer due = wbm_lua_accumulate(play, seconds); due > 0; due--) wbm_lua_run_step(L, WORLD, PLAY);
    return 0;
}

static int get_time(lua_State *L) {
    const wbm_lua_play *play = wbm_lua_find_play(L, 1);
    lua_pushnumber(L, play ? (double)play->steps / WBM_STEPS_PER_SECOND : 0);
    return 1;
}

void wbm_lua_open_play(lua_State *L) {
    wbm_lua_add_methods(L, &play_type, (const luaL_Reg[]){{"__gc", collect}, {"__close", close_play}, {0}});
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"step", step}, {0}});
    wbm_lua_add_properties(L, &wbm_lua_world_type, (const wbm_lua_property[]){{"time", get_time}, {0}});
    wbm_lua_open_coroutines(L);
    wbm_lua_open_events(L);
    wbm_lua_open_objects(L);
    wbm_lua_open_triggers(L);
    wbm_lua_open_input(L);
    wbm_lua_open_hud(L);
}
