/* A Lua error skips C's clean-up, and these functions hold Godot's values. So they only note a fault, and the outermost
 * raises it once they have let go. */
#include "scene/lua_values.h"

#include "wayberm/lua.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

/* These stop what contains itself. */
enum { MOST_DEPTH = 32, MOST_VALUES = 16000000 };

static bool may_go_on(lua_State *L, conversion *work, int depth) {
    if (!work->fault[0] && (depth > MOST_DEPTH || ++work->values > MOST_VALUES || !lua_checkstack(L, LUA_MINSTACK)))
        snprintf(work->fault, sizeof work->fault, "a value is deeper than %d levels, or has over %d parts", MOST_DEPTH,
                 MOST_VALUES);
    return !work->fault[0];
}

static void raise_fault(lua_State *L, const conversion *work) {
    if (!work->fault[0]) return;
    lua_pushstring(L, work->fault);
    lua_error(L);
}

static bool try_road(lua_State *L, const conversion *work, int64_t id) {
    wbm_lua_push_road(L, work->world, core_road_of(work->kept_roads, id));
    return !lua_isnil(L, -1);
}

void push_road_by_id(lua_State *L, const conversion *work, int64_t id) {
    if (!try_road(L, work, id)) luaL_error(L, "there is no road with the id %I", (lua_Integer)id);
}

static void push_numbers(lua_State *L, const float *numbers, int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, numbers[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

/* `key` is the one that the value lies under, or that its list does. */
static void push_value(lua_State *L, conversion *work, gd_value value, const char *key, int depth);

static void push_list(lua_State *L, conversion *work, const gd_value *list, const char *key, int depth) {
    lua_newtable(L);
    for (int64_t i = 0, count = gd_size(list); i < count && !work->fault[0]; i++) {
        push_value(L, work, GET(list, i), key, depth + 1);
        lua_rawseti(L, -2, i + 1);
    }
}

static void push_dictionary(lua_State *L, conversion *work, const gd_value *dictionary, bool is_point, int depth) {
    const gd_value keys = CALL(dictionary, "keys");
    lua_newtable(L);
    for (int64_t i = 0, count = gd_size(&keys); i < count && !work->fault[0]; i++) {
        const gd_value key = GET(&keys, i);
        char *name = gd_to_text(&key);
        if (gd_type_of(&key) == GD_TYPE(INT)) {
            lua_pushinteger(L, gd_to_int(&key));
        } else if (is_point && strcmp(name, "position") == 0) {
            lua_pushinteger(L, 1);
        } else {
            lua_pushstring(L, name);
        }
        push_value(L, work, GET(dictionary, key), name, depth + 1);
        lua_rawset(L, -3);
        free(name);
    }
    gd_free(keys);
}

static void push_integer(lua_State *L, conversion *work, int64_t number, const char *key, int depth) {
    if (strcmp(key, "road") != 0 && (strcmp(key, "after") != 0 || depth != 1)) {
        lua_pushinteger(L, number);
    } else if (!try_road(L, work, number)) {
        snprintf(work->fault, sizeof work->fault, "%s: there is no road with the id %lld", key, (long long)number);
    }
}

static void push_text(lua_State *L, conversion *work, const gd_value *value, const char *key) {
    char *text = gd_to_text(value);
    lua_pushstring(L, text);
    if (gd_type_of(value) != GD_TYPE(STRING) && gd_type_of(value) != GD_TYPE(STRING_NAME))
        snprintf(work->fault, sizeof work->fault, "%.64s%sLua cannot take %.128s", key, key[0] ? ": " : "", text);
    free(text);
}

static void push_value(lua_State *L, conversion *work, gd_value value, const char *key, int depth) {
    const gd_type type = may_go_on(L, work, depth) ? gd_type_of(&value) : GD_TYPE(NIL);
    switch (type) {
    case GD_TYPE(NIL): lua_pushnil(L); break;
    case GD_TYPE(BOOL): lua_pushboolean(L, gd_is_true(&value)); break;
    case GD_TYPE(INT): push_integer(L, work, gd_to_int(&value), key, depth); break;
    case GD_TYPE(FLOAT): lua_pushnumber(L, gd_to_float(&value)); break;
    case GD_TYPE(VECTOR2): push_numbers(L, gd_data(&value, type), 2); break;
    case GD_TYPE(VECTOR3):
    case GD_TYPE(COLOR): push_numbers(L, gd_data(&value, type), 3); break;
    case GD_TYPE(DICTIONARY): push_dictionary(L, work, &value, strcmp(key, "points") == 0, depth); break;
    default:
        if (type >= GD_TYPE(ARRAY)) {
            push_list(L, work, &value, key, depth);
        } else {
            push_text(L, work, &value, key);
        }
    }
    gd_free(value);
}

void push_converted(lua_State *L, conversion *work, const gd_value *value) {
    push_value(L, work, gd_copy(value), "", 0);
    raise_fault(L, work);
}

static gd_value read_value(lua_State *L, conversion *work, int index, int depth);

static gd_value read_table(lua_State *L, conversion *work, int index, int depth) {
    const lua_Integer length = (lua_Integer)lua_rawlen(L, index);
    lua_Integer count = 0;
    bool is_list = true;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), count++)
        is_list &= lua_isinteger(L, -2) && lua_tointeger(L, -2) >= 1 && lua_tointeger(L, -2) <= length;
    is_list &= count == length;
    gd_value made = gd_empty(is_list ? GD_TYPE(ARRAY) : GD_TYPE(DICTIONARY));
    if (is_list) DO(&made, "resize", (int64_t)length);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        const int top = lua_gettop(L);
        const gd_value key = is_list ? gd_int(lua_tointeger(L, -2) - 1) : read_value(L, work, top - 1, depth + 1);
        SET(&made, key, read_value(L, work, top, depth + 1));
    }
    return made;
}

static gd_value read_value(lua_State *L, conversion *work, int index, int depth) {
    switch (may_go_on(L, work, depth) ? lua_type(L, index) : LUA_TNIL) {
    case LUA_TNIL: return GD_NULL;
    case LUA_TBOOLEAN: return gd_bool(lua_toboolean(L, index));
    case LUA_TNUMBER:
        return lua_isinteger(L, index) ? gd_int(lua_tointeger(L, index)) : gd_float(lua_tonumber(L, index));
    case LUA_TSTRING: return gd_text(lua_tostring(L, index));
    case LUA_TTABLE: return read_table(L, work, index, depth);
    default: break;
    }
    if (wbm_lua_to_vec3(L, index)) return gd_vector3(*wbm_lua_to_vec3(L, index));
    if (wbm_lua_to_road(L, index).id) return gd_int(host_road_id(work->shared, wbm_lua_to_road(L, index)));
    /* Materials, functions and the like have no match, but a table that holds one is still of use. */
    return GD_NULL;
}

gd_value convert_from_lua(lua_State *L, conversion *work, int index) {
    gd_value value = read_value(L, work, lua_absindex(L, index), 0);
    if (work->fault[0]) gd_assign(&value, GD_NULL);
    raise_fault(L, work);
    return value;
}
