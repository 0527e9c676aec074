/* Memory that a script holds outside Lua, where the collector cannot see it, and the waits in which it grows. */
#include "script.h"

/* The least that is made outside Lua between two collections. */
#define LOWEST_WATERMARK ((size_t)32 << 20)

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static void add_bytes(void *sum, const wbm_resource_info *resource) {
    if (resource->type != WBM_RESOURCE_TILE) *(size_t *)sum += resource->bytes;
}

size_t wbm_budget_resource_bytes(wbm_registry *registry) {
    size_t sum = 0;
    wbm_registry_visit(registry, add_bytes, &sum);
    return sum;
}

static bool is_past_watermark(const wbm_lua_module *module) {
    return module->pressure >= LOWEST_WATERMARK && module->pressure >= module->watermark;
}

void wbm_lua_add_pressure(lua_State *L, size_t bytes) {
    wbm_lua_module *module = wbm_lua_module_of(L);
    module->pressure += bytes;
    /* Within a finalizer, Lua refuses to collect. */
    if (!is_past_watermark(module) || lua_gc(L, LUA_GCCOLLECT) < 0) return;
    wbm_registry_sweep(wbm_lua_registry(L));
    /* The registry also has what others made, and some of the pressure is dead: each is too much, if anything. */
    const size_t alive = wbm_budget_resource_bytes(module->registry);
    const size_t others = module->script ? least(module->script->budget.resource_bytes, alive) : 0;
    module->live_bytes = least(module->live_bytes + module->pressure, alive - others);
    module->pressure = 0;
    /* In proportion to what lives, so that collecting takes a fixed share of the time. */
    module->watermark = (module->live_bytes + (size_t)lua_gc(L, LUA_GCCOUNT) * 1024) / 4;
    if (!module->script) return;
    wbm_budget_stop_if_past(&module->script->budget, module->script->budget.held + module->live_bytes);
    if (wbm_script_is_stopping(module->script)) wbm_budget_arm(L);
}

void wbm_lua_begin_wait(lua_State *L) {
    wbm_lua_module *module = wbm_lua_module_of(L);
    if (module->registry) module->bytes_before_wait = wbm_registry_counts(module->registry).bytes;
    if (module->script) atomic_fetch_add_explicit(&module->script->budget.waits, 1, memory_order_relaxed);
}

void wbm_lua_end_wait(lua_State *L) {
    wbm_lua_module *module = wbm_lua_module_of(L);
    const size_t bytes = module->registry ? wbm_registry_counts(module->registry).bytes : 0;
    module->pressure += bytes - least(bytes, module->bytes_before_wait);
    if (!module->script) return;
    atomic_fetch_sub_explicit(&module->script->budget.waits, 1, memory_order_relaxed);
    /* The binding may have borrowed from what a collection would free, so that is left to the hook. */
    if (is_past_watermark(module)) wbm_budget_check_memory_soon(module->script, L);
}
