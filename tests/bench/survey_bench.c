/* Surveys in eroded mountains and up a steep slope. Each starts from a new context, so the erosion is counted too. */
#include "bench/bench.h"
#include "support/country.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct subject {
    wbm_field *(*ground)(field_kit *kit);
    wbm_survey_desc desc;
    country land;
    double length, points;
    long peak; /* Of the bytes that were in use at any report of progress. */
} subject;

/* Ridges that stand some 700 m over their valleys. */
static wbm_field *mountains(field_kit *kit) {
    wbm_field *ridges = kit_noise(kit, (wbm_noise_desc){WBM_NOISE_RIDGED, 4000, 7, .seed = 11});
    wbm_field *swell = kit_noise(kit, (wbm_noise_desc){WBM_NOISE_PERLIN, 9000, 2, .seed = 2});
    return kit_erode(kit, kit_add(kit, kit_times(kit, ridges, 450), kit_times(kit, swell, 300)),
                     (wbm_erosion_desc){.strength = WBM_SOME(0.7)});
}

static wbm_field *slope(field_kit *kit) {
    wbm_field *bumps = kit_noise(kit, (wbm_noise_desc){WBM_NOISE_PERLIN, 256, 4, .seed = 1});
    return kit_erode(kit, kit_add(kit, kit_times(kit, kit_input(kit, WBM_FIELD_X), 0.25), kit_times(kit, bumps, 10)),
                     (wbm_erosion_desc){.strength = WBM_SOME(0.7)});
}

static bool note_memory(void *user, size_t done, size_t total) {
    (void)done, (void)total;
    subject *work = user;
    const long bytes = work->land.parts->test.heap.bytes;
    work->peak = bytes > work->peak ? bytes : work->peak;
    return true;
}

static void run_survey(void *user) {
    subject *work = user;
    wbm_survey_desc desc = work->desc;
    desc.profile = work->land.parts->street;
    desc.progress = &(wbm_progress){note_memory, work};
    const wbm_survey *survey = NULL;
    BENCH_CHECK(wbm_snapshot_survey(country_commit(&work->land), &desc, &survey, &error));
    if (survey->reason) {
        fprintf(stderr, "%s\n", survey->reason);
        abort();
    }
    work->length = survey->length;
    work->points = (double)survey->road.point_count;
    wbm_survey_release(survey);
}

/* With no workers, on the CPU's clock. */
static double seconds_of(subject *work, int workers, int runs) {
    double least = INFINITY;
    for (int i = 0; i < runs; i++) {
        country_open(&work->land, (wbm_context_desc){.workers = workers});
        country_terrain(&work->land, (wbm_terrain_desc){work->ground(&work->land.fields)});
        least = fmin(least, (workers == WBM_NO_WORKERS ? bench_cpu_seconds : bench_seconds)(run_survey, work, 1));
    }
    return least;
}

static void measure(const char *heading, subject work, double goal, int runs) {
    bench_heading(heading);
    const double alone = seconds_of(&work, WBM_NO_WORKERS, runs), both = seconds_of(&work, 2, runs);
    if (goal > 0)
        bench_at_most("on two cores", both * 1e3, goal * 1e3, "ms");
    else
        bench_figure("on two cores", both * 1e3, "ms");
    bench_figure("on one core", alone * 1e3, "ms");
    bench_figure("again, from the cache", bench_cpu_seconds(run_survey, &work, 5) * 1e6, "us");
    bench_figure("memory, with the erosion's", (double)work.peak / 0x1p20, "MB");
    bench_figure("the road's length", work.length / 1e3, "km");
    bench_figure("its points", work.points, "");
    country_close(&work.land);
}

int main(void) {
    measure("A survey of switchbacks, 1 km up an eroded slope of 25%",
            (subject){slope, {{0, 0}, {1000, 0}, .max_grade = 8, .min_radius = 20}}, 0.2, 5);
    measure("A survey across 10 km of eroded mountains", (subject){mountains, {{0, 0}, {8000, 6000}, .max_grade = 8}},
            1, 3);
    measure("A survey across 100 km of them", (subject){mountains, {{0, 0}, {80000, 60000}, .max_grade = 8}}, 0, 1);
    return 0;
}
