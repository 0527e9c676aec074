/* Strokes of the brush, and lots. */
#include "bench.h"

#include "support/country.h"
#include "wayberm/lua.h"
#include "wayberm/tiles.h"

#include <stdio.h>

enum { STROKES = 10000, EDITS = 200, RUNS = 7 };
#define RADIUS 20.0

typedef struct trial {
    field_kit kit;
    wbm_world *world;
    uint64_t random;
    double side; /* Of the square that the strokes fall in. */
    wbm_lots_desc lots;
    wbm_decor row;
} trial;

static void open_trial(trial *t, wbm_context *context) {
    *t = (trial){kit_open(context), .random = 1};
    BENCH_CHECK(wbm_world_create(context, NULL, &t->world, &error));
    wbm_field *hills = kit_times(&t->kit, kit_noise(&t->kit, (wbm_noise_desc){.wavelength = 512, .octaves = 6}), 20);
    BENCH_CHECK(wbm_world_set_terrain(t->world, &(wbm_terrain_desc){hills}, &error));
}

static void close_trial(trial *t) {
    wbm_world_destroy(t->world);
    kit_close(&t->kit);
}

static double next_share(trial *t) {
    t->random = t->random * 6364136223846793005u + 1442695040888963407u;
    return (double)(t->random >> 11) * 0x1p-53;
}

/* One in ten smooths, and one in five levels. */
static wbm_area add_stroke(trial *t) {
    const wbm_xz at = {next_share(t) * t->side, next_share(t) * t->side};
    const double kind = next_share(t);
    wbm_stroke_desc desc = {&at, 1, RADIUS};
    *(kind < 0.1 ? &desc.smooth : kind < 0.3 ? &desc.level : &desc.raise) = (wbm_optional)WBM_SOME(next_share(t));
    BENCH_CHECK(wbm_world_add_stroke(t->world, &desc, NULL, &error));
    return (wbm_area){at.x - RADIUS, at.z - RADIUS, at.x + RADIUS, at.z + RADIUS};
}

static void add_many(void *user) {
    trial *t = user;
    for (int i = 0; i < STROKES; i++) add_stroke(t);
    BENCH_CHECK(wbm_world_commit(t->world, NULL, &error));
}

static void add_with_tiles(void *user) {
    trial *t = user;
    for (int i = 0; i < EDITS; i++) {
        const wbm_area area = add_stroke(t);
        wbm_snapshot *snapshot = NULL;
        BENCH_CHECK(wbm_world_commit(t->world, &snapshot, &error));
        BENCH_CHECK(wbm_snapshot_visit_tiles(snapshot, area, 0, NULL, NULL, NULL, &error));
    }
}

static void measure_strokes(wbm_context *context, double side) {
    trial t;
    open_trial(&t, context);
    t.side = side;
    char label[96];
    (void)snprintf(label, sizeof label, "10,000 dabs of 20 m in a square of %g m", side);
    bench_figure(label, 1e3 * bench_seconds(add_many, &t, 1), "ms");
    bench_at_most("  one more, with its tiles", 1e3 * bench_seconds(add_with_tiles, &t, 3) / EDITS, 3, "ms");
    close_trial(&t);
}

static void divide(void *user) {
    trial *t = user;
    /* Another depth each time, so that no plot is kept. */
    t->lots.depth += 0.01;
    BENCH_CHECK(wbm_world_update_lots(t->world, t->row, &t->lots, &error));
    BENCH_CHECK(wbm_world_commit(t->world, NULL, &error));
}

static wbm_road add_road(const trial *t, wbm_profile *profile, const wbm_road_point *points, size_t count) {
    wbm_road road = {0};
    const wbm_road_desc desc = {.profile = profile, .points = points, .point_count = count};
    BENCH_CHECK(wbm_world_add_road(t->world, &desc, &road, &error));
    return road;
}

/* A winding street of 11 km, with a side street every 250 m. */
static void measure_lots(wbm_context *context, wbm_script *script) {
    trial t;
    open_trial(&t, context);
    wbm_profile *street = NULL;
    wbm_model house = {0};
    BENCH_CHECK(wbm_script_find_profile(script, "stock:street", &street, &error));
    BENCH_CHECK(wbm_script_find_model(script, "stock:house", &house, &error));
    wbm_road_point points[45];
    for (int i = 0; i < 45; i++) {
        points[i] = (wbm_road_point){{250.0 * i, i % 2 ? 40 : 0}};
        if (i > 0 && i < 44) add_road(&t, street, (wbm_road_point[]){points[i], {{250.0 * i, 150}}}, 2);
    }
    t.lots = (wbm_lots_desc){.road = add_road(&t, street, points, 45), .depth = 30, .models = &house, .model_count = 1};
    BENCH_CHECK(wbm_world_add_lots(t.world, &t.lots, &t.row, &error));
    const double seconds = bench_seconds(divide, &t, RUNS);
    wbm_snapshot *snapshot = NULL;
    BENCH_CHECK(wbm_world_commit(t.world, &snapshot, &error));
    const size_t count = wbm_snapshot_lot_count(snapshot, t.row);
    char label[96];
    (void)snprintf(label, sizeof label, "1,000 lots with houses (of %zu, at 43 junctions)", count);
    bench_at_most(label, 1e6 * seconds / (double)count, 50, "ms");
    wbm_profile_release(street);
    wbm_resource_release(t.kit.registry, house.id);
    close_trial(&t);
}

int main(void) {
    wbm_context *context = NULL;
    wbm_script *script = NULL;
    BENCH_CHECK(wbm_context_create(NULL, &context, &error));
    BENCH_CHECK(wbm_script_create(context, &(wbm_script_desc){.has_no_scene = true}, &script, &error));
    bench_heading("land");
    measure_strokes(context, 2000);
    measure_strokes(context, 500);
    measure_lots(context, script);
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    return 0;
}
