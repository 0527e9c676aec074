/* Which of Lua's libraries a script has. */
#include "sandbox/sandbox.h"

#include "runtime/mods/require.h"
#include "runtime/script.h"
#include "sandbox/wrappers.h"

#include <lualib.h>
#include <stdio.h>
#include <string.h>

/* Every name has a space on either side. */
static const struct {
    const char *library, *names;
} allowed[] = {
    {"os", " clock date difftime time "},
    {"io", " lines open stderr stdout type write "},
    {"debug", " traceback "},
    {"string", " byte char find format gmatch gsub len lower match pack packsize rep reverse sub unpack upper "},
    {"_G", " _G _VERSION assert collectgarbage coroutine debug dofile error getmetatable io ipairs load loadfile math"
           " next os pairs pcall print rawequal rawget rawlen rawset select setmetatable string table tonumber"
           " tostring type utf8 warn xpcall "},
};

static void keep_allowed(lua_State *L) {
    for (size_t i = 0; i < sizeof allowed / sizeof *allowed; i++) {
        lua_getglobal(L, allowed[i].library);
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            char name[64];
            snprintf(name, sizeof name, " %s ", lua_tostring(L, -2));
            if (strstr(allowed[i].names, name)) continue;
            lua_pushvalue(L, -2);
            lua_pushnil(L);
            lua_rawset(L, -5);
        }
        lua_pop(L, 1);
    }
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_pushnil(L);
    lua_setfield(L, -2, LUA_LOADLIBNAME);
    lua_pop(L, 1);
}

/* Takes "b" out of the mode. */
static int load_text(lua_State *L) {
    enum { MODE = 3 };
    if (lua_isnone(L, 1)) return wbm_lua_call_wrapped(L);
    char asked[32];
    snprintf(asked, sizeof asked, "(mode is '%.16s')", luaL_optstring(L, MODE, "t"));
    const bool takes_text = strchr(luaL_optstring(L, MODE, "t"), 't');
    while (lua_gettop(L) < MODE) lua_pushnil(L);
    lua_pushstring(L, takes_text ? "t" : "");
    lua_replace(L, MODE);
    const int count = wbm_lua_call_wrapped(L);
    if (takes_text || lua_type(L, -1) != LUA_TSTRING) return count;
    luaL_gsub(L, lua_tostring(L, -1), "(mode is '')", asked);
    lua_replace(L, -2);
    return count;
}

/* Lua would seed it from the clock, and a scene has to give the same world each time. */
static void seed_random(lua_State *L) {
    lua_getglobal(L, LUA_MATHLIBNAME);
    lua_getfield(L, -1, "randomseed");
    lua_pushinteger(L, 0);
    lua_call(L, 1, 0);
    lua_pop(L, 1);
}

void wbm_lua_open_libraries(lua_State *L, wbm_script *script) {
    luaL_openlibs(L);
    seed_random(L);
    wbm_lua_replace_math(L);
    wbm_lua_track_coroutines(L);
    wbm_lua_route_print(L, script);
    wbm_lua_route_files(L);
    if (!script->trusted) {
        keep_allowed(L);
        wbm_lua_wrap(L, LUA_GNAME, (const luaL_Reg[]){{"load", load_text}, {0}});
        wbm_lua_guard_finalizers(L);
        wbm_lua_guard_tables(L);
        wbm_lua_guard_strings(L);
    }
    wbm_lua_wrap(L, LUA_GNAME, (const luaL_Reg[]){{"require", wbm_lua_require}, {0}});
}
