/* From a road's description to its finished meshes, on one core, with nothing cached. */
#include "base/maths/maths.h"
#include "bench/bench.h"
#include "support/roads.h"

#include <stdlib.h>

/* Metres between points, and how far they swing to the side: bends of 80 m radius and wider. */
#define POINT_SPACING 50.0
#define SWING 40.0

enum { MOST_WORLDS = 10 };

typedef struct subject {
    test_heap heap;
    wbm_context *context;
    wbm_road_desc desc;
    size_t world_count;
    wbm_stats stats;
    double bytes;
} subject;

/* A lane on each side, and one more section outside it. */
static wbm_profile *make_street(wbm_registry *registry, double lane_width, wbm_section_desc outer) {
    wbm_section *sections[2] = {NULL, NULL};
    const wbm_section_desc lane = {
        .role = "lane",
        .surfaces = LIST(wbm_surface_desc, {.points = LIST(wbm_uh, {0, 0}, {lane_width, -0.02 * lane_width})}),
        .markings = LIST(wbm_marking_desc, {.paint = 3, .gap = 6}),
        .lanes = LIST(wbm_lane_desc, {0, lane_width})};
    BENCH_CHECK(wbm_section_create(registry, &lane, &sections[0], &error));
    BENCH_CHECK(wbm_section_create(registry, &outer, &sections[1], &error));
    wbm_profile *profile = NULL;
    BENCH_CHECK(
        wbm_profile_create(registry, &(wbm_profile_desc){"street", sections, 2, sections, 2}, &profile, &error));
    wbm_section_release(sections[0]);
    wbm_section_release(sections[1]);
    return profile;
}

static wbm_road_point *make_points(size_t count) {
    wbm_road_point *points = calloc(count, sizeof *points);
    if (!points) abort();
    for (size_t i = 0; i < count; i++) {
        const double x = POINT_SPACING * (double)i;
        const double z = SWING * (wbm_sincos_of(x / 60).sin + wbm_sincos_of(x / 173).sin);
        points[i].position = (wbm_position){x, z, {true, 8 * wbm_sincos_of(x / 210).sin}};
    }
    return points;
}

static void build(void *user) {
    subject *road = user;
    wbm_world *worlds[MOST_WORLDS] = {0};
    for (size_t i = 0; i < road->world_count; i++) {
        wbm_snapshot *snapshot = NULL;
        const long before = road->heap.bytes;
        /* Worlds with other seeds share no patch. */
        BENCH_CHECK(wbm_world_create(road->context, &(wbm_world_desc){.seed = i}, &worlds[i], &error));
        BENCH_CHECK(wbm_world_add_road(worlds[i], &road->desc, &(wbm_road){0}, &error));
        BENCH_CHECK(wbm_world_commit(worlds[i], &snapshot, &error));
        road->stats = wbm_snapshot_stats(snapshot);
        road->bytes = (double)(road->heap.bytes - before);
    }
    for (size_t i = 0; i < road->world_count; i++) wbm_world_destroy(worlds[i]);
    wbm_registry_sweep(wbm_context_registry(road->context));
}

/* Short roads are built several at a time. One alone would run in memory that the run before had left warm. */
static double seconds_for(subject *road, size_t point_count, size_t world_count) {
    road->desc.point_count = point_count;
    road->world_count = world_count;
    return bench_cpu_seconds(build, road, 5) / (double)world_count;
}

int main(void) {
    enum { SHORT = 1700, LONG = 10 * SHORT };
    subject road = {0};
    BENCH_CHECK(wbm_context_create(
        &(wbm_context_desc){test_allocator(&road.heap), .workers = WBM_NO_WORKERS, .road_budget = SIZE_MAX},
        &road.context, &error));
    wbm_registry *registry = wbm_context_registry(road.context);
    const wbm_section_desc pavement = {
        .role = "pavement",
        .surfaces = LIST(wbm_surface_desc, {.points = LIST(wbm_uh, {0, 0}, {0, 0.15}, {2, 0.15})}),
        .lanes = LIST(wbm_lane_desc, {0, 2, "foot"})};
    const wbm_section_desc verge = {.role = "verge",
                                    .surfaces = LIST(wbm_surface_desc, {.points = LIST(wbm_uh, {0, 0}, {1, -0.05})})};
    /* From one to the other the lanes narrow, and the pavements end square, with a ramp and room made for them. */
    wbm_profile *streets[2] = {make_street(registry, 3.5, pavement), make_street(registry, 3, verge)};
    wbm_road_point *points = make_points(LONG);
    road.desc = (wbm_road_desc){.profile = streets[0], .points = points};

    bench_heading("Roads: a winding two-lane street with pavements, built and freed");
    const double seconds = seconds_for(&road, SHORT, MOST_WORLDS), metres = road.stats.road_metres, bytes = road.bytes;
    bench_figure("length", metres / 1000, "km");
    bench_at_least("from description to meshes", metres / 1000 / seconds, 2000, "km/s");
    bench_figure("triangles", (double)road.stats.road_triangles / seconds / 1e6, "million/s");
    bench_figure("memory", bytes / metres, "bytes/m");
    const double longer = seconds_for(&road, LONG, 1), tenths = 10 * metres / road.stats.road_metres;
    bench_at_most("ten times the length: time", longer / seconds * tenths, 11, "times");
    bench_at_most("ten times the length: memory", road.bytes / bytes * tenths, 11, "times");

    for (size_t i = 0; i < SHORT; i += 2) points[i].change.profile = streets[i / 2 % 2];
    bench_at_least("with a staged transition at every other point",
                   metres / 1000 / seconds_for(&road, SHORT, MOST_WORLDS), 1000, "km/s");

    free(points);
    wbm_profile_release(streets[0]);
    wbm_profile_release(streets[1]);
    wbm_context_destroy(road.context);
    return 0;
}
