/* What a world has once it plays: its clock, objects and callbacks. */
#pragma once

#include "wayberm/objects.h"
#include "wayberm/scene.h"

#include <lua.h>

/* In steps. Sixty times 1 / 60 must come to sixty steps, however the sum rounds. */
#define WBM_STEP_ROUNDING 1e-6

typedef enum wbm_lua_event { WBM_ON_UPDATE, WBM_ON_DRAW, WBM_ON_KEY, WBM_ON_CLICK, WBM_EVENT_COUNT } wbm_lua_event;

/* One for each world, made on first use. */
typedef struct wbm_lua_play {
    wbm_objects *objects; /* NULL once it is collected. */
    lua_Integer steps;
    double accumulator; /* Of a step, from 0 up to 1. */
    bool is_paused, has_quit;
    bool stands_still; /* The last tick was no step, so there is nothing to draw between. */
    uint64_t events_read;
    size_t listening[WBM_EVENT_COUNT], sleepers;
    lua_Integer woken, woken_boxes; /* The steps whose sleepers have all woken, and how many of the next one's have. */
    lua_State *busy;                /* The thread that is in a step or a draw. */

    /* A host's frames. */
    wbm_camera camera_before, camera_after; /* Round the last step. */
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
