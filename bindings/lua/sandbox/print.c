/* print, io.write and warn, which go to the host. */
#include "runtime/output.h"
#include "runtime/script.h"
#include "sandbox/wrappers.h"
#include "wayberm/utf8.h"

#include <lualib.h>
#include <stdio.h>
#include <string.h>

static int print(lua_State *L) {
    const int count = lua_gettop(L);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&text, '\t');
        luaL_tolstring(L, i, NULL);
        luaL_addvalue(&text);
    }
    luaL_addchar(&text, '\n');
    luaL_pushresult(&text);
    wbm_lua_print_text(L);
    return 0;
}

/* Pushes an argument of a write as Lua's files write it, which is a float with no ".0" added. */
static void push_written(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TNUMBER && !lua_isinteger(L, index)) {
        char number[64];
        snprintf(number, sizeof number, LUA_NUMBER_FMT, lua_tonumber(L, index));
        lua_pushstring(L, number);
    } else {
        luaL_checkstring(L, index);
        lua_pushvalue(L, index);
    }
}

static void write_arguments(lua_State *L, int first, FILE *stream) {
    const int count = lua_gettop(L);
    for (int i = first; i <= count; i++, lua_settop(L, count)) {
        push_written(L, i);
        if (stream == stdout) {
            wbm_lua_print_text(L);
        } else {
            wbm_utf8_write(stream, lua_tostring(L, -1), lua_rawlen(L, -1));
        }
    }
}

/* Its upvalue is io.stdout. */
static int write_output(lua_State *L) {
    write_arguments(L, 1, stdout);
    lua_pushvalue(L, lua_upvalueindex(1));
    return 1;
}

static int write_file(lua_State *L) {
    const luaL_Stream *file = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    if (!file->closef || (file->f != stdout && file->f != stderr)) return wbm_lua_call_wrapped(L);
    write_arguments(L, 2, file->f);
    lua_settop(L, 1);
    return 1;
}

static void route_writes(lua_State *L) {
    lua_getglobal(L, LUA_IOLIBNAME);
    lua_getfield(L, -1, "stdout");
    lua_pushcclosure(L, write_output, 1);
    lua_setfield(L, -2, "write");
    luaL_getmetatable(L, LUA_FILEHANDLE);
    lua_getfield(L, -1, "__index");
    lua_getfield(L, -1, "write");
    lua_pushcclosure(L, write_file, 1);
    lua_setfield(L, -2, "write");
    lua_pop(L, 3);
}

/* A lua_WarnFunction. As in the stock interpreter, warnings are off until warn("@on"). */
static void log_warning(void *user, const char *piece, int continues) {
    wbm_script *script = user;
    wbm_warning *warning = &script->warning;
    if (!warning->is_begun && !continues && piece[0] == '@') {
        if (strcmp(piece, "@on") == 0 || strcmp(piece, "@off") == 0) warning->is_on = strcmp(piece, "@on") == 0;
        return;
    }
    const size_t length = warning->is_begun ? strlen(warning->text) : 0;
    snprintf(warning->text + length, sizeof warning->text - length, "%s", piece);
    warning->is_begun = continues;
    if (!continues && warning->is_on) wbm_context_log(script->context, WBM_LOG_WARNING, warning->text);
}

void wbm_lua_route_print(lua_State *L, wbm_script *script) {
    wbm_lua_wrap(L, LUA_GNAME, (const luaL_Reg[]){{"print", print}, {0}});
    lua_setwarnf(L, log_warning, script);
    if (!script->trusted) route_writes(L);
}
