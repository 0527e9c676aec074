/* A Lua state's input, screen and HUD. */
#pragma once

#include "wayberm/play.h"

#include <lua.h>

/* One for each Lua state. */
typedef struct wbm_lua_ui {
    wbm_input input;
    wbm_screen screen;
    bool has_camera;         /* A host has said what it shows. */
    wbm_camera camera_shown; /* What the script had set of it at the last draw. */
    bool has_shown;
    bool reads_input, drawing;
    wbm_overlay_item *hud;
    size_t hud_count, hud_capacity;
} wbm_lua_ui;

/* Its user values. */
enum { WBM_UI_HUD = 1, WBM_UI_TEXTS };

/* Once for each state, as the host may ask for it before any script requires the module. */
void wbm_lua_create_ui(lua_State *L);
/* Pushes it. Neither raises or allocates. */
wbm_lua_ui *wbm_lua_push_ui(lua_State *L);
wbm_lua_ui *wbm_lua_ui_of(lua_State *L);
