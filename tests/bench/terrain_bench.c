/* Whole tiles against stb_perlin's six octaves in the same run, the workers' share, and the streaming view. */
#include "bench.h"
#include "peers.h"

#include "support/country.h"
#include "wayberm/lua.h"
#include "wayberm/tiles.h"

#include <math.h>
#include <stdio.h>

#define TILES_PER_RUN 64
#define RUNS 60
/* Times stb_perlin, with AVX-512. AVX2 is asked for half. */
#define TILE_GOAL 25.0

typedef struct trial {
    field_kit kit;
    wbm_world *world;
    wbm_snapshot *snapshot;
    int32_t row; /* Each run takes new ground, so nothing comes from the cache. */
} trial;

static trial open_trial(int workers, wbm_simd simd, size_t budget) {
    wbm_context *context = NULL;
    const wbm_context_desc desc = {.workers = workers, .simd = simd, .terrain_budget = budget};
    BENCH_CHECK(wbm_context_create(&desc, &context, &error));
    trial t = {kit_open(context)};
    BENCH_CHECK(wbm_world_create(context, NULL, &t.world, &error));
    return t;
}

static void close_trial(trial *t) {
    wbm_context *context = t->kit.context;
    wbm_world_destroy(t->world);
    kit_close(&t->kit);
    wbm_context_destroy(context);
}

static void lay_terrain(trial *t, double cell, bool eroded) {
    field_kit *kit = &t->kit;
    wbm_field *height = kit_times(kit, kit_noise(kit, (wbm_noise_desc){.wavelength = 512, .octaves = 6}), 200);
    wbm_field *steep =
        kit_apply(kit, WBM_FIELD_ABOVE, kit_input(kit, WBM_FIELD_SLOPE), kit_number(kit, 28), kit_number(kit, 4));
    const wbm_layer_desc layers[] = {{.where = NULL}, {.where = steep}};
    const wbm_terrain_desc desc = {eroded ? kit_erode(kit, height, (wbm_erosion_desc){0}) : height, cell, layers, 2};
    BENCH_CHECK(wbm_world_set_terrain(t->world, &desc, &error));
    BENCH_CHECK(wbm_world_commit(t->world, &t->snapshot, &error));
}

static void build_row(void *user) {
    trial *t = user;
    t->row++;
    for (int32_t i = 0; i < TILES_PER_RUN; i++) {
        wbm_tile tile = {0};
        BENCH_CHECK(wbm_snapshot_tile(t->snapshot, (wbm_tile_place){0, i, t->row}, &tile, &error));
        wbm_resource_release(t->kit.registry, tile.id);
    }
}

/* The budget is small, so that the memory of evicted tiles is soon used again, as it is in a long flight. */
static void measure_tiles(wbm_simd simd, double stb_rate) {
    trial t = open_trial(WBM_NO_WORKERS, simd, 512 << 10);
    for (int cell = 1; cell <= 64 && wbm_context_simd(t.kit.context) == simd; cell *= 64) {
        lay_terrain(&t, cell, false);
        const double seconds = bench_cpu_seconds(build_row, &t, RUNS) / TILES_PER_RUN;
        char label[96];
        (void)snprintf(label, sizeof label, "%s, cell %d (%.1f us a tile)", wbm_simd_name(simd), cell, seconds * 1e6);
        if (cell == 1 && simd != WBM_SIMD_BASELINE)
            bench_at_least(label, WBM_TILE_VERTICES / seconds / stb_rate,
                           simd == WBM_SIMD_AVX2 ? TILE_GOAL / 2 : TILE_GOAL, "x stb_perlin");
        else
            bench_figure(label, WBM_TILE_VERTICES / seconds / stb_rate, "x stb_perlin");
    }
    close_trial(&t);
}

static void build_square(void *user) {
    trial *t = user;
    const double z = ++t->row * 8192.0;
    BENCH_CHECK(wbm_snapshot_visit_tiles(t->snapshot, (wbm_area){0, z, 4096, z + 4096}, 0, NULL, NULL, NULL, &error));
}

/* The two take turns, so that whatever else the machine does falls on both. */
static void measure_workers(const char *what, bool eroded) {
    trial trials[] = {open_trial(1, WBM_SIMD_BEST, 0), open_trial(2, WBM_SIMD_BEST, 0)};
    double seconds[] = {INFINITY, INFINITY};
    for (int i = 0; i < 2; i++) lay_terrain(&trials[i], 1, eroded);
    for (int run = 0; run < (eroded ? 8 : 20); run++) {
        for (int i = 0; i < 2; i++) seconds[i] = fmin(seconds[i], bench_seconds(build_square, &trials[i], 1));
    }
    for (int i = 0; i < 2; i++) close_trial(&trials[i]);
    bench_at_least(what, seconds[0] / seconds[1], 1.8, "x one worker");
}

/* The best of a few runs, each in a new context. */
static void measure_view(const char *scene, const char *path, double goal) {
    double finishing = 1e9, quitting = 0;
    size_t tiles = 0;
    for (int run = 0; run < 5; run++) {
        wbm_context *context = NULL;
        wbm_script *script = NULL;
        wbm_snapshot *snapshot = NULL;
        wbm_terrain_view *view = NULL;
        wbm_terrain_frame frame;
        BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = 2}, &context, &error));
        BENCH_CHECK(wbm_script_create(context, &(wbm_script_desc){path}, &script, &error));
        BENCH_CHECK(wbm_script_run(script, &error));
        BENCH_CHECK(wbm_world_commit(wbm_script_world(script), &snapshot, &error));
        wbm_vec3 camera = {0};
        BENCH_CHECK(wbm_snapshot_height(snapshot, (wbm_xz){0, 0}, &camera.y, &error));
        BENCH_CHECK(wbm_terrain_view_create(context, NULL, &view, &error));
        double start = wbm_clock_now();
        BENCH_CHECK(wbm_terrain_view_finish(view, snapshot, camera, &frame, &error));
        finishing = fmin(finishing, wbm_clock_now() - start);
        tiles = frame.arrival_count;

        camera.x = 50000;
        for (start = wbm_clock_now(); wbm_clock_now() - start < 0.002;)
            BENCH_CHECK(wbm_terrain_view_update(view, snapshot, camera, &frame, &error));
        start = wbm_clock_now();
        wbm_terrain_view_destroy(view);
        quitting = fmax(quitting, wbm_clock_now() - start);
        wbm_script_destroy(script);
        wbm_context_destroy(context);
    }
    char label[96];
    (void)snprintf(label, sizeof label, "%s (%zu tiles)", scene, tiles);
    if (goal > 0)
        bench_at_most(label, finishing * 1e3, goal, "ms");
    else
        bench_figure(label, finishing * 1e3, "ms");
    bench_at_most("  quitting with work pending", quitting * 1e3, 100, "ms");
}

enum { TOWN_STREETS = 20, TOWN_BLOCK = 125 };

typedef struct town {
    country land;
    wbm_road moved;
    int moves;
} town;

static void move_street(void *user) {
    town *built = user;
    const double corner = 10.0 * TOWN_BLOCK, x = corner + 50 + 0.25 * ++built->moves;
    const wbm_road_desc desc = {.profile = built->land.parts->street,
                                .points = POINTS({ON_TERRAIN(x, corner)}, {ON_TERRAIN(x, corner + TOWN_BLOCK)})};
    BENCH_CHECK(built->moved.id ? wbm_world_update_road(built->land.world, built->moved, &desc, &error)
                                : wbm_world_add_road(built->land.world, &desc, &built->moved, &error));
    bench_build_area(built->land.world, (wbm_area){corner, corner, corner + TOWN_BLOCK, corner + TOWN_BLOCK});
}

static void move_street_and_tiles(void *user) {
    move_street(user);
    BENCH_CHECK(wbm_world_wait(((town *)user)->land.world, &error));
}

static void lay_town(void *user) {
    country *land = user;
    const double corner = 10.0 * TOWN_BLOCK, end = (TOWN_STREETS - 0.5) * TOWN_BLOCK;
    country_new_world(land, (wbm_world_desc){.area = {corner - 200, corner - 200, corner + 300, corner + 300}});
    country_terrain(land, (wbm_terrain_desc){kit_times(&land->fields, kit_hills(&land->fields), 0.3)});
    for (int street = 0; street < TOWN_STREETS; street++) {
        const double at = street * TOWN_BLOCK, start = -0.5 * TOWN_BLOCK;
        country_road(land, (wbm_road_desc){.profile = land->parts->street,
                                           .points = POINTS({ON_TERRAIN(at, start)}, {ON_TERRAIN(at, end)})});
        country_road(land, (wbm_road_desc){.profile = land->parts->street,
                                           .points = POINTS({ON_TERRAIN(start, at)}, {ON_TERRAIN(end, at)})});
    }
    bench_build(land->world);
}

static void measure_town(void) {
    town built = {0};
    country_open(&built.land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
    bench_figure("its roads, earthworks and structures", bench_cpu_seconds(lay_town, &built.land, 3) * 1e3, "ms");
    bench_at_most("moving one street", bench_cpu_seconds(move_street, &built, 40) * 1e3, 5, "ms");
    bench_figure("the same with the finest tiles that it touched",
                 bench_cpu_seconds(move_street_and_tiles, &built, 40) * 1e3, "ms");
    country_close(&built.land);
}

static void hash_world(void *land) { country_hash(land); }

static void measure_diagonal(double kilometres) {
    country land = {0};
    country_open(&land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
    country_terrain(&land, (wbm_terrain_desc){kit_hills(&land.fields)});
    const double side = 1000 * kilometres / sqrt(2);
    country_road(&land,
                 (wbm_road_desc){.profile = land.parts->plain, POINTS({ON_TERRAIN(0, 0)}, {ON_TERRAIN(side, side)})});
    country_commit(&land);
    char what[40];
    snprintf(what, sizeof what, "%g km of it", kilometres);
    bench_figure(what, bench_cpu_seconds(hash_world, &land, 1) * 1e3 / kilometres, "ms/km");
    country_close(&land);
}

int main(void) {
    bench_heading("Tiles on one core: heights of six octaves, normals and two layers, in vertices");
    const double stb_rate = bench_stb_perlin_rate(400);
    bench_figure("stb_perlin", stb_rate / 1e6, "M samples/s");
    for (wbm_simd simd = WBM_SIMD_AVX512; simd >= WBM_SIMD_BASELINE; simd--) measure_tiles(simd, stb_rate);

    bench_heading("Two workers, on 4 by 4 km");
    measure_workers("noise", false);
    measure_workers("eroded", true);

    bench_heading("A town of 100 km on hills, on one core");
    measure_town();

    bench_heading("The hash of a diagonal road on hills, on one core");
    measure_diagonal(20);
    measure_diagonal(200);

    bench_heading("The whole view to 16 km, on two workers");
    measure_view("the gym", SOURCE_ROOT "/samples/gym.lua", 100);
    measure_view("the mountain pass", SOURCE_ROOT "/samples/mountain_pass.lua", 0);
    return 0;
}
