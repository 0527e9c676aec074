/* The functions of `string` that can take for ever in C. A search that might first has a dry run within the budgets.
 * Lua then does it again, so every result is Lua's own. */
#include "sandbox/patterns.h"
#include "sandbox/wrappers.h"

#include <ctype.h>
#include <limits.h>
#include <lualib.h>
#include <string.h>

/* A search that cannot take more steps than this, a few hundredths of a second, has no dry run. */
#define HARMLESS_STEPS 2e7

static bool is_harmless(size_t text_size, const char *pattern, size_t pattern_size) {
    double steps = ((double)text_size + 1) * (double)pattern_size;
    for (size_t i = 0; i < pattern_size && steps <= HARMLESS_STEPS; i++) {
        const bool scans = pattern[i] == '%' && (pattern[i + 1] == 'b' || isdigit((unsigned char)pattern[i + 1]));
        if (scans || pattern[i] == '*' || pattern[i] == '+' || pattern[i] == '-') steps *= (double)text_size + 1;
        if (pattern[i] == '?') steps *= 2;
    }
    return steps <= HARMLESS_STEPS;
}

static bool has_special_letter(const char *pattern, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (pattern[i] && strchr("^$*+?.([%-", pattern[i])) return true;
    }
    return false;
}

/* A bad argument is left for Lua to refuse, so that of several it names the same. */
static lua_Integer integer_or(lua_State *L, int index, lua_Integer fallback) {
    int is_integer = 0;
    const lua_Integer integer = lua_tointegerx(L, index, &is_integer);
    return is_integer ? integer : fallback;
}

/* `from` is as the script gave it. */
static int dry_run(lua_State *L, lua_Integer from, wbm_search search) {
    search.text = luaL_checklstring(L, 1, &search.size);
    search.pattern = luaL_checklstring(L, 2, &search.pattern_size);
    const lua_Integer size = (lua_Integer)search.size;
    search.from = (size_t)(from > 0 ? from - 1 : from == 0 || from < -size ? 0 : size + from);
    if (search.from <= search.size && !is_harmless(search.size, search.pattern, search.pattern_size)) {
        wbm_search_count(L, &search);
    }
    return wbm_lua_call_wrapped(L);
}

static int find(lua_State *L) {
    size_t size = 0;
    const char *pattern = lua_tolstring(L, 2, &size);
    const bool is_plain = lua_toboolean(L, 4) || !pattern || !has_special_letter(pattern, size);
    return dry_run(L, integer_or(L, 3, 1), (wbm_search){.most = 1, .may_anchor = true, .is_plain = is_plain});
}

static int match(lua_State *L) { return dry_run(L, integer_or(L, 3, 1), (wbm_search){.most = 1, .may_anchor = true}); }
static int gmatch(lua_State *L) { return dry_run(L, integer_or(L, 3, 1), (wbm_search){.most = LUA_MAXINTEGER}); }

static int gsub(lua_State *L) {
    return dry_run(L, 1, (wbm_search){.most = integer_or(L, 4, LUA_MAXINTEGER), .may_anchor = true});
}

/* Lua copies one piece at a time, for seconds, or for ever if the piece is empty. Doubling is as quick as memory. */
static int repeat(lua_State *L) {
    size_t size = 0, gap = 0;
    const char *text = luaL_checklstring(L, 1, &size);
    const lua_Integer count = luaL_checkinteger(L, 2);
    const char *separator = luaL_optlstring(L, 3, "", &gap);
    /* Lua has its own say on a result past INT_MAX bytes. */
    if (count < 2 || (double)(size + gap) * (double)count > INT_MAX) return wbm_lua_call_wrapped(L);
    const size_t total = (size + gap) * (size_t)count - gap;
    luaL_Buffer result;
    char *bytes = luaL_buffinitsize(L, &result, total);
    memcpy(bytes, text, size);
    memcpy(bytes + size, separator, gap);
    for (size_t done = size + gap; done < total; done *= 2)
        memcpy(bytes + done, bytes, done < total - done ? done : total - done);
    luaL_pushresultsize(&result, total);
    return 1;
}

void wbm_lua_guard_strings(lua_State *L) {
    static const luaL_Reg guards[] = {{"find", find}, {"match", match}, {"gmatch", gmatch},
                                      {"gsub", gsub}, {"rep", repeat},  {0}};
    wbm_lua_wrap(L, LUA_STRLIBNAME, guards);
}
