/* The profiles that a scene's file returned or named, for a preview of them. */
#include "api/roads/profile.h"
#include "api/roads/section.h"
#include "runtime/context.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/script.h"
#include "runtime/values/names.h"
#include "runtime/values/type.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH 8

typedef struct visitor {
    void (*visit)(void *user, const char *name, wbm_profile *profile);
    void *user;
    int count;
} visitor;

enum { VISITOR = 1, SEEN };

static bool is_new(lua_State *L) {
    lua_pushvalue(L, -1);
    const bool seen = lua_rawget(L, SEEN) != LUA_TNIL;
    lua_copy(L, -2, -1);
    lua_pushboolean(L, true);
    lua_rawset(L, SEEN);
    return !seen;
}

static bool is_of_type(lua_State *L, const char *name) {
    const wbm_lua_type *type = wbm_lua_type_of(L, -1);
    return type && strcmp(type->name, name) == 0;
}

/* Visits the profile or section on top, under its own name or else under `label`. */
static void visit_one(lua_State *L, const char *label) {
    visitor *walk = lua_touserdata(L, VISITOR);
    wbm_profile *profile = NULL;
    if (is_of_type(L, "profile")) {
        wbm_lua_check(L, -1, "preview", label, wbm_lua_read_profile, (void *)&profile);
    }
    const char *numbered = lua_pushfstring(L, "%s %d", profile ? "profile" : "section", ++walk->count);
    if (profile) {
        wbm_profile_retain(profile);
    } else {
        wbm_section *section = NULL;
        wbm_error error;
        wbm_lua_check(L, -2, "preview", label, wbm_lua_read_section, (void *)&section);
        const wbm_profile_desc desc = {wbm_section_name(section), .right = &section, .right_count = 1};
        wbm_lua_raise_if(L, "preview", wbm_profile_create(wbm_lua_registry(L), &desc, &profile, &error), &error);
    }
    const char *name = wbm_profile_name(profile);
    walk->visit(walk->user, name[0] ? name : label ? label : numbered, profile);
    wbm_profile_release(profile);
    lua_pop(L, 1);
}

typedef struct sort_key {
    const char *name; /* NULL for an index, and those come first. */
    lua_Integer index;
} sort_key;

static int compare_keys(const void *left, const void *right) {
    const sort_key *a = left, *b = right;
    if (a->name && b->name) return strcmp(a->name, b->name);
    if (a->name || b->name) return a->name ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Pushes and gives the names and indices of the table on top, in order. */
static const sort_key *push_sorted_keys(lua_State *L, size_t *count) {
    size_t most = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) most++;
    sort_key *keys = lua_newuserdatauv(L, most * sizeof *keys, 0);
    *count = 0;
    for (lua_pushnil(L); lua_next(L, -3); lua_pop(L, 1)) {
        if (*count == most) continue;
        if (lua_isinteger(L, -2)) keys[(*count)++] = (sort_key){NULL, lua_tointeger(L, -2)};
        if (lua_type(L, -2) == LUA_TSTRING) keys[(*count)++] = (sort_key){lua_tostring(L, -2)};
    }
    qsort(keys, *count, sizeof *keys, compare_keys);
    return keys;
}

/* Pushes a copy of what `pairs` finds in the table on top: the stock library's tables are filled as they are read. */
static void push_entries(lua_State *L) {
    const int table = lua_gettop(L), entries = table + 1, key = table + 4;
    lua_newtable(L);
    if (luaL_getmetafield(L, table, "__pairs") == LUA_TNIL) {
        for (lua_pushnil(L); lua_next(L, table);) {
            lua_pushvalue(L, -2);
            lua_insert(L, -2);
            lua_rawset(L, entries);
        }
        return;
    }
    lua_pushvalue(L, table);
    lua_call(L, 1, 3);
    for (;;) {
        for (int slot = entries + 1; slot <= key; slot++) lua_pushvalue(L, slot);
        lua_call(L, 2, 2);
        if (lua_isnil(L, -2)) break;
        lua_copy(L, -2, key);
        lua_rawset(L, entries);
    }
    lua_settop(L, entries);
}

static void visit_returned(lua_State *L, const char *label, int depth) {
    const int value = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if ((is_of_type(L, "profile") || is_of_type(L, "section")) && is_new(L)) visit_one(L, label);
    if (!lua_istable(L, value) || depth > MAX_DEPTH || !is_new(L)) return;
    push_entries(L);
    size_t count = 0;
    const sort_key *keys = push_sorted_keys(L, &count);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        if (keys[i].name) {
            lua_getfield(L, value + 1, keys[i].name);
        } else {
            lua_rawgeti(L, value + 1, keys[i].index);
        }
        visit_returned(L, keys[i].name, depth + 1);
    }
    lua_settop(L, value);
}

static void visit_named(lua_State *L, const char *type) {
    wbm_lua_push_table(L, WBM_LUA_NAMES);
    size_t count = 0;
    const sort_key *names = push_sorted_keys(L, &count);
    const int top = lua_gettop(L);
    for (size_t i = 0; i < count; i++, lua_settop(L, top)) {
        lua_getfield(L, top - 1, names[i].name);
        if (lua_rawgeti(L, -1, WBM_NAME_IN_SCENE) == LUA_TNIL) continue;
        lua_pushstring(L, names[i].name);
        wbm_lua_push_named(&(wbm_lua_reader){.L = L, .what = "preview"});
        if (is_of_type(L, type) && is_new(L)) visit_one(L, names[i].name);
    }
}

static int visit_all(lua_State *L) {
    lua_newtable(L);
    wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
    lua_rawgeti(L, -1, WBM_LUA_SCENE_RESULTS);
    visit_returned(L, NULL, 0);
    visit_named(L, "profile");
    if (!((visitor *)lua_touserdata(L, VISITOR))->count) visit_named(L, "section");
    return 0;
}

wbm_status wbm_script_visit_profiles(wbm_script *script,
                                     void (*visit)(void *user, const char *name, wbm_profile *profile), void *user,
                                     wbm_error *error) {
    visitor walk = {visit, user};
    lua_pushcfunction(script->L, visit_all);
    lua_pushlightuserdata(script->L, &walk);
    return wbm_script_call(script, 1, 0, error);
}
