#include "runtime/values/value.h"

#include "assertions.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/errors/raise.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/tables.h"
#include "runtime/results.h"
#include "runtime/values/dependents.h"
#include "runtime/values/ledger.h"
#include "runtime/values/metatable.h"
#include "runtime/values/spec.h"
#include "runtime/values/type.h"

/* Roughly what a value holds in the core besides its resources, in bytes. */
#define VALUE_BYTES 1024

/* Pushes the weak table from a kind's objects to their values, and from a released handle to its proxy. */
static void push_known(lua_State *L, const wbm_lua_value_kind *kind) { lua_rawgetp(L, LUA_REGISTRYINDEX, &kind->make); }

bool wbm_lua_find_value(lua_State *L, const wbm_lua_value_kind *kind, wbm_lua_object object) {
    push_known(L, kind);
    const bool found = lua_rawgeti(L, -1, (lua_Integer)object.id) != LUA_TNIL;
    if (found) lua_copy(L, -1, -2);
    lua_pop(L, found ? 1 : 2);
    return found;
}

static void drop_count(lua_State *L, wbm_lua_value *value) {
    if (value->counted) value->kind->release(wbm_lua_registry(L), value->object);
    value->counted = false;
}

wbm_lua_value *wbm_lua_new_value(lua_State *L, const wbm_lua_value_kind *kind) {
    wbm_lua_value *value = wbm_lua_new(L, &kind->type, sizeof *value, WBM_LUA_LANES);
    value->kind = kind;
    return value;
}

void wbm_lua_set_object(lua_State *L, int index, wbm_lua_object object) {
    index = lua_absindex(L, index);
    wbm_lua_value *value = lua_touserdata(L, index);
    const wbm_lua_object before = value->object;
    drop_count(L, value);
    WBM_ASSERT(object.id != 0);
    value->object = object;
    value->counted = true;
    lua_pushnil(L);
    lua_setiuservalue(L, index, WBM_LUA_LANES);
    if (value->mirrored) return; /* A mirror is found through its partner. */
    push_known(L, value->kind);
    lua_pushnil(L);
    lua_rawseti(L, -2, (lua_Integer)before.id);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, (lua_Integer)object.id);
    lua_pop(L, 1);
}

static int rebuild(lua_State *L);

/* Makes the object of the value at `index` from the table at `table`. */
static void build(lua_State *L, int index, int table) {
    const wbm_lua_value *value = lua_touserdata(L, index);
    const size_t before = wbm_registry_counts(wbm_lua_registry(L)).bytes;
    wbm_lua_reader reader;
    wbm_lua_set_object(L, index, value->kind->make(&reader, L, table));
    wbm_lua_depend_on_names(L, &reader, index, rebuild);
    const size_t after = wbm_registry_counts(wbm_lua_registry(L)).bytes;
    wbm_lua_add_pressure(L, VALUE_BYTES + (after > before ? after - before : 0));
}

static int rebuild(lua_State *L) {
    lua_settop(L, 1);
    lua_getiuservalue(L, 1, WBM_LUA_SPEC);
    wbm_lua_push_changed_spec(L, 2, 0);
    build(L, 1, 3);
    return 0;
}

static int push_made(lua_State *L, const wbm_lua_value_kind *kind, int table) {
    wbm_lua_new_value(L, kind);
    const int made = lua_gettop(L);
    build(L, made, table);
    wbm_lua_push_spec(L, table);
    lua_setiuservalue(L, made, WBM_LUA_SPEC);
    wbm_ledger_note_made(L, made, WBM_LEDGER_VALUE);
    lua_settop(L, made);
    return 1;
}

int wbm_lua_construct(lua_State *L, const wbm_lua_value_kind *kind) {
    wbm_lua_check_one_table(L, 1, kind->type.name);
    return push_made(L, kind, 1);
}

int wbm_lua_make_variant(lua_State *L, const wbm_lua_value_kind *kind) {
    wbm_lua_self_object(L, kind);
    wbm_lua_check_one_table(L, 2, kind->type.name);
    lua_getiuservalue(L, 1, WBM_LUA_SPEC);
    wbm_lua_push_changed_spec(L, 3, 2);
    return push_made(L, kind, lua_gettop(L));
}

wbm_lua_object wbm_lua_self_object(lua_State *L, const wbm_lua_value_kind *kind) {
    const wbm_lua_value *value = wbm_lua_self(L, &kind->type);
    if (!value->counted || wbm_lua_is_released(L, 1)) wbm_lua_error(L, "this %s was released", kind->type.name);
    return value->object;
}

wbm_lua_object wbm_lua_read_object(wbm_lua_reader *reader, const wbm_lua_value_kind *kind) {
    const wbm_lua_value *value = wbm_lua_read_named(reader, &kind->type);
    if (!value->object.id) wbm_lua_fail(reader, "this %s was collected", kind->type.name);
    return value->object;
}

static int collect(lua_State *L) {
    /* Another finalizer may still hold the value. */
    wbm_lua_value *value = lua_touserdata(L, 1);
    drop_count(L, value);
    value->object.id = 0;
    return 0;
}

static int equal(lua_State *L) {
    const bool alike = lua_getmetatable(L, 1) && lua_getmetatable(L, 2) && lua_rawequal(L, -1, -2);
    const wbm_lua_value *a = lua_touserdata(L, 1), *b = lua_touserdata(L, 2);
    lua_pushboolean(L, alike && a->object.id == b->object.id);
    return 1;
}

void wbm_lua_open_value(lua_State *L, const wbm_lua_value_kind *kind, lua_CFunction constructor) {
    wbm_lua_add_methods(L, &kind->type,
                        (const luaL_Reg[]){{"__gc", collect}, {"__eq", equal}, {"__tostring", wbm_lua_to_string}, {0}});
    wbm_lua_new_weak_table(L, "kv");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &kind->make);
    lua_pushcfunction(L, constructor);
    lua_setfield(L, -2, kind->type.name);
}

void wbm_lua_release_resource(wbm_registry *registry, wbm_lua_object object) {
    wbm_resource_release(registry, object.id);
}

/* Makes any further use of the value an error. True if its count is to be dropped now; false if it was released
 * before, or if a name holds it, and then the count is its finalizer's to drop. */
static bool mark_released(lua_State *L, int index) {
    index = lua_absindex(L, index);
    if (wbm_lua_is_released(L, index)) return false;
    lua_pushboolean(L, true);
    wbm_lua_store(L, WBM_LUA_RELEASED, index);
    return !wbm_lua_is_in(L, WBM_LUA_NAMED, index);
}

int wbm_lua_close_resource(lua_State *L, const wbm_lua_value_kind *kind) {
    wbm_lua_value *value = wbm_lua_test(L, 1, &kind->type);
    if (!value) value = wbm_lua_self(L, &kind->type);
    value->was_closed = true;
    if (mark_released(L, 1)) drop_count(L, value);
    return 0;
}

/* Pushes one more handle to a resource that somebody else keeps alive. */
static wbm_lua_value *push_handle(lua_State *L, const wbm_lua_value_kind *kind, uint64_t id) {
    wbm_lua_value *handle = wbm_lua_new_value(L, kind);
    handle->object.id = id;
    handle->counted = wbm_resource_retain(wbm_lua_registry(L), id) == WBM_OK;
    return handle;
}

/* Replaces the released handle on top. */
static void use_proxy(lua_State *L, const wbm_lua_value_kind *kind, uint64_t id) {
    const int released = lua_gettop(L), known = released + 1;
    push_known(L, kind);
    lua_pushvalue(L, released);
    const wbm_lua_value *last = lua_rawget(L, known) == LUA_TNIL ? NULL : lua_touserdata(L, -1);
    if (!last || last->object.id != id || wbm_lua_is_released(L, -1)) {
        push_handle(L, kind, id);
        lua_getiuservalue(L, released, WBM_LUA_SPEC);
        lua_setiuservalue(L, -2, WBM_LUA_SPEC);
        lua_pushvalue(L, released);
        lua_pushvalue(L, -2);
        lua_rawset(L, known);
    }
    lua_replace(L, released);
    lua_settop(L, released);
}

void wbm_lua_push_resource(lua_State *L, const wbm_lua_value_kind *kind, uint64_t id) {
    if (!id) {
        lua_pushnil(L);
    } else if (wbm_lua_find_value(L, kind, (wbm_lua_object){id})) {
        const wbm_lua_value *found = lua_touserdata(L, -1);
        if (found->was_closed && wbm_lua_is_released(L, -1)) use_proxy(L, kind, id);
    } else {
        push_handle(L, kind, id);
        lua_newtable(L);
        kind->describe(L, id);
        lua_setiuservalue(L, -2, WBM_LUA_SPEC);
        push_known(L, kind);
        lua_pushvalue(L, -2);
        lua_rawseti(L, -2, (lua_Integer)id);
        lua_pop(L, 1);
    }
}
