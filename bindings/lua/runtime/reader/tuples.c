#include "runtime/reader/tuples.h"

#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/values/vector.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int wbm_lua_read_leading_numbers(wbm_lua_reader *reader, const char *form, int least, int most, double *numbers) {
    lua_State *L = reader->L;
    if (!lua_istable(L, -1)) wbm_lua_fail_type(reader, form);
    int count = 0;
    for (; lua_rawgeti(L, -1, count + 1) != LUA_TNIL; lua_pop(L, 1), count++) {
        if (count == most) {
            wbm_lua_fail(reader, "must be %s, got %zu entries", form, (size_t)lua_rawlen(L, -2));
        }
        if (wbm_lua_to_finite(L, -1, &numbers[count])) continue;
        wbm_lua_enter_index(reader, count + 1);
        wbm_lua_read_number(reader, &numbers[count]);
    }
    lua_pop(L, 1);
    if (count >= least) return count;
    if (lua_rawgeti(L, -1, count + 2) != LUA_TNIL) {
        wbm_lua_enter_index(reader, count + 1);
        wbm_lua_fail(reader, "is nil, which leaves a hole in %s", form);
    }
    lua_pushnil(L);
    if (!count && lua_next(L, -3)) wbm_lua_fail(reader, "must be %s: numbers in order, with no keys", form);
    wbm_lua_fail(reader, "must be %s, got %d number%s", form, count, count == 1 ? "" : "s");
}

int wbm_lua_read_numbers(wbm_lua_reader *reader, const char *form, int least, int most, double *numbers) {
    lua_State *L = reader->L;
    const int count = wbm_lua_read_leading_numbers(reader, form, least, most, numbers);
    int keys = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) keys++;
    if (keys > count) wbm_lua_read_mixed(reader, (const wbm_lua_key[]){{0}}, (size_t)count, NULL);
    return count;
}

/* Gives how many numbers it has. */
static int read_vector(wbm_lua_reader *reader, const char *form, int least, double numbers[3]) {
    const wbm_vec3 *v = wbm_lua_to_vec3(reader->L, -1);
    if (!v) return wbm_lua_read_numbers(reader, form, least, 3, numbers);
    if (!isfinite(v->x) || !isfinite(v->y) || !isfinite(v->z)) {
        wbm_lua_fail(reader, "must be finite, got a vec3 with %s in it",
                     isnan(v->x) || isnan(v->y) || isnan(v->z) ? "NaN" : "infinity");
    }
    numbers[0] = v->x;
    numbers[1] = v->y;
    numbers[2] = v->z;
    return 3;
}

static wbm_vec3 read_three(wbm_lua_reader *reader, const char *form) {
    double numbers[3] = {0};
    read_vector(reader, form, 3, numbers);
    return (wbm_vec3){numbers[0], numbers[1], numbers[2]};
}

void wbm_lua_read_vec3(wbm_lua_reader *reader, void *out) {
    *(wbm_vec3 *)out = read_three(reader, "{x, y, z} or a vec3");
}

void wbm_lua_read_position(wbm_lua_reader *reader, void *out) {
    double numbers[3] = {0};
    const int count = read_vector(reader, "{x, z}, {x, y, z} or a vec3", 2, numbers);
    *(wbm_position *)out = (wbm_position){numbers[0], numbers[count - 1], {count == 3, count == 3 ? numbers[1] : 0}};
}

void wbm_lua_read_xz(wbm_lua_reader *reader, void *out) {
    wbm_position position;
    wbm_lua_read_position(reader, &position);
    *(wbm_xz *)out = (wbm_xz){position.x, position.z};
}

void wbm_lua_read_rotation(wbm_lua_reader *reader, void *out) {
    wbm_vec3 *rotation = out;
    if (lua_type(reader->L, -1) == LUA_TNUMBER) {
        *rotation = (wbm_vec3){0};
        wbm_lua_read_number(reader, &rotation->y);
    } else {
        *rotation = read_three(reader, "a yaw or {x, y, z}");
    }
}

void wbm_lua_read_scale(wbm_lua_reader *reader, void *out) {
    wbm_vec3 *scale = out;
    if (lua_type(reader->L, -1) == LUA_TNUMBER) {
        wbm_lua_read_number(reader, &scale->x);
        scale->y = scale->z = scale->x;
    } else {
        *scale = read_three(reader, "a number or {x, y, z}");
    }
    if (scale->x == 0 || scale->y == 0 || scale->z == 0) wbm_lua_fail(reader, "must not be 0");
}

void wbm_lua_read_area(wbm_lua_reader *reader, void *out) {
    double numbers[4] = {0};
    wbm_lua_read_numbers(reader, "{x0, z0, x1, z1}", 4, 4, numbers);
    const wbm_area area = {numbers[0], numbers[1], numbers[2], numbers[3]};
    if (area.x0 >= area.x1 || area.z0 >= area.z1) {
        wbm_lua_fail(reader, "must be {x0, z0, x1, z1} with x0 < x1 and z0 < z1, got {%.10g, %.10g, %.10g, %.10g}",
                     area.x0, area.z0, area.x1, area.z1);
    }
    *(wbm_area *)out = area;
}

#define COLOR_FORM "\"#rrggbb\" or {r, g, b}"

static wbm_color read_hex_color(wbm_lua_reader *reader) {
    size_t size = 0;
    const char *text = lua_tolstring(reader->L, -1, &size);
    if (size != strlen("#rrggbb") || text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != size - 1) {
        wbm_lua_fail_type(reader, COLOR_FORM);
    }
    const unsigned long bits = strtoul(text + 1, NULL, 16);
    return (wbm_color){(float)(bits >> 16) / 255, (float)(bits >> 8 & 255) / 255, (float)(bits & 255) / 255};
}

void wbm_lua_read_color(wbm_lua_reader *reader, void *out) {
    if (lua_type(reader->L, -1) == LUA_TSTRING) {
        *(wbm_color *)out = read_hex_color(reader);
        return;
    }
    double parts[3] = {0};
    wbm_lua_read_numbers(reader, COLOR_FORM, 3, 3, parts);
    for (int i = 0; i < 3; i++) {
        if (parts[i] >= 0 && parts[i] <= 1) continue;
        wbm_lua_enter_index(reader, i + 1);
        wbm_lua_fail(reader, "must be from 0 to 1, got %.10g%s", parts[i], parts[i] >= 2 ? "; divide it by 255" : "");
    }
    *(wbm_color *)out = (wbm_color){(float)parts[0], (float)parts[1], (float)parts[2]};
}

void wbm_lua_read_optional_color(wbm_lua_reader *reader, void *out) {
    wbm_optional_color *color = out;
    wbm_lua_read_color(reader, &color->value);
    color->set = true;
}

void wbm_lua_read_offset(wbm_lua_reader *reader, void *out) {
    wbm_position position = {0};
    wbm_lua_read_position(reader, &position);
    *(wbm_vec3 *)out = (wbm_vec3){position.x, position.y.set ? position.y.value : 0, position.z};
}

/* A table's position is its leading numbers, or its first entry. Gives how many entries that took. */
static size_t read_point_position(wbm_lua_reader *reader, wbm_position *position) {
    const int first = lua_rawgeti(reader->L, -1, 1);
    const bool nested = (first == LUA_TUSERDATA || first == LUA_TTABLE) && lua_rawlen(reader->L, -2) == 1;
    if (nested) wbm_lua_read_position(reader, position);
    lua_pop(reader->L, 1);
    if (nested) return 1;
    double at[3];
    const int count = wbm_lua_read_leading_numbers(reader, "{x, z} or {x, y, z}", 2, 3, at);
    *position = (wbm_position){at[0], at[count - 1], {count == 3, count == 3 ? at[1] : 0}};
    return (size_t)count;
}

void wbm_lua_read_keyed_position(wbm_lua_reader *reader, const wbm_lua_key *keys, wbm_position *position, void *out) {
    if (lua_istable(reader->L, -1))
        wbm_lua_read_mixed(reader, keys, read_point_position(reader, position), out);
    else
        wbm_lua_read_position(reader, position);
}
