/* Looking a name up. One that was defined with a function is lazy: the function is called on the first lookup, and its
 * result takes its place. A cycle of such functions shows as an entry that is already on the call stack. */
#include "runtime/values/names.h"

#include "runtime/errors/caller.h"
#include "runtime/errors/raise.h"
#include "runtime/mods/libraries.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/script.h"
#include "runtime/values/type.h"

#include <lauxlib.h>
#include <string.h>

#define STOCK_PREFIX "stock:"

bool wbm_lua_is_stock_name(const char *name) { return strncmp(name, STOCK_PREFIX, strlen(STOCK_PREFIX)) == 0; }

void wbm_lua_load_stock(lua_State *L) {
    if (!wbm_lua_module_of(L)->stock_begun && wbm_lua_push_preloaded(L, "wayberm.stock")) lua_pop(L, 1);
}

/* The nearest name, or failing that one with the same thing after its colon. */
static const char *guess_name(lua_State *L, const char *name) {
    const char *colon = strchr(name, ':'), *thing = colon ? colon + 1 : name, *namesake = NULL;
    wbm_guess guess = {.word = name};
    wbm_lua_push_table(L, WBM_LUA_NAMES);
    wbm_lua_offer_keys(L, -1, &guess);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        const char *known = lua_tostring(L, -2);
        if (strcmp(strchr(known, ':') + 1, thing) == 0 && (!namesake || strcmp(known, namesake) < 0)) namesake = known;
    }
    lua_pop(L, 1);
    return guess.best && (guess.distance <= 2 || !namesake) ? guess.best : namesake;
}

/* What there is to say of the mod that an unknown name belongs to. */
static const char *push_mod_advice(lua_State *L, const char *name) {
    const char *colon = strchr(name, ':');
    if (!colon) return "; a name has the form \"mod:thing\"";
    if (wbm_lua_is_stock_name(name)) return " in the stock library";
    const char *owner = lua_pushlstring(L, name, (size_t)(colon - name));
    const wbm_mod *mod = wbm_mod_named(wbm_lua_module_of(L)->script, owner);
    if (!mod) return lua_pushfstring(L, " (no mod \"%s\" is loaded)", owner);
    if (mod->begun) return lua_pushfstring(L, " in mod \"%s\"", owner);
    return lua_pushfstring(L, " (mod \"%s\" has not run yet: list it under `depends` in mod.lua)", owner);
}

/* Pushes the entry of the name on top. */
static void push_entry(wbm_lua_reader *reader) {
    lua_State *L = reader->L;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (wbm_lua_look_up(L, WBM_LUA_NAMES, -1) != LUA_TNIL) return;
    lua_pop(L, 1);
    wbm_lua_load_stock(L);
    if (wbm_lua_look_up(L, WBM_LUA_NAMES, -1) != LUA_TNIL) return;
    const char *name = lua_tostring(L, -2), *best = guess_name(L, name);
    const char *advice = best && !strchr(name, ':') ? "" : push_mod_advice(L, name);
    wbm_lua_fail(reader, "unknown name \"%.128s\"%s%s", name, advice, wbm_lua_push_suggestion(L, best));
}

void wbm_lua_check_nameable(wbm_lua_reader *reader, const char *demand) {
    lua_State *L = reader->L;
    const wbm_lua_type *type = wbm_lua_type_of(L, -1);
    if (!type || !type->nameable) {
        wbm_lua_fail(reader, "%s a material, model, section, profile or junction style, got %s", demand,
                     wbm_lua_push_description(L, -1));
    }
    if (wbm_lua_is_released(L, -1)) wbm_lua_fail(reader, "this %s is used after it was released", type->name);
}

void wbm_lua_set_named_value(lua_State *L, int entry) {
    lua_pushboolean(L, true);
    wbm_lua_store(L, WBM_LUA_NAMED, -2);
    lua_rawseti(L, entry, WBM_NAME_VALUE);
}

/* Calls the factory at argument 1. Its frame is how a factory that needs its own name is noticed. */
static int run_factory(lua_State *L) {
    lua_pushvalue(L, 1);
    lua_call(L, 0, 1);
    return 1;
}

static bool is_being_made(lua_State *L, int entry) {
    lua_Debug frame;
    bool found = false;
    for (int level = 0; !found && level < WBM_LUA_MAX_FRAMES && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "f", &frame);
        if (lua_tocfunction(L, -1) == run_factory && lua_getlocal(L, &frame, 2)) {
            found = lua_rawequal(L, -1, entry);
            lua_pop(L, 1);
        }
        lua_pop(L, 1);
    }
    return found;
}

void wbm_lua_push_named(wbm_lua_reader *reader) {
    lua_State *L = reader->L;
    const int name = lua_gettop(L), entry = name + 1;
    push_entry(reader);
    if (lua_rawgeti(L, entry, WBM_NAME_VALUE) == LUA_TFUNCTION) {
        if (is_being_made(L, entry)) {
            wbm_lua_fail(reader, "\"%s\" is made from itself, which is a cycle", lua_tostring(L, name));
        }
        lua_pushcfunction(L, run_factory);
        lua_insert(L, -2);
        lua_pushvalue(L, entry);
        lua_call(L, 2, 1);
        const char *demand = lua_pushfstring(L, "the function that defines \"%s\" must return", lua_tostring(L, name));
        lua_pushvalue(L, -2);
        wbm_lua_check_nameable(reader, demand);
        wbm_lua_set_named_value(L, entry);
        lua_pop(L, 1);
    }
    lua_replace(L, entry);
}

void wbm_lua_push_current(lua_State *L, int name) {
    if (wbm_lua_look_up(L, WBM_LUA_NAMES, name) == LUA_TNIL) return;
    lua_rawgeti(L, -1, WBM_NAME_VALUE);
    lua_replace(L, -2);
}
