/* Puts the project's own elementary functions into `math`. The rest of that library is exact, and so alike everywhere.
 */
#include "wayberm/math.h"
#include "sandbox/wrappers.h"

#include <lualib.h>

static const struct {
    const char *name;
    double (*function)(double x);
} of_one_number[] = {
    {"sin", wbm_math_sin},   {"cos", wbm_math_cos},     {"tan", wbm_math_tan},   {"asin", wbm_math_asin},
    {"acos", wbm_math_acos}, {"exp", wbm_math_exp},     {"sinh", wbm_math_sinh}, {"cosh", wbm_math_cosh},
    {"tanh", wbm_math_tanh}, {"log10", wbm_math_log10},
};

/* Its upvalue is a row of that table. */
static int apply(lua_State *L) {
    lua_pushnumber(L, of_one_number[lua_tointeger(L, lua_upvalueindex(1))].function(luaL_checknumber(L, 1)));
    return 1;
}

static int arctangent(lua_State *L) {
    const double y = luaL_checknumber(L, 1);
    lua_pushnumber(L, wbm_math_atan2(y, luaL_optnumber(L, 2, 1)));
    return 1;
}

static int logarithm(lua_State *L) {
    const double x = luaL_checknumber(L, 1), base = luaL_optnumber(L, 2, 0);
    lua_pushnumber(L, lua_isnoneornil(L, 2) ? wbm_math_log(x)
                      : base == 2           ? wbm_math_log2(x)
                      : base == 10          ? wbm_math_log10(x)
                                            : wbm_math_log(x) / wbm_math_log(base));
    return 1;
}

static int power(lua_State *L) {
    const double x = luaL_checknumber(L, 1);
    lua_pushnumber(L, wbm_math_pow(x, luaL_checknumber(L, 2)));
    return 1;
}

/* Those that Lua keeps from version 5.3 are there only in some builds of it. Here they are in all. */
void wbm_lua_replace_math(lua_State *L) {
    lua_getglobal(L, LUA_MATHLIBNAME);
    luaL_setfuncs(
        L, (const luaL_Reg[]){{"atan", arctangent}, {"atan2", arctangent}, {"log", logarithm}, {"pow", power}, {0}}, 0);
    for (size_t i = 0; i < sizeof of_one_number / sizeof *of_one_number; i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_pushcclosure(L, apply, 1);
        lua_setfield(L, -2, of_one_number[i].name);
    }
    lua_pop(L, 1);
}
