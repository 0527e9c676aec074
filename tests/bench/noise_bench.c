/* Fields on one core with nothing cached, against stb_perlin's six octaves in the same run. */
#include "bench.h"
#include "peers.h"

#include "support/fields.h"

#include <lua.h>
#include <math.h>
#include <stdio.h>
#include <wayberm/lua.h>

#define SIDE 128
#define SAMPLES (SIDE * SIDE)
#define GRIDS_PER_RUN 16
#define LUA_SAMPLES_PER_RUN (128 * SAMPLES)
#define ROUNDS 100

/* Times stb_perlin, with AVX-512. AVX2 is asked for half. */
#define GRID_GOAL 160
#define LUA_GRID_GOAL 120
#define COARSE_GRID_GOAL 65
#define SIMPLEX_GOAL 22
#define SCATTERED_GOAL 19
#define WARPED_GOAL 10

typedef struct trial {
    field_kit kit;
    const wbm_field *field;
    wbm_field_lattice lattice;
    wbm_script *script;
    int side; /* Of a script's grids. */
    wbm_xz positions[SAMPLES];
    float values[SAMPLES];
} trial;

/* Each grid lies beside the last, as a terrain's do, so that a filter pays for each block once. */
static void fill_grids(void *user) {
    trial *t = user;
    for (int k = 0; k < GRIDS_PER_RUN; k++) {
        t->lattice.first_column = k * SIDE;
        BENCH_CHECK(wbm_field_grid(t->kit.context, t->field, &t->lattice, t->values, &error));
    }
    t->lattice.first_row += SIDE;
}

static void fill_scattered(void *user) {
    trial *t = user;
    for (int k = 0; k < GRIDS_PER_RUN; k++) {
        BENCH_CHECK(wbm_field_at_each(t->kit.context, t->field, t->positions, SAMPLES, t->values, &error));
    }
}

static void ask_one_by_one(void *user) {
    trial *t = user;
    for (int i = 0; i < SAMPLES; i++) t->values[i] = kit_at(&t->kit, t->field, t->positions[i].x, t->positions[i].z);
}

/* A run is long enough to include the collector's work on the grids. */
static void fill_from_lua(void *user) {
    const trial *t = user;
    lua_State *L = wbm_script_lua(t->script);
    lua_getglobal(L, "fill_grids");
    lua_pushinteger(L, t->side);
    lua_pushinteger(L, LUA_SAMPLES_PER_RUN / (t->side * t->side));
    BENCH_CHECK(wbm_script_call(t->script, 2, 0, &error));
}

/* The two take turns, so that each has its best run at the same clock speed and among the same neighbours. */
static void race(trial *t, const char *what, bench_work *work, int samples, double goal) {
    double rate = 0, stb_rate = 0;
    for (int round = 0; round < (goal > 0 ? ROUNDS : ROUNDS / 4); round++) {
        stb_rate = fmax(stb_rate, bench_stb_perlin_rate(2));
        rate = fmax(rate, samples / bench_cpu_seconds(work, t, goal > 0 ? 4 : 2));
    }
    const wbm_simd simd = wbm_context_simd(t->kit.context);
    char label[96];
    snprintf(label, sizeof label, "%s (%.0f M/s)", what, rate / 1e6);
    if (goal == 0 || simd == WBM_SIMD_BASELINE)
        bench_figure(label, rate / stb_rate, "x stb_perlin");
    else
        bench_at_least(label, rate / stb_rate, simd == WBM_SIMD_AVX2 ? goal / 2 : goal, "x stb_perlin");
}

static void report(trial *t, const char *what, const wbm_field *field, bench_work *work, double cell, double goal) {
    t->field = field;
    t->lattice = (wbm_field_lattice){.cell = cell, .columns = SIDE, .rows = SIDE};
    race(t, what, work, GRIDS_PER_RUN * SAMPLES, goal);
}

static void report_lua(trial *t, const char *what, int side, double goal) {
    t->side = side;
    BENCH_CHECK(
        wbm_script_create(t->kit.context, &(wbm_script_desc){"tests/bench/scenes/noise_grid.lua"}, &t->script, &error));
    BENCH_CHECK(wbm_script_run(t->script, &error));
    race(t, what, fill_from_lua, LUA_SAMPLES_PER_RUN, goal);
    wbm_script_destroy(t->script);
}

static void measure(trial *t) {
    field_kit *kit = &t->kit;
    wbm_field *noise[WBM_NOISE_CELLS + 1];
    for (wbm_noise_kind kind = WBM_NOISE_PERLIN; kind <= WBM_NOISE_CELLS; kind++) {
        noise[kind] = kit_noise(kit, (wbm_noise_desc){kind, .wavelength = 512, .octaves = 6});
    }
    wbm_field *perlin = noise[WBM_NOISE_PERLIN];
    wbm_field *offset = kit_times(kit, kit_noise(kit, (wbm_noise_desc){.wavelength = 200, .seed = 1}), 40);
    report(t, "perlin, grid path", perlin, fill_grids, 1, GRID_GOAL);
    report_lua(t, "perlin, field:grid in Lua", SIDE, LUA_GRID_GOAL);
    report_lua(t, "the same, 1024 by 1024", 1024, LUA_GRID_GOAL);
    report(t, "perlin, grid path, cell 64", perlin, fill_grids, 64, COARSE_GRID_GOAL);
    report(t, "perlin, scattered positions", perlin, fill_scattered, 1, SCATTERED_GOAL);
    report(t, "perlin, warped", kit_apply(kit, WBM_FIELD_WARP, perlin, offset, offset), fill_grids, 1, WARPED_GOAL);
    report(t, "simplex", noise[WBM_NOISE_SIMPLEX], fill_grids, 1, SIMPLEX_GOAL);
    report(t, "simplex, cell 64", noise[WBM_NOISE_SIMPLEX], fill_grids, 64, 0);
    report(t, "ridged", noise[WBM_NOISE_RIDGED], fill_grids, 1, 0);
    report(t, "cells", noise[WBM_NOISE_CELLS], fill_grids, 1, 0);
    report(t, "perlin, blurred over 12 m", kit_blur(kit, perlin, 12), fill_grids, 1, 0);
    report(t, "perlin, eroded in cells of 4 m", kit_erode(kit, kit_times(kit, perlin, 200), (wbm_erosion_desc){0}),
           fill_grids, 1, 0);
    t->field = perlin;
    bench_figure("perlin, one point", bench_cpu_seconds(ask_one_by_one, t, ROUNDS) / SAMPLES * 1e9, "ns");
}

int main(void) {
    static trial t;
    for (int i = 0; i < SAMPLES; i++) t.positions[i] = (wbm_xz){i * 7919 % 4001 * 0.37, i * 104729 % 4003 * 0.41};
    bench_heading("Noise: six octaves, 512 m across, on grids of 128 by 128, 1 m apart");
    bench_figure("stb_perlin", bench_stb_perlin_rate(ROUNDS) / 1e6, "M samples/s");
    const double libnoise_rate = bench_libnoise_rate();
    if (libnoise_rate > 0) bench_figure("libnoise", libnoise_rate / 1e6, "M samples/s");

    for (wbm_simd simd = WBM_SIMD_AVX512; simd >= WBM_SIMD_BASELINE; simd--) {
        wbm_context *context = NULL;
        BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = WBM_NO_WORKERS, .simd = simd}, &context, &error));
        if (wbm_context_simd(context) == simd) {
            char heading[64];
            snprintf(heading, sizeof heading, "Fields with %s", wbm_simd_name(simd));
            bench_heading(heading);
            t.kit = kit_open(context);
            measure(&t);
            kit_close(&t.kit);
        }
        wbm_context_destroy(context);
    }
    return 0;
}
