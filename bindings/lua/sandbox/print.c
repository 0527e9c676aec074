/* print and io.write, which go to the host. */
#include "runtime/output.h"
#include "sandbox/wrappers.h"

#include <lualib.h>

static void print_arguments(lua_State *L, const char *between, const char *after) {
    const int count = lua_gettop(L);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addstring(&text, between);
        luaL_tolstring(L, i, NULL);
        luaL_addvalue(&text);
    }
    luaL_addstring(&text, after);
    luaL_pushresult(&text);
    wbm_lua_print_text(L);
}

static int print(lua_State *L) {
    print_arguments(L, "\t", "\n");
    return 0;
}

static int write_text(lua_State *L) {
    for (int i = 1; i <= lua_gettop(L); i++) luaL_checkstring(L, i);
    print_arguments(L, "", "");
    return 0;
}

void wbm_lua_route_print(lua_State *L, bool trusted) {
    wbm_lua_wrap(L, LUA_GNAME, (const luaL_Reg[]){{"print", print}, {0}});
    if (!trusted) wbm_lua_wrap(L, LUA_IOLIBNAME, (const luaL_Reg[]){{"write", write_text}, {0}});
}
