/* The read functions for plain values: numbers, words, vectors, colours and lights. */
#include "host.h"
#include "wayberm/spelling.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool to_finite(lua_State *L, int index, double *number) {
    if (lua_type(L, index) != LUA_TNUMBER) return false;
    *number = lua_tonumber(L, index);
    return isfinite(*number);
}

void wbm_lua_read_number(wbm_lua_reader *reader, void *out) {
    if (to_finite(reader->L, -1, out)) return;
    wbm_lua_fail_type(reader, lua_type(reader->L, -1) == LUA_TNUMBER ? "a finite number" : "a number");
}

double wbm_lua_check_number(lua_State *L, int index, const char *what, const char *name) {
    double number = 0;
    if (!to_finite(L, index, &number)) wbm_lua_check(L, index, what, name, wbm_lua_read_number, &number);
    return number;
}

void wbm_lua_read_positive(wbm_lua_reader *reader, void *out) {
    wbm_lua_read_number(reader, out);
    if (*(double *)out <= 0) wbm_lua_fail_type(reader, "above 0");
}

void wbm_lua_read_optional(wbm_lua_reader *reader, void *out) {
    wbm_optional *optional = out;
    wbm_lua_read_number(reader, &optional->value);
    optional->set = true;
}

static lua_Integer read_whole(wbm_lua_reader *reader, lua_Integer limit) {
    double number = 0;
    int is_whole = 0;
    wbm_lua_read_number(reader, &number);
    const lua_Integer whole = lua_tointegerx(reader->L, -1, &is_whole);
    if (number != floor(number)) wbm_lua_fail_type(reader, "a whole number");
    if (!is_whole || whole > limit || whole < -limit - 1) {
        wbm_lua_fail(reader, "%.10g is past the limit of %lld", number, (long long)(number < 0 ? -limit - 1 : limit));
    }
    return whole;
}

void wbm_lua_read_int(wbm_lua_reader *reader, void *out) { *(int *)out = (int)read_whole(reader, INT_MAX); }
void wbm_lua_read_seed(wbm_lua_reader *reader, void *out) {
    *(uint64_t *)out = (uint64_t)read_whole(reader, LUA_MAXINTEGER);
}

static bool read_truth(wbm_lua_reader *reader) {
    if (!lua_isboolean(reader->L, -1)) wbm_lua_fail_type(reader, "true or false");
    return lua_toboolean(reader->L, -1);
}

void wbm_lua_read_boolean(wbm_lua_reader *reader, void *out) { *(bool *)out = read_truth(reader); }
void wbm_lua_read_negated(wbm_lua_reader *reader, void *out) { *(bool *)out = !read_truth(reader); }

void wbm_lua_read_optional_flag(wbm_lua_reader *reader, void *out) {
    *(wbm_optional_bool *)out = (wbm_optional_bool)WBM_SOME(read_truth(reader));
}

void wbm_lua_read_limit_or_never(wbm_lua_reader *reader, void *out) {
    if (lua_type(reader->L, -1) == LUA_TNUMBER) {
        wbm_lua_read_optional(reader, out);
    } else if (lua_isboolean(reader->L, -1) && !lua_toboolean(reader->L, -1)) {
        *(wbm_optional *)out = (wbm_optional)WBM_SOME(WBM_NEVER);
    } else {
        wbm_lua_fail_type(reader, "a number or false");
    }
}

void wbm_lua_read_string(wbm_lua_reader *reader, void *out) {
    if (lua_type(reader->L, -1) != LUA_TSTRING) wbm_lua_fail_type(reader, "a string");
    size_t size = 0;
    const char *text = lua_tolstring(reader->L, -1, &size);
    if (strlen(text) != size) wbm_lua_fail(reader, "must not have a zero byte in it");
    lua_pushvalue(reader->L, -1);
    wbm_lua_keep(reader);
    *(const char **)out = text;
}

void wbm_lua_read_path(wbm_lua_reader *reader, void *out) {
    const char *name = NULL;
    wbm_lua_read_string(reader, (void *)&name);
    if (!name[0]) wbm_lua_fail_type(reader, "a file name");
    if (!reader->file) {
        reader->file = wbm_lua_push_path(reader->L, name);
        wbm_lua_keep(reader);
    }
    wbm_error error;
    wbm_lua_try(reader, wbm_lua_check_access(reader->L, reader->file, &error), &error);
    *(const char **)out = reader->file;
}

int wbm_lua_read_word(wbm_lua_reader *reader, const char *const *words) {
    lua_State *L = reader->L;
    const int value = lua_gettop(L);
    wbm_guess guess = {.word = lua_type(L, value) == LUA_TSTRING ? lua_tostring(L, value) : ""};
    for (int i = 0; words[i]; i++) {
        if (words[i][0] && strcmp(words[i], guess.word) == 0) return i;
    }
    lua_pushliteral(L, "");
    for (int i = 0; words[i]; i++) {
        if (!words[i][0]) continue;
        wbm_guess_offer(&guess, words[i]);
        lua_pushfstring(L, "%s\"%s\"", !lua_rawlen(L, -1) ? "" : words[i + 1] ? ", " : " or ", words[i]);
        lua_concat(L, 2);
    }
    const char *choices = lua_tostring(L, -1), *got = wbm_lua_push_description(L, value);
    wbm_lua_fail(reader, "must be %s, got %s%s", choices, got, wbm_lua_push_suggestion(L, guess.best));
}

int wbm_lua_read_leading_numbers(wbm_lua_reader *reader, const char *form, int least, int most, double *numbers) {
    lua_State *L = reader->L;
    if (!lua_istable(L, -1)) wbm_lua_fail_type(reader, form);
    int count = 0;
    for (; lua_rawgeti(L, -1, count + 1) != LUA_TNIL; lua_pop(L, 1), count++) {
        if (count == most) {
            wbm_lua_fail(reader, "must be %s, got %zu entries", form, (size_t)lua_rawlen(L, -2));
        }
        if (to_finite(L, -1, &numbers[count])) continue;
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
    const wbm_vec3 *v = wbm_lua_test_vec3(reader->L, -1);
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

void wbm_lua_read_light(wbm_lua_reader *reader, void *out) {
    static const wbm_lua_key keys[] = {
        {"color", WBM_LUA_AT(wbm_light_desc, color), wbm_lua_read_optional_color},
        {"intensity", WBM_LUA_AT(wbm_light_desc, intensity), wbm_lua_read_optional},
        {"range", WBM_LUA_AT(wbm_light_desc, range), wbm_lua_read_positive},
        {"at", WBM_LUA_AT(wbm_light_desc, at), wbm_lua_read_vec3},
        {"angle", WBM_LUA_AT(wbm_light_desc, angle), wbm_lua_read_positive},
        {"direction", WBM_LUA_AT(wbm_light_desc, direction), wbm_lua_read_vec3},
        {0},
    };
    wbm_lua_read_table(reader, keys, out);
}
