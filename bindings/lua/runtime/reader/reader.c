#include "runtime/reader/reader.h"

#include "runtime/errors/raise.h"
#include "runtime/module.h"

#include <lauxlib.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void wbm_lua_reader_open(wbm_lua_reader *reader, lua_State *L, const char *what) {
    luaL_checkstack(L, 2 + LUA_MINSTACK, NULL);
    lua_pushnil(L);
    lua_pushnil(L);
    *reader = (wbm_lua_reader){.L = L, .what = what, .scratch = lua_gettop(L) - 1, .uses = lua_gettop(L)};
}

void wbm_lua_keep(wbm_lua_reader *reader) {
    lua_State *L = reader->L;
    if (!reader->scratch) {
        lua_pop(L, 1);
        return;
    }
    if (lua_isnil(L, reader->scratch)) {
        lua_createtable(L, 4, 0);
        lua_replace(L, reader->scratch);
    }
    wbm_lua_append(L, reader->scratch);
}

void *wbm_lua_scratch(wbm_lua_reader *reader, size_t count, size_t size) {
    if (size && count > SIZE_MAX / 2 / size) wbm_lua_fail(reader, "out of memory");
    void *memory = memset(lua_newuserdatauv(reader->L, count * size, 0), 0, count * size);
    wbm_lua_keep(reader);
    return memory;
}

static void enter(wbm_lua_reader *reader, const char *key, lua_Integer index) {
    if (reader->depth == WBM_LUA_MAX_PATH_STEPS) {
        wbm_lua_fail(reader, "tables lie within each other past the limit of %d", WBM_LUA_MAX_PATH_STEPS);
    }
    reader->path[reader->depth].key = key;
    reader->path[reader->depth++].index = index;
}

void wbm_lua_enter_key(wbm_lua_reader *reader, const char *key) { enter(reader, key, 0); }

void wbm_lua_enter_index(wbm_lua_reader *reader, lua_Integer index) { enter(reader, NULL, index); }

/* `rest` is the core's own path, which goes on from the reader's. */
_Noreturn static void fail_at(const wbm_lua_reader *reader, const char *rest, const char *message) {
    char path[512] = "", name[128] = "";
    for (int i = 0; i <= reader->depth; i++) {
        const size_t length = strlen(path);
        const char *key = i < reader->depth ? reader->path[i].key : rest;
        if (key) {
            snprintf(path + length, sizeof path - length, "%s%.128s", length && *key && *key != '[' ? "." : "", key);
        } else {
            snprintf(path + length, sizeof path - length, "[%lld]", (long long)reader->path[i].index);
        }
    }
    if (reader->name && reader->name[0]) snprintf(name, sizeof name, " \"%.120s\"", reader->name);
    wbm_lua_error(reader->L, "%s%s: %s%s%s", reader->what, name, path, path[0] ? ": " : "", message);
}

void wbm_lua_fail(wbm_lua_reader *reader, const char *format, ...) {
    char message[sizeof(wbm_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fail_at(reader, "", message);
}

void wbm_lua_fail_type(wbm_lua_reader *reader, const char *expected) {
    wbm_lua_fail(reader, "must be %s, got %s", expected, wbm_lua_push_description(reader->L, -1));
}

void wbm_lua_try(wbm_lua_reader *reader, wbm_status status, const wbm_error *error) {
    if (status != WBM_OK) fail_at(reader, error->path, error->message);
}

void wbm_lua_raise_if(lua_State *L, const char *what, wbm_status status, const wbm_error *error) {
    if (status != WBM_OK) wbm_lua_try(&(wbm_lua_reader){.L = L, .what = what}, status, error);
}

void wbm_lua_read_argument(wbm_lua_reader *reader, int index, const char *name, wbm_lua_read_fn *read, void *out) {
    lua_State *L = reader->L;
    if (lua_isnone(L, index)) {
        lua_pushnil(L);
    } else {
        lua_pushvalue(L, index);
    }
    wbm_lua_enter_key(reader, name ? name : "");
    read(reader, out);
    reader->file = NULL;
    wbm_lua_leave(reader);
    lua_pop(L, 1);
}

void wbm_lua_check(lua_State *L, int index, const char *what, const char *name, wbm_lua_read_fn *read, void *out) {
    /* The path is left unset, as clearing it would cost more than most reads. */
    wbm_lua_reader reader;
    reader.L = L;
    reader.what = what;
    reader.name = reader.file = NULL;
    reader.depth = reader.scratch = reader.uses = 0;
    reader.inherited = false;
    wbm_lua_read_argument(&reader, index, name, read, out);
}
