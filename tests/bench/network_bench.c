/* A grid town on one core, with nothing cached: building it, moving one street in it, and how both grow with its size.
 * Then the largest junction that is built. */
#include "bench/bench.h"
#include "support/networks.h"
#include "wayberm/junction_style.h"

#include <stdlib.h>

/* Metres. Twenty streets each way make 400 junctions and 100 km. */
#define BLOCK 125.0
#define STUB 62.5

enum { STREETS = 20, STREETS_OF_TEN_TIMES = 63, MOST_WORLDS = 10, SETTINGS = 4000, ARMS = 24 };

typedef struct town {
    yard *made;
    wbm_profile *street;
    int streets;
    size_t world_count;
    int settings; /* How many it has. */
    wbm_junction_style *style;
    wbm_stats stats;
    double bytes;
    wbm_world *world;
    wbm_road moved;
    int moves;
} town;

/* It lies on gentle hills, so that every junction has heights to fit. */
static wbm_road_point point_at(double x, double z) {
    return (wbm_road_point){AT(x, 6 * wbm_sincos_of(x / 190).sin + 5 * wbm_sincos_of(z / 230).sin, z)};
}

static wbm_world *build_town(town *plan, uint64_t seed) {
    wbm_world *world = NULL;
    BENCH_CHECK(wbm_world_create(plan->made->test.context, &(wbm_world_desc){.seed = seed, .style = plan->style},
                                 &world, &error));
    wbm_road_point points[STREETS_OF_TEN_TIMES + 1];
    for (int street = 0; street < 2 * plan->streets; street++) {
        const double across = BLOCK * (street >> 1);
        for (int i = 0; i <= plan->streets; i++) {
            const double along = BLOCK * i - STUB;
            points[i] = street % 2 ? point_at(across, along) : point_at(along, across);
        }
        const wbm_road_desc desc = {
            .profile = plan->street, .points = points, .point_count = (size_t)plan->streets + 1};
        BENCH_CHECK(wbm_world_add_road(world, &desc, NULL, &error));
    }
    for (int i = 0, column = 0, row = 0; i < plan->settings; i++) {
        const wbm_junction_desc desc = {{BLOCK * column + 0.001 * i, BLOCK * row}};
        BENCH_CHECK(wbm_world_add_junction_settings(world, &desc, NULL, &error));
        if (++column < plan->streets) continue;
        column = 0;
        if (++row == plan->streets) row = 0;
    }
    wbm_snapshot *snapshot = NULL;
    BENCH_CHECK(wbm_world_commit(world, &snapshot, &error));
    plan->stats = wbm_snapshot_stats(snapshot);
    return world;
}

/* Worlds with other seeds share no patch. Ten small towns are timed against one large one, so both use as much memory.
 */
static void build(void *user) {
    town *plan = user;
    wbm_world *worlds[MOST_WORLDS] = {0};
    const long before = plan->made->test.heap.bytes;
    for (size_t i = 0; i < plan->world_count; i++) worlds[i] = build_town(plan, i);
    plan->bytes = (double)(plan->made->test.heap.bytes - before) / (double)plan->world_count;
    for (size_t i = 0; i < plan->world_count; i++) wbm_world_destroy(worlds[i]);
    wbm_registry_sweep(plan->made->test.registry);
}

/* At one place in towns of any size, as the work depends on the hills there. */
static void move_street(void *user) {
    town *plan = user;
    const double corner = BLOCK * (STREETS >> 1), x = corner + 50 + 0.5 * ++plan->moves;
    const wbm_road_desc desc = {.profile = plan->street,
                                .points = POINTS(point_at(x, corner), point_at(x, corner + BLOCK))};
    BENCH_CHECK(plan->moved.id ? wbm_world_update_road(plan->world, plan->moved, &desc, &error)
                               : wbm_world_add_road(plan->world, &desc, &plan->moved, &error));
    bench_build_area(plan->world, (wbm_area){corner, corner, corner + BLOCK, corner + BLOCK});
}

/* They take turns, so that whatever else the machine does falls on both. */
static void measure_moves(town *small, town *large) {
    town settled = *small;
    settled.settings = SETTINGS;
    town *const towns[] = {small, large, &settled};
    double seconds[] = {INFINITY, INFINITY, INFINITY};
    for (int i = 0; i < 3; i++) {
        towns[i]->world = build_town(towns[i], (uint64_t)i);
        move_street(towns[i]);
    }
    for (int turn = 0; turn < 120; turn++)
        seconds[turn % 3] = fmin(seconds[turn % 3], bench_cpu_seconds(move_street, towns[turn % 3], 1));
    for (int i = 0; i < 3; i++) wbm_world_destroy(towns[i]->world);
    wbm_registry_sweep(small->made->test.registry);
    bench_at_most("moving one street", seconds[0] * 1000, 1, "ms");
    bench_at_most("the same in ten times the town", seconds[1] / seconds[0], 1, "times");
    bench_at_most("the same among 4,000 settings", seconds[2] / seconds[0], 1, "times");
}

/* What a script's default style has for such a town: shark's teeth and a sign on each arm that gives way. */
static void measure_styled(town plan) {
    wbm_registry *registry = plan.made->test.registry;
    wbm_stencil *tooth = NULL;
    wbm_model sign = {0};
    const wbm_stencil_outline triangle = {LIST(wbm_stencil_point, {0, 0}, {0.5, 1}, {-0.5, 1})};
    BENCH_CHECK(wbm_stencil_create(registry, &(wbm_stencil_desc){&triangle, 1}, &tooth, &error));
    const wbm_model_desc post = {.parts = LIST(wbm_part_desc, {.box = {0.1, 3, 0.1}})};
    BENCH_CHECK(wbm_model_create(registry, &post, &sign, &error));
    const wbm_style_stop_line teeth = {{.width = 0.7, .paint = 0.5, .gap = 0.25, .shape = tooth}};
    const wbm_junction_style_desc desc = {.give_way = {&teeth, 1, .sign = {sign}}};
    BENCH_CHECK(wbm_junction_style_create(registry, &desc, &plan.style, &error));
    bench_at_most("the same with give-way lines and signs", bench_cpu_seconds(build, &plan, 5) * 1000, 120, "ms");
    wbm_junction_style_release(plan.style);
    wbm_stencil_release(tooth);
    wbm_resource_release(registry, sign.id);
}

/* Roads 200 m long that all start at one place. */
typedef struct star {
    yard *made;
    wbm_profile *street;
    double slope; /* Of the steepest of them. */
} star;

static void build_star(void *user) {
    const star *plan = user;
    wbm_world *world = NULL;
    BENCH_CHECK(wbm_world_create(plan->made->test.context, &(wbm_world_desc){0}, &world, &error));
    for (int i = 0; i < ARMS; i++) {
        const wbm_sincos way = wbm_sincos_of_degrees(360.0 * i / ARMS);
        /* A saddle, which no one plane fits. */
        const double rise = plan->slope * (way.cos * way.cos - way.sin * way.sin);
        const wbm_road_desc desc = {.profile = plan->street,
                                    .points = POINTS({AT(0, 0, 0)}, {AT(200 * way.cos, 200 * rise, 200 * way.sin)})};
        BENCH_CHECK(wbm_world_add_road(world, &desc, NULL, &error));
    }
    bench_build(world);
    wbm_world_destroy(world);
    wbm_registry_sweep(plan->made->test.registry);
}

int main(void) {
    yard *made = NULL;
    if (yard_setup((void **)&made)) return EXIT_FAILURE;
    wbm_section *lane = yard_section(
        made,
        (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {made->asphalt, LIST(wbm_uh, {0, 0}, {3.5, -0.07})}),
                           .markings = LIST(wbm_marking_desc, {made->white, .paint = 3, .gap = 6}),
                           .lanes = LIST(wbm_lane_desc, {0, 3.5})});
    wbm_profile *street = yard_both_sides(made, SECTIONS(lane, made->pavement));
    town small = {made, street, STREETS, 1}, large = {made, street, STREETS_OF_TEN_TIMES, 1};

    bench_heading("A grid town, on one core");
    const double seconds = bench_cpu_seconds(build, &small, 5);
    bench_figure("roads", small.stats.road_metres / 1000, "km");
    bench_figure("junctions", (double)small.stats.junctions, "");
    bench_figure("memory", small.bytes / 1e6, "MB");
    bench_at_most("building it", seconds * 1000, 120, "ms");
    measure_styled(small);
    measure_moves(&small, &large);
    small.world_count = MOST_WORLDS;
    const double tenth = bench_cpu_seconds(build, &small, 2) / MOST_WORLDS;
    bench_at_most("time for ten times the town", bench_cpu_seconds(build, &large, 2) / tenth, 12, "times");
    bench_at_most("memory for ten times the town", large.bytes / small.bytes, 12, "times");

    bench_heading("A junction of 24 arms, on one core");
    bench_at_most("on level ground", bench_cpu_seconds(build_star, &(star){made, street}, 5) * 1000, 100, "ms");
    bench_at_most("with arms that climb and fall by 10%",
                  bench_cpu_seconds(build_star, &(star){made, street, 0.1}, 5) * 1000, 100, "ms");
    return yard_teardown((void **)&made);
}
