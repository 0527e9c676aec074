/* From a save to new meshes, through the player's own watcher. Each save moves a road to where it has not yet been. */
#include "bench.h"
#include "reloader.h"
#include "support/scratch.h"

#include <time.h>

enum { SAVES = 21 };

/* 23 streets each way, 2.2 km long and 100 m apart. One of them has a kink. */
static const char town[] =
    "local wb = require 'wayberm'\n"
    "local world = wb.world {}\n"
    "world:terrain { height = wb.field.perlin { wavelength = 900, octaves = 4 } * 20 }\n"
    "local street = require('wayberm.stock').profiles.street\n"
    "for i = 0, 22 do\n"
    "  for j = 0, 21 do\n"
    "    local a, b, c = i * 100, j * 100, j * 100 + 100\n"
    "    local kink = i == 11 and j == 11 and shift or 0\n"
    "    world:road { profile = street, points = { { a, b }, { a + kink, b + 50 }, { a, c } } }\n"
    "    world:road { profile = street, points = { { b, a }, { c, a } } }\n"
    "  end\n"
    "end\n";

static const char moved_road[] = "\nlocal first = world:roads()[1]\n"
                                 "local points = first.points\n"
                                 "points[2][1] = points[2][1] + shift\n"
                                 "first:update { points = points }\n";

static void save(const char *scene, int number) {
    char *text = text_of("local shift = %g %s", 0.1 * number, scene);
    scratch_save("scene.lua", text);
    free(text);
}

static scene_run *take(reloader *loader) {
    scene_run *run = reloader_take(loader, true);
    if (run->failure) exit(complain("%s", run->failure));
    return run;
}

static wbm_status build_all(scene_run *run, wbm_error *error) {
    const wbm_status status = scene_run_commit(run, error);
    return status == WBM_OK ? wbm_snapshot_count_stats(run->snapshot, &(wbm_stats){0}, error) : status;
}

static void measure(const char *what, const char *scene, double goal) {
    save(scene, 0);
    const options opts = {.operand = "scene.lua"};
    application app;
    if (application_open(&app, &opts)) exit(EXIT_FAULT);
    reloader *loader = reloader_start(&app, build_all, NULL);
    if (!loader) exit(EXIT_FAULT);
    scene_run *shown = take(loader);
    const wbm_stats first = wbm_snapshot_stats(shown->snapshot);
    double waits[SAVES], builds[SAVES];
    const clock_t work_before = clock();
    for (int i = 0; i < SAVES; i++) {
        /* So that saves fall at all moments between two looks. */
        nanosleep(&(struct timespec){.tv_nsec = 20000000 + 400000L * i}, NULL);
        const double start = wbm_clock_now();
        save(scene, i + 1);
        scene_run *latest = take(loader);
        waits[i] = wbm_clock_now() - start;
        builds[i] = latest->total_seconds;
        scene_run_close(shown);
        shown = latest;
        wbm_registry_sweep(wbm_context_registry(app.context));
    }
    bench_at_most(what, 1000 * bench_median(waits, SAVES), goal, "ms");
    bench_figure("  of which the script and the roads", 1000 * bench_median(builds, SAVES), "ms");
    bench_figure("  CPU time on all threads, on average",
                 1000.0 * (double)(clock() - work_before) / CLOCKS_PER_SEC / SAVES, "ms");
    bench_figure("  road", first.road_metres / 1000, "km");
    bench_figure("  pieces", (double)first.pieces, "");
    bench_figure("  pieces built again", (double)wbm_snapshot_stats(shown->snapshot).pieces_built, "");
    reloader_stop(loader);
    scene_run_close(shown);
    application_close(&app);
}

int main(void) {
    if (scratch_enter(NULL)) return EXIT_FAULT;
    bench_heading("From a save to new meshes (the median)");
    char *sample = scratch_read(SOURCE_ROOT "/samples/gym.lua", NULL),
         *gym = text_of("local world = (function() %s end)()%s", sample, moved_road);
    measure("the gym, with one road moved", gym, 50);
    measure("a town on terrain, with one street moved", town, 100);
    free(sample);
    free(gym);
    return scratch_leave(NULL);
}
