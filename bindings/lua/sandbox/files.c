/* Lua's functions that read files. They look beside the script, and read through the context's reader. What they give
 * and how they fail is as in Lua's manual, sections 6.1 and 6.8. */
#include "assertions.h"
#include "base/c_library.h"
#include "runtime/access.h"
#include "runtime/context.h"
#include "runtime/errors/raise.h"
#include "runtime/errors/status.h"
#include "runtime/mods/source.h"
#include "runtime/module.h"
#include "runtime/script.h"
#include "sandbox/wrappers.h"

#include <errno.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

typedef struct named_file {
    const char *name; /* As the script gave it. */
    const char *path;
    wbm_error error;
    int code; /* The error number of a failure. */
} named_file;

/* Notes how a call of the reader failed. The disk's leaves errno set, and a host's need not. */
static bool succeeded(named_file *file, wbm_status status) {
    if (status == WBM_OK) return true;
    const bool is_systems = status == WBM_ERROR_FILE && errno;
    file->code = is_systems ? errno : status == WBM_ERROR_DENIED ? EACCES : status == WBM_ERROR_FILE ? ENOENT : EIO;
    if (is_systems) snprintf(file->error.message, sizeof file->error.message, "%s", strerror(file->code));
    return false;
}

/* Pushes the path that argument 1 stands for, and says whether it may be read. A trusted script may also name a file as
 * plain Lua does, from the working folder. */
static bool push_readable(lua_State *L, named_file *file) {
    file->name = luaL_checkstring(L, 1);
    file->path = wbm_lua_push_path(L, file->name);
    if (!wbm_lua_is_sandboxed(L) && !wbm_lua_file_exists(L, file->path)) file->path = lua_pushstring(L, file->name);
    errno = 0;
    return succeeded(file, wbm_lua_check_access(L, file->path, &file->error));
}

static bool can_open(lua_State *L, named_file *file) {
    wbm_context *context = wbm_lua_context(L);
    wbm_stream stream;
    errno = 0;
    if (!succeeded(file, wbm_context_open_file(context, file->path, &stream, &file->error))) return false;
    stream.close(stream.handle);
    return true;
}

/* Pushes the function, or else why not. */
static bool push_chunk(lua_State *L, const char *mode) {
    named_file file = {0};
    if (push_readable(L, &file) && can_open(L, &file)) return wbm_lua_load_file(L, file.path, mode);
    lua_pushfstring(L, "cannot open %s: %s", file.name, file.error.message);
    return false;
}

/* With no name, Lua's own functions read the standard input. */
static bool reads_input(lua_State *L) { return lua_isnoneornil(L, 1) && !wbm_lua_is_sandboxed(L); }

static int load_file(lua_State *L) {
    enum { MODE = 2, ENVIRONMENT };
    if (reads_input(L)) return wbm_lua_call_wrapped(L);
    const bool has_environment = !lua_isnone(L, ENVIRONMENT);
    luaL_checkstring(L, 1);
    if (!push_chunk(L, luaL_optstring(L, MODE, "bt"))) {
        luaL_pushfail(L);
        lua_insert(L, -2);
        return 2;
    }
    if (has_environment) {
        lua_pushvalue(L, ENVIRONMENT);
        if (!lua_setupvalue(L, -2, 1)) lua_pop(L, 1);
    }
    return 1;
}

static int count_results(lua_State *L, int status, lua_KContext below) {
    (void)status;
    return lua_gettop(L) - (int)below;
}

static int do_file(lua_State *L) {
    if (reads_input(L)) return wbm_lua_call_wrapped(L);
    if (!push_chunk(L, "bt")) return lua_error(L);
    const int below = lua_gettop(L) - 1;
    lua_callk(L, 0, LUA_MULTRET, below, count_results);
    return count_results(L, LUA_OK, below);
}

typedef struct memory_file {
    luaL_Stream stream;
    wbm_file content;
} memory_file;

static int close_memory_file(lua_State *L) {
    memory_file *file = lua_touserdata(L, 1);
    wbm_script *script = wbm_lua_module_of(L)->script;
    fclose(file->stream.f);
    WBM_ASSERT(script->budget.held >= file->content.size + BUFSIZ);
    script->budget.held -= file->content.size + BUFSIZ;
    wbm_context_free_file(script->context, &file->content);
    lua_pushboolean(L, true);
    return 1;
}

/* Pushes a file of Lua's own kind, on bytes that came through the context's reader. */
static bool push_opened(lua_State *L, named_file *named) {
    memory_file *file = lua_newuserdatauv(L, sizeof *file, 0);
    *file = (memory_file){0};
    luaL_setmetatable(L, LUA_FILEHANDLE);
    wbm_script *script = wbm_lua_module_of(L)->script;
    errno = 0;
    if (!succeeded(named, wbm_context_read_file(script->context, named->path, WBM_MAX_SCRIPT_BYTES, &file->content,
                                                &named->error))) {
        return false;
    }
    file->stream.f = wbm_open_bytes(file->content.bytes, file->content.size);
    if (!file->stream.f) {
        wbm_context_free_file(script->context, &file->content);
        wbm_lua_error(L, "out of memory");
    }
    file->stream.closef = close_memory_file;
    script->budget.held += file->content.size + BUFSIZ;
    return true;
}

/* A trusted script gets the system's own files, which may grow or be pipes, unless only the host's reader has them. */
static bool is_left_to_lua(lua_State *L, named_file *file) {
    return !wbm_lua_is_sandboxed(L) && (wbm_context_reads_disk(wbm_lua_context(L)) || !can_open(L, file));
}

/* Goes on as Lua's own function, with the path in the place of the name. */
static int call_wrapped_on(lua_State *L, const named_file *file, int count) {
    lua_pushstring(L, file->path);
    lua_replace(L, 1);
    lua_settop(L, count);
    return wbm_lua_call_wrapped(L);
}

static int give_failure(lua_State *L, const named_file *file) {
    luaL_pushfail(L);
    lua_pushfstring(L, "%s: %s", file->name, file->error.message);
    lua_pushinteger(L, file->code);
    return 3;
}

static bool is_mode(const char *mode) {
    if (!mode[0] || !strchr("rwa", mode[0])) return false;
    const char *rest = mode + 1 + (mode[1] == '+');
    return strspn(rest, "b") == strlen(rest);
}

static int open_file(lua_State *L) {
    const int count = lua_gettop(L);
    named_file file = {luaL_checkstring(L, 1)};
    const char *mode = luaL_optstring(L, 2, "r");
    luaL_argcheck(L, is_mode(mode), 2, "invalid mode");
    if (mode[0] != 'r' || mode[1] == '+') {
        if (!wbm_lua_is_sandboxed(L)) return wbm_lua_call_wrapped(L);
        succeeded(&file,
                  wbm_lua_set_error(&file.error, WBM_ERROR_DENIED, "the sandbox writes no files; --trust allows it"));
        return give_failure(L, &file);
    }
    if (!push_readable(L, &file)) return give_failure(L, &file);
    if (is_left_to_lua(L, &file)) return call_wrapped_on(L, &file, count);
    return push_opened(L, &file) ? 1 : give_failure(L, &file);
}

/* Its second upvalue is Lua's own file:lines. */
static int read_lines(lua_State *L) {
    /* The iterators of io.lines and file:lines are one function, and this upvalue has it close the file at the end. */
    enum { CLOSES_FILE = 3 };
    if (reads_input(L)) return wbm_lua_call_wrapped(L);
    const int count = lua_gettop(L);
    named_file file = {0};
    const bool is_readable = push_readable(L, &file);
    if (is_readable && is_left_to_lua(L, &file)) return call_wrapped_on(L, &file, count);
    if (!is_readable || !push_opened(L, &file)) {
        return luaL_error(L, "cannot open file '%s' (%s)", file.name, file.error.message);
    }
    lua_replace(L, 1);
    lua_settop(L, count);
    lua_tocfunction(L, lua_upvalueindex(2))(L);
    lua_pushboolean(L, true);
    lua_setupvalue(L, -2, CLOSES_FILE);
    lua_pushnil(L);
    lua_pushnil(L);
    lua_pushvalue(L, 1);
    return 4;
}

void wbm_lua_route_files(lua_State *L) {
    wbm_lua_wrap(L, LUA_GNAME, (const luaL_Reg[]){{"loadfile", load_file}, {"dofile", do_file}, {0}});
    wbm_lua_wrap(L, LUA_IOLIBNAME, (const luaL_Reg[]){{"open", open_file}, {0}});
    lua_getglobal(L, LUA_IOLIBNAME);
    lua_getfield(L, -1, "lines");
    lua_getfield(L, -2, "stdout");
    lua_getfield(L, -1, "lines");
    lua_remove(L, -2);
    lua_pushcclosure(L, read_lines, 2);
    lua_setfield(L, -2, "lines");
    lua_pop(L, 1);
}
