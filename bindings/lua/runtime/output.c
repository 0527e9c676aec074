#include "runtime/output.h"

#include "runtime/budget/budget.h"
#include "runtime/module.h"
#include "runtime/script.h"
#include "wayberm/utf8.h"

#include <stdio.h>
#include <string.h>

void wbm_lua_flush_print(const wbm_script *script) {
    lua_State *L = script->L;
    if (!script->print.write || !lua_checkstack(L, 3)) return;
    wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
    if (lua_rawgeti(L, -1, WBM_LUA_UNPRINTED) == LUA_TSTRING && lua_rawlen(L, -1)) {
        script->print.write(script->print.user, WBM_LOG_INFO, lua_tostring(L, -1));
        lua_pushnil(L);
        lua_rawseti(L, -3, WBM_LUA_UNPRINTED);
    }
    lua_pop(L, 2);
}

void wbm_lua_print_text(lua_State *L) {
    const wbm_script *script = wbm_lua_module_of(L)->script;
    const wbm_log log = script->print;
    const int text = lua_gettop(L);
    if (!log.write) {
        if (script->trusted) {
            fwrite(lua_tostring(L, text), 1, lua_rawlen(L, text), stdout);
        } else {
            wbm_utf8_write(stdout, lua_tostring(L, text), lua_rawlen(L, text));
        }
        fflush(stdout);
        return;
    }
    wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
    const int singletons = lua_gettop(L);
    if (lua_rawgeti(L, singletons, WBM_LUA_UNPRINTED) == LUA_TNIL) lua_pushliteral(L, "");
    lua_pushvalue(L, text);
    lua_concat(L, 2);
    const char *line = lua_tostring(L, -1), *end = line + lua_rawlen(L, -1);
    for (const char *feed; (feed = memchr(line, '\n', (size_t)(end - line))); line = feed + 1, lua_pop(L, 1)) {
        wbm_lua_check_budget(L);
        log.write(log.user, WBM_LOG_INFO, lua_pushlstring(L, line, (size_t)(feed - line)));
    }
    lua_pushlstring(L, line, (size_t)(end - line));
    lua_rawseti(L, singletons, WBM_LUA_UNPRINTED);
}
