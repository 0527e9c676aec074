/* A host's frames: advancing a script's first world by real time, and drawing it between two steps. */
#include "play/clock.h"
#include "play/events.h"
#include "play/play.h"
#include "play/ui.h"
#include "runtime/errors/status.h"
#include "runtime/module.h"
#include "runtime/script.h"
#include "wayberm/junction_style.h"

#include <math.h>

/* After a longer pause the game does not try to catch up. */
#define MAX_FRAME_SECONDS 1.0

/* The stack of the two protected calls. */
enum { WORLD = 1, PLAY, SECONDS, IS_LOADING };

/* Pushes the first world and its play, or nothing. */
static wbm_lua_play *push_first_play(lua_State *L) {
    if (!wbm_lua_push_first_world(L)) return NULL;
    wbm_lua_play *play = wbm_lua_to_world(L, -1) ? wbm_lua_find_play(L, lua_gettop(L)) : NULL;
    if (!play) lua_pop(L, 1);
    return play;
}

static wbm_lua_play *first_play(const wbm_script *script) {
    lua_State *L = wbm_script_lua(script);
    wbm_lua_play *play = push_first_play(L);
    if (play) lua_pop(L, 2);
    return play;
}

wbm_input *wbm_script_input(const wbm_script *script) { return &wbm_lua_ui_of(wbm_script_lua(script))->input; }

wbm_objects *wbm_script_objects(const wbm_script *script) {
    const wbm_lua_play *play = first_play(script);
    return play ? play->objects : NULL;
}

static wbm_camera scripted_camera(const wbm_script *script) {
    wbm_camera camera = {0};
    wbm_script_camera(script, &camera);
    return camera;
}

static int advance(lua_State *L) {
    wbm_lua_play *play = lua_touserdata(L, PLAY);
    const wbm_script *script = wbm_lua_module_of(L)->script;
    wbm_lua_enter_play(L, PLAY, "wbm_script_advance");
    for (lua_Integer due = wbm_lua_accumulate(play, lua_tonumber(L, SECONDS)); due > 0 && !play->has_quit; due--) {
        play->camera_before = scripted_camera(script);
        wbm_lua_tick(L, WORLD, PLAY, lua_toboolean(L, IS_LOADING) && play->steps > 0);
        play->camera_after = scripted_camera(script);
    }
    return 0;
}

static int draw(lua_State *L) {
    wbm_lua_enter_play(L, PLAY, "wbm_script_draw");
    wbm_lua_ui_of(L)->drawing = true;
    wbm_lua_emit(L, PLAY, WBM_ON_DRAW, 0);
    return 0;
}

static wbm_status call(wbm_script *script, lua_CFunction function, double seconds, const wbm_screen *screen,
                       wbm_error *error) {
    lua_State *L = wbm_script_lua(script);
    wbm_lua_ui *ui = wbm_lua_ui_of(L);
    if (screen->width >= 1 && screen->height >= 1 && screen->width + screen->height < WBM_MAX_COORDINATE) {
        ui->screen = *screen;
        ui->has_camera = true;
    }
    if (!push_first_play(L)) return WBM_OK;
    const int play = lua_gettop(L);
    lua_pushnil(L);
    lua_setiuservalue(L, play, WBM_PLAY_CALLED);
    lua_pushcfunction(L, function);
    lua_pushvalue(L, play - 1);
    lua_pushvalue(L, play);
    lua_pushnumber(L, seconds);
    lua_pushboolean(L, screen->is_loading);
    const wbm_status status = wbm_script_call(script, IS_LOADING, 0, error);
    if (status != WBM_OK) {
        wbm_lua_drop_failed_callback(L, play);
        wbm_lua_leave_play(L, play);
    }
    lua_pop(L, 2);
    return status;
}

static int begin_play(lua_State *L) {
    wbm_lua_push_play(L, WORLD);
    return 0;
}

/* A scene that has signals needs its clock, even if it never plays. */
static wbm_status start_clock_for_signals(wbm_script *script, wbm_error *error) {
    wbm_world *world = first_play(script) ? NULL : wbm_script_world(script);
    if (!world) return WBM_OK;
    wbm_snapshot *snapshot = wbm_world_acquire(world);
    const bool has_signals = wbm_snapshot_has_signals(snapshot);
    wbm_snapshot_release(snapshot);
    if (!has_signals) return WBM_OK;
    lua_State *L = wbm_script_lua(script);
    lua_pushcfunction(L, begin_play);
    wbm_lua_push_first_world(L);
    return wbm_script_call(script, WORLD, 0, error);
}

wbm_status wbm_script_advance(wbm_script *script, double seconds, const wbm_screen *screen, wbm_error *error) {
    if (!(seconds >= 0)) return wbm_lua_set_error(error, WBM_ERROR_INVALID, "seconds must not be negative");
    const wbm_status status = start_clock_for_signals(script, error);
    return status != WBM_OK ? status : call(script, advance, fmin(seconds, MAX_FRAME_SECONDS), screen, error);
}

static double share_drawn(const wbm_lua_play *play) { return play->stands_still ? 1 : play->accumulator; }

static wbm_vec3 between(wbm_vec3 a, wbm_vec3 b, double share) {
    return (wbm_vec3){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share};
}

/* Reports the camera if the script has changed it. It is interpolated as the objects are, unless something but the last
 * step has moved it. `play` may be NULL. */
static void follow_camera(const wbm_script *script, const wbm_lua_play *play, const wbm_screen *screen,
                          wbm_script_view *view) {
    wbm_lua_ui *ui = wbm_lua_ui_of(script->L);
    wbm_camera camera = {0};
    const bool is_placed = wbm_script_camera(script, &camera);
    const bool glides = play && wbm_camera_equal(&camera, &play->camera_after) &&
                        !wbm_camera_equal(&play->camera_before, &(wbm_camera){0});
    if (glides) {
        camera.position = between(play->camera_before.position, camera.position, share_drawn(play));
        camera.target = between(play->camera_before.target, camera.target, share_drawn(play));
    }
    const bool differs = !wbm_camera_equal(&camera, &ui->camera_shown);
    const bool moves = ui->has_shown ? differs : !screen->keeps_camera && (differs || is_placed);
    ui->camera_shown = camera;
    ui->has_shown = true;
    view->moves_camera |= moves;
    if (!moves || !wbm_script_camera(script, &view->camera) || !glides) return;
    view->camera.position = camera.position;
    view->camera.target = camera.target;
}

wbm_status wbm_script_draw(wbm_script *script, const wbm_screen *screen, wbm_script_view *view, wbm_error *error) {
    wbm_lua_ui *ui = wbm_lua_ui_of(wbm_script_lua(script));
    wbm_lua_play *play = first_play(script);
    *view = (wbm_script_view){.camera = screen->camera, .share = 1};
    /* The HUD is drawn for the camera that this frame will have. */
    follow_camera(script, play, screen, view);
    if (!play) return WBM_OK;
    ui->hud_count = 0;
    const wbm_camera before = scripted_camera(script);
    const wbm_status status = call(script, draw, 0, &(wbm_screen){screen->width, screen->height, view->camera}, error);
    const wbm_camera after = scripted_camera(script);
    if (!wbm_camera_equal(&before, &after)) follow_camera(script, play, screen, view);

    view->time = (double)play->steps / WBM_STEPS_PER_SECOND;
    view->hud = ui->hud;
    view->hud_count = ui->hud_count;
    view->reads_input = ui->reads_input;
    view->is_paused = play->is_paused;
    view->has_quit = play->has_quit;
    view->is_live = play->sleepers > 0;
    for (int event = 0; event < WBM_EVENT_COUNT; event++) view->is_live |= play->listening[event] > 0;
    view->share = share_drawn(play);
    const wbm_status shown = wbm_objects_show(play->objects, view->share, &view->objects, status ? NULL : error);
    return status != WBM_OK ? status : shown;
}
