#include "api/decor/stencil.h"

#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/errors/raise.h"
#include "runtime/mods/libraries.h"
#include "runtime/module.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/text_order.h"
#include "runtime/values/metatable.h"
#include "wayberm/utf8.h"

#include <stdlib.h>
#include <string.h>

/* Roughly what a stencil holds outside Lua, in bytes. */
#define STENCIL_BYTES 2048
#define MAX_LISTED_NAMES 64

static const wbm_lua_type stencil_type = {"stencil"};

static int release(lua_State *L) {
    wbm_stencil **held = (wbm_stencil **)lua_touserdata(L, 1);
    wbm_stencil_release(*held);
    *held = NULL;
    return 0;
}

/* Pushes the table of the stencils that have been made, by their shapes. */
static void push_cache(lua_State *L) {
    static const char key;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &key) != LUA_TNIL) return;
    lua_pop(L, 1);
    wbm_lua_add_methods(L, &stencil_type, (const luaL_Reg[]){{"__gc", release}, {0}});
    wbm_lua_new_weak_table(L, "k");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &key);
}

/* Pushes a value that will release what is stored in it. */
static wbm_stencil **push_holder(lua_State *L) {
    push_cache(L);
    lua_pop(L, 1);
    wbm_lua_add_pressure(L, STENCIL_BYTES);
    return (wbm_stencil **)wbm_lua_new(L, &stencil_type, sizeof(wbm_stencil *), 0);
}

static void read_point(wbm_lua_reader *reader, void *out) {
    double numbers[2] = {0};
    wbm_lua_read_numbers(reader, "{x, y}", 2, 2, numbers);
    *(wbm_stencil_point *)out = (wbm_stencil_point){numbers[0], numbers[1]};
}

static void read_scale(wbm_lua_reader *reader, void *out) {
    const wbm_stencil_point *scale = out;
    read_point(reader, out);
    if (scale->x == 0 || scale->y == 0) wbm_lua_fail(reader, "must not be 0");
}

static void read_outline(wbm_lua_reader *reader, void *out) {
    wbm_stencil_outline *outline = out;
    outline->points =
        wbm_lua_read_list(reader, read_point, sizeof *outline->points, WBM_MAX_STENCIL_POINTS, &outline->point_count);
}

static const wbm_lua_key stroke_keys[] = {
    {"points", WBM_LUA_LIST(wbm_stencil_stroke, points, point_count, WBM_MAX_STENCIL_POINTS), .read = read_point,
     .required = true},
    {"width", WBM_LUA_AT(wbm_stencil_stroke, width), wbm_lua_read_positive, .required = true},
    {"closed", WBM_LUA_AT(wbm_stencil_stroke, closed), wbm_lua_read_boolean},
    {0},
};

static const wbm_lua_key shape_keys[] = {
    {"outlines", WBM_LUA_LIST(wbm_stencil_desc, outlines, outline_count, WBM_MAX_STENCIL_POINTS), .read = read_outline},
    {"strokes", WBM_LUA_LIST(wbm_stencil_desc, strokes, stroke_count, WBM_MAX_STENCIL_POINTS), .keys = stroke_keys},
    {"holes", WBM_LUA_LIST(wbm_stencil_desc, holes, hole_count, WBM_MAX_STENCIL_POINTS), .read = read_outline},
    {"scale", WBM_LUA_AT(wbm_stencil_desc, scale), read_scale},
    {0},
};

/* Pushes the holder of a stencil of the shape on top. */
static void push_stencil(wbm_lua_reader *reader) {
    wbm_stencil_desc desc = {0};
    wbm_error error;
    wbm_lua_read_table(reader, shape_keys, &desc);
    wbm_stencil **held = push_holder(reader->L);
    wbm_lua_try(reader, wbm_stencil_create(wbm_lua_registry(reader->L), &desc, held, &error), &error);
}

/* Pops a holder, and keeps it. */
static wbm_stencil *keep_stencil(wbm_lua_reader *reader) {
    wbm_stencil *stencil = *(wbm_stencil **)lua_touserdata(reader->L, -1);
    wbm_lua_keep(reader);
    return stencil;
}

/* For a shape of the library, on top, which is read only once. Errors call it `name`. */
static wbm_stencil *read_shared_shape(wbm_lua_reader *reader, const char *name) {
    lua_State *L = reader->L;
    const int shape = lua_gettop(L), cache = shape + 1;
    push_cache(L);
    lua_pushvalue(L, shape);
    if (lua_rawget(L, cache) == LUA_TNIL) {
        wbm_lua_enter_key(reader, lua_pushfstring(L, "[\"%s\"]", name));
        lua_pushvalue(L, shape);
        push_stencil(reader);
        wbm_lua_leave(reader);
        lua_pushvalue(L, shape);
        lua_pushvalue(L, -2);
        lua_rawset(L, cache);
    }
    wbm_stencil *stencil = keep_stencil(reader);
    lua_settop(L, shape);
    return stencil;
}

/* Pushes a field of `wayberm.paint`, and gives its place on the stack. */
static int push_from_library(wbm_lua_reader *reader, const char *field, int type) {
    lua_State *L = reader->L;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (!wbm_lua_push_preloaded(L, "wayberm.paint") || !lua_istable(L, -1) || lua_getfield(L, -1, field) != type)
        wbm_lua_fail(reader, "require(\"wayberm.paint\").%s must be a %s", field, lua_typename(L, type));
    lua_remove(L, -2);
    return lua_gettop(L);
}

/* Pushes and gives the names in a table, in order. */
static const char *push_names(lua_State *L, int table) {
    const char *names[MAX_LISTED_NAMES];
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING && count < MAX_LISTED_NAMES) names[count++] = lua_tostring(L, -2);
    }
    wbm_lua_sort_texts((void *)names, count);
    lua_pushliteral(L, "");
    for (size_t i = 0; i < count; i++) {
        lua_pushfstring(L, "%s\"%s\"", i ? ", " : "", names[i]);
        lua_concat(L, 2);
    }
    return lua_tostring(L, -1);
}

_Noreturn static void fail_unknown_symbol(wbm_lua_reader *reader, const char *name, const char *word) {
    lua_State *L = reader->L;
    const int symbols = push_from_library(reader, "symbols", LUA_TTABLE);
    const int arrows = push_from_library(reader, "arrows", LUA_TTABLE);
    wbm_guess whole = {.word = name}, part = {.word = word};
    wbm_lua_offer_keys(L, symbols, &whole);
    wbm_lua_offer_keys(L, arrows, &part);
    if (whole.best || part.best) {
        wbm_lua_fail(reader, "unknown symbol \"%.128s\"%s", whole.best ? name : word,
                     wbm_lua_push_suggestion(L, whole.best ? whole.best : part.best));
    }
    const char *others = push_names(L, symbols);
    wbm_lua_fail(reader, "unknown symbol \"%.128s\"; an arrow joins any of %s with spaces, and the others are %s", name,
                 push_names(L, arrows), others);
}

wbm_stencil *wbm_lua_read_symbol(wbm_lua_reader *reader, const char *drive_on) {
    lua_State *L = reader->L;
    if (lua_istable(L, -1)) {
        push_stencil(reader);
        return keep_stencil(reader);
    }
    if (lua_type(L, -1) != LUA_TSTRING) wbm_lua_fail_type(reader, "the name of a symbol, or a shape");
    const int top = lua_gettop(L);
    const char *name = NULL;
    wbm_lua_read_string(reader, (void *)&name);
    push_from_library(reader, "symbol", LUA_TFUNCTION);
    lua_pushvalue(L, top);
    lua_pushstring(L, drive_on);
    lua_call(L, 2, 2);
    if (lua_isnil(L, -2)) fail_unknown_symbol(reader, name, lua_isstring(L, -1) ? lua_tostring(L, -1) : name);
    lua_pop(L, 1);
    wbm_stencil *stencil = read_shared_shape(reader, name);
    lua_settop(L, top);
    return stencil;
}

/* Lists the library's letter for each character that has one. The core tells of the others. */
static void find_letters(wbm_lua_reader *reader, wbm_lettering_desc *desc, wbm_letter letters[WBM_MAX_PAINT_TEXT]) {
    lua_State *L = reader->L;
    const int table = push_from_library(reader, "letters", LUA_TTABLE);
    const size_t length = strlen(desc->text);
    desc->letters = letters;
    for (size_t at = 0, size = 0; at < length && desc->letter_count < WBM_MAX_PAINT_TEXT; at += size) {
        uint32_t character = 0;
        size = wbm_utf8_read(desc->text + at, length - at, &character);
        if (!size) break;
        const char *bytes = lua_pushlstring(L, desc->text + at, size);
        if (lua_getfield(L, table, bytes) != LUA_TNIL)
            letters[desc->letter_count++] = (wbm_letter){character, read_shared_shape(reader, bytes)};
        lua_settop(L, table);
    }
    lua_settop(L, table - 1);
}

void wbm_lua_read_painted_text(wbm_lua_reader *reader, void *out) {
    static const wbm_lua_key lettering_keys[] = {
        {"gap", WBM_LUA_AT(wbm_lettering_desc, gap), wbm_lua_read_number, .required = true},
        {"space", WBM_LUA_AT(wbm_lettering_desc, space), wbm_lua_read_number, .required = true},
        {"line_height", WBM_LUA_AT(wbm_lettering_desc, line_height), wbm_lua_read_positive, .required = true},
        {0},
    };
    lua_State *L = reader->L;
    wbm_lettering_desc desc = {0};
    wbm_letter letters[WBM_MAX_PAINT_TEXT];
    wbm_error error;
    wbm_lua_read_string(reader, (void *)&desc.text);
    push_from_library(reader, "lettering", LUA_TTABLE);
    wbm_lua_enter_key(reader, "lettering");
    wbm_lua_read_table(reader, lettering_keys, &desc);
    wbm_lua_leave(reader);
    lua_pop(L, 1);
    find_letters(reader, &desc, letters);
    wbm_stencil **held = push_holder(L);
    if (wbm_stencil_create_text(wbm_lua_registry(L), &desc, held, &error) != WBM_OK) {
        if (strstr(error.message, "has no shape"))
            wbm_lua_fail(reader, "%s; require(\"wayberm.paint\").letters takes more", error.message);
        /* The reader's path has the key already. */
        if (strcmp(error.path, "text") == 0) error.path[0] = '\0';
        wbm_lua_try(reader, error.status, &error);
    }
    *(wbm_stencil **)out = keep_stencil(reader);
}

void wbm_lua_read_fill(wbm_lua_reader *reader, void *out) {
    static const char *const patterns[] = {"solid", "bars", "chevrons", "grid", NULL};
    static const wbm_lua_key keys[] = {
        {"pattern", WBM_LUA_AT(wbm_fill_desc, pattern), .words = patterns, .required = true},
        {"width", WBM_LUA_AT(wbm_fill_desc, width), wbm_lua_read_positive},
        {"spacing", WBM_LUA_AT(wbm_fill_desc, spacing), wbm_lua_read_positive},
        {"angle", WBM_LUA_AT(wbm_fill_desc, angle), wbm_lua_read_number},
        {"border", WBM_LUA_AT(wbm_fill_desc, border), wbm_lua_read_number},
        {0},
    };
    lua_State *L = reader->L;
    const int top = lua_gettop(L);
    if (lua_type(L, top) == LUA_TSTRING) {
        const char *name = NULL;
        wbm_lua_read_string(reader, (void *)&name);
        const int fills = push_from_library(reader, "fills", LUA_TTABLE);
        if (lua_getfield(L, fills, name) == LUA_TNIL) {
            wbm_guess guess = {.word = name};
            wbm_lua_offer_keys(L, fills, &guess);
            const char *names = push_names(L, fills);
            wbm_lua_fail(reader, "must be one of %s, got \"%.128s\"%s", names, name,
                         wbm_lua_push_suggestion(L, guess.best));
        }
    } else if (!lua_istable(L, top)) {
        wbm_lua_fail_type(reader, "the name of a fill, or a table");
    }
    wbm_lua_read_table(reader, keys, out);
    lua_settop(L, top);
}
