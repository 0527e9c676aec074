/* Lua's functions that read files, which look beside the script. */
#include "runtime/access.h"
#include "runtime/errors/raise.h"
#include "runtime/mods/source.h"
#include "runtime/module.h"
#include "runtime/script.h"
#include "sandbox/wrappers.h"

#include <lualib.h>
#include <stdio.h>
#include <string.h>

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
    if (wbm_lua_check_access(L, path, &error) == WBM_OK) return path;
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
    wbm_script *script = wbm_lua_module_of(L)->script;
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
    wbm_script *script = wbm_lua_module_of(L)->script;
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
    static const luaL_Reg always[] = {{"loadfile", load_file}, {"dofile", do_file}, {0}};
    static const luaL_Reg with_trust[] = {{"open", open_trusted}, {"lines", read_trusted}, {0}};
    static const luaL_Reg without[] = {{"open", open_in_sandbox}, {"lines", lines_in_sandbox}, {0}};
    wbm_lua_wrap(L, LUA_GNAME, always);
    wbm_lua_wrap(L, LUA_IOLIBNAME, trusted ? with_trust : without);
}
