/* A WHICH is a section, a text or a number. Tables that have them as keys become lists, in an order of their own. */
#include "api/roads/side_edit.h"

#include "api/roads/section.h"
#include "runtime/reader/scalars.h"
#include "runtime/values/names.h"

#include <stdlib.h>
#include <string.h>

/* Whether the text on top is a name such as "stock:kerb", which stands for a section here as anywhere. */
static bool is_defined(lua_State *L) {
    wbm_lua_push_current(L, lua_gettop(L));
    const bool is_known = !lua_isnil(L, -1);
    lua_pop(L, 1);
    return is_known || wbm_lua_is_stock_name(lua_tostring(L, -1));
}

static void read_selector(wbm_lua_reader *reader, void *out) {
    wbm_selector *which = out;
    switch (lua_type(reader->L, -1)) {
    case LUA_TNUMBER: wbm_lua_read_optional(reader, &which->number); break;
    case LUA_TSTRING:
        if (is_defined(reader->L))
            wbm_lua_read_section(reader, (void *)&which->section);
        else
            wbm_lua_read_string(reader, (void *)&which->name);
        break;
    case LUA_TUSERDATA: wbm_lua_read_section(reader, (void *)&which->section); break;
    default: wbm_lua_fail_type(reader, "a section, its name, its role or its number");
    }
}

static const char *name_of(const wbm_selector *which) {
    return which->section ? wbm_section_name(which->section) : which->name ? which->name : "";
}

static int compare_selectors(const void *first, const void *second) {
    const wbm_selector *a = first, *b = second;
    const int order = strcmp(name_of(a), name_of(b));
    return order ? order : (a->number.value > b->number.value) - (a->number.value < b->number.value);
}

/* A list of items that each start with a selector, and have their value `offset` bytes in. */
typedef struct selector_map {
    const char *form;
    size_t item_size, offset;
    wbm_lua_read_fn *read;
} selector_map;

static void *read_map(wbm_lua_reader *reader, const selector_map *map, size_t *count) {
    lua_State *L = reader->L;
    if (!lua_istable(L, -1)) wbm_lua_fail_type(reader, map->form);
    *count = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (++*count > WBM_MAX_EDIT_ITEMS)
            wbm_lua_fail(reader, "has more entries than the limit of %d", WBM_MAX_EDIT_ITEMS);
    }
    char *items = wbm_lua_scratch(reader, *count, map->item_size), *item = items;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1), item += map->item_size) {
        const wbm_selector *which = (wbm_selector *)(void *)item;
        lua_pushvalue(L, -2);
        read_selector(reader, item);
        lua_pop(L, 1);
        if (lua_isinteger(L, -2))
            wbm_lua_enter_index(reader, lua_tointeger(L, -2));
        else
            wbm_lua_enter_key(reader, *name_of(which) ? name_of(which) : "?");
        map->read(reader, item + map->offset);
        wbm_lua_leave(reader);
    }
    if (*count) qsort(items, *count, map->item_size, compare_selectors);
    return items;
}

void wbm_lua_read_widths(wbm_lua_reader *reader, void *out) {
    static const selector_map map = {"{ [section, name, role or number] = metres }", sizeof(wbm_section_width_desc),
                                     offsetof(wbm_section_width_desc, width), wbm_lua_read_number};
    wbm_widths *widths = out;
    widths->items = read_map(reader, &map, &widths->count);
}

void wbm_lua_read_side_widths(wbm_lua_reader *reader, void *out) {
    static const wbm_lua_key keys[] = {{"widths", .read = wbm_lua_read_widths}, {0}};
    wbm_lua_read_table(reader, keys, out);
}

static void read_replacements(wbm_lua_reader *reader, void *out) {
    static const selector_map map = {"{ [section, name, role or number] = section }", sizeof(wbm_replacement),
                                     offsetof(wbm_replacement, section), wbm_lua_read_section};
    wbm_side_edit *edit = out;
    edit->replace = read_map(reader, &map, &edit->replace_count);
}

const wbm_lua_key wbm_lua_side_edit_keys[] = {
    {"insert", WBM_LUA_AT(wbm_side_edit, insert), wbm_lua_read_section},
    {"after", WBM_LUA_AT(wbm_side_edit, after), read_selector},
    {"remove", WBM_LUA_AT(wbm_side_edit, remove), read_selector},
    {"replace", .read = read_replacements},
    {"widths", WBM_LUA_AT(wbm_side_edit, widths), wbm_lua_read_widths},
    {0},
};
