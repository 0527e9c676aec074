#include "runtime/mods/source.h"

#include "runtime/errors/status.h"
#include "runtime/module.h"
#include "runtime/script.h"
#include "runtime/values/ledger.h"
#include "wayberm/utf8.h"

#include <lauxlib.h>
#include <string.h>

static bool starts_with(const wbm_file *file, const char *start) {
    return file->size >= strlen(start) && memcmp(file->bytes, start, strlen(start)) == 0;
}

static void drop_start(wbm_file *file, size_t size) {
    file->size -= size;
    memmove(file->bytes, file->bytes + size, file->size + 1);
}

static wbm_status make_plain_text(wbm_script *script, const char *path, wbm_file *file, wbm_error *error) {
    const wbm_status status = wbm_utf8_decode(wbm_context_allocator(script->context), file, error);
    if (status != WBM_OK) return status;
    if (starts_with(file, "#")) drop_start(file, strcspn(file->bytes, "\r\n"));
    if (starts_with(file, "\x1b")) {
        return wbm_lua_set_error(error, WBM_ERROR_FORMAT, "%s:1: the file starts with a terminal's escape code", path);
    }
    /* DOS marks the end of a file with Ctrl-Z, and a crash may leave zeros there. */
    while (file->size && (file->bytes[file->size - 1] == '\x1a' || !file->bytes[file->size - 1])) {
        file->bytes[--file->size] = '\0';
    }
    return WBM_OK;
}

static wbm_status read_file_or_draft(lua_State *L, const char *path, wbm_file *file, wbm_error *error) {
    const wbm_script *script = wbm_lua_module_of(L)->script;
    const wbm_file draft = wbm_ledger_draft(L, path);
    if (!draft.bytes) return wbm_context_read_file(script->context, path, WBM_MAX_SCRIPT_BYTES, file, error);
    char *copy = wbm_script_reallocate(script, NULL, draft.size + 1);
    if (!copy) return wbm_lua_fail_memory(error);
    *file = (wbm_file){memcpy(copy, draft.bytes, draft.size + 1), draft.size};
    return WBM_OK;
}

static wbm_status read_source(lua_State *L, const char *path, const wbm_file **source, wbm_error *error) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    wbm_script_file_entry *entry = wbm_script_watch(script, path);
    if (!entry) return wbm_lua_fail_memory(error);
    wbm_file *file = &entry->source;
    script->budget.held -= file->size;
    wbm_context_free_file(script->context, file);
    wbm_status status = read_file_or_draft(L, path, file, error);
    if (status != WBM_OK) return status;
    /* The note may raise, and the budget must be right then too. */
    script->budget.held += file->size;
    wbm_ledger_note_text(L, path, *file);
    file = &wbm_script_watch(script, path)->source; /* A finalizer may have moved the list. */
    script->budget.held -= file->size;
    if (!starts_with(file, LUA_SIGNATURE)) {
        status = make_plain_text(script, path, file, error);
    } else if (!script->trusted) {
        status = wbm_lua_set_error(error, WBM_ERROR_DENIED, "%s:1: the file is bytecode; --trust allows it", path);
    }
    if (status != WBM_OK) wbm_context_free_file(script->context, file);
    script->budget.held += file->size;
    *source = file;
    return status;
}

bool wbm_lua_load_file(lua_State *L, const char *path, const char *mode) {
    const char *chunk_name = lua_pushfstring(L, "@%s", path);
    const wbm_file *source = NULL;
    wbm_error error;
    bool loaded = false;
    if (read_source(L, path, &source, &error) == WBM_OK && source) {
        loaded = luaL_loadbufferx(L, source->bytes, source->size, chunk_name, mode) == LUA_OK;
        if (!loaded && !starts_with(source, LUA_SIGNATURE) && strlen(source->bytes) < source->size) {
            lua_pushliteral(L, "; the file has zero bytes, as UTF-16 without a byte order mark does: save it as UTF-8");
            lua_concat(L, 2);
        }
    } else {
        lua_pushstring(L, error.message);
    }
    lua_remove(L, -2);
    return loaded;
}
