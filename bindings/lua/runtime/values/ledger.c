#include "runtime/values/ledger.h"

#include "runtime/errors/caller.h"
#include "runtime/values/type.h"

#include <lauxlib.h>

static const char ledger_key = 0;

void wbm_ledger_open(lua_State *L) {
    lua_createtable(L, WBM_LEDGER_TEXTS, 0);
    for (int part = WBM_LEDGER_ENTRIES; part <= WBM_LEDGER_TEXTS; part++) {
        lua_newtable(L);
        lua_rawseti(L, -2, part);
    }
    lua_rawsetp(L, LUA_REGISTRYINDEX, &ledger_key);
}

bool wbm_ledger_push(lua_State *L, wbm_ledger_part part) {
    const bool is_open = lua_rawgetp(L, LUA_REGISTRYINDEX, &ledger_key) != LUA_TNIL;
    if (is_open) lua_rawgeti(L, -1, part);
    lua_remove(L, is_open ? -2 : -1);
    return is_open;
}

/* Replaces the table on top with its table under an address. */
static void enter(lua_State *L, const void *key) {
    if (lua_rawgetp(L, -1, key) == LUA_TNIL) {
        lua_newtable(L);
        lua_copy(L, -1, -2);
        lua_rawsetp(L, -3, key);
    }
    lua_replace(L, -2);
}

/* How many things of a type a line has made. */
static size_t *tally_of(lua_State *L, const wbm_lua_type *type, wbm_script_line line) {
    wbm_ledger_push(L, WBM_LEDGER_TALLIES);
    enter(L, type);
    enter(L, line.file);
    if (lua_rawgeti(L, -1, line.line) == LUA_TNIL) {
        *(size_t *)lua_newuserdatauv(L, sizeof(size_t), 0) = 0;
        lua_copy(L, -1, -2);
        lua_rawseti(L, -3, line.line);
    }
    size_t *tally = lua_touserdata(L, -1);
    lua_pop(L, 2);
    return tally;
}

/* Pushes and gives what stands between the script and the binding, as wbm_provenance.library has it. */
static const char *push_go_between(lua_State *L) {
    lua_Debug frame;
    const bool has_caller = lua_getstack(L, 1, &frame) && lua_getinfo(L, "S", &frame);
    if (has_caller && frame.source[0] == '@') return lua_pushstring(L, NULL);
    return lua_pushstring(L, has_caller && wbm_lua_is_called_by_library(L) ? frame.source + 1 : "");
}

static void keep_keys(lua_State *L, int entry, int thing) {
    lua_getiuservalue(L, thing, 1);
    lua_setiuservalue(L, entry, WBM_ENTRY_KEYS);
}

void wbm_ledger_note_made(lua_State *L, int index, wbm_ledger_role role) {
    const int top = lua_gettop(L), entries = top + 1, made = top + 2;
    if (!wbm_ledger_push(L, WBM_LEDGER_ENTRIES)) return;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    wbm_ledger_entry *entry = lua_newuserdatauv(L, sizeof *entry, WBM_ENTRY_LIBRARY);
    *entry = (wbm_ledger_entry){wbm_lua_caller(L), push_go_between(L), .role = role};
    lua_setiuservalue(L, made, WBM_ENTRY_LIBRARY);
    if (!entry->library) {
        size_t *tally = tally_of(L, wbm_lua_type_of(L, index), entry->line);
        entry->ordinal = ++*tally;
        entry->count = tally;
    }
    /* With neither a line nor a library, it is the host's. */
    if (entry->line.file[0] || (entry->library && entry->library[0])) {
        lua_pushvalue(L, index);
        lua_setiuservalue(L, made, WBM_ENTRY_THING);
        if (role != WBM_LEDGER_OBJECT) keep_keys(L, made, index);
        lua_pushvalue(L, made);
        lua_rawsetp(L, entries, lua_touserdata(L, index));
        lua_rawseti(L, entries, (lua_Integer)lua_rawlen(L, entries) + 1);
    }
    lua_settop(L, top);
}

void wbm_ledger_note_update(lua_State *L, int index, int changes) {
    const int top = lua_gettop(L), entry = top + 2, line = top + 3, updates = top + 4;
    if (!wbm_ledger_push(L, WBM_LEDGER_ENTRIES)) return;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    const wbm_script_line caller = wbm_lua_caller(L);
    if (caller.file[0] && lua_rawgetp(L, -1, lua_touserdata(L, index)) != LUA_TNIL) {
        keep_keys(L, entry, index);
        *(wbm_script_line *)lua_newuserdatauv(L, sizeof caller, 0) = caller;
        if (lua_getiuservalue(L, entry, WBM_ENTRY_UPDATES) == LUA_TNIL) {
            lua_newtable(L);
            lua_copy(L, -1, updates);
            lua_setiuservalue(L, entry, WBM_ENTRY_UPDATES);
        }
        for (lua_pushnil(L); lua_istable(L, changes) && lua_next(L, changes);) {
            lua_copy(L, -2, -1);
            lua_pushvalue(L, line);
            lua_rawset(L, updates);
        }
    }
    lua_settop(L, top);
}

wbm_file wbm_ledger_draft(lua_State *L, const char *path) {
    wbm_file draft = {0};
    if (!wbm_ledger_push(L, WBM_LEDGER_DRAFTS)) return draft;
    lua_getfield(L, -1, path);
    draft.bytes = (char *)lua_tolstring(L, -1, &draft.size);
    lua_pop(L, 2);
    return draft;
}

void wbm_ledger_note_text(lua_State *L, const char *path, wbm_file text) {
    if (!wbm_ledger_push(L, WBM_LEDGER_TEXTS)) return;
    lua_pushlstring(L, text.bytes, text.size);
    lua_setfield(L, -2, path);
    lua_pop(L, 1);
}
