#include "api/resources/light.h"

#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"

void wbm_lua_read_light(wbm_lua_reader *reader, void *out) {
    static const wbm_lua_key keys[] = {
        {"color", WBM_LUA_AT(wbm_light_desc, color), wbm_lua_read_optional_color},
        {"intensity", WBM_LUA_AT(wbm_light_desc, intensity), wbm_lua_read_optional},
        {"range", WBM_LUA_AT(wbm_light_desc, range), wbm_lua_read_positive},
        {"at", WBM_LUA_AT(wbm_light_desc, at), wbm_lua_read_vec3},
        {"angle", WBM_LUA_AT(wbm_light_desc, angle), wbm_lua_read_positive},
        {"direction", WBM_LUA_AT(wbm_light_desc, direction), wbm_lua_read_vec3},
        {0},
    };
    wbm_lua_read_table(reader, keys, out);
}

void wbm_lua_read_light_pointer(wbm_lua_reader *reader, void *out) {
    wbm_light_desc *light = wbm_lua_scratch(reader, 1, sizeof *light);
    wbm_lua_read_light(reader, light);
    *(const wbm_light_desc **)out = light;
}

void wbm_lua_push_light(lua_State *L, const wbm_light *light) {
    lua_createtable(L, 0, 6);
    wbm_lua_set_color(L, "color", light->color);
    wbm_lua_set_number(L, "intensity", light->intensity);
    wbm_lua_set_number(L, "range", light->range);
    wbm_lua_set_vec3(L, "at", light->position);
    if (light->angle == 0) return;
    wbm_lua_set_number(L, "angle", light->angle);
    wbm_lua_set_vec3(L, "direction", light->direction);
}
