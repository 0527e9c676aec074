/* Laying rivers in eroded mountains, editing one, and what its banks add to a tile. One core does all of it. */
#include "bench.h"

#include "support/fields.h"

#include <math.h>

enum { POINTS = 51, SPACING = 200, RUNS = 10, TILES = 32 };

typedef struct trial {
    field_kit kit;
    wbm_world *world;
    wbm_snapshot *snapshot;
    wbm_river river;
    wbm_river_point points[POINTS];
    int edits;
} trial;

static void commit(trial *t) { BENCH_CHECK(wbm_world_commit(t->world, &t->snapshot, &error)); }

static void replace_river(trial *t, wbm_river_desc desc) {
    if (t->river.id) BENCH_CHECK(wbm_world_remove_river(t->world, t->river, &error));
    BENCH_CHECK(wbm_world_add_river(t->world, &desc, &t->river, &error));
    commit(t);
}

static void find_way(void *user) { replace_river(user, (wbm_river_desc){.length = 10000, .width = 12}); }

static void draw(void *user) {
    trial *t = user;
    replace_river(t, (wbm_river_desc){t->points, POINTS, .width = 12, .depth = 2 + 0.01 * ++t->edits});
}

static void move_point(void *user) {
    trial *t = user;
    t->points[POINTS / 2].place.z += 0.5;
    BENCH_CHECK(wbm_world_update_river(t->world, t->river, &(wbm_river_desc){t->points, POINTS, .width = 12}, &error));
    commit(t);
}

static void build_tiles(void *user) {
    const trial *t = user;
    for (int32_t i = 0; i < TILES; i++) {
        wbm_tile tile = {0};
        BENCH_CHECK(wbm_snapshot_tile(t->snapshot, (wbm_tile_place){0, i, 0}, &tile, &error));
        wbm_resource_release(t->kit.registry, tile.id);
    }
}

int main(void) {
    wbm_context *context = NULL;
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = WBM_NO_WORKERS}, &context, &error));
    trial t = {kit_open(context)};
    field_kit *kit = &t.kit;
    wbm_field *hills = kit_times(kit, kit_noise(kit, (wbm_noise_desc){.wavelength = 900, .octaves = 6}), 80);
    wbm_field *slope = kit_times(kit, kit_input(kit, WBM_FIELD_X), -0.08);
    wbm_field *height = kit_erode(kit, kit_apply(kit, WBM_FIELD_ADD, hills, slope, NULL), (wbm_erosion_desc){0});
    BENCH_CHECK(wbm_world_create(context, NULL, &t.world, &error));
    BENCH_CHECK(wbm_world_set_terrain(t.world, &(wbm_terrain_desc){height}, &error));
    for (int i = 0; i < POINTS; i++) t.points[i].place = (wbm_xz){SPACING * i, i % 2 ? 20 : 44};

    bench_heading("Rivers 12 m wide, in eroded mountains");
    const double first = bench_cpu_seconds(find_way, &t, 1);
    double length = 0;
    BENCH_CHECK(wbm_snapshot_river_length(t.snapshot, t.river, &length, &error));
    bench_figure("a river finds its way for", length, "m");
    bench_figure("  with the erosion of its ground", first * 1e3, "ms");
    bench_figure("  on ground that is eroded already", bench_cpu_seconds(find_way, &t, RUNS) * 1e3, "ms");
    bench_figure("laying a drawn river of 10 km", bench_cpu_seconds(draw, &t, RUNS) * 1e3, "ms");
    bench_figure("  moving one of its points", bench_cpu_seconds(move_point, &t, RUNS) * 1e3, "ms");
    double tiles = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        draw(&t);
        tiles = fmin(tiles, bench_cpu_seconds(build_tiles, &t, 1));
    }
    bench_figure("  a tile that it runs through", tiles / TILES * 1e3, "ms");
    wbm_world_destroy(t.world);
    kit_close(kit);
    wbm_context_destroy(context);
    return 0;
}
