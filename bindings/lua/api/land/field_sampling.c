/* field:at, field:grid, and the buffer that a grid is. */
#include "api/land/field_sampling.h"

#include "api/land/field.h"
#include "api/openers.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/metatable.h"
#include "runtime/values/spec.h"
#include "runtime/values/type.h"

#include <math.h>

/* Samples between two looks at whether the script has been told to stop. */
#define STRIP_SAMPLES ((size_t)1 << 19)
#define CACHE_LINE 64

typedef struct grid {
    size_t columns, rows;
    float *values; /* They follow, from the start of a cache line: a vector that is stored across two is slow. */
} grid;

typedef struct grid_desc {
    wbm_xz origin;
    double cell;
    size_t samples[2];
} grid_desc;

static const wbm_lua_key grid_keys[] = {
    {"origin", WBM_LUA_AT(grid_desc, origin), wbm_lua_read_xz},
    {"cell", WBM_LUA_AT(grid_desc, cell), wbm_lua_read_positive},
    {"samples", WBM_LUA_AT(grid_desc, samples), wbm_lua_read_sample_counts, .required = true},
    {0},
};

static const wbm_lua_type grid_type = {"grid", grid_keys};

void wbm_lua_read_sample_counts(wbm_lua_reader *reader, void *out) {
    double counts[2];
    wbm_lua_read_numbers(reader, "{w, h}", 2, 2, counts);
    for (int i = 0; i < 2; i++) {
        if (counts[i] < 1 || counts[i] != floor(counts[i])) {
            wbm_lua_fail(reader, "must be whole numbers from 1, got %.10g", counts[i]);
        }
    }
    if (counts[0] * counts[1] > WBM_MAX_FIELD_SAMPLES) {
        wbm_lua_fail(reader, "%.10g by %.10g is past the limit of %d in all", counts[0], counts[1],
                     WBM_MAX_FIELD_SAMPLES);
    }
    for (int i = 0; i < 2; i++) ((size_t *)out)[i] = (size_t)counts[i];
}

static const wbm_field *self(lua_State *L) {
    const wbm_field *field = *(wbm_field **)wbm_lua_self(L, &wbm_lua_field_type);
    if (!field) wbm_lua_error(L, "this field was collected");
    return field;
}

static int at(lua_State *L) {
    const wbm_field *field = self(L);
    wbm_xz position;
    position.x = wbm_lua_check_number(L, 2, "field:at", "x");
    position.z = wbm_lua_check_number(L, 3, "field:at", "z");
    float value = 0;
    wbm_error error;
    wbm_lua_raise_if(L, "field:at", wbm_field_at(wbm_lua_context(L), field, position, &value, &error), &error);
    lua_pushnumber(L, value);
    return 1;
}

static int make_grid(lua_State *L) {
    const wbm_field *field = self(L);
    grid_desc desc = {.cell = 1};
    wbm_lua_reader reader;
    wbm_lua_read_desc(&reader, L, 2, "field:grid", grid_keys, &desc);
    const size_t columns = desc.samples[0], rows = desc.samples[1], strip = STRIP_SAMPLES / columns + 1;
    grid *made = wbm_lua_new_unset(L, &grid_type, sizeof(grid) + CACHE_LINE + columns * rows * sizeof(float), 1);
    char *room = (char *)(made + 1);
    *made = (grid){columns, rows, (float *)(void *)(room + -(uintptr_t)room % CACHE_LINE)};

    const wbm_progress progress = wbm_lua_progress(L);
    for (size_t row = 0; row < rows; row += strip) {
        const wbm_field_lattice lattice = {desc.origin, desc.cell, columns, rows - row < strip ? rows - row : strip,
                                           .first_row = (int64_t)row};
        wbm_error error;
        if (row && !progress.report(progress.user, row, rows)) wbm_lua_fail(&reader, "the script was stopped");
        wbm_lua_try(&reader, wbm_field_grid(wbm_lua_context(L), field, &lattice, made->values + row * columns, &error),
                    &error);
    }
    wbm_lua_push_spec(L, 2);
    lua_setiuservalue(L, -2, 1);
    return 1;
}

static size_t check_index(lua_State *L, int argument, const char *name, size_t count) {
    const double index = wbm_lua_check_number(L, argument, "grid:get", name);
    if (index >= 0 && index < (double)count && index == floor(index)) return (size_t)index;
    wbm_lua_error(L, "grid:get: %s: must be a whole number from 0 to %zu, got %.10g", name, count - 1, index);
}

static int get(lua_State *L) {
    const grid *g = wbm_lua_self(L, &grid_type);
    const size_t i = check_index(L, 2, "i", g->columns), j = check_index(L, 3, "j", g->rows);
    lua_pushnumber(L, g->values[j * g->columns + i]);
    return 1;
}

static int bytes(lua_State *L) {
    const grid *g = wbm_lua_self(L, &grid_type);
    lua_pushlstring(L, (const char *)g->values, g->columns * g->rows * sizeof(float));
    return 1;
}

void wbm_lua_open_field_sampling(lua_State *L) {
    wbm_lua_add_methods(L, &wbm_lua_field_type, (const luaL_Reg[]){{"at", at}, {"grid", make_grid}, {0}});
    wbm_lua_add_methods(L, &grid_type, (const luaL_Reg[]){{"get", get}, {"bytes", bytes}, {0}});
}
