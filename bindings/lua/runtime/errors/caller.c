#include "runtime/errors/caller.h"

#include "runtime/module.h"

#include <string.h>

wbm_script_line wbm_lua_find_caller(lua_State *L) {
    lua_Debug frame;
    for (int level = 0; level < WBM_LUA_MAX_FRAMES && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.source[0] == '@') return (wbm_script_line){frame.source + 1, frame.currentline};
    }
    return (wbm_script_line){"", 0};
}

wbm_script_line wbm_lua_caller(lua_State *L) {
    wbm_script_line caller = wbm_lua_find_caller(L);
    lua_pushstring(L, caller.file);
    if (wbm_lua_look_up(L, WBM_LUA_FILE_NAMES, -1) == LUA_TNIL) {
        lua_copy(L, -2, -1);
        lua_pushvalue(L, -1);
        wbm_lua_store(L, WBM_LUA_FILE_NAMES, -1);
    }
    caller.file = lua_tostring(L, -1);
    lua_pop(L, 2);
    return caller;
}

bool wbm_lua_is_called_by_library(lua_State *L) {
    lua_Debug frame;
    return lua_getstack(L, 1, &frame) && lua_getinfo(L, "S", &frame) &&
           strncmp(frame.source, WBM_LUA_SHIPPED, strlen(WBM_LUA_SHIPPED)) == 0;
}
