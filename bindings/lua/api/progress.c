/* wb.progress. */
#include "api/progress.h"

#include "api/openers.h"
#include "runtime/module.h"
#include "runtime/reader/scalars.h"
#include "runtime/script.h"

#include <lauxlib.h>

void wbm_lua_report_progress(lua_State *L, const char *task, size_t done, size_t total) {
    const wbm_script *script = wbm_lua_module_of(L)->script;
    if (script && script->progress.report) script->progress.report(script->progress.user, task, done, total);
}

static int progress(lua_State *L) {
    enum { STEPS = 1000 };
    const char *task = NULL;
    if (!lua_isnoneornil(L, 1)) wbm_lua_check(L, 1, "wb.progress", "task", wbm_lua_read_string, (void *)&task);
    const bool has_share = !lua_isnoneornil(L, 2);
    const double share = has_share ? wbm_lua_check_number(L, 2, "wb.progress", "share") : 0;
    wbm_lua_report_progress(L, task, (size_t)(STEPS * fmin(fmax(share, 0), 1)), has_share ? STEPS : 0);
    return 0;
}

void wbm_lua_open_progress(lua_State *L) { luaL_setfuncs(L, (const luaL_Reg[]){{"progress", progress}, {0}}, 0); }
