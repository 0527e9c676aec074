/* The sandbox gives a search a dry run to bound its time, which holds only if it takes the same way as Lua. */
#include "sandbox/patterns.h"
#include "scenes.h"
#include "support/dice.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

static void roll_text(dice *from, const char *const *pieces, size_t piece_count, size_t most, char text[128]) {
    text[0] = '\0';
    for (size_t count = roll_below(from, most + 1); count > 0; count--) {
        snprintf(text + strlen(text), 128 - strlen(text), "%s", pieces[roll_below(from, piece_count)]);
    }
}

static void it_finds_as_many_matches_as_lua_and_the_same_faults(void **state) {
    static const char *const letters[] = {"a", "a", "b", "(", ")", "1", " ", "-", "]", "A", "\xe9"};
    static const char *const items[] = {"a",  "a",  "b",  ".",   "*",    "+",      "-",      "?",     "(",    ")",
                                        "()", "%1", "%2", "%a",  "%D",   "%s",     "%b()",   "%f[a]", "%f",   "%b",
                                        "^",  "$",  "%",  "[",   "]",    "[a-b]",  "[^%d]",  "[]]",   "[a-]", "(a*)",
                                        "%(", "%u", "%z", "(.)", "%baa", "%f[%W]", "[%]-a]", "%0"};
    stage *on = *state;
    on->desc.trusted = true;
    assert_runs(on, "function count(text, pattern) return select(2, text:gsub(pattern, '')) end");
    lua_State *L = wbm_script_lua(on->script);
    dice from = {1};
    int matched = 0, faulty = 0;
    for (int trial = 0; trial < 40000; trial++, lua_settop(L, 0)) {
        char text[128], pattern[128];
        roll_text(&from, letters, sizeof letters / sizeof *letters, 12, text);
        roll_text(&from, items, sizeof items / sizeof *items, 5, pattern);
        lua_getglobal(L, "count");
        lua_pushstring(L, text);
        lua_pushstring(L, pattern);
        const lua_Integer wanted = lua_pcall(L, 2, 1, 0) == LUA_OK ? lua_tointeger(L, -1) : -1;
        const wbm_search search = {text, pattern, strlen(text), strlen(pattern), .most = 99, .may_anchor = true};
        const lua_Integer got = wbm_search_count(L, &search);
        if (got != wanted) fail_msg("\"%s\" in \"%s\": %lld, wanted %lld", pattern, text, got, wanted);
        matched += wanted > 0;
        faulty += wanted < 0;
    }
    assert_true(matched > 4000 && faulty > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {stage_test(it_finds_as_many_matches_as_lua_and_the_same_faults)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
