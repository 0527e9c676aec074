/* Dependency tracking.
 *
 * While a table is read, the reader collects the names that it meets, and the values that were themselves made from
 * names. Those are the edges of a graph, which wb.override keeps free of cycles. After an override, a memoised
 * depth-first search finds each dependent's longest path to the name. Rebuilding by rising length is a topological
 * order, as a dependent's path is longer than that of anything that it uses. Ties go by age. */
#include "runtime/values/dependents.h"

#include "assertions.h"
#include "runtime/errors/raise.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/values/names.h"
#include "runtime/values/spec.h"
#include "runtime/values/type.h"

#include <lauxlib.h>
#include <stdlib.h>

/* Mirrors of names of mirrors are the only way to get far. */
#define MAX_CHAIN 100

/* An entry of WBM_LUA_DEPENDENTS: the set of names and values that it was made from, how to make it again, and when it
 * first asked. */
enum { USES = 1, REBUILD, SERIAL };

static void note_use(wbm_lua_reader *reader, int index) {
    lua_State *L = reader->L;
    if (!reader->uses) return;
    if (lua_isnil(L, reader->uses)) {
        lua_newtable(L);
        lua_replace(L, reader->uses);
    }
    lua_pushvalue(L, index);
    lua_pushboolean(L, true);
    lua_rawset(L, reader->uses);
}

void *wbm_lua_read_named(wbm_lua_reader *reader, const wbm_lua_type *type) {
    lua_State *L = reader->L;
    const int given = lua_gettop(L);
    const bool is_name = lua_type(L, given) == LUA_TSTRING;
    if (is_name) {
        wbm_lua_push_named(reader);
    } else {
        lua_pushvalue(L, given);
    }
    void *memory = wbm_lua_test(L, -1, type);
    if (!memory && is_name) {
        wbm_lua_fail(reader, "must be a %s, but \"%s\" names %s", type->name, lua_tostring(L, given),
                     wbm_lua_push_description(L, -1));
    }
    if (!memory) {
        const bool is_plain = lua_istable(L, -1);
        wbm_lua_fail(reader, "must be a %s or the name of one, got %s%s", type->name,
                     wbm_lua_push_description(L, given),
                     is_plain ? lua_pushfstring(L, "; wb.%s { ... } makes one", type->name) : "");
    }
    if (!is_name && !reader->inherited && wbm_lua_is_released(L, given)) {
        wbm_lua_fail(reader, "this %s is used after it was released", type->name);
    }
    if (is_name || wbm_lua_is_in(L, WBM_LUA_DEPENDENTS, given)) note_use(reader, given);
    wbm_lua_keep(reader);
    return memory;
}

/* Pops the dependent that has a serial, or nil. */
static void set_living(lua_State *L, lua_Integer serial) {
    wbm_lua_push_table(L, WBM_LUA_LIVING_DEPENDENTS);
    lua_insert(L, -2);
    lua_rawseti(L, -2, serial);
    lua_pop(L, 1);
}

void wbm_lua_depend_on_names(lua_State *L, const wbm_lua_reader *reader, int owner, lua_CFunction rebuild) {
    const int top = lua_gettop(L);
    owner = lua_absindex(L, owner);
    const bool is_known = wbm_lua_look_up(L, WBM_LUA_DEPENDENTS, owner) != LUA_TNIL;
    if (is_known) lua_rawgeti(L, -1, SERIAL);
    const lua_Integer serial = is_known ? lua_tointeger(L, -1) : ++wbm_lua_module_of(L)->dependents;
    lua_settop(L, top);
    if (reader && reader->uses && !lua_isnil(L, reader->uses)) {
        lua_pushvalue(L, owner);
        lua_createtable(L, SERIAL, 0);
        lua_pushvalue(L, reader->uses);
        lua_rawseti(L, -2, USES);
        lua_pushcfunction(L, rebuild);
        lua_rawseti(L, -2, REBUILD);
        lua_pushinteger(L, serial);
        lua_rawseti(L, -2, SERIAL);
    } else {
        lua_settop(L, top + 2);
    }
    wbm_lua_store(L, WBM_LUA_DEPENDENTS, owner);
    set_living(L, serial);
}

typedef struct search {
    lua_State *L;
    int name;  /* The stack slots of the name that is looked for, */
    int known; /* and of the steps that have been counted. */
} search;

/* The most steps by which the name or value on top leads to the name, or -1 if none does. Pops it. */
static lua_Integer count_steps(const search *from, int depth) {
    lua_State *L = from->L;
    const int start = lua_gettop(L);
    if (depth > MAX_CHAIN) wbm_lua_error(L, "names are made from names past the limit of %d steps", MAX_CHAIN);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_Integer steps = -1;
    lua_pushvalue(L, start);
    if (lua_rawequal(L, start, from->name)) {
        steps = 0;
    } else if (lua_rawget(L, from->known) != LUA_TNIL) {
        steps = lua_tointeger(L, -1);
    } else if (lua_type(L, start) == LUA_TSTRING) {
        wbm_lua_push_current(L, start);
        steps = count_steps(from, depth + 1);
    } else if (wbm_lua_look_up(L, WBM_LUA_DEPENDENTS, start) != LUA_TNIL) {
        lua_rawgeti(L, -1, USES);
        for (lua_pushnil(L); lua_next(L, -2);) {
            lua_copy(L, -2, -1);
            const lua_Integer below = count_steps(from, depth + 1);
            if (below >= 0 && below >= steps) steps = below + 1;
        }
        lua_pushvalue(L, start);
        lua_pushinteger(L, steps);
        lua_rawset(L, from->known);
    }
    lua_settop(L, start - 1);
    return steps;
}

bool wbm_lua_depends_on(lua_State *L, int value, int name) {
    lua_newtable(L);
    const search from = {L, name, lua_gettop(L)};
    lua_pushvalue(L, value);
    const bool is_made_from = count_steps(&from, 0) >= 0;
    lua_pop(L, 1);
    return is_made_from;
}

typedef struct stale {
    lua_Integer steps, serial;
} stale;

static int compare_stale(const void *left, const void *right) {
    const stale *a = left, *b = right;
    if (a->steps != b->steps) return a->steps < b->steps ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

int wbm_lua_rebuild_dependents(lua_State *L) {
    enum { NAME = 1, KNOWN, OWNERS, ORDER };
    lua_settop(L, NAME);
    lua_newtable(L);
    wbm_lua_push_table(L, WBM_LUA_LIVING_DEPENDENTS);
    wbm_lua_deep_copy(L);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, OWNERS); lua_pop(L, 1)) count++;
    stale *order = lua_newuserdatauv(L, count * sizeof *order, 0);
    count = 0;
    for (lua_pushnil(L); lua_next(L, OWNERS);) {
        const lua_Integer steps = count_steps(&(search){L, NAME, KNOWN}, 0);
        if (steps >= 0) order[count++] = (stale){steps, lua_tointeger(L, -1)};
    }
    WBM_ASSERT(count * sizeof *order <= lua_rawlen(L, ORDER));
    qsort(order, count, sizeof *order, compare_stale);
    for (size_t i = 0; i < count; i++, lua_settop(L, ORDER)) {
        lua_rawgeti(L, OWNERS, order[i].serial);
        if (wbm_lua_look_up(L, WBM_LUA_DEPENDENTS, -1) == LUA_TNIL) continue;
        lua_rawgeti(L, -1, REBUILD);
        lua_pushvalue(L, -3);
        lua_call(L, 1, 0);
    }
    return 0;
}
