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

static bool is_past_watermark(const wbm_lua_host *host) {
    return host->weight >= LOWEST_WATERMARK && host->weight >= host->watermark;
}

void wbm_lua_weigh(lua_State *L, size_t bytes) {
    wbm_lua_host *host = wbm_lua_host_of(L);
    host->weight += bytes;
    /* Within a finalizer, Lua refuses to collect. */
    if (!is_past_watermark(host) || lua_gc(L, LUA_GCCOLLECT) < 0) return;
    wbm_registry_sweep(wbm_lua_registry(L));
    /* The registry also has what others made, and some of the weight is dead: each is too much, if anything. */
    const size_t alive = wbm_budget_resource_bytes(host->registry);
    const size_t others = host->script ? least(host->script->budget.resource_bytes, alive) : 0;
    host->weight_kept = least(host->weight_kept + host->weight, alive - others);
    host->weight = 0;
    /* In proportion to what lives, so that collecting takes a fixed share of the time. */
    host->watermark = (host->weight_kept + (size_t)lua_gc(L, LUA_GCCOUNT) * 1024) / 4;
    if (!host->script) return;
    wbm_budget_stop_if_past(&host->script->budget, host->script->budget.held + host->weight_kept);
    if (wbm_script_is_stopping(host->script)) wbm_budget_arm(L);
}

void wbm_lua_begin_wait(lua_State *L) {
    wbm_lua_host *host = wbm_lua_host_of(L);
    if (host->registry) host->bytes_before_wait = wbm_registry_counts(host->registry).bytes;
    if (host->script) atomic_fetch_add_explicit(&host->script->budget.waits, 1, memory_order_relaxed);
}

void wbm_lua_end_wait(lua_State *L) {
    wbm_lua_host *host = wbm_lua_host_of(L);
    const size_t bytes = host->registry ? wbm_registry_counts(host->registry).bytes : 0;
    host->weight += bytes - least(bytes, host->bytes_before_wait);
    if (!host->script) return;
    atomic_fetch_sub_explicit(&host->script->budget.waits, 1, memory_order_relaxed);
    /* The binding may have borrowed from what a collection would free, so that is left to the hook. */
    if (is_past_watermark(host)) wbm_budget_weigh_soon(host->script, L);
}
