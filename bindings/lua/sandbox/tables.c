/* The functions of `table` that can loop for ever in C, as a length need not be backed by memory. */
#include "runtime/budget/budget.h"
#include "sandbox/wrappers.h"

#include <lualib.h>

/* Steps that take too little time to be worth a look at the budgets. */
#define FEW_STEPS 65536

static void move_entries(lua_State *L, int source, lua_Integer first, lua_Integer count, int target, lua_Integer to) {
    const bool backwards = to > first && to <= first + (count - 1) && lua_compare(L, source, target, LUA_OPEQ);
    for (lua_Integer done = 0; done < count; done++) {
        const lua_Integer i = backwards ? count - 1 - done : done;
        if (done % FEW_STEPS == FEW_STEPS - 1) wbm_lua_check_budget(L);
        lua_geti(L, source, first + i);
        lua_seti(L, target, to + i);
    }
}

static bool is_short(lua_State *L) {
    if (!lua_istable(L, 1)) return true;
    if (luaL_getmetafield(L, 1, "__len") == LUA_TNIL) return lua_rawlen(L, 1) < FEW_STEPS;
    lua_pop(L, 1);
    return false;
}

static int insert(lua_State *L) {
    if (lua_gettop(L) != 3 || is_short(L)) return wbm_lua_call_wrapped(L);
    const lua_Integer length = luaL_len(L, 1), at = luaL_checkinteger(L, 2);
    luaL_argcheck(L, at >= 1 && at - 1 <= length && length < LUA_MAXINTEGER, 2, "position out of bounds");
    move_entries(L, 1, at, length - at + 1, 1, at + 1);
    lua_seti(L, 1, at);
    return 0;
}

static int remove_entry(lua_State *L) {
    if (lua_isnoneornil(L, 2) || is_short(L)) return wbm_lua_call_wrapped(L);
    const lua_Integer length = luaL_len(L, 1), at = luaL_checkinteger(L, 2);
    luaL_argcheck(L, at == length || (at >= 1 && at - 1 <= length), 2, "position out of bounds");
    lua_geti(L, 1, at);
    if (at < length) move_entries(L, 1, at + 1, length - at, 1, at);
    lua_pushnil(L);
    lua_seti(L, 1, at < length ? length : at);
    return 1;
}

static bool passes_for_table(lua_State *L, int index, const char *metamethod) {
    if (lua_istable(L, index)) return true;
    if (luaL_getmetafield(L, index, metamethod) == LUA_TNIL) return false;
    lua_pop(L, 1);
    return true;
}

static int move(lua_State *L) {
    const lua_Integer first = luaL_checkinteger(L, 2), last = luaL_checkinteger(L, 3), to = luaL_checkinteger(L, 4);
    const lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
    const int target = lua_isnoneornil(L, 5) ? 1 : 5;
    const bool is_refused = span >= LUA_MAXINTEGER || to > LUA_MAXINTEGER - (lua_Integer)span ||
                            !passes_for_table(L, 1, "__index") || !passes_for_table(L, target, "__newindex");
    if (last < first || span < FEW_STEPS || is_refused) return wbm_lua_call_wrapped(L);
    move_entries(L, 1, first, (lua_Integer)span + 1, target, to);
    lua_pushvalue(L, target);
    return 1;
}

static int is_less(lua_State *L) {
    lua_pushboolean(L, lua_compare(L, 1, 2, LUA_OPLT));
    return 1;
}

static bool is_quick_to_sort(lua_State *L) {
    if (!is_short(L)) return false;
    size_t bytes = 0;
    for (lua_Integer i = lua_istable(L, 1) ? (lua_Integer)lua_rawlen(L, 1) : 0; i > 0; i--, lua_pop(L, 1)) {
        if (lua_rawgeti(L, 1, i) == LUA_TSTRING) bytes += lua_rawlen(L, -1);
    }
    return bytes < (size_t)FEW_STEPS * 256;
}

/* The hook sees each call of a comparison, so a long sort is given one. */
static int sort(lua_State *L) {
    if (lua_isnoneornil(L, 2) && !is_quick_to_sort(L)) {
        lua_settop(L, 1);
        lua_pushcfunction(L, is_less);
    }
    return wbm_lua_call_wrapped(L);
}

void wbm_lua_guard_tables(lua_State *L) {
    static const luaL_Reg guards[] = {
        {"insert", insert}, {"remove", remove_entry}, {"move", move}, {"sort", sort}, {0}};
    wbm_lua_wrap(L, LUA_TABLIBNAME, guards);
}
