/* wb.profile. */
#include "api/roads/profile.h"

#include "api/openers.h"
#include "api/roads/section.h"
#include "runtime/context.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "runtime/values/value.h"

static const wbm_lua_key keys[] = {
    {"name", WBM_LUA_AT(wbm_profile_desc, name), wbm_lua_read_string},
    {"left", WBM_LUA_LIST(wbm_profile_desc, left, left_count, WBM_MAX_SIDE_SECTIONS), .read = wbm_lua_read_section},
    {"right", WBM_LUA_LIST(wbm_profile_desc, right, right_count, WBM_MAX_SIDE_SECTIONS), .read = wbm_lua_read_section},
    {"center", WBM_LUA_AT(wbm_profile_desc, center), wbm_lua_read_section},
    {"offset", WBM_LUA_AT(wbm_profile_desc, offset), wbm_lua_read_number},
    {0},
};

static wbm_lua_object make(wbm_lua_reader *reader, lua_State *L, int table) {
    wbm_profile_desc desc = {0};
    wbm_lua_object made = {0};
    wbm_error error;
    wbm_lua_read_desc(reader, L, table, "profile", keys, &desc);
    wbm_lua_try(reader, wbm_profile_create(wbm_lua_registry(L), &desc, &made.profile, &error), &error);
    return made;
}

static void release(wbm_registry *registry, wbm_lua_object object) {
    (void)registry;
    wbm_profile_release(object.profile);
}

static const wbm_lua_value_kind kind = {{"profile", keys, .nameable = true}, make, release};

void wbm_lua_read_profile(wbm_lua_reader *reader, void *out) {
    *(wbm_profile **)out = wbm_lua_read_object(reader, &kind).profile;
}

void wbm_lua_push_profile(lua_State *L, wbm_profile *profile) {
    wbm_lua_object object = {0};
    object.profile = profile;
    if (!profile || !wbm_lua_find_value(L, &kind, object)) lua_pushnil(L);
}

static int construct(lua_State *L) { return wbm_lua_construct(L, &kind); }
static int with(lua_State *L) { return wbm_lua_make_variant(L, &kind); }
static const wbm_profile *self(lua_State *L) { return wbm_lua_self_object(L, &kind).profile; }

static int width(lua_State *L) {
    lua_pushnumber(L, wbm_profile_width(self(L)));
    return 1;
}

void wbm_lua_push_section_place(lua_State *L, wbm_section_place place) {
    lua_createtable(L, 0, 4);
    wbm_lua_push_section(L, place.section);
    lua_setfield(L, -2, "section");
    wbm_lua_set_number(L, "inner", place.inner.u);
    wbm_lua_set_number(L, "outer", place.inner.u + place.scale * wbm_section_width(place.section));
    wbm_lua_set_number(L, "height", place.inner.h);
}

static int layout(lua_State *L) {
    const wbm_profile *profile = self(L);
    const size_t count = wbm_profile_section_count(profile);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        wbm_lua_push_section_place(L, wbm_profile_section(profile, i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void wbm_lua_open_profile(lua_State *L) {
    wbm_lua_open_value(L, &kind, construct);
    wbm_lua_add_methods(L, &kind.type, (const luaL_Reg[]){{"with", with}, {"layout", layout}, {0}});
    wbm_lua_add_properties(L, &kind.type, (const wbm_lua_property[]){{"width", width}, {0}});
}
