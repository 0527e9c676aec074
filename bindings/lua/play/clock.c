/* world:step, world.time, world.paused and world:quit.
 *
 * A fixed time step with an accumulator: time of any length is added up, whole steps are taken out, and the rest waits
 * for the next call. So a game gives the same result at any frame rate, and the rest says how far to interpolate. */
#include "play/clock.h"

#include "api/world.h"
#include "assertions.h"
#include "play/coroutines.h"
#include "play/events.h"
#include "play/input.h"
#include "play/openers.h"
#include "play/play.h"
#include "play/trigger.h"
#include "play/ui.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/values/metatable.h"

#include <math.h>

#define MAX_STEP_SECONDS 1e6

lua_Integer wbm_lua_accumulate(wbm_lua_play *play, double seconds) {
    const double accumulator = play->accumulator + seconds * WBM_STEPS_PER_SECOND,
                 due = floor(accumulator + WBM_STEP_ROUNDING);
    play->accumulator = accumulator - due > WBM_STEP_ROUNDING ? accumulator - due : 0;
    WBM_ASSERT(due >= 0 && play->accumulator >= 0 && play->accumulator < 1);
    return (lua_Integer)due;
}

static void run_step(lua_State *L, int world, int play) {
    wbm_lua_play *state = lua_touserdata(L, play);
    wbm_error error;
    state->steps++;
    wbm_objects_begin_step(state->objects);
    wbm_lua_emit_input(L, world, play);
    wbm_lua_wake_sleepers(L, play);
    lua_pushnumber(L, 1.0 / WBM_STEPS_PER_SECOND);
    wbm_lua_emit(L, play, WBM_ON_UPDATE, 1);
    wbm_lua_raise_if(L, "world:step", wbm_objects_end_step(state->objects, &error), &error);
    wbm_lua_emit_crossings(L, play);
}

void wbm_lua_tick(lua_State *L, int world, int play, bool is_held) {
    wbm_lua_play *state = lua_touserdata(L, play);
    wbm_lua_check_budget(L);
    state->stands_still = is_held || state->is_paused;
    (state->stands_still ? wbm_lua_emit_input : run_step)(L, world, play);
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
    for (lua_Integer due = wbm_lua_accumulate(play, seconds); due > 0 && !play->has_quit; due--)
        wbm_lua_tick(L, WORLD, PLAY, false);
    lua_pushboolean(L, !play->has_quit);
    return 1;
}

static int quit(lua_State *L) {
    wbm_lua_play *play = wbm_lua_push_play(L, 1);
    play->has_quit = true;
    return 0;
}

static int get_paused(lua_State *L) {
    const wbm_lua_play *play = wbm_lua_find_play(L, 1);
    lua_pushboolean(L, play && play->is_paused);
    return 1;
}

static int set_paused(lua_State *L) {
    wbm_lua_play *play = wbm_lua_push_play(L, 1);
    wbm_lua_check(L, 3, "world", "paused", wbm_lua_read_boolean, &play->is_paused);
    return 0;
}

static int get_time(lua_State *L) {
    const wbm_lua_play *play = wbm_lua_find_play(L, 1);
    lua_pushnumber(L, play ? (double)play->steps / WBM_STEPS_PER_SECOND : 0);
    return 1;
}

void wbm_lua_open_clock(lua_State *L) {
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"step", step}, {"quit", quit}, {0}});
    wbm_lua_add_properties(L, &wbm_lua_world_type,
                           (const wbm_lua_property[]){{"time", get_time}, {"paused", get_paused, set_paused}, {0}});
}
