/* The budgets of time and memory. Once a script has to stop, each of its steps raises again, so catching is no use. */
#include "script.h"

#include <stdio.h>

#define MEGABYTE ((size_t)1 << 20)
/* No stack of Lua's is this large. While one is moved, nobody may look at its frames. */
#define BEYOND_ANY_STACK (32 * MEGABYTE)

bool wbm_script_is_stopping(const wbm_script *script) {
    return script && (atomic_load(&script->budget.stop) || atomic_load(&script->budget.interrupted));
}

void wbm_budget_explain(const wbm_budget *budget, wbm_stop_reason stop, char *text, size_t size) {
    if (stop == WBM_STOP_TIME) {
        /* A loop that hoards may run out of time first, and then the hoard is the better clue. */
        char hoard[64] = "";
        if (budget->held > budget->memory / 8) {
            snprintf(hoard, sizeof hoard, ", and held %zu MB of memory", budget->held / MEGABYTE);
        }
        snprintf(text, size, "the script was stopped: it ran for its limit of %.10g s without returning%s",
                 budget->seconds, hoard);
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

void wbm_budget_stop_if_past(wbm_budget *budget, size_t bytes) {
    if (bytes > budget->memory) atomic_compare_exchange_strong(&budget->stop, &(int){WBM_STOP_NONE}, WBM_STOP_MEMORY);
}

static void look_at_budgets(lua_State *L, lua_Debug *frame) {
    (void)frame;
    wbm_script *script = wbm_lua_module_of(L)->script;
    wbm_lua_check_budget(L);
    if (script && script->budget.held > script->budget.memory) {
        lua_gc(L, LUA_GCCOLLECT);
        wbm_budget_stop_if_past(&script->budget, script->budget.held);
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

/* Garbage is not held, and only Lua can tell which is which. So growth past the limit is allowed for one step, after
 * which the hook collects and judges; only what is far past it is refused here. */
static bool may_grow(wbm_script *script, bool is_new, size_t size, size_t growth) {
    wbm_budget *budget = &script->budget;
    lua_State *running = budget->watchdog.running;
    if (budget->held <= budget->memory && growth <= budget->memory - budget->held) return true;
    if (running) wbm_budget_check_memory_soon(script, running);
    const size_t excess = growth > budget->memory ? growth : budget->held + growth - budget->memory;
    if (excess <= budget->memory / 2 + BEYOND_ANY_STACK) return true;
    budget->refused = true;
    if (running && (is_new || size > BEYOND_ANY_STACK)) {
        const wbm_script_line caller = wbm_lua_find_caller(running);
        const wbm_script_file_entry *file = wbm_script_find_file(script, caller.file);
        if (file) budget->refused_at = (wbm_script_line){file->path, caller.line};
    }
    return false;
}

void *wbm_budget_allocate(void *user, void *memory, size_t old_size, size_t size) {
    wbm_script *script = user;
    if (!memory) old_size = 0;
    if (!memory && !size) return NULL;
    if (size > old_size && !may_grow(script, !memory, size, size - old_size)) return NULL;
    if (!size && atomic_load(&script->budget.watchdog.arming)) {
        pthread_mutex_lock(&script->budget.watchdog.lock);
        pthread_mutex_unlock(&script->budget.watchdog.lock);
    }
    void *moved = wbm_free_lists_reallocate(script, memory, old_size, size);
    if (size && !moved) {
        script->budget.out_of_memory = true;
        return NULL;
    }
    script->budget.held += size - old_size;
    return size ? moved : NULL;
}

static bool may_go_on(void *script, size_t done, size_t total) {
    (void)done, (void)total;
    return !wbm_script_is_stopping(script);
}

wbm_progress wbm_lua_progress(lua_State *L) { return (wbm_progress){may_go_on, wbm_lua_module_of(L)->script}; }
