/* world:paint. */
#include "api/decor/decor.h"
#include "api/decor/stencil.h"
#include "api/openers.h"
#include "api/resources/material.h"
#include "runtime/reader/tuples.h"

#define DEFAULT_PAINT "stock:white_paint"

typedef struct number_pair {
    bool set;
    double values[2];
} number_pair;

typedef struct paint_keys {
    wbm_paint_desc desc;
    wbm_paint_area area;
    wbm_lua_location at;
    wbm_optional from, to;
    number_pair size, between, taper;
    bool has_symbol, has_fill;
} paint_keys;

static void read_size(wbm_lua_reader *reader, void *out) {
    number_pair *size = out;
    size->set = wbm_lua_read_numbers(reader, "{along, across}", 2, 2, size->values);
    for (int i = 0; i < 2; i++) {
        if (size->values[i] > 0) continue;
        wbm_lua_enter_index(reader, i + 1);
        wbm_lua_fail(reader, "must be above 0, got %.10g", size->values[i]);
    }
}

static void read_offsets(wbm_lua_reader *reader, void *out) {
    number_pair *offsets = out;
    offsets->set = wbm_lua_read_numbers(reader, "{offset, offset}", 2, 2, offsets->values);
}

/* Paint lies flat, so of a whole rotation, as road:at gives one, only the yaw counts. */
static void read_yaw(wbm_lua_reader *reader, void *out) {
    wbm_vec3 rotation;
    wbm_lua_read_rotation(reader, &rotation);
    *(wbm_optional *)out = (wbm_optional){true, rotation.y};
}

/* It is read last, as its shape may depend on the world. */
static void note_symbol(wbm_lua_reader *reader, void *out) {
    (void)reader;
    *(bool *)out = true;
}

static void read_fill(wbm_lua_reader *reader, void *out) {
    paint_keys *read = out;
    wbm_lua_read_fill(reader, &read->area.fill);
    read->has_fill = true;
}

static const wbm_lua_key keys[] = {
    {"name", WBM_LUA_AT(paint_keys, desc.name), wbm_lua_read_string},
    WBM_LUA_LOCATION_KEYS(paint_keys),
    {"symbol", WBM_LUA_AT(paint_keys, has_symbol), note_symbol},
    {"text", WBM_LUA_AT(paint_keys, desc.stencil), wbm_lua_read_painted_text},
    {"size", WBM_LUA_AT(paint_keys, size), read_size},
    {"material", WBM_LUA_AT(paint_keys, desc.material), wbm_lua_read_material},
    {"rotation", WBM_LUA_AT(paint_keys, desc.rotation), read_yaw},
    {"from", WBM_LUA_AT(paint_keys, from), wbm_lua_read_optional},
    {"to", WBM_LUA_AT(paint_keys, to), wbm_lua_read_optional},
    {"between", WBM_LUA_AT(paint_keys, between), read_offsets},
    {"taper", WBM_LUA_AT(paint_keys, taper), read_offsets},
    {"fill", .read = read_fill},
    {0},
};

/* The first key that only an area has, or NULL. */
static const char *area_key(const paint_keys *read) {
    if (read->between.set) return "between";
    if (read->has_fill) return "fill";
    if (read->from.set) return "from";
    return read->to.set ? "to" : read->taper.set ? "taper" : NULL;
}

static void complete_area(wbm_lua_reader *reader, paint_keys *read) {
    const char *key = area_key(read);
    wbm_lua_refuse_key(reader, read->has_symbol, "symbol", key);
    wbm_lua_refuse_key(reader, read->desc.stencil, "text", key);
    wbm_lua_refuse_key(reader, read->size.set, "size", key);
    wbm_lua_refuse_key(reader, read->at.has_position, "position", key);
    wbm_lua_refuse_key(reader, read->at.s.set, "s", key);
    wbm_lua_refuse_key(reader, read->at.offset.set, "offset", key);
    wbm_lua_require_key(reader, read->at.road, "road");
    wbm_lua_require_key(reader, read->from.set, "from");
    wbm_lua_require_key(reader, read->to.set, "to");
    wbm_lua_require_key(reader, read->between.set, "between");
    const double *between = read->between.values, *taper = read->taper.values;
    read->area = (wbm_paint_area){read->from.value, read->to.value,       {between[0], between[1]},
                                  read->taper.set,  {taper[0], taper[1]}, read->area.fill};
    read->at.s.set = true;
    read->desc.area = &read->area;
}

static void complete_shape(wbm_lua_reader *reader, int member, int table, paint_keys *read) {
    lua_State *L = reader->L;
    if (!read->has_symbol && !read->desc.stencil && !read->size.set)
        wbm_lua_fail(reader, "needs a `symbol`, a `text` or a `size`, or for an area `from`, `to` and `between`");
    read->desc.along = read->size.values[0];
    read->desc.across = read->size.values[1];
    if (!read->has_symbol) return;
    wbm_lua_refuse_key(reader, read->desc.stencil, "text", "symbol");
    lua_getfield(L, wbm_lua_push_owner(L, member), "drive_on");
    const char *drive_on = lua_tostring(L, -1);
    lua_getfield(L, table, "symbol");
    wbm_lua_enter_key(reader, "symbol");
    read->desc.stencil = wbm_lua_read_symbol(reader, drive_on);
    wbm_lua_leave(reader);
    lua_pop(L, 3);
}

static void complete(wbm_lua_reader *reader, int member, int table, void *desc) {
    paint_keys *read = desc;
    if (area_key(read)) {
        complete_area(reader, read);
    } else {
        complete_shape(reader, member, table, read);
    }
    if (!read->desc.material.id) {
        lua_pushliteral(reader->L, DEFAULT_PAINT);
        wbm_lua_read_argument(reader, -1, "material", wbm_lua_read_material, &read->desc.material);
        lua_pop(reader->L, 1);
    }
    read->desc.at = wbm_lua_location_of(reader, lua_touserdata(reader->L, member), &read->at);
}

static wbm_status put(wbm_lua_member *member, void *desc, wbm_error *error) {
    const paint_keys *read = desc;
    wbm_decor decor = {member->id};
    if (decor.id) return wbm_world_update_paint(member->world->core, decor, &read->desc, error);
    const wbm_status status = wbm_world_add_paint(member->world->core, &read->desc, &decor, error);
    member->id = decor.id;
    return status;
}

static const wbm_lua_member_kind kind = {{"paint", keys, .check = wbm_lua_check_member},
                                         sizeof(paint_keys),
                                         put,
                                         wbm_lua_remove_decor,
                                         complete,
                                         &wbm_lua_decor_family};

void wbm_lua_open_paint(lua_State *L) { wbm_lua_open_plain_member(L, &kind, "paint"); }
