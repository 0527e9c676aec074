/* A table is read in two passes. The first looks for keys that the list of wbm_lua_key lacks. The second reads the
 * listed keys in the list's order. Neither result depends on Lua's order of iteration, which varies between runs, so a
 * table with several faults always gets the same error. */
#include "runtime/reader/tables.h"

#include "assertions.h"
#include "runtime/errors/raise.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/values/spec.h"

#include <lauxlib.h>
#include <string.h>

/* What reading one table or list may push, its errors included. */
#define STACK_PER_STEP 16

const wbm_lua_key *wbm_lua_find_key(const wbm_lua_key *keys, const char *name) {
    for (; keys && keys->name; keys++) {
        if (keys->name[0] == name[0] && strcmp(keys->name, name) == 0) return keys;
    }
    return NULL;
}

static const char *push_key_list(lua_State *L, const wbm_lua_key *keys) {
    lua_pushliteral(L, "");
    for (const wbm_lua_key *key = keys; key->name; key++) {
        lua_pushfstring(L, "%s%s", key == keys ? "; the keys are: " : ", ", key->name);
        lua_concat(L, 2);
    }
    return lua_tostring(L, -1);
}

_Noreturn static void fail_unknown(wbm_lua_reader *reader, const wbm_lua_key *keys, const char *name) {
    wbm_guess guess = {.word = name};
    for (const wbm_lua_key *key = keys; key->name; key++) wbm_guess_offer(&guess, key->name);
    wbm_lua_enter_key(reader, name);
    wbm_lua_fail(reader, "unknown key%s",
                 guess.best ? wbm_lua_push_suggestion(reader->L, guess.best) : push_key_list(reader->L, keys));
}

/* The keys of a table that have no place in it. Of several, the least is kept, as Lua's order varies between runs. */
typedef struct unknown_keys {
    const char *name;
    lua_Integer index;
    bool has_index, has_other;
} unknown_keys;

/* Notes the key below the top. */
static void note_unknown(lua_State *L, unknown_keys *found) {
    if (lua_type(L, -2) == LUA_TSTRING) {
        if (!found->name || strcmp(lua_tostring(L, -2), found->name) < 0) found->name = lua_tostring(L, -2);
    } else if (lua_isinteger(L, -2)) {
        if (!found->has_index || lua_tointeger(L, -2) < found->index) found->index = lua_tointeger(L, -2);
        found->has_index = true;
    } else {
        found->has_other = true;
    }
}

/* A table that has all its content from a metatable would read as empty. */
static void refuse_proxy(wbm_lua_reader *reader) {
    lua_State *L = reader->L;
    const int table = lua_gettop(L);
    if (luaL_getmetafield(L, table, "__index") == LUA_TNIL) return;
    lua_pushnil(L);
    if (!lua_next(L, table)) wbm_lua_fail(reader, "has only what comes from a metatable; copy that into a plain table");
    lua_settop(L, table);
}

static void check_keys(wbm_lua_reader *reader, const wbm_lua_key *keys, size_t listed) {
    lua_State *L = reader->L;
    refuse_proxy(reader);
    unknown_keys found = {0};
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_isinteger(L, -2) && (lua_Unsigned)lua_tointeger(L, -2) - 1 < listed) continue;
        if (lua_type(L, -2) != LUA_TSTRING || !wbm_lua_find_key(keys, lua_tostring(L, -2))) note_unknown(L, &found);
    }
    if (found.name) fail_unknown(reader, keys, found.name);
    if (found.has_other) wbm_lua_fail(reader, "has a key that is neither a name nor a whole number");
    if (!found.has_index) return;
    lua_rawgeti(L, -1, found.index);
    wbm_lua_enter_index(reader, found.index);
    const char *entry = wbm_lua_push_description(L, -1);
    wbm_lua_fail(reader, "%s stands here with no key%s", entry, push_key_list(L, keys));
}

bool wbm_lua_is_unset(lua_State *L, const wbm_lua_key *key) {
    if (lua_toboolean(L, -1)) return false;
    const bool is_left_to_binding = !key->read && !key->keys && !key->words;
    const bool takes_false = key->takes_false || is_left_to_binding || key->read == wbm_lua_read_boolean ||
                             key->read == wbm_lua_read_negated || key->read == wbm_lua_read_optional_flag ||
                             key->read == wbm_lua_read_limit_or_never;
    return lua_isnil(L, -1) || !takes_false;
}

static size_t count_entries(wbm_lua_reader *reader) {
    lua_State *L = reader->L;
    if (!lua_istable(L, -1)) wbm_lua_fail_type(reader, "a list, in braces");
    luaL_checkstack(L, STACK_PER_STEP, NULL);
    refuse_proxy(reader);
    size_t count = 0;
    unknown_keys found = {0};
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1), count++) {
        if (!lua_isinteger(L, -2) || lua_tointeger(L, -2) < 1) note_unknown(L, &found);
    }
    if (found.name) {
        wbm_lua_fail(reader, "must be a list, but has the key \"%.60s\"; each entry needs braces of its own",
                     found.name);
    }
    if (found.has_index) wbm_lua_fail(reader, "a list counts from 1, but has an entry at %lld", (long long)found.index);
    if (found.has_other) wbm_lua_fail(reader, "must be a list, but has a key that is no whole number");
    return count;
}

/* Pushes an entry of the list on top, and enters it. */
static void enter_entry(wbm_lua_reader *reader, size_t index) {
    wbm_lua_enter_index(reader, (lua_Integer)index);
    if (lua_rawgeti(reader->L, -1, (lua_Integer)index) == LUA_TNIL) {
        wbm_lua_fail(reader, "is nil, which leaves a hole in the list");
    }
}

static void read_one(wbm_lua_reader *reader, const wbm_lua_key *key, void *out) {
    /* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the assertion reads them */
    const int top = lua_gettop(reader->L), depth = reader->depth;
    WBM_ASSERT((key->read != NULL) + (key->keys != NULL) + (key->words != NULL) <= 1);
    if (key->read) {
        key->read(reader, out);
    } else if (key->keys) {
        wbm_lua_read_table(reader, key->keys, out);
    } else if (key->words) {
        *(int *)out = wbm_lua_read_word(reader, key->words);
    }
    WBM_ASSERT(lua_gettop(reader->L) == top && reader->depth == depth);
}

static void *read_entries(wbm_lua_reader *reader, const wbm_lua_key *key, size_t *count) {
    *count = count_entries(reader);
    if (*count > key->limit) wbm_lua_fail(reader, "%zu entries are past the limit of %zu", *count, key->limit);
    char *items = wbm_lua_scratch(reader, *count, key->item_size);
    for (size_t i = 0; i < *count; i++) {
        enter_entry(reader, i + 1);
        read_one(reader, key, items + i * key->item_size);
        lua_pop(reader->L, 1);
        wbm_lua_leave(reader);
    }
    return items;
}

void *wbm_lua_read_list(wbm_lua_reader *reader, wbm_lua_read_fn *read, size_t item_size, size_t limit, size_t *count) {
    return read_entries(reader, &(wbm_lua_key){.read = read, .item_size = item_size, .limit = limit}, count);
}

static void read_value(wbm_lua_reader *reader, const wbm_lua_key *key, char *out) {
    if (!key->item_size) {
        read_one(reader, key, out + key->offset);
        return;
    }
    size_t count = 0;
    const void *items = read_entries(reader, key, &count);
    memcpy(out + key->offset, &items, sizeof items);
    memcpy(out + key->count_offset, &count, sizeof count);
}

/* Reads the value on top, which is that of `key` in the table at `table`. Its origins lie just above the table. */
static void read_with_origin(wbm_lua_reader *reader, int table, bool is_changed, const wbm_lua_key *key, void *out) {
    lua_State *L = reader->L;
    const bool inherited = reader->inherited;
    if (is_changed) {
        reader->inherited = lua_getfield(L, table + 1, key->name) != LUA_TNIL;
        reader->file = lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    read_value(reader, key, out);
    if (reader->file) {
        if (lua_isnil(L, table + 1)) {
            lua_newtable(L);
            lua_copy(L, -1, table + 1);
            wbm_lua_store(L, WBM_LUA_ORIGINS, table);
        }
        lua_pushstring(L, reader->file);
        lua_setfield(L, table + 1, key->name);
    }
    reader->inherited = inherited;
    reader->file = NULL;
}

/* A spec copies only a table's own keys, so one that a metatable supplies would be lost without a word. */
static void refuse_inherited(wbm_lua_reader *reader, int table, const wbm_lua_key *key) {
    lua_State *L = reader->L;
    const int top = lua_gettop(L);
    if (luaL_getmetafield(L, table, "__index") == LUA_TTABLE && lua_getfield(L, -1, key->name) != LUA_TNIL &&
        !lua_isfunction(L, -1)) {
        wbm_lua_fail(reader, "comes from a metatable; copy it into the table itself");
    }
    lua_settop(L, top);
}

void wbm_lua_read_mixed(wbm_lua_reader *reader, const wbm_lua_key *keys, size_t listed, void *out) {
    lua_State *L = reader->L;
    if (!lua_istable(L, -1)) wbm_lua_fail_type(reader, "a table");
    luaL_checkstack(L, STACK_PER_STEP, NULL);
    check_keys(reader, keys, listed);
    const int table = lua_gettop(L);
    const bool is_changed = wbm_lua_look_up(L, WBM_LUA_ORIGINS, table) != LUA_TNIL &&
                            lua_rawgeti(L, -1, WBM_LUA_IS_CHANGED_SPEC) != LUA_TNIL;
    for (const wbm_lua_key *key = keys; key->name; key++) {
        lua_settop(L, table + 1);
        wbm_lua_enter_key(reader, key->name);
        lua_pushstring(L, key->name);
        if (lua_rawget(L, table) == LUA_TNIL) refuse_inherited(reader, table, key);
        if (!wbm_lua_is_unset(L, key)) {
            read_with_origin(reader, table, is_changed, key, out);
        } else if (key->required) {
            wbm_lua_fail(reader, "is missing");
        }
        wbm_lua_leave(reader);
    }
    lua_settop(L, table);
}

void wbm_lua_read_table(wbm_lua_reader *reader, const wbm_lua_key *keys, void *out) {
    wbm_lua_read_mixed(reader, keys, 0, out);
}

void wbm_lua_read_desc(wbm_lua_reader *reader, lua_State *L, int index, const char *what, const wbm_lua_key *keys,
                       void *out) {
    index = lua_absindex(L, index);
    /* Or the reader's own slots would pass for the argument. */
    while (lua_gettop(L) < index) lua_pushnil(L);
    wbm_lua_reader_open(reader, L, what);
    if (lua_isnil(L, index)) {
        lua_newtable(L);
    } else {
        lua_pushvalue(L, index);
    }
    if (!lua_istable(L, -1)) wbm_lua_fail(reader, "takes one table, got %s", wbm_lua_push_description(L, -1));
    lua_pushliteral(L, "name");
    if (lua_rawget(L, -2) == LUA_TSTRING)
        wbm_lua_read_argument(reader, -1, "name", wbm_lua_read_string, (void *)&reader->name);
    lua_pop(L, 1);
    wbm_lua_read_table(reader, keys, out);
    lua_pop(L, 1);
}

void wbm_lua_check_one_table(lua_State *L, int index, const char *what) {
    if (lua_gettop(L) > index) {
        wbm_lua_error(L, "%s: takes one table of keys, got %d arguments", what, lua_gettop(L) - index + 1);
    }
    lua_settop(L, index);
    if (lua_istable(L, index)) return;
    if (!lua_isnil(L, index)) wbm_lua_error(L, "%s: takes one table of keys, got a %s", what, luaL_typename(L, index));
    lua_newtable(L);
    lua_replace(L, index);
}
