/* Routes across a town of 20 by 20 junctions and 100 km of streets, and across one of 200 by 200 and 10,000 km. */
#include "bench/bench.h"
#include "support/roads.h"
#include "wayberm/route.h"

#include <stdlib.h>

enum { STREETS = 20, LARGE_STREETS = 200, READS = 1000000 };
#define BLOCK 125.0

typedef struct subject {
    const yard *made;
    int streets; /* Each way. */
    wbm_world *world;
    wbm_snapshot *snapshot;
    wbm_road lane; /* One block long, in the middle of the town. */
    wbm_route *route;
    int edits;
} subject;

static void find_route(void *user) {
    subject *town = user;
    const double last = BLOCK * (town->streets - 1);
    const wbm_route_desc across = {{-20, 1.75}, {last + 20, last + 1.75}};
    wbm_route_release(town->route);
    BENCH_CHECK(wbm_snapshot_route(town->snapshot, &across, &town->route, NULL, &error));
    if (!town->route) abort();
}

static void move_lane(subject *town) {
    const double x = 9.5 * BLOCK + town->edits++;
    const wbm_road_desc desc = {.profile = town->made->street,
                                .points = POINTS({AT(x, 0, 9 * BLOCK)}, {AT(x, 0, 10 * BLOCK)})};
    BENCH_CHECK(town->lane.id ? wbm_world_update_road(town->world, town->lane, &desc, &error)
                              : wbm_world_add_road(town->world, &desc, &town->lane, &error));
    BENCH_CHECK(wbm_world_commit(town->world, &town->snapshot, &error));
}

static void read_route(void *user) {
    const subject *town = user;
    const double length = wbm_route_length(town->route);
    for (int i = 0; i < READS; i++) {
        if (wbm_route_at(town->route, length * (i % 200) / 200 + i * 1e-5, 0).up.y < 0.9) abort();
    }
}

static subject open_town(const yard *made, int streets) {
    subject town = {made, streets};
    BENCH_CHECK(wbm_world_create(made->test.context, NULL, &town.world, &error));
    for (int i = 0; i < streets; i++) {
        const double at = BLOCK * i, from = -BLOCK / 2, to = BLOCK * (streets - 0.5);
        const wbm_road_point ends[2][2] = {{{AT(from, 0, at)}, {AT(to, 0, at)}}, {{AT(at, 0, from)}, {AT(at, 0, to)}}};
        for (int k = 0; k < 2; k++) {
            wbm_road road;
            BENCH_CHECK(
                wbm_world_add_road(town.world, &(wbm_road_desc){.profile = made->street, ends[k], 2}, &road, &error));
        }
    }
    move_lane(&town);
    return town;
}

static void close_town(const subject *town) {
    wbm_route_release(town->route);
    wbm_world_destroy(town->world);
}

static double route_after_edit(subject *town, int edits) {
    double least = INFINITY;
    for (int i = 0; i < edits; i++) {
        move_lane(town);
        least = fmin(least, bench_cpu_seconds(find_route, town, 1));
    }
    return least;
}

int main(void) {
    void *state = NULL;
    yard_setup(&state);
    subject town = open_town(state, STREETS);
    bench_heading("Routes, across a town of 100 km");
    bench_figure("the first, which builds the lanes that it searches", bench_cpu_seconds(find_route, &town, 1) * 1e3,
                 "ms");
    bench_at_most("from corner to corner", bench_cpu_seconds(find_route, &town, 50) * 1e3, 1, "ms");
    bench_figure("the same just after a street has moved", route_after_edit(&town, 10) * 1e3, "ms");
    bench_figure("a point of a route", bench_cpu_seconds(read_route, &town, 3) / READS * 1e9, "ns");
    close_town(&town);

    town = open_town(state, LARGE_STREETS);
    bench_heading("Routes, across a town of 10,000 km");
    bench_figure("the first, which builds the lanes that it searches", bench_cpu_seconds(find_route, &town, 1), "s");
    bench_at_most("from corner to corner", bench_cpu_seconds(find_route, &town, 10) * 1e3, 50, "ms");
    bench_figure("the same just after a street has moved", route_after_edit(&town, 2) * 1e3, "ms");
    close_town(&town);
    return yard_teardown(&state);
}
