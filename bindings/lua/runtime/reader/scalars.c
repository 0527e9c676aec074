#include "runtime/reader/scalars.h"

#include "runtime/access.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"

#include <limits.h>
#include <math.h>
#include <string.h>

void wbm_lua_read_number(wbm_lua_reader *reader, void *out) {
    if (wbm_lua_to_finite(reader->L, -1, out)) return;
    wbm_lua_fail_type(reader, lua_type(reader->L, -1) == LUA_TNUMBER ? "a finite number" : "a number");
}

double wbm_lua_check_number(lua_State *L, int index, const char *what, const char *name) {
    double number = 0;
    if (!wbm_lua_to_finite(L, index, &number)) wbm_lua_check(L, index, what, name, wbm_lua_read_number, &number);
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

void wbm_lua_read_function(wbm_lua_reader *reader, void *out) {
    (void)out;
    if (!lua_isfunction(reader->L, -1)) wbm_lua_fail_type(reader, "a function");
}
