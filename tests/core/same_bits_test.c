/* The same bits everywhere. These hashes hold for every compiler, build type, CPU and number of threads. They come from
 * a run, as no others do: a change that means to move geometry pins them anew, and any other must leave them alone. */
#include "support/landscape.h"

#define PINNED_TERRAIN 0xca68bf0ad8760122u
#define PINNED_PASS 0xedcc0568501de740u
#define PINNED_STREETS 0x9fa5b9ae22fd14afu
#define PINNED_WHOLE 0x96bfc00bc01d610cu

enum { TERRAIN = 1, PASS = 2, STREETS = 4 };

static uint64_t hash_of(int parts, int workers, wbm_simd simd) {
    landscape scene = {0};
    assert_ok(wbm_context_create(&(wbm_context_desc){.workers = workers, .simd = simd}, &scene.context, &error));
    landscape_open(&scene);
    if (parts & TERRAIN) landscape_add_terrain(&scene);
    if (parts & PASS) landscape_add_pass(&scene);
    if (parts & STREETS) landscape_add_streets(&scene);
    const uint64_t hash = landscape_hash(&scene);
    landscape_close(&scene);
    wbm_context_destroy(scene.context);
    return hash;
}

static void each_scene_has_its_pinned_hash_on_every_instruction_set(void **state) {
    (void)state;
    for (wbm_simd simd = WBM_SIMD_BASELINE; simd <= WBM_SIMD_AVX512; simd++) {
        assert_int_equal(hash_of(TERRAIN, WBM_NO_WORKERS, simd), PINNED_TERRAIN);
        assert_int_equal(hash_of(PASS, WBM_NO_WORKERS, simd), PINNED_PASS);
        assert_int_equal(hash_of(STREETS, WBM_NO_WORKERS, simd), PINNED_STREETS);
        assert_int_equal(hash_of(TERRAIN | PASS | STREETS, WBM_NO_WORKERS, simd), PINNED_WHOLE);
    }
}

static void the_hash_is_the_same_for_1_to_32_workers(void **state) {
    (void)state;
    for (int workers = 1; workers <= 32; workers++) {
        assert_int_equal(hash_of(TERRAIN | PASS | STREETS, workers, WBM_SIMD_BEST), PINNED_WHOLE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_scene_has_its_pinned_hash_on_every_instruction_set),
        cmocka_unit_test(the_hash_is_the_same_for_1_to_32_workers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
