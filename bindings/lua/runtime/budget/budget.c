/* Stopping a script that is past its budget of time or memory.
 *
 * Whoever notices sets `budget.stop` and arms a debug hook on the running coroutine. The hook raises, and stays armed,
 * so each further step raises again and catching the error is no use. The flag is cleared when the host's outermost
 * call returns. Loops in C, which no hook sees, call wbm_lua_check_budget themselves. */
#include "runtime/budget/budget.h"

#include "runtime/budget/pressure.h"
#include "runtime/errors/report.h"
#include "runtime/module.h"
#include "runtime/script.h"

#include <stdatomic.h>
#include <stdio.h>

#define MEGABYTE ((size_t)1 << 20)

void wbm_budget_explain(const wbm_budget *budget, wbm_stop_reason stop, char *text, size_t size) {
    if (stop == WBM_STOP_TIME) {
        /* A loop that hoards may run out of time first, and then the hoard is the better clue. */
        char hoard[64] = "";
        if (budget->held > budget->memory / 8) {
            snprintf(hoard, sizeof hoard, ", and held %zu MB of memory", budget->held / MEGABYTE);
        }
        snprintf(text, size, "the script was stopped: it ran for its limit of %.10g s without returning%s",
                 budget->seconds, hoard);
    } else if (stop == WBM_STOP_WAITS) {
        snprintf(text, size,
                 "the script was stopped: it ran for its limit of %.10g s without returning, and kept the engine "
                 "building; a query builds all edits before it, so make the edits first",
                 budget->seconds);
    } else if (stop == WBM_STOP_MEMORY) {
        snprintf(text, size, "the script was stopped: it needs more memory than its limit of %.10g MB",
                 (double)budget->memory / (double)MEGABYTE);
    } else {
        snprintf(text, size, "the script was interrupted");
    }
}

void wbm_lua_check_budget(lua_State *L) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    if (!wbm_script_is_stopping(script)) return;
    char reason[256];
    wbm_budget_explain(&script->budget, (wbm_stop_reason)atomic_load(&script->budget.stop), reason, sizeof reason);
    if (!script->budget.stop_reported) wbm_report_write(script, L, reason);
    script->budget.stop_reported = true;
    wbm_budget_arm(L);
    lua_pushstring(L, reason);
    lua_error(L);
}

static void stop_if_past(wbm_budget *budget, size_t bytes) {
    if (bytes > budget->memory) atomic_compare_exchange_strong(&budget->stop, &(int){WBM_STOP_NONE}, WBM_STOP_MEMORY);
}

static void look_at_budgets(lua_State *L, lua_Debug *frame) {
    (void)frame;
    wbm_script *script = wbm_lua_module_of(L)->script;
    wbm_lua_check_budget(L);
    if (script && script->budget.held > script->budget.memory) {
        lua_gc(L, LUA_GCCOLLECT);
        stop_if_past(&script->budget, script->budget.held);
    }
    wbm_lua_add_pressure(L, 0);
    wbm_lua_check_budget(L);
    lua_sethook(L, NULL, 0, 0);
}

/* Calls count too, for loops in C that call only C. */
void wbm_budget_arm(lua_State *L) { lua_sethook(L, look_at_budgets, LUA_MASKCOUNT | LUA_MASKCALL, 1); }

bool wbm_budget_is_armed(lua_State *L) { return lua_gethookmask(L) & LUA_MASKCALL; }

/* Not at a call, where a library function may be half way, and have two copies of its result. */
void wbm_budget_check_memory_soon(const wbm_script *script, lua_State *L) {
    if (!wbm_script_is_stopping(script)) lua_sethook(L, look_at_budgets, LUA_MASKCOUNT, 1);
}

static bool may_go_on(void *script, size_t done, size_t total) {
    (void)done, (void)total;
    return !wbm_script_is_stopping(script);
}

wbm_progress wbm_lua_progress(lua_State *L) { return (wbm_progress){may_go_on, wbm_lua_module_of(L)->script}; }

void wbm_lua_add_pressure(lua_State *L, size_t bytes) {
    wbm_lua_module *module = wbm_lua_module_of(L);
    module->pressure += bytes;
    if (!wbm_lua_collect_if_due(L, module) || !module->script) return;
    stop_if_past(&module->script->budget, module->script->budget.held + module->live_bytes);
    if (wbm_script_is_stopping(module->script)) wbm_budget_arm(L);
}
