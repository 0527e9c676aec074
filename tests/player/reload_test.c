/* Watching files and building again, without a window. */
#include "inside.h"
#include "reloader.h"
#include "watch.h"
#include "wayberm/assets.h"
#include "wayberm/query.h"

#include <sys/stat.h>
#include <unistd.h>

static void a_watch_sees_every_way_of_saving(void **state) {
    (void)state;
    watch files = {0};
    scratch_write("a", "one");
    watch_add(&files, "a", INT64_MAX);
    watch_add(&files, "later", INT64_MAX);
    assert_int_equal(watch_look(&files, NULL, NULL), WATCH_QUIET);
    scratch_write("a", "longer");
    assert_int_equal(watch_look(&files, NULL, NULL), WATCH_CHANGED);
    scratch_save("a", "LONGER");
    assert_int_equal(watch_look(&files, NULL, NULL), WATCH_CHANGED);
    scratch_write("a", "");
    assert_int_equal(watch_look(&files, NULL, NULL), WATCH_HALF_SAVED);
    unlink("a");
    assert_int_equal(watch_look(&files, NULL, NULL), WATCH_HALF_SAVED);
    scratch_write("later", "here");
    assert_int_equal(watch_look(&files, NULL, NULL), WATCH_CHANGED);
    assert_int_equal(watch_look(&files, NULL, NULL), WATCH_QUIET);

    watch_prune(&files);
    watch_add(&files, "a", INT64_MAX);
    watch_prune(&files);
    scratch_write("later", "forgotten");
    assert_int_equal(watch_look(&files, NULL, NULL), WATCH_QUIET);
    watch_free(&files);
}

static void a_save_between_the_reading_and_the_watching_is_not_lost(void **state) {
    (void)state;
    watch files = {0};
    const int64_t began = wbm_disk_now();
    scratch_write("a", "saved during the build");
    watch_add(&files, "a", began);
    assert_int_equal(watch_look(&files, NULL, NULL), WATCH_CHANGED);
    watch_add(&files, "a", began);
    assert_int_equal(watch_look(&files, NULL, NULL), WATCH_QUIET);
    watch_free(&files);
}

/* Of the ground in the middle of the first road. 0 while the scene is broken. */
static double ground_of(const viewer *view, bool its_texture) {
    wbm_hit hit = {0};
    if (!view->shown || view->failure) return 0;
    assert_ok(wbm_snapshot_probe(view->shown->snapshot, (wbm_position){10, 1}, &hit, &error));
    if (!its_texture) return hit.position.y;
    const wbm_registry *registry = wbm_context_registry(view->app->context);
    return wbm_texture_get(registry, wbm_material_get(registry, hit.material)->texture)->pixels[0];
}

/* A file that is read just after it was written is read twice, so the wanted run may not be the next. */
static void follow_until(viewer *view, reloader *loader, bool its_texture, double wanted) {
    for (const double began = wbm_clock_now();; keep_waiting(began, "a reload")) {
        scene_run *latest = reloader_take(loader, false);
        if (!latest) continue;
        viewer_accept(view, latest);
        if (fabs(ground_of(view, its_texture) - wanted) < 1e-3) return;
    }
}

static void write_texture(inside *in, uint8_t red) {
    assert_ok(wbm_png_write(in->test.context, "t.png", 1, 1, (uint8_t[]){red, 0, 0, 255}, &error));
}

static void whatever_a_scene_reads_is_watched(void **state) {
    inside *in = *state;
    mkdir("mods", 0777);
    APPEND(&in->app.mods, "mods");
    write_texture(in, 10);
    scratch_write("a.lua",
                  PRELUDE("#808080") "local ground = wb.material { texture = 't.png' }\n"
                                     "local top = half:with { surfaces = { { material = ground, points = { { 0, 0 }, { "
                                     "3, 0 } } } } }\n"
                                     "local y = require 'height' + (pcall(wb.get, 'lift:paint') and 100 or 0)\n"
                                     "world:road { profile = plain:with { right = { top } }, points = { { 0, y, 0 }, { "
                                     "20, y, 0 } } }");
    reloader *loader = reloader_start(&in->app, scene_run_commit, NULL);
    follow_until(&in->view, loader, false, 0);
    assert_says(in->view.failure, "height");

    scratch_write("height.lua", "return 5");
    follow_until(&in->view, loader, false, 5);
    scratch_save("height.lua", "return 6");
    follow_until(&in->view, loader, false, 6);
    write_texture(in, 20);
    follow_until(&in->view, loader, true, 20);

    mkdir("lift", 0777);
    scratch_write("lift/mod.lua", "return { name = 'lift' }");
    scratch_write("lift/init.lua", "local wb = require 'wayberm' wb.define('lift:paint', wb.material {})");
    assert_int_equal(rename("lift", "mods/lift"), 0);
    follow_until(&in->view, loader, false, 106);
    scratch_save("mods/lift/init.lua", "-- nothing");
    follow_until(&in->view, loader, false, 6);
    reloader_stop(loader);
    free((void *)in->app.mods.items);
}

#define COUNTING(step)                                                                                                 \
    PRELUDE("#808080")                                                                                                 \
    "world.state.y = (world.state.y or 0) + " step "\n"                                                                \
    "world:road { profile = plain, points = { { 0, 50, 50 }, { 20, 50, 50 } } }\n"                                     \
    "world:road { profile = plain, points = { { 0, world.state.y, 0 }, { 20, world.state.y, 0 } } }\n"

static void the_state_and_the_camera_outlive_a_reload_and_a_broken_save(void **state) {
    inside *in = *state;
    viewer *view = &in->view;
    scratch_write("a.lua", COUNTING("1"));
    reloader *loader = reloader_start(&in->app, scene_run_commit, NULL);
    follow_until(view, loader, false, 1);
    view->camera.position = (wbm_vec3){1, 2, 3};

    scratch_save("a.lua", COUNTING("10"));
    follow_until(view, loader, false, 11);
    assert_int_equal(wbm_snapshot_stats(view->shown->snapshot).pieces_built, 1);
    const scene_run *good = view->shown;
    scratch_save("a.lua", COUNTING("1000") "oops()");
    follow_until(view, loader, false, 0);
    assert_ptr_equal(view->shown, good);
    assert_says(view->failure, "a.lua:5:");
    scratch_save("a.lua", COUNTING("100"));
    follow_until(view, loader, false, 111);
    viewer_advance(view, (picture_size){16, 16, 1}, &(input){0}, 0.1);
    assert_near(view->camera.position.z, 3, 0);
    reloader_stop(loader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_watch_sees_every_way_of_saving),
        scratch_test(a_save_between_the_reading_and_the_watching_is_not_lost),
        inside_test(whatever_a_scene_reads_is_watched),
        inside_test(the_state_and_the_camera_outlive_a_reload_and_a_broken_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
