/* wb.define, wb.override and wb.get. */
#include "openers.h"
#include "script.h"
#include "wayberm/spelling.h"

#include <string.h>

#define STOCK_PREFIX "stock:"

static bool is_stock(const char *name) { return strncmp(name, STOCK_PREFIX, strlen(STOCK_PREFIX)) == 0; }

/* Whether the function that called the binding is in a shipped library. */
static bool is_called_by_library(lua_State *L) {
    lua_Debug frame;
    return lua_getstack(L, 1, &frame) && lua_getinfo(L, "S", &frame) &&
           strncmp(frame.source, WBM_LUA_SHIPPED, strlen(WBM_LUA_SHIPPED)) == 0;
}

static void load_stock(lua_State *L) {
    if (!wbm_lua_module_of(L)->stock_begun && wbm_lua_push_preloaded(L, "wayberm.stock")) lua_pop(L, 1);
}

/* Pushes and gives who is calling: `mod "base" (base/init.lua:3)`. */
static const char *push_author(lua_State *L) {
    if (is_called_by_library(L)) return lua_pushliteral(L, "the stock library");
    const wbm_script_line caller = wbm_lua_find_caller(L);
    const wbm_mod *mod = wbm_mod_of_file(wbm_lua_module_of(L)->script, caller.file);
    if (mod) return lua_pushfstring(L, "mod \"%s\" (%s:%d)", mod->name, caller.file, caller.line);
    return lua_pushfstring(L, "the scene (%s:%d)", caller.file, caller.line);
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
    if (is_stock(name)) return " in the stock library";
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
    load_stock(L);
    if (wbm_lua_look_up(L, WBM_LUA_NAMES, -1) != LUA_TNIL) return;
    const char *name = lua_tostring(L, -2), *best = guess_name(L, name);
    const char *advice = best && !strchr(name, ':') ? "" : push_mod_advice(L, name);
    wbm_lua_fail(reader, "unknown name \"%.128s\"%s%s", name, advice, wbm_lua_push_suggestion(L, best));
}

static void check_nameable(wbm_lua_reader *reader, const char *demand) {
    lua_State *L = reader->L;
    const wbm_lua_type *type = wbm_lua_type_of(L, -1);
    if (!type || !type->nameable) {
        wbm_lua_fail(reader, "%s a material, model, section or profile, got %s", demand,
                     wbm_lua_push_description(L, -1));
    }
    if (wbm_lua_is_released(L, -1)) wbm_lua_fail(reader, "this %s is used after it was released", type->name);
}

/* Pops the value that the entry is to have. */
static void set_value(lua_State *L, int entry) {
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
        check_nameable(reader, demand);
        set_value(L, entry);
        lua_pop(L, 1);
    }
    lua_replace(L, entry);
}

void wbm_lua_push_current(lua_State *L, int name) {
    if (wbm_lua_look_up(L, WBM_LUA_NAMES, name) == LUA_TNIL) return;
    lua_rawgeti(L, -1, WBM_NAME_VALUE);
    lua_replace(L, -2);
}

enum { NAME = 1, VALUE };

static const char *open_call(wbm_lua_reader *reader, lua_State *L, const char *what) {
    const char *checked = NULL;
    lua_settop(L, VALUE);
    wbm_lua_reader_open(reader, L, what);
    wbm_lua_read_argument(reader, NAME, "name", wbm_lua_read_string, (void *)&checked);
    return lua_tostring(L, NAME);
}

/* Marks the entry as one for a preview, if the scene is calling, or the mod that the scene lies in. */
static void note_if_scene(lua_State *L, int entry) {
    const wbm_script *script = wbm_lua_module_of(L)->script;
    if (!script || is_called_by_library(L)) return;
    const wbm_mod *home = wbm_mod_of_file(script, script->path);
    if (!script->scene_begun && (!home || home != wbm_mod_of_file(script, wbm_lua_find_caller(L).file))) return;
    lua_pushboolean(L, true);
    lua_rawseti(L, entry, WBM_NAME_IN_SCENE);
}

static int define(lua_State *L) {
    wbm_lua_reader reader;
    const char *name = open_call(&reader, L, "define"), *colon = strchr(name, ':');
    if (!colon || colon == name || !colon[1]) {
        wbm_lua_fail(&reader, "name: must have the form \"mod:thing\", got %s", wbm_lua_push_description(L, NAME));
    }
    reader.name = name;
    lua_pushvalue(L, VALUE);
    if (!lua_isfunction(L, VALUE)) check_nameable(&reader, "the value must be");
    if (is_stock(name) && !is_called_by_library(L)) load_stock(L);
    const char *author = push_author(L);
    if (wbm_lua_look_up(L, WBM_LUA_NAMES, NAME) != LUA_TNIL) {
        lua_rawgeti(L, -1, WBM_NAME_DEFINED_BY);
        wbm_lua_fail(&reader, "is defined twice: by %s and by %s; wb.override replaces a name", lua_tostring(L, -1),
                     author);
    }
    lua_createtable(L, WBM_NAME_DEFINED_BY, 0);
    const int entry = lua_gettop(L);
    lua_pushstring(L, author);
    lua_rawseti(L, entry, WBM_NAME_DEFINED_BY);
    lua_pushvalue(L, VALUE);
    set_value(L, entry);
    note_if_scene(L, entry);
    wbm_lua_store(L, WBM_LUA_NAMES, NAME);
    lua_settop(L, VALUE);
    return lua_isfunction(L, VALUE) ? 0 : 1;
}

static void note_override(lua_State *L, int entry, const char *name) {
    const char *author = push_author(L);
    if (lua_rawgeti(L, entry, WBM_NAME_OVERRIDDEN_BY) != LUA_TNIL && !lua_rawequal(L, -1, -2)) {
        lua_pushfstring(L, "\"%s\" is overridden by %s and then by %s, which wins", name, lua_tostring(L, -1), author);
        /* The list is also a set, so that a game which switches to and fro warns only once. */
        if (!wbm_lua_is_in(L, WBM_LUA_WARNINGS, -1)) {
            if (!wbm_lua_module_of(L)->script)
                wbm_context_log(wbm_lua_context(L), WBM_LOG_WARNING, lua_tostring(L, -1));
            lua_pushboolean(L, true);
            wbm_lua_store(L, WBM_LUA_WARNINGS, -2);
            wbm_lua_push_table(L, WBM_LUA_WARNINGS);
            lua_pushvalue(L, -2);
            wbm_lua_append(L, -2);
        }
    }
    lua_pushstring(L, author);
    lua_rawseti(L, entry, WBM_NAME_OVERRIDDEN_BY);
}

/* Gives the name the value at `value`. After a failure, its message is on top. */
static bool rebind(lua_State *L, int entry, int value) {
    lua_pushvalue(L, value);
    set_value(L, entry);
    lua_pushcfunction(L, wbm_lua_rebuild_dependents);
    lua_pushvalue(L, NAME);
    return lua_pcall(L, 1, 0, 0) == LUA_OK;
}

static int override(lua_State *L) {
    wbm_lua_reader reader;
    const char *name = open_call(&reader, L, "override");
    lua_pushvalue(L, NAME);
    wbm_lua_push_named(&reader);
    const int old = lua_gettop(L);
    reader.name = name;
    lua_pushvalue(L, VALUE);
    if (lua_isfunction(L, VALUE)) lua_call(L, 0, 1);
    const int value = lua_gettop(L);
    check_nameable(&reader, "the value must be");
    if (wbm_lua_type_of(L, value) != wbm_lua_type_of(L, old)) {
        wbm_lua_fail(&reader, "the value must be a %s, as the one that it replaces, got %s",
                     wbm_lua_type_of(L, old)->name, wbm_lua_push_description(L, value));
    }
    if (wbm_lua_depends_on(L, value, NAME)) {
        wbm_lua_fail(&reader,
                     "the value is made from \"%s\" itself, which is a cycle; wb.get(\"%s\") gives the old value", name,
                     name);
    }
    wbm_lua_look_up(L, WBM_LUA_NAMES, NAME);
    const int entry = lua_gettop(L);
    if (!rebind(L, entry, value)) {
        rebind(L, entry, old);
        lua_settop(L, entry + 1);
        lua_pushfstring(L, "; so \"%s\" keeps its old value", name);
        if (lua_isstring(L, -2)) lua_concat(L, 2);
        return lua_error(L);
    }
    note_if_scene(L, entry);
    note_override(L, entry, name);
    lua_settop(L, value);
    return 1;
}

static int get(lua_State *L) {
    wbm_lua_reader reader;
    open_call(&reader, L, "get");
    lua_pushvalue(L, NAME);
    wbm_lua_push_named(&reader);
    /* The name kept it alive, so the script may have it again. */
    lua_pushnil(L);
    wbm_lua_store(L, WBM_LUA_RELEASED, -2);
    return 1;
}

void wbm_lua_open_names(lua_State *L) {
    luaL_setfuncs(L, (const luaL_Reg[]){{"define", define}, {"override", override}, {"get", get}, {0}}, 0);
}
