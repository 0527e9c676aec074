/* A host's call into a script: within the budgets, in the "C" locale, and with a report if it fails. */
#include "base/c_library.h"
#include "runtime/budget/budget.h"
#include "runtime/budget/watchdog.h"
#include "runtime/errors/handler.h"
#include "runtime/errors/report.h"
#include "runtime/errors/status.h"
#include "runtime/output.h"
#include "runtime/script.h"
#include "wayberm/utf8.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static void report_without_line(wbm_script *script, const char *reason) {
    char message[WBM_MAX_PATH + 128];
    snprintf(message, sizeof message, "%s: %s", script->path, reason);
    wbm_utf8_escape(message, strlen(message), "", script->report, sizeof script->report);
}

/* Lua calls no message handler when memory runs out. */
static wbm_status report_memory(wbm_script *script) {
    char reason[128] = "out of memory";
    const wbm_budget *budget = &script->budget;
    if (budget->refused) wbm_budget_explain(budget, WBM_STOP_MEMORY, reason, sizeof reason);
    if (budget->refused_at.file) {
        wbm_report_write(script, NULL, reason);
    } else {
        report_without_line(script, reason);
    }
    return budget->refused ? WBM_ERROR_SCRIPT : WBM_ERROR_MEMORY;
}

static wbm_status fail_call(wbm_script *script, int outcome, wbm_error *error) {
    wbm_status status = atomic_load(&script->budget.interrupted) ? WBM_ERROR_CANCELLED : WBM_ERROR_SCRIPT;
    if (!script->budget.stop_reported && outcome == LUA_ERRMEM) {
        status = report_memory(script);
    } else if (!script->budget.stop_reported && outcome == LUA_ERRERR) {
        report_without_line(script, "calls lie within each other too deeply");
    }
    return wbm_lua_set_error(error, status, "%.*s", (int)strcspn(script->report, "\n"), script->report);
}

wbm_status wbm_script_call(wbm_script *script, int arguments, int results, wbm_error *error) {
    lua_State *L = script->L;
    wbm_budget *budget = &script->budget;
    const int handler = lua_gettop(L) - arguments;
    int outcome = LUA_ERRMEM;
    if (!budget->watchdog.calls) {
        budget->stop_reported = budget->out_of_memory = budget->refused = false;
        budget->refused_at = (wbm_script_line){0};
    }
    if (lua_checkstack(L, 1)) {
        lua_pushcfunction(L, wbm_report_handle);
        lua_insert(L, handler);
        lua_State *before = wbm_watchdog_switch(script, L, 1);
        void *hosts_locale = wbm_locale_enter(WBM_LOCALE_PLAIN);
        outcome = lua_pcall(L, arguments, results, handler);
        wbm_locale_leave(hosts_locale);
        wbm_watchdog_switch(script, before, -1);
        lua_remove(L, handler);
    }
    if (!budget->watchdog.calls) {
        lua_sethook(L, NULL, 0, 0);
        wbm_lua_flush_print(script);
    }
    if (outcome == LUA_OK && !budget->stop_reported) return WBM_OK;
    lua_settop(L, handler - 1);
    return fail_call(script, outcome, error);
}
