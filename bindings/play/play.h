/* What the files of gameplay share: a world's clock and objects, its callbacks, and the state's input and screen. */
#pragma once

#include "wayberm/play.h"
#include "world.h"

/* In steps. Sixty times 1 / 60 must come to sixty steps, however the sum rounds. */
#define WBM_STEP_ROUNDING 1e-6

typedef enum wbm_lua_event { WBM_ON_UPDATE, WBM_ON_DRAW, WBM_ON_KEY, WBM_ON_CLICK, WBM_EVENT_COUNT } wbm_lua_event;

/* One for each world, made on first use. */
typedef struct wbm_lua_play {
    wbm_objects *objects; /* NULL once it is collected. */
    lua_Integer steps;
    double accumulator; /* Of a step, from 0 up to 1. */
    uint64_t events_read;
    size_t listening[WBM_EVENT_COUNT], sleepers;
    lua_Integer woken, woken_boxes; /* The steps whose sleepers have all woken, and how many of the next one's have. */
    lua_State *busy;                /* The thread that is in a step or a draw. */

    /* A host's frames. */
    wbm_camera camera_before, camera_after; /* Round the last step. */
    wbm_camera camera_shown;
    bool has_shown;
} wbm_lua_play;

/* Its user values. A callback stands in a box, a table with it at 1, which is emptied to unsubscribe. */
enum {
    WBM_PLAY_OBJECTS = 1, /* By id. */
    WBM_PLAY_TRIGGERS,    /* By id. */
    WBM_PLAY_DUE,         /* By step: the boxes of the coroutines that wake then. */
    WBM_PLAY_LISTENERS,   /* By event: its boxes. */
    WBM_PLAY_CALLED,      /* The box whose callback is running. */
    WBM_PLAY_BUSY,        /* Keeps `busy` alive. */
};

/* Pushes the world's. */
wbm_lua_play *wbm_lua_push_play(lua_State *L, int world);
/* The same, or NULL with nothing pushed if it has none yet. It never raises or allocates. */
wbm_lua_play *wbm_lua_find_play(lua_State *L, int world);

/* These take the stack's index of a wbm_lua_play. */

/* Marks it as busy until the calling C function returns or raises. That function's stack must not shrink meanwhile. */
void wbm_lua_enter_play(lua_State *L, int play, const char *what);
/* For where a script was stopped, which runs no clean-up. */
void wbm_lua_leave_play(lua_State *L, int play);
/* Adds seconds to the clock, and gives how many steps fall due. */
lua_Integer wbm_lua_accumulate(wbm_lua_play *play, double seconds);
void wbm_lua_run_step(lua_State *L, int world, int play);

/* Pops a box, and calls what is in it, if anything, with the `arguments` values below it, which stay. */
void wbm_lua_call_box(lua_State *L, int play, int arguments);
/* Pops `arguments` values, and calls each listener with them. */
void wbm_lua_emit(lua_State *L, int play, wbm_lua_event event, int arguments);
/* Empties the box whose callback did not return. It never raises or allocates. */
void wbm_lua_drop_failed_callback(lua_State *L, int play);
/* Only checks that it is one. */
wbm_lua_read_fn wbm_lua_read_function;
/* Pushes a box with the value at `index` in it. */
void wbm_lua_push_box(lua_State *L, int index);

void wbm_lua_wake_sleepers(lua_State *L, int play);
void wbm_lua_emit_input(lua_State *L, int world, int play);
void wbm_lua_emit_crossings(lua_State *L, int play);

/* Objects. */

/* Pushes the value of an object, or nil. */
void wbm_lua_push_object(lua_State *L, int play, wbm_object thing);
/* Replaces `hit` where the ray meets an object of the world first, and then gives that. The value at `ignored` is nil,
 * or an object that the ray passes through. */
wbm_object wbm_lua_raycast_objects(lua_State *L, int world, wbm_vec3 from, wbm_vec3 direction, double range,
                                   int ignored, wbm_hit *hit);
/* Sets `object` in the hit's table on top. */
void wbm_lua_set_hit_object(lua_State *L, int world, wbm_object thing);
/* The world's objects as they are, for an export. */
wbm_objects_view wbm_lua_show_objects(lua_State *L, int world);
size_t wbm_lua_count_objects(lua_State *L, int world);

/* One for each Lua state. */
typedef struct wbm_lua_ui {
    wbm_input input;
    wbm_screen screen;
    bool has_camera; /* A host has said what it shows. */
    bool reads_input, drawing;
    wbm_overlay_item *hud;
    size_t hud_count, hud_capacity;
} wbm_lua_ui;

/* Its user values. */
enum { WBM_UI_HUD = 1, WBM_UI_TEXTS };

/* Pushes it. Neither raises or allocates. */
wbm_lua_ui *wbm_lua_push_ui(lua_State *L);
wbm_lua_ui *wbm_lua_ui_of(lua_State *L);

/* The parts of wbm_lua_open_play. */
void wbm_lua_open_coroutines(lua_State *L);
void wbm_lua_open_events(lua_State *L);
void wbm_lua_open_objects(lua_State *L);
void wbm_lua_open_triggers(lua_State *L);
void wbm_lua_open_input(lua_State *L);
void wbm_lua_open_hud(lua_State *L);
