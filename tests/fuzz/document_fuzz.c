/* Any bytes as a Lua file that the editor opens. tests/document/any_text.lua has the promises. */
#include "document/rig.h"
#include "fuzz/fuzz.h"

void fuzz_run(wbm_context *context, fuzz_input *input) {
    (void)context;
    /* Loading the modules takes longer than a run, so the state is kept. */
    static rig tester;
    if (!tester.L) rig_open(&tester, NULL);
    lua_getglobal(tester.L, "require");
    lua_pushliteral(tester.L, "any_text");
    fuzz_require(rig_call(&tester, 1, 1));
    lua_pushlstring(tester.L, (const char *)input->bytes, input->size);
    fuzz_require(rig_call(&tester, 1, 0));
}
