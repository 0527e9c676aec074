/* Pacing the garbage collector by external memory pressure.
 *
 * A value of a few bytes in Lua may hold megabytes of meshes in the core. The bindings add up such bytes, and collect
 * in full once the sum passes a watermark. The next watermark is a quarter of what then lives, so collecting takes a
 * fixed share of the time however much a script keeps. */
#include "runtime/budget/pressure.h"

#include "runtime/module.h"
#include "runtime/script.h"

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

bool wbm_lua_is_collection_due(const wbm_lua_module *module) {
    return module->pressure >= LOWEST_WATERMARK && module->pressure >= module->watermark;
}

bool wbm_lua_collect_if_due(lua_State *L, wbm_lua_module *module) {
    /* Within a finalizer, Lua refuses to collect. */
    if (!wbm_lua_is_collection_due(module) || !module->registry || lua_gc(L, LUA_GCCOLLECT) < 0) return false;
    wbm_registry_sweep(module->registry);
    /* The registry also has what others made, and some of the pressure is garbage: each is too much, if anything. */
    const size_t alive = wbm_budget_resource_bytes(module->registry);
    const size_t others = module->script ? least(module->script->budget.resource_bytes, alive) : 0;
    module->live_bytes = least(module->live_bytes + module->pressure, alive - others);
    module->pressure = 0;
    module->watermark = (module->live_bytes + (size_t)lua_gc(L, LUA_GCCOUNT) * 1024) / 4;
    return true;
}
