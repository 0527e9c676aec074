/* Probes, rays and nearest roads among 100 km of winding streets with pavements. */
#include "bench/bench.h"
#include "support/dice.h"
#include "support/roads.h"

#include <stdlib.h>

enum { ROADS = 100, POINTS_PER_ROAD = 11, PLACES = 1 << 18, CARS = 200 };

typedef struct subject {
    wbm_snapshot *snapshot;
    wbm_road roads[ROADS];
    wbm_vec3 places[PLACES];
} subject;

static wbm_vec3 place_on(const subject *world, size_t road, double s, double offset) {
    wbm_road_sample sample;
    BENCH_CHECK(wbm_snapshot_road_at(world->snapshot, world->roads[road], s, offset, &sample, &error));
    return sample.position;
}

static void scatter_places(subject *world) {
    dice rolls = {1};
    for (size_t i = 0; i < PLACES; i++) {
        const size_t road = roll_below(&rolls, ROADS);
        const double s = roll_between(&rolls, 1, 999);
        world->places[i] = place_on(world, road, s, roll_between(&rolls, -5.4, 5.4));
    }
}

/* The four wheels of each car, step after step, at 54 km/h. */
static void drive_places(subject *world) {
    for (size_t i = 0; i < PLACES; i++) {
        const size_t wheel = i % 4, car = i / 4 % CARS, step = i / 4 / CARS;
        const double s = 4.0 * (double)car + 0.25 * (double)step + (wheel < 2 ? 1 : 3.6);
        world->places[i] = place_on(world, car % ROADS, s, wheel % 2 ? 1 : 2.5);
    }
}

static void probe(void *user) {
    const subject *world = user;
    for (const wbm_vec3 *place = world->places; place < world->places + PLACES; place++) {
        wbm_hit hit;
        if (wbm_snapshot_probe(world->snapshot, (wbm_position){place->x, place->z}, &hit, NULL) || !hit.road.id)
            abort();
    }
}

static void cast(const subject *world, wbm_vec3 direction, double range) {
    for (const wbm_vec3 *place = world->places; place < world->places + PLACES; place++) {
        wbm_hit hit;
        if (wbm_snapshot_raycast(world->snapshot, (wbm_vec3){place->x, place->y + 1, place->z}, direction, range, &hit,
                                 NULL))
            abort();
    }
}

static void cast_down(void *user) { cast(user, (wbm_vec3){0.1, -1, 0}, 2); }
static void cast_far(void *user) { cast(user, (wbm_vec3){1, -0.01, 0.7}, 300); }

static void find_nearest(void *user) {
    const subject *world = user;
    for (const wbm_vec3 *place = world->places; place < world->places + PLACES; place++) {
        wbm_nearest nearest;
        if (wbm_snapshot_nearest(world->snapshot, (wbm_road){0}, (wbm_position){place->x, place->z}, &nearest, NULL))
            abort();
    }
}

static double millions(bench_work *work, subject *world) { return PLACES / bench_cpu_seconds(work, world, 4) / 1e6; }

int main(void) {
    void *state = NULL;
    yard_setup(&state);
    const yard *made = state;
    wbm_world *world = NULL;
    static subject streets;
    BENCH_CHECK(wbm_world_create(made->test.context, NULL, &world, &error));
    for (int i = 0; i < ROADS; i++) {
        wbm_road_point points[POINTS_PER_ROAD];
        for (int k = 0; k < POINTS_PER_ROAD; k++)
            points[k] = (wbm_road_point){AT(100 * k, k % 3, 60 * i + 15 * sin(k + i))};
        const wbm_road_desc desc = {.profile = made->street, .points = points, .point_count = POINTS_PER_ROAD};
        BENCH_CHECK(wbm_world_add_road(world, &desc, &streets.roads[i], &error));
    }
    streets.snapshot = bench_build(world);

    bench_heading("Queries, with 100 km of road");
    scatter_places(&streets);
    bench_at_least("probes, anywhere on the roads", millions(probe, &streets), 5, "million/s");
    bench_figure("short rays, anywhere", millions(cast_down, &streets), "million/s");
    bench_figure("level rays of 300 m, anywhere", millions(cast_far, &streets), "million/s");
    bench_figure("nearest roads, anywhere", millions(find_nearest, &streets), "million/s");
    drive_places(&streets);
    bench_at_least("probes, under the wheels of 200 cars", millions(probe, &streets), 5, "million/s");
    bench_figure("short rays, under those wheels", millions(cast_down, &streets), "million/s");

    BENCH_CHECK(wbm_world_set_terrain(world, &(wbm_terrain_desc){0}, &error));
    streets.snapshot = bench_build(world);
    scatter_places(&streets);
    bench_at_least("probes, anywhere on roads over terrain", millions(probe, &streets), 5, "million/s");
    wbm_world_destroy(world);
    return yard_teardown(&state);
}
