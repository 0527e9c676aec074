/* print, which goes to the host, and Lua's functions that read files, which look beside the script. */
#include "sandbox.h"

#include <lualib.h>
#include <stdio.h>
#include <string.h>

void wbm_lua_flush_print(const wbm_script *script) {
    lua_State *L = script->L;
    if (!script->print.write || !lua_checkstack(L, 3)) return;
    wbm_lua_push_table(L, WBM_LUA_FIRSTS);
    if (lua_rawgeti(L, -1, WBM_LUA_UNPRINTED) == LUA_TSTRING && lua_rawlen(L, -1)) {
        script->print.write(script->print.user, WBM_LOG_INFO, lua_tostring(L, -1));
        lua_pushnil(L);
        lua_rawseti(L, -3, WBM_LUA_UNPRINTED);
    }
    lua_pop(L, 2);
}

/* Prints the string on top. The host's log takes whole lines, so the rest of one waits. */
static void print_text(lua_State *L) {
    const wbm_log log = wbm_lua_host_of(L)->script->print;
    if (!log.write) {
        fwrite(lua_tostring(L, -1), 1, lua_rawlen(L, -1), stdout);
        fflush(stdout);
        return;
    }
    wbm_lua_push_table(L, WBM_LUA_FIRSTS);
    const int firsts = lua_gettop(L);
    if (lua_rawgeti(L, firsts, WBM_LUA_UNPRINTED) == LUA_TNIL) lua_pushliteral(L, "");
    lua_pushvalue(L, firsts - 1);
    lua_concat(L, 2);
    const char *line = lua_tostring(L, -1), *end = line + lua_rawlen(L, -1);
    for (const char *feed; (feed = memchr(line, '\n', (size_t)(end - line))); line = feed + 1, lua_pop(L, 1)) {
        wbm_lua_check_budget(L);
        log.write(log.user, WBM_LOG_INFO, lua_pushlstring(L, line, (size_t)(feed - line)));
    }
    lua_pushlstring(L, line, (size_t)(end - line));
    lua_rawseti(L, firsts, WBM_LUA_UNPRINTED);
}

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
    print_text(L);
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

static int give_failure(lua_State *L) {
    luaL_pushfail(L);
    lua_insert(L, -2);
    return 2;
}

/* Pushes and gives the path that argument 1 stands for; or pushes why not, and gives NULL. A trusted script may also
 * name a file as plain Lua does, from the working folder. */
static const char *push_readable(lua_State *L) {
    const char *name = luaL_checkstring(L, 1), *path = wbm_lua_push_path(L, name);
    if (!wbm_lua_is_sandboxed(L) && !wbm_lua_file_exists(L, path)) path = lua_pushstring(L, name);
    wbm_error error;
    if (wbm_lua_admit(L, path, &error) == WBM_OK) return path;
    lua_pushstring(L, error.message);
    return NULL;
}

static bool push_chunk(lua_State *L) {
    const char *path = push_readable(L);
    return path && wbm_lua_load_file(L, path);
}

static int load_file(lua_State *L) {
    enum { ENVIRONMENT = 3 };
    const bool has_environment = !lua_isnone(L, ENVIRONMENT);
    if (!push_chunk(L)) return give_failure(L);
    if (has_environment) {
        lua_pushvalue(L, ENVIRONMENT);
        if (!lua_setupvalue(L, -2, 1)) lua_pop(L, 1);
    }
    return 1;
}

static int do_file(lua_State *L) {
    if (!push_chunk(L)) return lua_error(L);
    const int below = lua_gettop(L) - 1;
    lua_call(L, 0, LUA_MULTRET);
    return lua_gettop(L) - below;
}

typedef struct memory_file {
    luaL_Stream stream;
    wbm_file content;
} memory_file;

static int close_memory_file(lua_State *L) {
    memory_file *file = lua_touserdata(L, 1);
    wbm_script *script = wbm_lua_host_of(L)->script;
    fclose(file->stream.f);
    script->budget.held -= file->content.size + BUFSIZ;
    wbm_context_free_file(script->context, &file->content);
    lua_pushboolean(L, true);
    return 1;
}

/* Pushes a file of Lua's own kind, on bytes that came through the context's reader; or else why not. */
static bool push_opened(lua_State *L) {
    const char *path = push_readable(L);
    if (!path) return false;
    memory_file *file = lua_newuserdatauv(L, sizeof *file, 0);
    *file = (memory_file){0};
    luaL_setmetatable(L, LUA_FILEHANDLE);
    wbm_script *script = wbm_lua_host_of(L)->script;
    wbm_error error;
    if (wbm_context_read_file(script->context, path, WBM_MAX_SCRIPT_BYTES, &file->content, &error) != WBM_OK) {
        lua_pushstring(L, error.message);
        return false;
    }
    file->stream.f = fmemopen(file->content.bytes, file->content.size, "r");
    if (!file->stream.f) {
        wbm_context_free_file(script->context, &file->content);
        wbm_lua_error(L, "out of memory");
    }
    file->stream.closef = close_memory_file;
    script->budget.held += file->content.size + BUFSIZ;
    return true;
}

static bool only_reads(lua_State *L) {
    const char *mode = luaL_optstring(L, 2, "r");
    return strcmp(mode, "r") == 0 || strcmp(mode, "rb") == 0;
}

static int open_in_sandbox(lua_State *L) {
    if (only_reads(L)) return push_opened(L) ? 1 : give_failure(L);
    lua_pushfstring(L, "%s: the sandbox writes no files; --trust allows it", luaL_checkstring(L, 1));
    return give_failure(L);
}

static int lines_in_sandbox(lua_State *L) {
    const int count = lua_gettop(L);
    if (!push_opened(L)) wbm_lua_error(L, "io.lines: %s", lua_tostring(L, -1));
    lua_replace(L, 1);
    lua_settop(L, count);
    lua_getfield(L, 1, "lines");
    lua_insert(L, 1);
    lua_call(L, count, 1);
    return 1;
}

static int read_trusted(lua_State *L) {
    const int count = lua_gettop(L);
    if (lua_type(L, 1) == LUA_TSTRING && push_readable(L)) lua_replace(L, 1);
    lua_settop(L, count);
    return wbm_lua_call_wrapped(L);
}

static int open_trusted(lua_State *L) { return only_reads(L) ? read_trusted(L) : wbm_lua_call_wrapped(L); }

void wbm_lua_route_files(lua_State *L, bool trusted) {
    static const luaL_Reg always[] = {{"print", print}, {"loadfile", load_file}, {"dofile", do_file}, {0}};
    static const luaL_Reg with_trust[] = {{"open", open_trusted}, {"lines", read_trusted}, {0}};
    static const luaL_Reg without[] = {
        {"open", open_in_sandbox}, {"lines", lines_in_sandbox}, {"write", write_text}, {0}};
    wbm_lua_wrap(L, LUA_GNAME, always);
    wbm_lua_wrap(L, LUA_IOLIBNAME, trusted ? with_trust : without);
}
