/* Scripts ask a million times a second, so the keys are interned once and nothing here looks up a string. */
#include "api/hit.h"

#include "api/network/junction.h"
#include "api/resources/material.h"
#include "api/resources/model.h"
#include "api/roads/road.h"
#include "api/roads/section.h"
#include "runtime/values/vector.h"

enum { HEIGHT = 1, NORMAL, GRIP, MATERIAL, ROAD, S, OFFSET, SECTION, LANE, JUNCTION, MODEL, WATER_DEPTH, KEY_END };

static const char *const key_names[KEY_END] = {
    "",       "height",  "normal", "grip",     "material", "road",        "s",
    "offset", "section", "lane",   "junction", "model",    "water_depth",
};

/* Pushes a key of the hit that is on top, above the list of keys. */
static void push_key(lua_State *L, int key) { lua_rawgeti(L, -2, key); }

static void set_number(lua_State *L, int key, double value) {
    push_key(L, key);
    lua_pushnumber(L, value);
    lua_rawset(L, -3);
}

static void set_section(lua_State *L, const wbm_hit *hit) {
    const int table = lua_gettop(L);
    push_key(L, SECTION);
    wbm_lua_push_section(L, hit->section);
    if (hit->lane && !lua_isnil(L, -1)) {
        lua_rawgeti(L, table - 1, LANE);
        wbm_lua_push_section_lane(L, table + 2, hit->lane, hit->lane_direction);
        lua_rawset(L, table);
    }
    lua_rawset(L, table);
}

void wbm_lua_push_hit(lua_State *L, int world, const wbm_hit *hit, int more_keys) {
    world = lua_absindex(L, world);
    lua_rawgetp(L, LUA_REGISTRYINDEX, (const void *)key_names);
    lua_createtable(L, 0,
                    MATERIAL + more_keys + (hit->road.id ? 3 : 0) + (hit->section != NULL) + (hit->lane != NULL) +
                        (hit->junction.id != 0) + (hit->model.id != 0) + (hit->water_depth > 0));
    set_number(L, HEIGHT, hit->position.y);
    set_number(L, GRIP, hit->grip);
    push_key(L, NORMAL);
    wbm_lua_push_vec3(L, hit->normal);
    lua_rawset(L, -3);
    push_key(L, MATERIAL);
    wbm_lua_push_material(L, hit->material);
    lua_rawset(L, -3);
    if (hit->road.id) {
        push_key(L, ROAD);
        wbm_lua_push_road(L, world, hit->road);
        lua_rawset(L, -3);
        set_number(L, S, hit->s);
        set_number(L, OFFSET, hit->offset);
    }
    if (hit->section) set_section(L, hit);
    if (hit->junction.id) {
        push_key(L, JUNCTION);
        wbm_lua_push_junction(L, world, hit->junction);
        lua_rawset(L, -3);
    }
    if (hit->model.id) {
        push_key(L, MODEL);
        wbm_lua_push_model(L, hit->model);
        lua_rawset(L, -3);
    }
    if (hit->water_depth > 0) set_number(L, WATER_DEPTH, hit->water_depth);
    lua_replace(L, -2);
}

int wbm_lua_push_ground(lua_State *L, const wbm_hit *hit) {
    if (!hit->found) {
        lua_pushnil(L);
        return 1;
    }
    const double numbers[] = {hit->position.y, hit->grip, hit->normal.x, hit->normal.y, hit->normal.z};
    enum { COUNT = sizeof numbers / sizeof *numbers };
    for (int i = 0; i < COUNT; i++) lua_pushnumber(L, numbers[i]);
    return COUNT;
}

void wbm_lua_prepare_hits(lua_State *L) {
    lua_createtable(L, KEY_END, 0);
    for (int key = HEIGHT; key < KEY_END; key++) {
        lua_pushstring(L, key_names[key]);
        lua_rawseti(L, -2, key);
    }
    lua_rawsetp(L, LUA_REGISTRYINDEX, (const void *)key_names);
}
