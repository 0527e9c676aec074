/* The rules of the road, as a lane gives them. */
#include "api/network/lane.h"
#include "api/openers.h"
#include "api/world.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "runtime/values/vector.h"

static int speed_limit(lua_State *L) {
    const double limit = wbm_lane_describe(wbm_lua_self_lane(L)->lane).speed_limit;
    if (limit > 0)
        lua_pushnumber(L, limit);
    else
        lua_pushnil(L);
    return 1;
}

static int control(lua_State *L) {
    static const char *const words[] = {NULL, "priority", "give_way", "stop", "signals"};
    lua_pushstring(L, words[wbm_lane_describe(wbm_lua_self_lane(L)->lane).control]);
    return 1;
}

/* False for the lane of a road, and then it has pushed nil. */
static bool read_rules(lua_State *L, wbm_turn_rules *rules) {
    const wbm_lua_lane *value = wbm_lua_self_lane(L);
    wbm_error error;
    wbm_lua_raise_if(L, "lane", wbm_snapshot_turn_rules(value->snapshot, value->lane, rules, &error), &error);
    const bool is_turn = wbm_lane_describe(value->lane).turn != WBM_TURN_NONE;
    if (!is_turn) lua_pushnil(L);
    return is_turn;
}

static int stop_line(lua_State *L) {
    wbm_turn_rules rules;
    if (read_rules(L, &rules)) wbm_lua_push_vec3(L, rules.stop_line);
    return 1;
}

static int stop_s(lua_State *L) {
    wbm_turn_rules rules;
    if (read_rules(L, &rules)) lua_pushnumber(L, rules.stop_s);
    return 1;
}

static int conflicts(lua_State *L) {
    wbm_turn_rules rules;
    if (!read_rules(L, &rules)) return 1;
    lua_getiuservalue(L, 1, 1);
    const int world = lua_gettop(L);
    lua_createtable(L, (int)rules.conflict_count, 0);
    for (size_t i = 0; i < rules.conflict_count; i++) {
        const wbm_conflict *conflict = &rules.conflicts[i];
        lua_createtable(L, 0, 9);
        wbm_lua_push_lane(L, world, wbm_lua_self_lane(L)->snapshot, conflict->lane);
        lua_setfield(L, -2, "lane");
        wbm_lua_set_number(L, "s", conflict->s);
        wbm_lua_set_number(L, "other_s", conflict->other_s);
        wbm_lua_set_boolean(L, "yields", conflict->yields);
        wbm_lua_set_boolean(L, "merges", conflict->merges);
        wbm_lua_set_number(L, "from", conflict->from);
        wbm_lua_set_number(L, "to", conflict->to);
        wbm_lua_set_number(L, "other_from", conflict->other_from);
        wbm_lua_set_number(L, "other_to", conflict->other_to);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int signal_at(lua_State *L) {
    static const char *const words[] = {NULL, "green", "amber", "red"};
    const wbm_lua_lane *value = wbm_lua_self_lane(L);
    lua_settop(L, 2);
    if (lua_isnil(L, 2)) {
        lua_getiuservalue(L, 1, 1);
        lua_getfield(L, -1, "time");
        lua_replace(L, 2);
    }
    const double time = wbm_lua_check_number(L, 2, "lane:signal", "time");
    wbm_signal signal = WBM_SIGNAL_NONE;
    wbm_error error;
    wbm_lua_raise_if(L, "lane:signal", wbm_snapshot_lane_signal(value->snapshot, value->lane, time, &signal, &error),
                     &error);
    lua_pushstring(L, words[signal]);
    return 1;
}

void wbm_lua_open_lane_rules(lua_State *L) {
    static const wbm_lua_property properties[] = {
        {"speed_limit", speed_limit}, {"control", control},     {"stop_line", stop_line},
        {"stop_s", stop_s},           {"conflicts", conflicts}, {0},
    };
    wbm_lua_add_properties(L, &wbm_lua_lane_type, properties);
    wbm_lua_add_methods(L, &wbm_lua_lane_type, (const luaL_Reg[]){{"signal", signal_at}, {0}});
}
