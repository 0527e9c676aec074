#include "registry/context.h"

#include "base/counted.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/system.h"

#define DEFAULT_TERRAIN_BUDGET ((size_t)256 << 20)
#define DEFAULT_ROAD_BUDGET ((size_t)256 << 20)

static int count_workers(int asked) {
    if (asked == WBM_NO_WORKERS) return 0;
    const int workers = asked ? asked : wbm_system_cores();
    return workers < WBM_MAX_WORKERS ? workers : WBM_MAX_WORKERS;
}

wbm_status wbm_context_create(const wbm_context_desc *desc, wbm_context **context, wbm_error *error) {
    static const wbm_context_desc defaults;
    if (!desc) desc = &defaults;
    WBM_TRY(wbm_check_range(desc->workers, WBM_NO_WORKERS, WBM_MAX_WORKERS, "workers", error));
    WBM_TRY(wbm_check_range(desc->simd, WBM_SIMD_BEST, WBM_SIMD_AVX512, "simd", error));

    wbm_registry *registry = NULL;
    const size_t budget = desc->terrain_budget ? desc->terrain_budget : DEFAULT_TERRAIN_BUDGET;
    const wbm_allocator allocator = desc->allocator.reallocate ? desc->allocator : wbm_default_allocator();
    WBM_TRY(wbm_registry_create(allocator, budget / WBM_SPARE_SHARE, &registry, error));
    wbm_context *made = WBM_NEW(wbm_registry_allocator(registry), wbm_context);
    if (!made) {
        wbm_registry_release(registry);
        return wbm_fail_memory(error);
    }
    const wbm_simd best = wbm_system_best_simd();
    made->registry = registry;
    made->allocator = wbm_registry_allocator(registry);
    made->log = desc->log;
    made->reader = desc->reader.open ? desc->reader : wbm_disk_reader();
    made->simd = desc->simd == WBM_SIMD_BEST || desc->simd > best ? best : desc->simd;
    made->terrain_budget = budget;
    made->road_budget = desc->road_budget ? desc->road_budget : DEFAULT_ROAD_BUDGET;
    wbm_spare_blocks_init(&made->scratch, budget / WBM_SPARE_SHARE);
    const wbm_status status =
        wbm_pool_create(made->allocator, desc->jobs, count_workers(desc->workers), &made->pool, error);
    if (status != WBM_OK) {
        wbm_context_destroy(made);
        return status;
    }
#if defined(WBM_WARNS_IF_UNOPTIMISED) && !defined(__OPTIMIZE__)
    wbm_context_log(made, WBM_LOG_WARNING,
                    "Wayberm was built without optimisation, and is several times slower: configure with "
                    "-DCMAKE_BUILD_TYPE=Release or -DWAYBERM_OPTIMISE=ON");
#endif
    *context = made;
    return WBM_OK;
}

void wbm_context_destroy(wbm_context *context) {
    if (!context) return;
    for (int kind = WBM_CACHE_COUNT - 1; kind >= 0; kind--) wbm_drop(atomic_load(&context->caches[kind]));
    wbm_pool_destroy(context->pool);
    wbm_spare_blocks_free(&context->scratch, context->allocator);
    wbm_registry *registry = context->registry;
    const wbm_log log = context->log;
    wbm_free(context->allocator, context);
    wbm_registry_close(registry, log);
}

void *wbm_context_cache(wbm_context *context, wbm_cache_kind kind, void *(*create)(wbm_context *context)) {
    void *cache = atomic_load_explicit(&context->caches[kind], memory_order_acquire);
    return cache ? cache : wbm_publish(&context->caches[kind], create(context));
}

static void *create_weak_map(wbm_context *context) { return wbm_weak_map_create(context->allocator); }

wbm_weak_map *wbm_context_weak_cache(wbm_context *context, wbm_cache_kind kind) {
    return wbm_context_cache(context, kind, create_weak_map);
}

wbm_registry *wbm_context_registry(const wbm_context *context) { return context->registry; }
const wbm_allocator *wbm_context_allocator(const wbm_context *context) { return context->allocator; }
int wbm_context_workers(const wbm_context *context) { return wbm_pool_workers(context->pool); }
wbm_simd wbm_context_simd(const wbm_context *context) { return context->simd; }

const char *wbm_simd_name(wbm_simd simd) {
    static const char *const names[] = {"best", "baseline", "avx2", "avx512"};
    return (size_t)simd < WBM_COUNT_OF(names) ? names[simd] : "unknown";
}

void wbm_context_log(const wbm_context *context, wbm_log_level level, const char *message) {
    wbm_log_write(&context->log, level, message);
}
