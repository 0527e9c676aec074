#include "api/decor/decor.h"

#include "api/roads/road.h"
#include "runtime/module.h"
#include "runtime/reader/tuples.h"

void wbm_lua_read_location_road(wbm_lua_reader *reader, void *out) {
    const wbm_lua_member *road = wbm_lua_read_any_road(reader);
    lua_pushvalue(reader->L, -1);
    wbm_lua_keep(reader);
    ((wbm_lua_location *)out)->road = road;
}

void wbm_lua_read_location_position(wbm_lua_reader *reader, void *out) {
    wbm_lua_location *location = out;
    wbm_lua_read_position(reader, &location->position);
    location->has_position = true;
}

void wbm_lua_refuse_key(wbm_lua_reader *reader, bool is_given, const char *key, const char *other) {
    if (!is_given) return;
    wbm_lua_enter_key(reader, key);
    wbm_lua_fail(reader, "does not go with `%s`; leave one out, or in an update set it to false", other);
}

void wbm_lua_require_key(wbm_lua_reader *reader, bool is_given, const char *key) {
    if (is_given) return;
    wbm_lua_enter_key(reader, key);
    wbm_lua_fail(reader, "is missing");
}

wbm_location wbm_lua_location_of(wbm_lua_reader *reader, const wbm_lua_member *member, const wbm_lua_location *keys) {
    if (keys->has_position) {
        wbm_lua_refuse_key(reader, keys->road, "road", "position");
        wbm_lua_refuse_key(reader, keys->s.set, "s", "position");
        wbm_lua_refuse_key(reader, keys->offset.set, "offset", "position");
        return (wbm_location){.position = keys->position};
    }
    if (!keys->road) wbm_lua_fail(reader, "needs a `road` and an `s` along it, or a `position`");
    if (keys->road->removed || keys->road->world != member->world) {
        wbm_lua_enter_key(reader, "road");
        wbm_lua_fail(reader, "this road %s", keys->road->removed ? "was removed" : "is part of another world");
    }
    wbm_lua_require_key(reader, keys->s.set, "s");
    return (wbm_location){{keys->road->id}, keys->s.value, keys->offset.value};
}

wbm_status wbm_lua_remove_decor(wbm_world *world, uint64_t id, wbm_error *error) {
    return wbm_world_remove_decor(world, (wbm_decor){id}, error);
}

wbm_script_line wbm_script_problem_line(const wbm_script *script, const wbm_problem *problem) {
    lua_State *L = wbm_script_lua(script);
    if (!problem->decor.id) return wbm_script_road_line(script, problem->road);
    if (!wbm_lua_push_first_world(L)) return (wbm_script_line){""};
    wbm_lua_push_member(L, &wbm_lua_decor_family, -1, problem->decor.id);
    const wbm_lua_member *member = lua_touserdata(L, -1);
    const wbm_script_line line = member ? member->line : (wbm_script_line){""};
    lua_pop(L, 2);
    return line;
}
