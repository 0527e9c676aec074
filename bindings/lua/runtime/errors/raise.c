#include "runtime/errors/raise.h"

#include "runtime/budget/budget.h"
#include "runtime/errors/caller.h"
#include "runtime/values/type.h"
#include "wayberm/utf8.h"

#include <lauxlib.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_QUOTED_BYTES 60

void wbm_lua_error(lua_State *L, const char *format, ...) {
    char message[2 * sizeof(wbm_error)], escaped[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    wbm_utf8_escape(message, strlen(message), "", escaped, sizeof escaped);

    luaL_checkstack(L, LUA_MINSTACK, NULL);
    wbm_lua_check_budget(L);
    const wbm_script_line caller = wbm_lua_find_caller(L);
    if (caller.file[0]) {
        lua_pushfstring(L, "%s:%d: ", caller.file, caller.line);
    } else {
        luaL_where(L, 1);
    }
    lua_pushstring(L, escaped);
    lua_concat(L, 2);
    lua_error(L);
    __builtin_unreachable();
}

static const char *push_quoted(lua_State *L, int index) {
    size_t size = 0;
    const char *text = lua_tolstring(L, index, &size);
    if (size <= MAX_QUOTED_BYTES) return lua_pushfstring(L, "the string \"%s\"", text);
    for (size = MAX_QUOTED_BYTES; size && (text[size] & 0xc0) == 0x80;) size--;
    char start[MAX_QUOTED_BYTES + 1];
    snprintf(start, size + 1, "%s", text);
    return lua_pushfstring(L, "the string \"%s...\"", start);
}

const char *wbm_lua_push_description(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return lua_pushliteral(L, "nil");
    case LUA_TBOOLEAN: return lua_pushstring(L, lua_toboolean(L, index) ? "true" : "false");
    case LUA_TSTRING: return push_quoted(L, index);
    case LUA_TNUMBER:
        if (isnan(lua_tonumber(L, index))) return lua_pushliteral(L, "NaN");
        if (isinf(lua_tonumber(L, index))) return lua_pushliteral(L, "infinity");
        return luaL_tolstring(L, index, NULL);
    default: break;
    }
    const wbm_lua_type *type = wbm_lua_type_of(L, index);
    const char *noun = type ? type->name : luaL_typename(L, index);
    return lua_pushfstring(L, "%s %s", strchr("aeio", noun[0]) ? "an" : "a", noun);
}

const char *wbm_lua_push_suggestion(lua_State *L, const char *best) {
    return best ? lua_pushfstring(L, ", did you mean \"%s\"?", best) : lua_pushliteral(L, "");
}

void wbm_lua_offer_keys(lua_State *L, int table, wbm_guess *guess) {
    table = lua_absindex(L, table);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING) wbm_guess_offer(guess, lua_tostring(L, -2));
    }
}
