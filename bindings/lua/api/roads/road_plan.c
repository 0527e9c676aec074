/* world:roads_near and world:road_region. */
#include "wayberm/road_plan.h"
#include "api/listing.h"
#include "api/openers.h"
#include "api/region.h"
#include "api/roads/road.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"

static int push_near(lua_State *L) {
    const wbm_road_near *near = lua_touserdata(L, 2);
    lua_createtable(L, 0, 6);
    wbm_lua_push_road(L, 1, near->road);
    lua_setfield(L, -2, "road");
    wbm_lua_set_number(L, "distance", near->distance);
    wbm_lua_set_number(L, "s", near->s);
    wbm_lua_set_vec3(L, "position", near->position);
    wbm_lua_set_number(L, "low", near->low);
    wbm_lua_set_number(L, "high", near->high);
    return 1;
}

static void list_near(void *listing, const wbm_road_near *near) { wbm_lua_list_item(listing, near); }

static void read_place(wbm_lua_reader *reader, void *out) {
    wbm_roads_near_desc *desc = out;
    if (wbm_lua_test(reader->L, -1, &wbm_lua_region_type)) {
        wbm_lua_read_region(reader, (void *)&desc->region);
    } else {
        wbm_lua_read_xz(reader, &desc->place);
    }
}

static int roads_near(lua_State *L) {
    wbm_lua_check_world(L, 1);
    wbm_roads_near_desc desc = {0};
    wbm_lua_check(L, 2, "world:roads_near", "place", read_place, &desc);
    if (!lua_isnoneornil(L, 3)) desc.reach = wbm_lua_check_number(L, 3, "world:roads_near", "reach");
    wbm_lua_listing listing = wbm_lua_begin_listing(L, 1, push_near);
    wbm_error error;
    const wbm_status status = wbm_snapshot_visit_roads_near(listing.snapshot, &desc, list_near, &listing, &error);
    return wbm_lua_end_listing(&listing, "world:roads_near", status, &error);
}

static void read_roads(wbm_lua_reader *reader, void *out) {
    static const wbm_road none = {0};
    wbm_road_region_desc *desc = out;
    desc->roads =
        wbm_lua_read_list(reader, wbm_lua_read_own_road, sizeof none, WBM_MAX_REGION_POINTS, &desc->road_count);
    if (!desc->road_count) desc->roads = &none;
}

static int road_region(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"area", WBM_LUA_AT(wbm_road_region_desc, area), wbm_lua_read_area, .required = true},
        {"roads", .read = read_roads},
        {"verge", WBM_LUA_AT(wbm_road_region_desc, verge), wbm_lua_read_number},
        {"margin", WBM_LUA_AT(wbm_road_region_desc, margin), wbm_lua_read_number},
        {0},
    };
    wbm_lua_check_world(L, 1);
    wbm_lua_check_one_table(L, 2, "world:road_region");
    wbm_road_region_desc desc = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_read_desc(&reader, L, 2, "world:road_region", keys, &desc);
    wbm_region **slot = wbm_lua_new_region(L);
    return wbm_lua_give_region(L, "world:road_region",
                               wbm_snapshot_road_region(wbm_lua_snapshot(L, 1), &desc, slot, &error), &error);
}

void wbm_lua_open_road_plan(lua_State *L) {
    wbm_lua_add_methods(L, &wbm_lua_world_type,
                        (const luaL_Reg[]){{"roads_near", roads_near}, {"road_region", road_region}, {0}});
}
