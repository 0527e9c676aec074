#include "play/ui.h"

/* The screen of a game that has no window. */
static const wbm_screen default_screen = {1280, 720};

wbm_lua_ui *wbm_lua_push_ui(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &default_screen);
    return lua_touserdata(L, -1);
}

wbm_lua_ui *wbm_lua_ui_of(lua_State *L) {
    wbm_lua_ui *ui = wbm_lua_push_ui(L);
    lua_pop(L, 1);
    return ui;
}

void wbm_lua_create_ui(lua_State *L) {
    wbm_lua_ui *ui = lua_newuserdatauv(L, sizeof *ui, WBM_UI_TEXTS);
    *ui = (wbm_lua_ui){.screen = default_screen};
    lua_newtable(L);
    lua_setiuservalue(L, -2, WBM_UI_TEXTS);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &default_screen);
}
