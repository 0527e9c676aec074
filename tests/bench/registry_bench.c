#include "bench/bench.h"

enum { PAIRS = 2000000, LIVES = 100000 };

typedef struct subject {
    wbm_registry *registry;
    wbm_material material;
} subject;

static void retain_and_release(void *user) {
    const subject *held = user;
    for (int i = 0; i < PAIRS; i++) {
        wbm_resource_retain(held->registry, held->material.id);
        wbm_resource_release(held->registry, held->material.id);
    }
}

static void create_and_sweep(void *user) {
    const subject *held = user;
    for (int i = 0; i < LIVES; i++) {
        wbm_material material = {0};
        BENCH_CHECK(wbm_material_create(held->registry, &(wbm_material_desc){0}, &material, NULL));
        wbm_resource_release(held->registry, material.id);
        if (i % 1000 == 999) wbm_registry_sweep(held->registry);
    }
}

int main(void) {
    wbm_context *context = NULL;
    /* With a worker running, libc's locks take their real, threaded paths. */
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = 1}, &context, &error));
    subject held = {wbm_context_registry(context)};
    BENCH_CHECK(wbm_material_create(held.registry, &(wbm_material_desc){0}, &held.material, &error));

    bench_heading("Registry");
    bench_at_most("an uncontended retain and release", bench_cpu_seconds(retain_and_release, &held, 7) / PAIRS * 1e9,
                  20, "ns");
    bench_figure("a material, from creation to sweep", bench_cpu_seconds(create_and_sweep, &held, 5) / LIVES * 1e9,
                 "ns");
    wbm_resource_release(held.registry, held.material.id);
    wbm_context_destroy(context);
    return 0;
}
