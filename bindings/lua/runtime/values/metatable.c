/* Types: one metatable each, with methods, properties, and the keys of a spec to read back. */
#include "runtime/values/metatable.h"

#include "runtime/errors/raise.h"
#include "runtime/reader/tables.h"
#include "runtime/text_order.h"
#include "runtime/values/spec.h"
#include "runtime/values/type.h"

#include <stdlib.h>
#include <string.h>

#define MAX_LISTED_KEYS 128

/* A type's metatable has these, and its __index and __newindex have them as upvalues. */
enum { TYPE = 1, METHODS, GETTERS, SETTERS };

static bool push_member(lua_State *L, int members) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(members)) != LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

static int call_member(lua_State *L) {
    const lua_CFunction member = lua_tocfunction(L, -1);
    lua_pop(L, 1);
    return member(L);
}

static const char *key_name(lua_State *L) { return lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : ""; }

static const char *push_key_list(lua_State *L, const wbm_lua_type *type) {
    const char *names[MAX_LISTED_KEYS];
    size_t count = 0;
    for (int members = METHODS; members <= GETTERS; members++) {
        for (lua_pushnil(L); lua_next(L, lua_upvalueindex(members)); lua_pop(L, 1)) {
            if (count < MAX_LISTED_KEYS) names[count++] = lua_tostring(L, -2);
        }
    }
    for (const wbm_lua_key *key = type->keys; key && key->name && count < MAX_LISTED_KEYS; key++) {
        names[count++] = key->name;
    }
    wbm_lua_sort_texts((void *)names, count);
    lua_pushliteral(L, "");
    for (size_t i = 0; i < count; i++) {
        if (i && strcmp(names[i], names[i - 1]) == 0) continue;
        lua_pushfstring(L, "%s%s", i ? ", " : "; the keys are: ", names[i]);
        lua_concat(L, 2);
    }
    return lua_tostring(L, -1);
}

_Noreturn static void fail_unknown(lua_State *L, const wbm_lua_type *type) {
    if (lua_type(L, 2) != LUA_TSTRING) {
        wbm_lua_error(L, "%s: is no list, so %s is no key of it", type->name, wbm_lua_push_description(L, 2));
    }
    wbm_guess guess = {.word = key_name(L)};
    wbm_lua_offer_keys(L, lua_upvalueindex(METHODS), &guess);
    wbm_lua_offer_keys(L, lua_upvalueindex(GETTERS), &guess);
    for (const wbm_lua_key *key = type->keys; key && key->name; key++) wbm_guess_offer(&guess, key->name);
    wbm_lua_error(L, "%s: %.128s: unknown key%s", type->name, guess.word,
                  guess.best ? wbm_lua_push_suggestion(L, guess.best) : push_key_list(L, type));
}

static int read_back(lua_State *L, const wbm_lua_type *type) {
    const wbm_lua_key *key = wbm_lua_find_key(type->keys, key_name(L));
    if (!key) fail_unknown(L, type);
    if (type->check) type->check(L);
    if (lua_getiuservalue(L, 1, 1) != LUA_TTABLE) return 0;
    lua_getfield(L, -1, key->name);
    if (wbm_lua_is_unset(L, key)) return 0;
    wbm_lua_deep_copy(L);
    return 1;
}

static int get_key(lua_State *L) {
    const wbm_lua_type *type = lua_touserdata(L, lua_upvalueindex(TYPE));
    /* A method refuses a released value itself, so that `pcall(value.method, value)` catches it. */
    if (push_member(L, METHODS)) return 1;
    if (type->nameable && wbm_lua_is_released(L, 1)) wbm_lua_error(L, "%s: is used after it was released", type->name);
    return push_member(L, GETTERS) ? call_member(L) : read_back(L, type);
}

static int set_key(lua_State *L) {
    if (push_member(L, SETTERS)) return call_member(L);
    const wbm_lua_type *type = lua_touserdata(L, lua_upvalueindex(TYPE));
    const char *name = key_name(L);
    const bool is_in_spec = wbm_lua_find_key(type->keys, name);
    if (!is_in_spec && !push_member(L, GETTERS) && !push_member(L, METHODS)) fail_unknown(L, type);
    const char *advice = "";
    if (is_in_spec && lua_getfield(L, lua_upvalueindex(METHODS), "with") != LUA_TNIL) {
        advice = lua_pushfstring(L, "; %s:with { %s = ... } makes a variant", type->name, name);
    } else if (is_in_spec && lua_getfield(L, lua_upvalueindex(METHODS), "update") != LUA_TNIL) {
        advice = lua_pushfstring(L, "; %s:update { %s = ... } changes it", type->name, name);
    }
    wbm_lua_error(L, "%s: %s: cannot be set%s", type->name, name, advice);
}

static void set_closure(lua_State *L, const char *name, lua_CFunction function) {
    const int metatable = lua_gettop(L);
    for (int upvalue = TYPE; upvalue <= SETTERS; upvalue++) lua_rawgeti(L, metatable, upvalue);
    lua_pushcclosure(L, function, SETTERS);
    lua_setfield(L, metatable, name);
}

static void push_metatable(lua_State *L, const wbm_lua_type *type) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, type) != LUA_TNIL) return;
    lua_pop(L, 1);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_createtable(L, SETTERS, 8);
    wbm_lua_tag_metatable(L, type);
    lua_pushlightuserdata(L, (void *)type);
    lua_rawseti(L, -2, TYPE);
    for (int members = METHODS; members <= SETTERS; members++) {
        lua_newtable(L);
        lua_rawseti(L, -2, members);
    }
    set_closure(L, "__index", get_key);
    set_closure(L, "__newindex", set_key);
    lua_pushstring(L, type->name);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__name");
    /* getmetatable gives the name, and so no script can call a finalizer. */
    lua_setfield(L, -2, "__metatable");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, type);
}

void wbm_lua_add_methods(lua_State *L, const wbm_lua_type *type, const luaL_Reg *methods) {
    push_metatable(L, type);
    lua_rawgeti(L, -1, METHODS);
    for (; methods->name; methods++) {
        lua_pushcfunction(L, methods->func);
        lua_setfield(L, strncmp(methods->name, "__", 2) == 0 ? -3 : -2, methods->name);
    }
    lua_pop(L, 2);
}

void wbm_lua_add_bound_method(lua_State *L, const wbm_lua_type *type, const char *name, lua_CFunction method,
                              const void *value) {
    push_metatable(L, type);
    lua_rawgeti(L, -1, METHODS);
    lua_pushlightuserdata(L, (void *)value);
    lua_pushcclosure(L, method, 1);
    lua_setfield(L, -2, name);
    lua_pop(L, 2);
}

void wbm_lua_add_properties(lua_State *L, const wbm_lua_type *type, const wbm_lua_property *properties) {
    push_metatable(L, type);
    lua_rawgeti(L, -1, GETTERS);
    lua_rawgeti(L, -2, SETTERS);
    for (; properties->name; properties++) {
        lua_pushcfunction(L, properties->get);
        lua_setfield(L, -3, properties->name);
        if (!properties->set) continue;
        lua_pushcfunction(L, properties->set);
        lua_setfield(L, -2, properties->name);
    }
    lua_pop(L, 3);
}

void *wbm_lua_new_unset(lua_State *L, const wbm_lua_type *type, size_t size, int user_values) {
    void *memory = lua_newuserdatauv(L, size, user_values);
    push_metatable(L, type);
    lua_setmetatable(L, -2);
    return memory;
}

void *wbm_lua_new(lua_State *L, const wbm_lua_type *type, size_t size, int user_values) {
    return memset(wbm_lua_new_unset(L, type, size, user_values), 0, size);
}

void *wbm_lua_self(lua_State *L, const wbm_lua_type *type) {
    void *self = wbm_lua_test(L, 1, type);
    if (self) return self;
    lua_Debug frame;
    const char *method =
        lua_getstack(L, 0, &frame) && lua_getinfo(L, "n", &frame) && frame.name ? frame.name : "method";
    wbm_lua_error(L, "%s:%s: was called on %s; call it with a colon, as %s:%s(...)", type->name, method,
                  wbm_lua_push_description(L, 1), type->name, method);
}
