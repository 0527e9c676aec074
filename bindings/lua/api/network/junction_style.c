/* wb.junction_style. */
#include "api/network/junction_style.h"

#include "api/decor/stencil.h"
#include "api/openers.h"
#include "api/resources/material.h"
#include "api/resources/model.h"
#include "api/roads/section.h"
#include "runtime/context.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/metatable.h"
#include "runtime/values/value.h"
#include "wayberm/junction_style.h"

#define DEFAULT_PAINT "stock:white_paint"

static void read_dash(wbm_lua_reader *reader, void *out) {
    wbm_style_line *line = out;
    double dash[2];
    wbm_lua_read_numbers(reader, "{paint, gap}", 2, 2, dash);
    line->paint = dash[0];
    line->gap = dash[1];
}

static void read_shape(wbm_lua_reader *reader, void *out) { *(wbm_stencil **)out = wbm_lua_read_symbol(reader, NULL); }

/* A stop line starts with its line, so the two share these. */
/* clang-format off */
#define LINE_KEYS \
    {"material", WBM_LUA_AT(wbm_style_line, material), wbm_lua_read_material}, \
    {"width", WBM_LUA_AT(wbm_style_line, width), wbm_lua_read_positive, .required = true}, \
    {"dash", .read = read_dash}, \
    {"shape", WBM_LUA_AT(wbm_style_line, shape), read_shape}
/* clang-format on */

static const wbm_lua_key line_keys[] = {LINE_KEYS, {0}};

static const wbm_lua_key stop_line_keys[] = {
    LINE_KEYS,
    {"at", WBM_LUA_AT(wbm_style_stop_line, at), wbm_lua_read_number},
    {"both_ways", WBM_LUA_AT(wbm_style_stop_line, both_ways), wbm_lua_read_boolean},
    {0},
};

static void read_text(wbm_lua_reader *reader, void *out) {
    if (*(wbm_stencil **)out) wbm_lua_fail(reader, "cannot be given with `symbol`");
    wbm_lua_read_painted_text(reader, out);
}

static const wbm_lua_key symbol_keys[] = {
    {"symbol", WBM_LUA_AT(wbm_style_symbol, stencil), read_shape},
    {"text", WBM_LUA_AT(wbm_style_symbol, stencil), read_text},
    {"distance", WBM_LUA_AT(wbm_style_symbol, distance), wbm_lua_read_number, .required = true},
    {0},
};

static void read_sign(wbm_lua_reader *reader, void *out) {
    static const wbm_lua_key sides[] = {
        {"right", WBM_LUA_AT(wbm_style_sign, right), wbm_lua_read_model, .required = true},
        {"left", WBM_LUA_AT(wbm_style_sign, left), wbm_lua_read_model, .required = true},
        {0},
    };
    if (lua_istable(reader->L, -1))
        wbm_lua_read_table(reader, sides, out);
    else
        wbm_lua_read_model(reader, &((wbm_style_sign *)out)->right);
}

static const wbm_lua_key approach_keys[] = {
    {"lines", WBM_LUA_LIST(wbm_style_approach, lines, line_count, WBM_MAX_STYLE_ITEMS), .keys = stop_line_keys},
    {"symbols", WBM_LUA_LIST(wbm_style_approach, symbols, symbol_count, WBM_MAX_STYLE_ITEMS), .keys = symbol_keys},
    {"sign", WBM_LUA_AT(wbm_style_approach, sign), read_sign},
    {0},
};

static const wbm_lua_key crossing_keys[] = {
    {"bars", WBM_LUA_AT(wbm_style_crossing, bars), .keys = line_keys},
    {"border", WBM_LUA_AT(wbm_style_crossing, border), .keys = line_keys},
    {"sign", WBM_LUA_AT(wbm_style_crossing, sign), read_sign},
    {0},
};

static const wbm_lua_key island_keys[] = {
    {"section", WBM_LUA_AT(wbm_style_island, section), wbm_lua_read_section},
    {"sign", WBM_LUA_AT(wbm_style_island, sign), read_sign},
    {0},
};

/* Pushes the name of the arrow for a set of turns, such as "left straight". */
static const char *push_arrow_name(lua_State *L, unsigned turns) {
    static const struct {
        wbm_turn turn;
        const char *word;
    } words[] = {
        {WBM_TURN_BACK, "back"}, {WBM_TURN_LEFT, "left"}, {WBM_TURN_STRAIGHT, "straight"}, {WBM_TURN_RIGHT, "right"}};
    const char *name = lua_pushliteral(L, "");
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (!(turns & WBM_TURNS(words[i].turn))) continue;
        name = lua_pushfstring(L, "%s%s%s", name, *name ? " " : "", words[i].word);
        lua_replace(L, -2);
    }
    return name;
}

/* With a `draw` function on top, or anything else for the arrows of `wayberm.paint`. Only a U-turn differs by the side
 * of driving. */
static void draw_arrows(wbm_lua_reader *reader, void *out) {
    static const char *const sides[] = {[WBM_SIDE_RIGHT] = "right", [WBM_SIDE_LEFT] = "left"};
    wbm_style_arrows *arrows = out;
    lua_State *L = reader->L;
    const int draw = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    for (unsigned i = 0; i < 2 * WBM_TURN_SETS; i++, lua_settop(L, draw)) {
        const unsigned side = i % 2, turns = i / 2;
        if (!turns || turns & WBM_TURNS(WBM_TURN_NONE)) continue;
        if (side && !(turns & WBM_TURNS(WBM_TURN_BACK))) {
            arrows->shapes[side][turns] = arrows->shapes[0][turns];
            continue;
        }
        if (lua_isfunction(L, draw)) lua_pushvalue(L, draw);
        push_arrow_name(L, turns);
        if (lua_isfunction(L, draw)) {
            lua_pushstring(L, sides[side]);
            lua_call(L, 2, 1);
        }
        if (lua_toboolean(L, -1)) arrows->shapes[side][turns] = wbm_lua_read_symbol(reader, sides[side]);
    }
}

static const wbm_lua_key arrow_keys[] = {
    {"distance", WBM_LUA_AT(wbm_style_arrows, distance), wbm_lua_read_number},
    {"every", WBM_LUA_AT(wbm_style_arrows, every), wbm_lua_read_positive},
    {"count", WBM_LUA_AT(wbm_style_arrows, count), wbm_lua_read_int},
    {"draw", .read = wbm_lua_read_function},
    {0},
};

static void read_arrows(wbm_lua_reader *reader, void *out) {
    *(wbm_style_arrows *)out = (wbm_style_arrows){.distance = 4, .every = 20, .count = 2};
    wbm_lua_read_table(reader, arrow_keys, out);
    lua_getfield(reader->L, -1, "draw");
    wbm_lua_enter_key(reader, "draw");
    draw_arrows(reader, out);
    wbm_lua_leave(reader);
    lua_pop(reader->L, 1);
}

static const wbm_lua_key gore_keys[] = {
    {"material", WBM_LUA_AT(wbm_style_gore, material), wbm_lua_read_material},
    {"width", WBM_LUA_AT(wbm_style_gore, width), wbm_lua_read_positive, .required = true},
    {"every", WBM_LUA_AT(wbm_style_gore, every), wbm_lua_read_positive, .required = true},
    {"chevrons", WBM_LUA_AT(wbm_style_gore, chevrons), wbm_lua_read_boolean},
    {0},
};

static const wbm_lua_key head_keys[] = {
    {"model", WBM_LUA_AT(wbm_style_head, model), wbm_lua_read_model, .required = true},
    {"red", WBM_LUA_AT(wbm_style_head, red), wbm_lua_read_model},
    {"amber", WBM_LUA_AT(wbm_style_head, amber), wbm_lua_read_model},
    {"green", WBM_LUA_AT(wbm_style_head, green), wbm_lua_read_model},
    {0},
};

static const wbm_lua_key mast_keys[] = {
    {"pole", WBM_LUA_AT(wbm_style_mast, pole), wbm_lua_read_model, .required = true},
    {"arm", WBM_LUA_AT(wbm_style_mast, arm), wbm_lua_read_model},
    {"height", WBM_LUA_AT(wbm_style_mast, height), wbm_lua_read_positive, .required = true},
    {"lanes", WBM_LUA_AT(wbm_style_mast, lanes), wbm_lua_read_int},
    {"far_side", WBM_LUA_AT(wbm_style_mast, far_side), wbm_lua_read_boolean},
    {0},
};

static const wbm_lua_key heads_keys[] = {
    {"pole", WBM_LUA_AT(wbm_style_heads, pole), wbm_lua_read_model},
    {"height", WBM_LUA_AT(wbm_style_heads, height), wbm_lua_read_positive, .required = true},
    {"spacing", WBM_LUA_AT(wbm_style_heads, spacing), wbm_lua_read_positive},
    {"far_side", WBM_LUA_AT(wbm_style_heads, far_side), wbm_lua_read_boolean},
    {"mast", WBM_LUA_AT(wbm_style_heads, mast), .keys = mast_keys},
    {"cars", WBM_LUA_AT(wbm_style_heads, cars), .keys = head_keys},
    {"left", WBM_LUA_AT(wbm_style_heads, left), .keys = head_keys},
    {"right", WBM_LUA_AT(wbm_style_heads, right), .keys = head_keys},
    {"walkers", WBM_LUA_AT(wbm_style_heads, walkers), .keys = head_keys},
    {0},
};

static const wbm_lua_key keys[] = {
    {"name", WBM_LUA_AT(wbm_junction_style_desc, name), wbm_lua_read_string},
    {"material", WBM_LUA_AT(wbm_junction_style_desc, material), wbm_lua_read_material},
    {"give_way", WBM_LUA_AT(wbm_junction_style_desc, give_way), .keys = approach_keys},
    {"stop", WBM_LUA_AT(wbm_junction_style_desc, stop), .keys = approach_keys},
    {"all_stop", WBM_LUA_AT(wbm_junction_style_desc, all_stop), .keys = approach_keys},
    {"signals", WBM_LUA_AT(wbm_junction_style_desc, signals), .keys = approach_keys},
    {"roundabout", WBM_LUA_AT(wbm_junction_style_desc, roundabout), .keys = approach_keys},
    {"crossing", WBM_LUA_AT(wbm_junction_style_desc, crossing), .keys = crossing_keys},
    {"signal_crossing", WBM_LUA_AT(wbm_junction_style_desc, signal_crossing), .keys = crossing_keys},
    {"cycle_crossing", WBM_LUA_AT(wbm_junction_style_desc, cycle_crossing), .keys = line_keys},
    {"arrows", WBM_LUA_AT(wbm_junction_style_desc, arrows), read_arrows},
    {"gore", WBM_LUA_AT(wbm_junction_style_desc, gore), .keys = gore_keys},
    {"island", WBM_LUA_AT(wbm_junction_style_desc, island), .keys = island_keys},
    {"heads", WBM_LUA_AT(wbm_junction_style_desc, heads), .keys = heads_keys},
    {"setback", WBM_LUA_AT(wbm_junction_style_desc, setback), wbm_lua_read_positive},
    {0},
};

static wbm_lua_object make(wbm_lua_reader *reader, lua_State *L, int table) {
    wbm_junction_style_desc desc = {0};
    wbm_lua_object made = {0};
    wbm_error error;
    wbm_lua_read_desc(reader, L, table, "junction_style", keys, &desc);
    if (!desc.material.id) {
        lua_pushliteral(L, DEFAULT_PAINT);
        wbm_lua_read_material(reader, &desc.material);
        lua_pop(L, 1);
    }
    wbm_lua_try(reader, wbm_junction_style_create(wbm_lua_registry(L), &desc, &made.junction_style, &error), &error);
    return made;
}

static void release(wbm_registry *registry, wbm_lua_object object) {
    (void)registry;
    wbm_junction_style_release(object.junction_style);
}

static const wbm_lua_value_kind kind = {{"junction_style", keys, .nameable = true}, make, release};

void wbm_lua_read_junction_style(wbm_lua_reader *reader, void *out) {
    *(wbm_junction_style **)out = wbm_lua_read_object(reader, &kind).junction_style;
}

static int construct(lua_State *L) { return wbm_lua_construct(L, &kind); }
static int with(lua_State *L) { return wbm_lua_make_variant(L, &kind); }

void wbm_lua_open_junction_style(lua_State *L) {
    wbm_lua_open_value(L, &kind, construct);
    wbm_lua_add_methods(L, &kind.type, (const luaL_Reg[]){{"with", with}, {0}});
}
