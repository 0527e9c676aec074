/* Reads the ledger for a host. Only wbm_script_track_provenance allocates in the script's state, so nothing else here
 * can raise in it. */
#include "wayberm/provenance.h"

#include "api/member.h"
#include "runtime/errors/status.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/results.h"
#include "runtime/script.h"
#include "runtime/values/ledger.h"
#include "runtime/values/names.h"
#include "runtime/values/value.h"
#include "runtime/values/vector.h"

#include <lauxlib.h>
#include <string.h>

/* The slots that one level of a copy takes, in either state. */
#define COPY_SLOTS 6

static int open_ledger(lua_State *L) {
    const wbm_script_draft *drafts = lua_touserdata(L, 1);
    wbm_ledger_open(L);
    wbm_ledger_push(L, WBM_LEDGER_DRAFTS);
    for (lua_Integer i = 0; i < lua_tointeger(L, 2); i++) {
        lua_pushlstring(L, drafts[i].text.bytes, drafts[i].text.size);
        lua_setfield(L, -2, drafts[i].path);
    }
    return 0;
}

wbm_status wbm_script_track_provenance(wbm_script *script, const wbm_script_draft *drafts, size_t draft_count,
                                       wbm_error *error) {
    if (script->begun) return wbm_lua_set_error(error, WBM_ERROR_INVALID, "the script has run before");
    lua_pushcfunction(script->L, open_ledger);
    lua_pushlightuserdata(script->L, (void *)drafts);
    lua_pushinteger(script->L, (lua_Integer)draft_count);
    return wbm_script_call(script, 2, 0, error);
}

/* Pushes what the table on top has for a key, or nil. Unlike lua_getfield, it makes no string. */
static void push_field(lua_State *L, const char *key) {
    const int table = lua_gettop(L);
    for (lua_pushnil(L); lua_istable(L, table) && lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING && strcmp(lua_tostring(L, -2), key) == 0) {
            lua_remove(L, -2);
            return;
        }
    }
    lua_settop(L, table);
    lua_pushnil(L);
}

wbm_file wbm_script_text(const wbm_script *script, const char *path) {
    lua_State *L = script->L;
    wbm_file text = {0};
    if (!wbm_ledger_push(L, WBM_LEDGER_TEXTS)) return text;
    push_field(L, path);
    text.bytes = (char *)lua_tolstring(L, -1, &text.size);
    lua_pop(L, 2);
    return text;
}

/* Pushes the entry of a thing, or nothing. */
static bool push_entry(lua_State *L, const void *thing) {
    if (!wbm_ledger_push(L, WBM_LEDGER_ENTRIES)) return false;
    const bool found = lua_rawgetp(L, -1, thing) != LUA_TNIL;
    lua_replace(L, -2);
    if (!found) lua_pop(L, 1);
    return found;
}

/* Pushes a user value of the thing's entry, or nil. */
static void push_part(lua_State *L, const void *thing, int part) {
    if (push_entry(L, thing)) {
        lua_getiuservalue(L, -1, part);
        lua_replace(L, -2);
    } else {
        lua_pushnil(L);
    }
}

static uint64_t id_of(const void *thing, wbm_ledger_role role) {
    if (role == WBM_LEDGER_MEMBER) return ((const wbm_lua_member *)thing)->id;
    return role == WBM_LEDGER_VALUE ? ((const wbm_lua_value *)thing)->object.id : 0;
}

/* Pops an entry. */
static wbm_provenance pop_provenance(lua_State *L) {
    const wbm_ledger_entry *entry = lua_touserdata(L, -1);
    lua_getiuservalue(L, -1, WBM_ENTRY_THING);
    const void *thing = lua_touserdata(L, -1);
    const wbm_provenance made = {.thing = thing,
                                 .kind = wbm_lua_type_of(L, -1)->name,
                                 .id = id_of(thing, entry->role),
                                 .is_member = entry->role == WBM_LEDGER_MEMBER,
                                 .line = entry->line,
                                 .library = entry->library,
                                 .ordinal = entry->ordinal,
                                 .count = entry->count ? *entry->count : 0};
    lua_pop(L, 2);
    return made;
}

bool wbm_script_provenance(const wbm_script *script, const void *thing, wbm_provenance *made) {
    if (!push_entry(script->L, thing)) return false;
    *made = pop_provenance(script->L);
    return true;
}

void wbm_script_visit_things(const wbm_script *script, void (*visit)(void *user, const wbm_provenance *made),
                             void *user) {
    lua_State *L = script->L;
    const wbm_world *first = wbm_script_world(script);
    for (lua_Integer i = 1; wbm_ledger_push(L, WBM_LEDGER_ENTRIES); i++) {
        const bool is_there = lua_rawgeti(L, -1, i) != LUA_TNIL;
        lua_replace(L, -2);
        if (!is_there) {
            lua_pop(L, 1);
            return;
        }
        const wbm_provenance made = pop_provenance(L);
        const wbm_lua_member *member = made.is_member ? made.thing : NULL;
        if (!member || (!member->removed && first && member->world->core == first)) visit(user, &made);
    }
}

wbm_script_line wbm_script_update_line(const wbm_script *script, const void *thing, const char *key) {
    lua_State *L = script->L;
    push_part(L, thing, WBM_ENTRY_UPDATES);
    push_field(L, key);
    const wbm_script_line *line = lua_touserdata(L, -1);
    lua_pop(L, 2);
    return line ? *line : (wbm_script_line){""};
}

void wbm_script_visit_named_things(const wbm_script *script,
                                   void (*visit)(void *user, const char *name, const void *thing), void *user) {
    lua_State *L = script->L;
    wbm_lua_push_table(L, WBM_LUA_NAMES);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 2)) {
        if (lua_rawgeti(L, -1, WBM_NAME_VALUE) == LUA_TUSERDATA)
            visit(user, lua_tostring(L, -3), lua_touserdata(L, -1));
    }
    lua_pop(L, 1);
}

void wbm_script_push_thing(const wbm_script *script, const void *thing) {
    if (thing || !wbm_lua_push_first_world(script->L)) push_part(script->L, thing, WBM_ENTRY_THING);
}

static void move_copy(lua_State *L, lua_State *to, int depth);

static void copy_userdata(lua_State *L, lua_State *to, int depth) {
    const wbm_vec3 *vector = wbm_lua_to_vec3(L, -1);
    const wbm_lua_type *type = wbm_lua_type_of(L, -1);
    const wbm_lua_value *section = type && strcmp(type->name, "section") == 0 ? lua_touserdata(L, -1) : NULL;
    if (vector) {
        wbm_lua_push_numbers(to, (double[]){vector->x, vector->y, vector->z}, 3);
    } else if (section && section->mirrored) {
        lua_createtable(to, 0, 1);
        lua_getiuservalue(L, -1, WBM_LUA_PARTNER);
        move_copy(L, to, depth + 1);
        lua_setfield(to, -2, "mirror");
    } else {
        lua_pushlightuserdata(to, (void *)lua_topointer(L, -1));
    }
}

static void copy_table(lua_State *L, lua_State *to, int depth) {
    lua_newtable(to);
    for (lua_pushnil(L); lua_next(L, -2);) {
        lua_pushvalue(L, -2);
        move_copy(L, to, depth + 1);
        move_copy(L, to, depth + 1);
        lua_rawset(to, -3);
    }
}

/* Pops a value of one state, and pushes its copy in the other. Specs were copied before, so they have no cycles. */
static void move_copy(lua_State *L, lua_State *to, int depth) {
    luaL_checkstack(to, COPY_SLOTS, NULL);
    const bool has_room = depth <= 2 * WBM_LUA_MAX_PATH_STEPS && lua_checkstack(L, COPY_SLOTS);
    size_t size = 0;
    if (lua_isnil(L, -1)) {
        lua_pushnil(to);
    } else if (lua_isboolean(L, -1)) {
        lua_pushboolean(to, lua_toboolean(L, -1));
    } else if (lua_isinteger(L, -1)) {
        lua_pushinteger(to, lua_tointeger(L, -1));
    } else if (lua_type(L, -1) == LUA_TNUMBER) {
        lua_pushnumber(to, lua_tonumber(L, -1));
    } else if (lua_type(L, -1) == LUA_TSTRING) {
        const char *text = lua_tolstring(L, -1, &size);
        lua_pushlstring(to, text, size);
    } else if (!has_room) {
        lua_pushlightuserdata(to, NULL);
    } else if (lua_istable(L, -1)) {
        copy_table(L, to, depth);
    } else {
        copy_userdata(L, to, depth);
    }
    lua_pop(L, 1);
}

void wbm_script_copy_keys(const wbm_script *script, const void *thing, lua_State *to) {
    push_part(script->L, thing, WBM_ENTRY_KEYS);
    move_copy(script->L, to, 0);
}
