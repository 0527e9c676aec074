/* world:place. */
#include "api/decor/decor.h"
#include "api/openers.h"
#include "api/resources/light.h"
#include "api/resources/model.h"
#include "runtime/reader/tuples.h"

typedef struct placed_keys {
    wbm_placed_desc desc;
    wbm_lua_location at;
} placed_keys;

static const wbm_lua_key keys[] = {
    {"name", WBM_LUA_AT(placed_keys, desc.name), wbm_lua_read_string},
    {"model", WBM_LUA_AT(placed_keys, desc.model), wbm_lua_read_model},
    {"light", WBM_LUA_AT(placed_keys, desc.light), wbm_lua_read_light_pointer},
    WBM_LUA_LOCATION_KEYS(placed_keys),
    {"above", WBM_LUA_AT(placed_keys, desc.above), wbm_lua_read_number},
    {"rotation", WBM_LUA_AT(placed_keys, desc.rotation), wbm_lua_read_rotation},
    {"scale", WBM_LUA_AT(placed_keys, desc.scale), wbm_lua_read_scale},
    {0},
};

static void complete(wbm_lua_reader *reader, int member, int table, void *desc) {
    (void)table;
    placed_keys *read = desc;
    read->desc.at = wbm_lua_location_of(reader, lua_touserdata(reader->L, member), &read->at);
}

static wbm_status put(wbm_lua_member *member, void *desc, wbm_error *error) {
    const placed_keys *read = desc;
    wbm_decor decor = {member->id};
    if (decor.id) return wbm_world_update_placed(member->world->core, decor, &read->desc, error);
    const wbm_status status = wbm_world_add_placed(member->world->core, &read->desc, &decor, error);
    member->id = decor.id;
    return status;
}

static const wbm_lua_member_kind kind = {{"placed model", keys, .check = wbm_lua_check_member},
                                         sizeof(placed_keys),
                                         put,
                                         wbm_lua_remove_decor,
                                         complete,
                                         &wbm_lua_decor_family};

void wbm_lua_open_place(lua_State *L) { wbm_lua_open_plain_member(L, &kind, "place"); }
