/* Counts what Lua holds, and refuses what is far past the script's limit. */
#include "runtime/budget/allocator.h"

#include "assertions.h"
#include "runtime/budget/budget.h"
#include "runtime/budget/free_lists.h"
#include "runtime/errors/caller.h"
#include "runtime/script.h"

#include <pthread.h>
#include <stdatomic.h>

/* No stack of Lua's is this large. While one is moved, nobody may look at its frames. */
#define BEYOND_ANY_STACK ((size_t)32 << 20)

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
    WBM_ASSERT(script->budget.held >= old_size);
    script->budget.held += size - old_size;
    return size ? moved : NULL;
}
