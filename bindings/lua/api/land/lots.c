/* world:lots. */
#include "wayberm/lots.h"

#include "api/decor/decor.h"
#include "api/listing.h"
#include "api/openers.h"
#include "api/region.h"
#include "api/resources/model.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"

typedef struct lots_keys {
    wbm_lots_desc desc;
    wbm_lua_location at;
} lots_keys;

static void read_models(wbm_lua_reader *reader, void *out) {
    wbm_lots_desc *desc = out;
    desc->models = wbm_lua_read_models(reader, &desc->model_count);
}

static const char *const sides[] = {
    [WBM_LOTS_BOTH] = "both", [WBM_LOTS_RIGHT] = "right", [WBM_LOTS_LEFT] = "left", NULL};

static const wbm_lua_key keys[] = {
    {"name", WBM_LUA_AT(lots_keys, desc.name), wbm_lua_read_string},
    {"road", WBM_LUA_AT(lots_keys, at), wbm_lua_read_location_road, .required = true},
    {"side", WBM_LUA_AT(lots_keys, desc.side), .words = sides},
    {"from", WBM_LUA_AT(lots_keys, desc.from), wbm_lua_read_optional},
    {"to", WBM_LUA_AT(lots_keys, desc.to), wbm_lua_read_optional},
    {"frontage", WBM_LUA_AT(lots_keys, desc.frontage), wbm_lua_read_positive},
    {"depth", WBM_LUA_AT(lots_keys, desc.depth), wbm_lua_read_positive},
    {"setback", WBM_LUA_AT(lots_keys, desc.setback), wbm_lua_read_optional},
    {"models", WBM_LUA_AT(lots_keys, desc), read_models},
    {0},
};

static void complete(wbm_lua_reader *reader, int member, int table, void *desc) {
    (void)table;
    lots_keys *read = desc;
    read->at.s.set = true;
    read->desc.road = wbm_lua_location_of(reader, lua_touserdata(reader->L, member), &read->at).road;
}

static wbm_status put(wbm_lua_member *member, void *desc, wbm_error *error) {
    const lots_keys *read = desc;
    wbm_decor lots = {member->id};
    if (lots.id) return wbm_world_update_lots(member->world->core, lots, &read->desc, error);
    const wbm_status status = wbm_world_add_lots(member->world->core, &read->desc, &lots, error);
    member->id = lots.id;
    return status;
}

static const wbm_lua_member_kind kind = {{"lots", keys, .check = wbm_lua_check_member},
                                         sizeof(lots_keys),
                                         put,
                                         wbm_lua_remove_decor,
                                         complete,
                                         &wbm_lua_decor_family};

static int push_plot(lua_State *L) {
    const wbm_lot *lot = lua_touserdata(L, 2);
    lua_createtable(L, 0, 6);
    wbm_lua_push_contour(L, (wbm_contour){lot->outline, lot->outline_count});
    lua_setfield(L, -2, "outline");
    wbm_lua_set_vec3(L, "position", lot->position);
    wbm_lua_set_number(L, "rotation", lot->rotation);
    wbm_lua_set_number(L, "s", lot->s);
    wbm_lua_set_text(L, "side", lot->side == WBM_SIDE_RIGHT ? "right" : "left");
    if (!lot->model.id) return 1;
    wbm_lua_push_model(L, lot->model);
    lua_setfield(L, -2, "model");
    return 1;
}

static int plots(lua_State *L) {
    const wbm_decor lots = {wbm_lua_self_member(L, &kind)->id};
    wbm_lua_listing listing = wbm_lua_begin_listing(L, wbm_lua_push_owner(L, 1), push_plot);
    for (size_t i = 0, count = wbm_snapshot_lot_count(listing.snapshot, lots); i < count; i++)
        wbm_lua_list_item(&listing, wbm_snapshot_lot(listing.snapshot, lots, i));
    return wbm_lua_end_listing(&listing, "lots.plots", WBM_OK, NULL);
}

void wbm_lua_open_lots(lua_State *L) {
    wbm_lua_open_plain_member(L, &kind, "lots");
    wbm_lua_add_properties(L, &kind.type, (const wbm_lua_property[]){{"plots", plots}, {0}});
}
