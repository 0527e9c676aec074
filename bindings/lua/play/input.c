/* wb.input, the events that it causes, and the way between the screen and the world. */
#include "play/input.h"

#include "api/world.h"
#include "play/events.h"
#include "play/openers.h"
#include "play/play.h"
#include "play/ui.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/metatable.h"
#include "runtime/values/vector.h"

#include <math.h>
#include <string.h>

#define POINTING_RANGE 20000.0 /* Metres: beyond all that is drawn. */

static const char *check_name(lua_State *L, const char *what) {
    if (lua_type(L, 1) == LUA_TSTRING) return lua_tostring(L, 1);
    wbm_lua_error(L, "%s: name: must be a string such as \"space\", got %s", what, wbm_lua_push_description(L, 1));
}

static double check_value(lua_State *L, const char *what) {
    wbm_lua_ui *ui = wbm_lua_ui_of(L);
    wbm_guess guess = {.word = check_name(L, what)};
    double value = 0;
    if (wbm_input_get(&ui->input, guess.word, &value)) return value;
    const char *known = NULL;
    for (size_t i = 0; (known = wbm_input_name(&ui->input, i)); i++) wbm_guess_offer(&guess, known);
    wbm_lua_error(L, "%s: \"%.64s\" is no key, button or axis%s", what, guess.word,
                  guess.best
                      ? wbm_lua_push_suggestion(L, guess.best)
                      : ", as \"w\", \"space\", \"mouse1\" and \"pad_left_x\" are; wb.input.set makes one of your own");
}

static int down(lua_State *L) {
    wbm_lua_ui_of(L)->reads_input = true;
    lua_pushboolean(L, fabs(check_value(L, "input.down")) >= 0.5);
    return 1;
}

static int axis(lua_State *L) {
    wbm_lua_ui_of(L)->reads_input = true;
    lua_pushnumber(L, check_value(L, "input.axis"));
    return 1;
}

static int set(lua_State *L) {
    const char *name = check_name(L, "input.set");
    const double value = lua_isboolean(L, 2) ? lua_toboolean(L, 2) : wbm_lua_check_number(L, 2, "input.set", "value");
    wbm_error error;
    wbm_lua_raise_if(L, "input.set", wbm_input_set(&wbm_lua_ui_of(L)->input, name, value, &error), &error);
    return 0;
}

static int claim(lua_State *L) {
    bool claimed = true;
    check_value(L, "input.claim");
    if (!lua_isnoneornil(L, 2)) wbm_lua_check(L, 2, "input.claim", "claimed", wbm_lua_read_boolean, &claimed);
    wbm_input_claim(&wbm_lua_ui_of(L)->input, lua_tostring(L, 1), claimed, NULL);
    return 0;
}

static wbm_vec3 camera_part(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    const wbm_vec3 part = *wbm_lua_to_vec3(L, -1);
    lua_pop(L, 1);
    return part;
}

/* What the host shows, or with no host the world's own camera. */
static wbm_screen screen_of(lua_State *L, int world) {
    const wbm_lua_ui *ui = wbm_lua_ui_of(L);
    wbm_screen screen = ui->screen;
    if (ui->has_camera) return screen;
    lua_getfield(L, world, "camera");
    screen.camera.position = camera_part(L, "position");
    screen.camera.target = camera_part(L, "target");
    screen.camera.up = camera_part(L, "up");
    screen.camera.fov = wbm_lua_world_at(L, world)->view.fov;
    lua_pop(L, 1);
    return screen;
}

/* Pushes what world:raycast gives for the ray through a pixel. */
static void push_hit_at(lua_State *L, int world, wbm_pixel pixel) {
    const wbm_screen screen = screen_of(L, world);
    lua_getfield(L, world, "raycast");
    lua_pushvalue(L, world);
    wbm_lua_push_vec3(L, screen.camera.position);
    wbm_lua_push_vec3(L, wbm_camera_ray(&screen.camera, (int)screen.width, (int)screen.height, pixel));
    lua_pushnumber(L, POINTING_RANGE);
    lua_call(L, 4, 1);
}

static int pointer(lua_State *L) {
    const wbm_input *input = &wbm_lua_ui_of(L)->input;
    wbm_pixel pixel = {0};
    wbm_lua_world_at(L, 1);
    wbm_input_get(input, "mouse_x", &pixel.x);
    wbm_input_get(input, "mouse_y", &pixel.y);
    push_hit_at(L, 1, pixel);
    return 1;
}

static int project(lua_State *L) {
    wbm_lua_world *world = wbm_lua_world_at(L, 1);
    wbm_position position = {0};
    wbm_lua_check(L, 2, "world:project", "position", wbm_lua_read_position, &position);
    const wbm_screen screen = screen_of(L, 1);
    wbm_pixel pixel = {0};
    if (!wbm_camera_project(&screen.camera, (int)screen.width, (int)screen.height,
                            wbm_lua_on_ground(L, world, position), &pixel)) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushnumber(L, pixel.x);
    lua_pushnumber(L, pixel.y);
    return 2;
}

static void emit_click(lua_State *L, int world, int play, const char *button, wbm_pixel pixel) {
    push_hit_at(L, world, pixel);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        return;
    }
    lua_getfield(L, -1, "position");
    lua_insert(L, -2);
    lua_pushstring(L, button);
    wbm_lua_emit(L, play, WBM_ON_CLICK, 3);
}

void wbm_lua_emit_input(lua_State *L, int world, int play) {
    wbm_lua_play *state = lua_touserdata(L, play);
    const wbm_input *input = &wbm_lua_ui_of(L)->input;
    /* What the callbacks themselves set waits for the next step. */
    const uint64_t last = input->event_count;
    for (wbm_input_event event;
         state->events_read < last && wbm_input_next_event(input, &state->events_read, &event);) {
        const char *name = wbm_input_name(input, event.index);
        lua_pushstring(L, name);
        lua_pushboolean(L, event.down);
        wbm_lua_emit(L, play, WBM_ON_KEY, 2);
        if (event.down && state->listening[WBM_ON_CLICK] && strncmp(name, "mouse", strlen("mouse")) == 0) {
            emit_click(L, world, play, name, event.pointer);
        }
    }
}

void wbm_lua_open_input(lua_State *L) {
    lua_newtable(L);
    luaL_setfuncs(L, (const luaL_Reg[]){{"down", down}, {"axis", axis}, {"set", set}, {"claim", claim}, {0}}, 0);
    lua_setfield(L, -2, "input");
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"pointer", pointer}, {"project", project}, {0}});
}
