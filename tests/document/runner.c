/* Runs the cases that a test written in Lua gives to check.test, each in an empty folder. Leaks fail it.
 *
 *     run_document_test tests/document/NAME_test.lua [WORDS OF THE CASES TO RUN] */
#include "document/rig.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <lauxlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    test_context test;
    test_context_open(&test, 2);
    rig tester;
    rig_open(&tester, test.context);
    lua_State *L = tester.L;
    lua_newtable(L);
    lua_pushvalue(L, 1);
    lua_setglobal(L, "test_cases");
    if (luaL_loadfile(L, argv[1]) != LUA_OK) fprintf(stderr, "%s\n", lua_tostring(L, -1));
    int failures = !rig_call(&tester, 0, 0), count = 0;
    for (int i = 1; lua_rawgeti(L, 1, i) == LUA_TTABLE; i++, lua_settop(L, 1)) {
        lua_getfield(L, 2, "name");
        const char *name = lua_tostring(L, -1);
        if (argc > 2 && !strstr(name, argv[2])) continue;
        assert_int_equal(scratch_enter(NULL), 0);
        lua_getfield(L, 2, "run");
        if (!rig_call(&tester, 0, 0)) {
            fprintf(stderr, "FAILED %s\n\n", name);
            failures++;
        }
        assert_int_equal(scratch_leave(NULL), 0);
        count++;
    }
    printf("%s: %d cases, %d failed\n", argv[1], count, failures);
    rig_close(&tester);
    test_context_close(&test);
    return failures || !count;
}
