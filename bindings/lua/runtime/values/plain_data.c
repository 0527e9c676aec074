/* Plain data as bytes, and back.
 *
 * The tables are numbered as they are met, from 1 for the outermost, and packed in that order: keys and values in
 * turn, and then END. A value is a tag and its bytes, and a table's are its number, so sharing and cycles survive.
 * Save files hold this form, so it must not change. */
#include "runtime/values/plain_data.h"

#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"
#include "runtime/values/vector.h"

#include <lauxlib.h>
#include <string.h>

typedef enum tag { END, FALSE_VALUE, TRUE_VALUE, INTEGER, NUMBER, STRING, VEC3, TABLE } tag;

typedef struct unpacker {
    lua_State *L;
    const char *at, *end;
    const char *what;
    int tables; /* The stack slot of the tables by their numbers. */
} unpacker;

_Noreturn static void fail_broken(const unpacker *from) {
    wbm_lua_error(from->L, "%s: what was saved is broken", from->what);
}

static const char *take(unpacker *from, void *out, size_t size) {
    if (size > (size_t)(from->end - from->at)) fail_broken(from);
    if (out) memcpy(out, from->at, size);
    from->at += size;
    return from->at - size;
}

static void push_numbered_table(unpacker *from, lua_Integer number) {
    if (lua_rawgeti(from->L, from->tables, number) != LUA_TNIL) return;
    lua_pop(from->L, 1);
    lua_newtable(from->L);
    lua_pushvalue(from->L, -1);
    lua_rawseti(from->L, from->tables, number);
}

/* False, with nothing pushed, at the end of a table. */
static bool push_unpacked(unpacker *from) {
    lua_State *L = from->L;
    const char kind = *take(from, NULL, 1);
    lua_Integer integer = 0;
    wbm_vec3 numbers = {0};
    if (kind == INTEGER || kind == STRING || kind == TABLE) take(from, &integer, sizeof integer);
    if (kind == NUMBER || kind == VEC3) take(from, &numbers, kind == VEC3 ? sizeof numbers : sizeof numbers.x);
    switch (kind) {
    case END: return false;
    case FALSE_VALUE:
    case TRUE_VALUE: lua_pushboolean(L, kind == TRUE_VALUE); break;
    case INTEGER: lua_pushinteger(L, integer); break;
    case NUMBER: lua_pushnumber(L, numbers.x); break;
    case STRING: lua_pushlstring(L, take(from, NULL, (size_t)integer), (size_t)integer); break;
    case VEC3: wbm_lua_push_vec3(L, numbers); break;
    case TABLE: push_numbered_table(from, integer); break;
    default: fail_broken(from);
    }
    return true;
}

void wbm_lua_push_unpacked(lua_State *L, const char *what, const char *bytes, size_t size) {
    lua_newtable(L);
    unpacker from = {L, bytes, bytes + size, what, lua_gettop(L)};
    for (lua_Integer number = 1; from.at < from.end; number++, lua_pop(L, 1)) {
        push_numbered_table(&from, number);
        while (push_unpacked(&from)) {
            if (!push_unpacked(&from)) fail_broken(&from);
            lua_rawset(L, -3);
        }
    }
    push_numbered_table(&from, 1);
}

/* The stack while packing. NUMBERS has each table's number, and the three lists go by that number. */
enum { OUTERMOST = 2, NUMBERS, TABLES, PARENTS, KEYS, CURRENT, KEY, VALUE };

static void put_tagged(lua_State *L, wbm_lua_packer *to, tag kind, const void *bytes, size_t size) {
    to->put(L, to, &(char){(char)kind}, 1);
    if (size) to->put(L, to, bytes, size);
}

static lua_Integer number_table(lua_State *L, int index, lua_Integer parent) {
    lua_pushvalue(L, index);
    lua_Integer number = lua_rawget(L, NUMBERS) == LUA_TNIL ? 0 : lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (number) return number;
    number = (lua_Integer)lua_rawlen(L, TABLES) + 1;
    lua_pushvalue(L, index);
    lua_pushinteger(L, number);
    lua_rawset(L, NUMBERS);
    lua_pushvalue(L, index);
    lua_rawseti(L, TABLES, number);
    lua_pushinteger(L, parent);
    lua_rawseti(L, PARENTS, number);
    lua_pushvalue(L, parent ? KEY : index);
    lua_rawseti(L, KEYS, number);
    return number;
}

static bool is_plain(lua_State *L, int index) {
    return lua_isstring(L, index) || lua_isboolean(L, index) || lua_istable(L, index) || wbm_lua_to_vec3(L, index);
}

static void put_value(lua_State *L, wbm_lua_packer *to, int index, lua_Integer parent) {
    if (lua_isboolean(L, index)) {
        put_tagged(L, to, lua_toboolean(L, index) ? TRUE_VALUE : FALSE_VALUE, NULL, 0);
    } else if (lua_isinteger(L, index)) {
        put_tagged(L, to, INTEGER, &(lua_Integer){lua_tointeger(L, index)}, sizeof(lua_Integer));
    } else if (lua_type(L, index) == LUA_TNUMBER) {
        put_tagged(L, to, NUMBER, &(double){lua_tonumber(L, index)}, sizeof(double));
    } else if (lua_isstring(L, index)) {
        put_tagged(L, to, STRING, &(lua_Integer){(lua_Integer)lua_rawlen(L, index)}, sizeof(lua_Integer));
        to->put(L, to, lua_tostring(L, index), lua_rawlen(L, index));
    } else if (lua_istable(L, index)) {
        put_tagged(L, to, TABLE, &(lua_Integer){number_table(L, index, parent)}, sizeof(lua_Integer));
    } else {
        put_tagged(L, to, VEC3, wbm_lua_to_vec3(L, index), sizeof(wbm_vec3));
    }
}

/* Replaces the key on top with its step in a path. */
static void spell_step(lua_State *L) {
    if (lua_type(L, -1) == LUA_TSTRING) {
        lua_pushfstring(L, ".%s", lua_tostring(L, -1));
    } else {
        lua_pushfstring(L, "[%s]", wbm_lua_push_description(L, -1));
        lua_remove(L, -2);
    }
    lua_remove(L, -2);
}

static void refuse_entry(lua_State *L, wbm_lua_packer *to, lua_Integer table) {
    lua_pushvalue(L, KEY);
    spell_step(L);
    for (int steps = 0; table > 1 && steps < WBM_LUA_MAX_PATH_STEPS; steps++) {
        lua_rawgeti(L, KEYS, table);
        spell_step(L);
        lua_insert(L, -2);
        lua_concat(L, 2);
        lua_rawgeti(L, PARENTS, table);
        table = lua_tointeger(L, -1);
        lua_pop(L, 1);
    }
    const char *path = lua_tostring(L, -1), *what = wbm_lua_push_description(L, is_plain(L, KEY) ? VALUE : KEY);
    to->refuse(L, to, lua_pushfstring(L, "%s%s: %s is no plain data", table > 1 ? ".." : "", path, what));
}

void wbm_lua_pack(lua_State *L, wbm_lua_packer *to) {
    lua_settop(L, OUTERMOST);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    for (int slot = NUMBERS; slot <= KEYS; slot++) lua_newtable(L);
    number_table(L, OUTERMOST, 0);
    for (lua_Integer table = 1; lua_rawgeti(L, TABLES, table) != LUA_TNIL; table++, lua_settop(L, KEYS)) {
        for (lua_pushnil(L); lua_next(L, CURRENT); lua_settop(L, KEY)) {
            if (is_plain(L, KEY) && is_plain(L, VALUE)) {
                put_value(L, to, KEY, table);
                put_value(L, to, VALUE, table);
            } else {
                refuse_entry(L, to, table);
            }
        }
        put_tagged(L, to, END, NULL, 0);
    }
    lua_settop(L, OUTERMOST);
}
