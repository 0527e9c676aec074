/* Fails each allocation in turn, Lua's and the core's, through a scene with a mod in it. */
#include "scenes.h"

#include "base/sanitizer.h"

#include <stdlib.h>
#include <string.h>

/* Under a sanitizer each run takes ten times as long, so this takes every so many allocations there. */
#define STRIDE (WBM_UNDER_ASAN ? 7 : 1)

typedef struct failing_heap {
    test_heap counted;
    long calls, refused;
} failing_heap;

/* Lua collects and asks again before it gives up, so two calls in a row are refused. */
static void *reallocate(void *user, void *memory, size_t size) {
    failing_heap *heap = user;
    heap->calls += size > 0;
    if (size && heap->refused && (heap->calls == heap->refused || heap->calls == heap->refused + 1)) return NULL;
    const wbm_allocator counted = test_allocator(&heap->counted);
    return counted.reallocate(counted.user, memory, size);
}

static void write_scene(void) {
    write_file("mods/base/mod.lua", "return { name = 'base', version = '1', depends = { 'stock' } }");
    write_file("mods/base/init.lua", WB "wb.define('base:paint', wb.material { color = '#808080' })\n"
                                        "wb.define('base:lane', function() return require 'lane' end)");
    write_file("mods/base/lane.lua",
               WB "-- caf\xe9\n"
                  "local post = wb.model { parts = { { box = { 1, 1, 1 }, material = 'base:paint' } } }\n"
                  "return wb.section { surfaces = { { material = 'base:paint', points = { { 0, 0 }, { 3, 0 } } } },\n"
                  "  repeats = { { model = post, light = {}, every = 10, at = { 3 } } } }");
    write_file("main.lua",
               WB "local style = wb.junction_style { material = 'base:paint', stop = { lines = { { width = 1 } } } }\n"
                  "local world = wb.world { area = { 0, 0, 8, 8 }, style = style }\n"
                  "world:terrain { height = wb.field.perlin { wavelength = 99 } * 2, cell = 4 }\n"
                  "local street = wb.profile { left = { wb.mirror 'base:lane' }, right = { 'base:lane' } }\n"
                  "local road = world:road { profile = street, points = { { 0, 0 }, { 20, 0 } } }\n"
                  "wb.override('base:paint', wb.get('base:paint'):with { grip = 0.5 })\n"
                  "assert(world:probe(5, 1).grip == 0.5 and #road:props() == 4)\n"
                  "world.state.first = { coroutine.wrap(function() return road:at(1).position end)() }\n"
                  "for line in io.lines 'mods/base/mod.lua' do world.state.line = line end\n"
                  "setmetatable({}, { __gc = type })\n"
                  "return street");
}

static void ignore_profile(void *user, const char *name, wbm_profile *profile) {
    (void)user, (void)name, (void)profile;
}

static wbm_status play(wbm_context *context, wbm_error *error) {
    wbm_script *script = NULL;
    wbm_file state = {0};
    const wbm_script_desc desc = {"main.lua", (const char *[]){"mods"}, 1, .seconds = -1};
    wbm_status status = wbm_script_create(context, &desc, &script, error);
    if (status == WBM_OK) status = wbm_script_run(script, error);
    if (status == WBM_OK) status = wbm_script_visit_profiles(script, ignore_profile, NULL, error);
    if (status == WBM_OK) status = wbm_script_save_state(script, &state, error);
    wbm_context_free_file(context, &state);
    wbm_script_destroy(script);
    return status;
}

/* Gives how many allocations it came to. */
static long play_refusing(long call, long *failures) {
    failing_heap heap = {0};
    wbm_context *context = NULL;
    assert_ok(
        wbm_context_create(&(wbm_context_desc){{reallocate, &heap}, .workers = WBM_NO_WORKERS}, &context, &error));
    heap.calls = 0;
    heap.refused = call;
    wbm_error error = {0};
    if (play(context, &error) != WBM_OK) {
        if (!call || !strstr(error.message, " memory")) fail_msg("allocation %ld: %s", call, error.message);
        ++*failures;
    }
    wbm_context_destroy(context);
    if (heap.counted.blocks) fail_msg("allocation %ld leaks, after: %s", call, error.message);
    return heap.calls;
}

static void each_failure_is_an_error_that_says_so_and_leaks_nothing(void **state) {
    (void)state;
    write_scene();
    long failures = 0;
    const long calls = play_refusing(0, &failures);
    for (long call = 1; call <= calls; call += STRIDE) play_refusing(call, &failures);
    print_message("%ld allocations, %ld failed runs\n", calls, failures);
    assert_true(failures * STRIDE > calls * 3 / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(each_failure_is_an_error_that_says_so_and_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
