/* Charging a script for the engine's time.
 *
 * One import or build may take any time, but an endless loop of them has to end. What tells the two apart is that a
 * loop comes back to the same line. So for each line, and each kind of wait on it, the longest wait is free, and all
 * others are charged. A script with no loop is charged nothing, and one with a loop is charged all but one round. Only
 * the WBM_MAX_FREE_WAITS longest are free, which bounds the free time of any script.
 *
 * A build cannot be cut short, so a loop has to be stopped before the round that would end too late. A wait that comes
 * a third time is taken for a loop's, and the forecast adds it twice: for the free round, and for the next. */
#include "assertions.h"
#include "runtime/budget/budget.h"
#include "runtime/budget/pressure.h"
#include "runtime/budget/watchdog.h"
#include "runtime/errors/caller.h"
#include "runtime/module.h"
#include "runtime/script.h"

#include <math.h>
#include <stdatomic.h>

static wbm_wait_site *find_site(wbm_waits *waits, const wbm_wait_site *wait) {
    for (wbm_wait_site *site = waits->longest; site < waits->longest + waits->site_count; site++) {
        if (site->kind == wait->kind && site->file == wait->file && site->line == wait->line) return site;
    }
    return NULL;
}

/* Gives the seconds to charge. */
static double note_wait(wbm_waits *waits, wbm_wait_site wait) {
    wbm_wait_site *site = find_site(waits, &wait);
    if (site) {
        const double shorter = fmin(wait.seconds, site->seconds);
        site->seconds = fmax(wait.seconds, site->seconds);
        site->repeats += site->repeats < 2;
        if (site->repeats == 2) site->latest = shorter;
        return shorter;
    }
    if (waits->site_count < WBM_MAX_FREE_WAITS) {
        waits->longest[waits->site_count++] = wait;
        return 0;
    }
    wbm_wait_site *shortest = waits->longest;
    for (int i = 1; i < waits->site_count; i++) {
        if (waits->longest[i].seconds < shortest->seconds) shortest = &waits->longest[i];
    }
    const double shorter = fmin(wait.seconds, shortest->seconds);
    if (wait.seconds > shortest->seconds) *shortest = wait;
    return shorter;
}

static void charge(wbm_waits *waits) {
    waits->current.seconds = wbm_clock_now() - waits->began;
    waits->charged += note_wait(waits, waits->current);
    double round = 0;
    for (int i = 0; i < waits->site_count; i++) round += waits->longest[i].latest;
    atomic_store(&waits->forecast, waits->charged + 2 * round);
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
        charge(waits);
        /* The watchdog's next tick may come after the next round has begun. */
        wbm_watchdog_judge(module->script);
        if (wbm_script_is_stopping(module->script)) wbm_budget_arm(L);
    }
    /* The binding may have borrowed from what a collection would free, so that is left to the hook. */
    if (wbm_lua_is_collection_due(module)) wbm_budget_check_memory_soon(module->script, L);
}

void wbm_lua_allow_time(lua_State *L, double limits) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    if (script) atomic_store(&script->budget.watchdog.extra, fmax(limits, atomic_load(&script->budget.watchdog.extra)));
}
