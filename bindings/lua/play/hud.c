/* wb.hud: text, rectangles and lines over the picture. */
#include "play/openers.h"
#include "play/ui.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"

#include <lauxlib.h>
#include <string.h>

#define MAX_ITEMS 100000 /* In one frame. */
#define MAX_TEXT_BYTES 65536
#define MAX_TEXT_SIZE 1024.0
#define MAX_PIXEL 1e6
#define DEFAULT_TEXT_SIZE 18.0

typedef struct item_keys {
    wbm_overlay_item item;
    int align; /* Halves of its width. */
} item_keys;

static void read_pixel(wbm_lua_reader *reader, void *out) {
    double numbers[2];
    wbm_lua_read_numbers(reader, "{x, y}", 2, 2, numbers);
    for (int i = 0; i < 2; i++)
        numbers[i] = numbers[i] < -MAX_PIXEL ? -MAX_PIXEL : numbers[i] > MAX_PIXEL ? MAX_PIXEL : numbers[i];
    *(wbm_pixel *)out = (wbm_pixel){numbers[0], numbers[1]};
}

static void read_size(wbm_lua_reader *reader, void *out) {
    double *size = out;
    wbm_lua_read_positive(reader, size);
    if (*size > MAX_TEXT_SIZE) wbm_lua_fail(reader, "%.10g is past the limit of %g", *size, MAX_TEXT_SIZE);
}

static void read_opacity(wbm_lua_reader *reader, void *out) {
    wbm_optional *opacity = out;
    wbm_lua_read_optional(reader, opacity);
    if (opacity->value < 0 || opacity->value > 1)
        wbm_lua_fail(reader, "must be from 0 to 1, got %.10g", opacity->value);
}

/* Keeps the text until the next frame. */
static void read_text(wbm_lua_reader *reader, void *out) {
    lua_State *L = reader->L;
    if (!lua_isstring(L, -1)) wbm_lua_fail_type(reader, "a string or a number");
    const wbm_lua_ui *ui = wbm_lua_push_ui(L);
    lua_getiuservalue(L, -1, WBM_UI_TEXTS);
    size_t size = 0;
    *(const char **)out = luaL_tolstring(L, -3, &size);
    if (size > MAX_TEXT_BYTES) wbm_lua_fail(reader, "%zu bytes are past the limit of %d", size, MAX_TEXT_BYTES);
    lua_rawseti(L, -2, (lua_Integer)ui->hud_count + 1);
    lua_pop(L, 2);
}

static item_keys read_item(lua_State *L, const char *what, const wbm_lua_key *keys, wbm_overlay_item defaults) {
    item_keys read = {defaults};
    wbm_lua_reader reader;
    read.item.color = (wbm_color){1, 1, 1};
    wbm_lua_check_one_table(L, 1, what);
    wbm_lua_read_desc(&reader, L, 1, what, keys, &read);
    if (!wbm_lua_ui_of(L)->drawing) {
        wbm_lua_error(L, "%s: works only while drawing, within world:on(\"draw\", function() ... end)", what);
    }
    return read;
}

static int add(lua_State *L, wbm_overlay_item item) {
    wbm_lua_ui *ui = wbm_lua_push_ui(L);
    if (ui->hud_count == MAX_ITEMS) wbm_lua_error(L, "hud: one more item is past the limit of %d a frame", MAX_ITEMS);
    if (ui->hud_count == ui->hud_capacity) {
        const size_t capacity = 2 * ui->hud_capacity + 16;
        wbm_overlay_item *grown = lua_newuserdatauv(L, capacity * sizeof item, 0);
        if (ui->hud_count) memcpy(grown, ui->hud, ui->hud_count * sizeof item);
        lua_setiuservalue(L, -2, WBM_UI_HUD);
        ui->hud = grown;
        ui->hud_capacity = capacity;
    }
    ui->hud[ui->hud_count++] = item;
    return 0;
}

#define COLOR_KEYS                                                                                                     \
    {"color", WBM_LUA_AT(item_keys, item.color), wbm_lua_read_color}, {                                                \
        "opacity", WBM_LUA_AT(item_keys, item.opacity), read_opacity                                                   \
    }

static int text(lua_State *L) {
    static const char *const alignments[] = {"left", "center", "right", NULL};
    static const wbm_lua_key keys[] = {
        {"at", WBM_LUA_AT(item_keys, item.a), read_pixel, .required = true},
        {"text", WBM_LUA_AT(item_keys, item.text), read_text, .required = true},
        {"size", WBM_LUA_AT(item_keys, item.size), read_size},
        {"align", WBM_LUA_AT(item_keys, align), .words = alignments},
        COLOR_KEYS,
        {0},
    };
    item_keys read =
        read_item(L, "hud.text", keys, (wbm_overlay_item){WBM_OVERLAY_TEXT, .size = DEFAULT_TEXT_SIZE, .shadow = true});
    read.item.a.x -= wbm_text_extent(read.item.text, read.item.size).x * read.align / 2;
    return add(L, read.item);
}

static int rect(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"at", WBM_LUA_AT(item_keys, item.a), read_pixel, .required = true},
        {"size", WBM_LUA_AT(item_keys, item.b), read_pixel, .required = true},
        COLOR_KEYS,
        {0},
    };
    wbm_overlay_item item = read_item(L, "hud.rect", keys, (wbm_overlay_item){WBM_OVERLAY_RECT}).item;
    item.b = (wbm_pixel){item.a.x + item.b.x, item.a.y + item.b.y};
    return add(L, item);
}

static int line(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"from", WBM_LUA_AT(item_keys, item.a), read_pixel, .required = true},
        {"to", WBM_LUA_AT(item_keys, item.b), read_pixel, .required = true},
        {"width", WBM_LUA_AT(item_keys, item.size), read_size},
        COLOR_KEYS,
        {0},
    };
    return add(L, read_item(L, "hud.line", keys, (wbm_overlay_item){WBM_OVERLAY_LINE}).item);
}

static int size(lua_State *L) {
    const wbm_screen *screen = &wbm_lua_ui_of(L)->screen;
    lua_pushnumber(L, screen->width);
    lua_pushnumber(L, screen->height);
    return 2;
}

void wbm_lua_open_hud(lua_State *L) {
    lua_newtable(L);
    luaL_setfuncs(L, (const luaL_Reg[]){{"text", text}, {"rect", rect}, {"line", line}, {"size", size}, {0}}, 0);
    lua_setfield(L, -2, "hud");
}
