/* Runs one test written in Lua, as a scene, and then the cases that it gave to check.test. Leaks fail it.
 *
 *     run_lua_test tests/lua/NAME_test.lua [WORDS OF THE CASES TO RUN]
 *
 * A line "-- trusted" in the file lifts the sandbox, and "-- no-asan" or "-- no-tsan" keeps it from that sanitizer. */
#include "support/scratch.h"
#include "support/testing.h"
#include "wayberm/lua.h"

#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_trusted(const char *path) {
    char *text = scratch_read(path, NULL);
    const bool trusted = strstr(text, "-- trusted\n");
    free(text);
    return trusted;
}

static bool report_failure(const wbm_script *script, const char *name, wbm_status status) {
    if (status != WBM_OK) fprintf(stderr, "FAILED %s\n%s\n\n", name, wbm_script_report(script));
    return status != WBM_OK;
}

/* Gives how many failed. */
static int run_cases(wbm_script *script, const char *path, const char *words) {
    lua_State *L = wbm_script_lua(script);
    lua_newtable(L);
    lua_pushvalue(L, 1);
    lua_setglobal(L, "test_cases");
    int failures = report_failure(script, path, wbm_script_run(script, NULL)), count = 0;
    for (int i = 1; lua_rawgeti(L, 1, i) == LUA_TTABLE; i++, lua_settop(L, 1)) {
        lua_getfield(L, 2, "name");
        const char *name = lua_tostring(L, -1);
        if (!strstr(name, words)) continue;
        lua_getfield(L, 2, "run");
        failures += report_failure(script, name, wbm_script_call(script, 0, 0, NULL));
        count++;
    }
    printf("%s: %d cases, %d failed\n", path, count, failures);
    return failures + !count;
}

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    test_context test;
    test_context_open(&test, 2);
    wbm_script *script = NULL;
    const wbm_script_desc desc = {.path = argv[1], .trusted = is_trusted(argv[1]), .seconds = 200};
    assert_ok(wbm_script_create(test.context, &desc, &script, &error));
    const int failures = run_cases(script, argv[1], argc > 2 ? argv[2] : "");
    wbm_script_destroy(script);
    test_context_close(&test);
    return failures > 0;
}
