/* Charging a script for the engine's time.
 *
 * One import or build may take any time, but an endless loop of them has to end. What tells the two apart is that a
 * loop comes back to the same line. So for each line, and each kind of wait on it, the longest wait is free, and all
 * others are charged. A script with no loop is charged nothing, and one with a loop is charged all but one round. Only
 * the WBM_MAX_FREE_WAITS longest are free, which bounds the free time of any script. */
#include "assertions.h"
#include "runtime/budget/budget.h"
#include "runtime/budget/pressure.h"
#include "runtime/errors/caller.h"
#include "runtime/module.h"
#include "runtime/script.h"

#include <math.h>
#include <stdatomic.h>

/* Gives the seconds to charge. */
static double settle(wbm_waits *waits, wbm_wait_site wait) {
    wbm_wait_site *rival = NULL;
    for (wbm_wait_site *site = waits->longest; !rival && site < waits->longest + waits->site_count; site++) {
        if (site->kind == wait.kind && site->file == wait.file && site->line == wait.line) rival = site;
    }
    if (!rival && waits->site_count < WBM_MAX_FREE_WAITS) {
        waits->longest[waits->site_count++] = wait;
        return 0;
    }
    if (!rival) {
        rival = waits->longest;
        for (int i = 1; i < waits->site_count; i++) {
            if (waits->longest[i].seconds < rival->seconds) rival = &waits->longest[i];
        }
    }
    const double shorter = fmin(wait.seconds, rival->seconds);
    if (wait.seconds > rival->seconds) *rival = wait;
    return shorter;
}

void wbm_lua_begin_wait(lua_State *L) {
    wbm_lua_module *module = wbm_lua_module_of(L);
    if (module->registry) module->bytes_before_wait = wbm_registry_counts(module->registry).bytes;
    if (!module->script) return;
    wbm_waits *waits = &module->script->budget.waits;
    if (atomic_fetch_add(&waits->depth, 1) > 0) return;
    const wbm_script_line caller = wbm_lua_find_caller(L);
    const wbm_script_file_entry *file = wbm_script_find_file(module->script, caller.file);
    /* The binding that waits is the kind of wait. */
    waits->current = (wbm_wait_site){__builtin_return_address(0), file ? file->path : NULL, caller.line};
    waits->began = wbm_clock_now();
}

void wbm_lua_end_wait(lua_State *L) {
    wbm_lua_module *module = wbm_lua_module_of(L);
    const size_t bytes = module->registry ? wbm_registry_counts(module->registry).bytes : 0;
    if (bytes > module->bytes_before_wait) module->pressure += bytes - module->bytes_before_wait;
    if (!module->script) return;
    wbm_waits *waits = &module->script->budget.waits;
    const int depth = atomic_fetch_sub(&waits->depth, 1);
    WBM_ASSERT(depth > 0);
    if (depth == 1) {
        waits->current.seconds = wbm_clock_now() - waits->began;
        /* Only the script's own thread writes it. */
        atomic_store(&waits->charged, atomic_load(&waits->charged) + settle(waits, waits->current));
    }
    /* The binding may have borrowed from what a collection would free, so that is left to the hook. */
    if (wbm_lua_is_collection_due(module)) wbm_budget_check_memory_soon(module->script, L);
}
