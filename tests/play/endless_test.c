/* An hour of the endless road, in a host's frame loop. */
#include "support/testing.h"

#include "base/sanitizer.h"
#include "wayberm/play.h"

/* The sanitizers make each minute ten times as dear, and look for leaks by themselves. */
#define MINUTES (WBM_UNDER_ASAN ? 8 : 60)

enum { TERRAIN_BUDGET = 2 << 20 };

static void an_hour_of_driving_leaves_memory_flat(void **state) {
    (void)state;
    test_heap heap = {0};
    wbm_context *context = NULL;
    wbm_script *script = NULL;
    const wbm_context_desc desc = {test_allocator(&heap), .workers = WBM_NO_WORKERS, .terrain_budget = TERRAIN_BUDGET};
    assert_ok(wbm_context_create(&desc, &context, &error));
    assert_ok(wbm_script_create(context, &(wbm_script_desc){SOURCE_FOLDER "/samples/endless.lua"}, &script, &error));
    assert_ok(wbm_script_run(script, &error));

    wbm_script_view view = {.camera = {.target = {1, 0, 0}}};
    long peaks[2] = {0};
    for (int second = 0; second < 60 * MINUTES; second++) {
        assert_ok(wbm_script_advance(script, 1, &(wbm_screen){1280, 720, view.camera}, &error));
        assert_ok(wbm_script_draw(script, &(wbm_screen){1280, 720, view.camera}, &view, &error));
        long *peak = &peaks[second >= 30 * MINUTES];
        if (heap.bytes > *peak) *peak = heap.bytes;

        wbm_snapshot *snapshot = NULL;
        wbm_hit hit;
        const wbm_vec3 car = view.objects.instances[0].transform.position;
        assert_ok(wbm_world_commit(wbm_script_world(script), &snapshot, &error));
        assert_ok(wbm_snapshot_probe(snapshot, (wbm_position){car.x, car.z, WBM_SOME(car.y + 0.5)}, &hit, &error));
        if (!hit.road.id) fail_msg("after %d s the car is off the road, at %.0f, %.0f", second, car.x, car.z);
    }
    print_message("%.0f km; peaks of %ld and %ld kB\n", view.camera.position.x / 1000, peaks[0] >> 10, peaks[1] >> 10);
    assert_true(view.camera.position.x > 10 * 60 * MINUTES);
    assert_true(peaks[1] < peaks[0] + peaks[0] / 5);
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    assert_int_equal(heap.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_hour_of_driving_leaves_memory_flat)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
