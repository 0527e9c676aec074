/* wb.vec3 and wb.rotation. Games make many vectors a step, so each function here has the metatable at hand. */
#include "api/openers.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/metatable.h"
#include "runtime/values/vector.h"

#include <math.h>
#include <stdio.h>

#define METATABLE lua_upvalueindex(1)
#define METHODS lua_upvalueindex(2)

static int give(lua_State *L, double x, double y, double z) {
    *(wbm_vec3 *)lua_newuserdatauv(L, sizeof(wbm_vec3), 0) = (wbm_vec3){x, y, z};
    lua_pushvalue(L, METATABLE);
    lua_setmetatable(L, -2);
    return 1;
}

static int give_number(lua_State *L, double number) {
    lua_pushnumber(L, number);
    return 1;
}

static const wbm_vec3 *test(lua_State *L, int index) {
    const wbm_vec3 *v = lua_touserdata(L, index);
    if (!v || !lua_getmetatable(L, index)) return NULL;
    const bool is_vec3 = lua_rawequal(L, -1, METATABLE);
    lua_pop(L, 1);
    return is_vec3 ? v : NULL;
}

static wbm_vec3 self(lua_State *L) {
    const wbm_vec3 *v = test(L, 1);
    return v ? *v : *(wbm_vec3 *)wbm_lua_self(L, &wbm_lua_vec3_type);
}

static wbm_vec3 operand(lua_State *L, int index, const char *what, const char *name) {
    const wbm_vec3 *v = test(L, index);
    if (v) return *v;
    wbm_vec3 listed;
    wbm_lua_check(L, index, what, name, wbm_lua_read_vec3, &listed);
    return listed;
}

static wbm_vec3 side(lua_State *L, int index, const char *what) {
    return operand(L, index, what, index == 1 ? "left side" : "right side");
}

/* A number stands for a vector with it on each axis. */
static wbm_vec3 factor(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER) return side(L, index, what);
    const double k = lua_tonumber(L, index);
    return (wbm_vec3){k, k, k};
}

static int add(lua_State *L) {
    const wbm_vec3 a = side(L, 1, "vec3 +"), b = side(L, 2, "vec3 +");
    return give(L, a.x + b.x, a.y + b.y, a.z + b.z);
}

static int subtract(lua_State *L) {
    const wbm_vec3 a = side(L, 1, "vec3 -"), b = side(L, 2, "vec3 -");
    return give(L, a.x - b.x, a.y - b.y, a.z - b.z);
}

static int multiply(lua_State *L) {
    const wbm_vec3 a = factor(L, 1, "vec3 *"), b = factor(L, 2, "vec3 *");
    return give(L, a.x * b.x, a.y * b.y, a.z * b.z);
}

static int divide(lua_State *L) {
    const wbm_vec3 a = factor(L, 1, "vec3 /"), b = factor(L, 2, "vec3 /");
    return give(L, a.x / b.x, a.y / b.y, a.z / b.z);
}

static int negate(lua_State *L) {
    const wbm_vec3 v = self(L);
    return give(L, -v.x, -v.y, -v.z);
}

static int equal(lua_State *L) {
    const wbm_vec3 *a = test(L, 1), *b = test(L, 2);
    lua_pushboolean(L, a && b && a->x == b->x && a->y == b->y && a->z == b->z);
    return 1;
}

static double dot_of(wbm_vec3 a, wbm_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static int length(lua_State *L) {
    const wbm_vec3 v = self(L);
    return give_number(L, sqrt(dot_of(v, v)));
}

static int dot(lua_State *L) {
    const wbm_vec3 a = self(L);
    return give_number(L, dot_of(a, operand(L, 2, "vec3:dot", "other")));
}

static int cross(lua_State *L) {
    const wbm_vec3 a = self(L), b = operand(L, 2, "vec3:cross", "other");
    return give(L, a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static int normalized(lua_State *L) {
    const wbm_vec3 v = self(L);
    const double size = sqrt(dot_of(v, v));
    return size == 0 ? give(L, 0, 0, 0) : give(L, v.x / size, v.y / size, v.z / size);
}

static int lerp(lua_State *L) {
    const wbm_vec3 a = self(L), b = operand(L, 2, "vec3:lerp", "other");
    const double t = wbm_lua_check_number(L, 3, "vec3:lerp", "t");
    return give(L, a.x * (1 - t) + b.x * t, a.y * (1 - t) + b.y * t, a.z * (1 - t) + b.z * t);
}

static int rotated(lua_State *L) {
    const wbm_vec3 v = self(L);
    wbm_vec3 rotation;
    wbm_lua_check(L, 2, "vec3:rotated", "rotation", wbm_lua_read_rotation, &rotation);
    const wbm_transform turn = wbm_transform_make((wbm_vec3){0}, rotation, (wbm_vec3){1, 1, 1});
    return give(L, dot_of(v, (wbm_vec3){turn.x.x, turn.y.x, turn.z.x}),
                dot_of(v, (wbm_vec3){turn.x.y, turn.y.y, turn.z.y}),
                dot_of(v, (wbm_vec3){turn.x.z, turn.y.z, turn.z.z}));
}

static int unpack(lua_State *L) {
    const wbm_vec3 v = self(L);
    return give_number(L, v.x) + give_number(L, v.y) + give_number(L, v.z);
}

static int to_string(lua_State *L) {
    const wbm_vec3 v = self(L);
    char text[128];
    snprintf(text, sizeof text, "vec3(%.14g, %.14g, %.14g)", v.x + 0.0, v.y + 0.0, v.z + 0.0);
    lua_pushstring(L, text);
    return 1;
}

static int get_key(lua_State *L) {
    /* Scripts cannot reach the metatable, so this is a vec3. */
    const wbm_vec3 *v = lua_touserdata(L, 1);
    if (lua_type(L, 2) != LUA_TSTRING) {
        /* A rotation or a position is a list where a script writes it, so it reads as one too. */
        const lua_Integer place = lua_tointeger(L, 2);
        return place < 1 || place > 3 ? 0 : give_number(L, (const double[]){v->x, v->y, v->z}[place - 1]);
    }
    const char *key = lua_tostring(L, 2);
    if (key[0] >= 'x' && key[0] <= 'z' && !key[1])
        return give_number(L, *key == 'x' ? v->x : *key == 'y' ? v->y : v->z);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, METHODS) != LUA_TNIL) return 1;
    wbm_guess guess = {.word = key};
    wbm_lua_offer_keys(L, METHODS, &guess);
    static const char list[] = "; the keys are: x, y, z, cross, dot, length, lerp, normalized, rotated, unpack";
    wbm_lua_error(L, "vec3: %.128s: unknown key%s", key, guess.best ? wbm_lua_push_suggestion(L, guess.best) : list);
}

static int set_key(lua_State *L) { wbm_lua_error(L, "a vec3 never changes; make a new one with wb.vec3(x, y, z)"); }

static int make(lua_State *L) {
    if (lua_gettop(L) == 0) return give(L, 0, 0, 0);
    if (lua_gettop(L) == 1 && lua_type(L, 1) != LUA_TNUMBER) {
        const wbm_vec3 v = operand(L, 1, "vec3", NULL);
        return give(L, v.x, v.y, v.z);
    }
    const double x = wbm_lua_check_number(L, 1, "vec3", "x"), y = wbm_lua_check_number(L, 2, "vec3", "y");
    return give(L, x, y, wbm_lua_check_number(L, 3, "vec3", "z"));
}

static int rotation(lua_State *L) {
    wbm_vec3 forward, up = {0, 1, 0};
    wbm_lua_check(L, 1, "rotation", "forward", wbm_lua_read_vec3, &forward);
    if (!lua_isnoneornil(L, 2)) wbm_lua_check(L, 2, "rotation", "up", wbm_lua_read_vec3, &up);
    const wbm_vec3 angles = wbm_rotation_towards(forward, up);
    return give(L, angles.x, angles.y, angles.z);
}

/* The metatable and the table of methods lie on top. */
static void set_functions(lua_State *L, int table, const luaL_Reg *functions) {
    lua_pushvalue(L, table);
    lua_pushvalue(L, -3);
    lua_pushvalue(L, -3);
    luaL_setfuncs(L, functions, 2);
    lua_pop(L, 1);
}

void wbm_lua_open_vec3(lua_State *L) {
    static const luaL_Reg operators[] = {
        {"__add", add},  {"__sub", subtract},       {"__mul", multiply},  {"__div", divide},       {"__unm", negate},
        {"__eq", equal}, {"__tostring", to_string}, {"__index", get_key}, {"__newindex", set_key}, {0},
    };
    static const luaL_Reg methods[] = {
        {"length", length}, {"dot", dot},         {"cross", cross},   {"normalized", normalized},
        {"lerp", lerp},     {"rotated", rotated}, {"unpack", unpack}, {0},
    };
    const int module = lua_gettop(L);
    wbm_lua_push_vec3(L, (wbm_vec3){0});
    lua_getmetatable(L, -1);
    lua_newtable(L);
    set_functions(L, -2, operators);
    set_functions(L, -1, methods);
    set_functions(L, module, (const luaL_Reg[]){{"vec3", make}, {"rotation", rotation}, {0}});
    lua_settop(L, module);
}
