/* The far level of detail of grid towns on hills, on one core: all that a camera 2.5 km over the middle sees within
 * 16 km, where no road is near enough to be built. */
#include "bench/bench.h"
#include "support/country.h"
#include "wayberm/road_view.h"

#define BLOCK 125.0
#define HEIGHT 2500.0

typedef struct subject {
    country land;
    wbm_profile *street;
    wbm_vec3 camera;
    wbm_snapshot *snapshot;
    wbm_road_view *roads;
    wbm_terrain_view *terrain;
    wbm_road lane; /* One block long, under the camera. */
    int edits;
} subject;

static wbm_profile *lit_street(yard *parts) {
    const wbm_light_desc light = {.at = {0, 6, 0}};
    wbm_section *lamps = yard_section(
        parts,
        (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {parts->concrete, LIST(wbm_uh, {0, 0}, {0.3, 0})}),
                           .repeats = LIST(wbm_repeat_desc, {&parts->lamp, 1, &light, 30, .scale = {0.3, 1, 1}})});
    return yard_profile(parts, (wbm_profile_desc){.left = SECTIONS(parts->lane, parts->pavement),
                                                  SECTIONS(parts->lane, parts->pavement, lamps)});
}

static void move_lane(subject *town) {
    const double x = town->camera.x + BLOCK / 2 + town->edits++, z = town->camera.z;
    const wbm_road_desc desc = {.profile = town->street, POINTS({ON_TERRAIN(x, z)}, {ON_TERRAIN(x, z + BLOCK)})};
    BENCH_CHECK(town->lane.id ? wbm_world_update_road(town->land.world, town->lane, &desc, &error)
                              : wbm_world_add_road(town->land.world, &desc, &town->lane, &error));
    town->snapshot = country_commit(&town->land);
}

static void open_town(subject *town, int streets) {
    country *land = &town->land;
    country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
    wbm_field *hills = kit_noise(&land->fields, (wbm_noise_desc){.wavelength = 900, .octaves = 3});
    country_terrain(land, (wbm_terrain_desc){kit_times(&land->fields, hills, 15)});
    town->street = lit_street(land->parts);
    for (int i = 0; i < streets; i++) {
        const double at = BLOCK * i, to = BLOCK * (streets - 1) + 30;
        country_road(land,
                     (wbm_road_desc){.profile = town->street, POINTS({ON_TERRAIN(-30, at)}, {ON_TERRAIN(to, at)})});
        country_road(land,
                     (wbm_road_desc){.profile = town->street, POINTS({ON_TERRAIN(at, -30)}, {ON_TERRAIN(at, to)})});
    }
    town->camera = (wbm_vec3){BLOCK * streets / 2, HEIGHT, BLOCK * streets / 2};
    move_lane(town);
    BENCH_CHECK(wbm_road_view_create(land->context, NULL, &town->roads, &error));
    BENCH_CHECK(wbm_terrain_view_create(land->context, NULL, &town->terrain, &error));
}

static void finish_roads(void *user) {
    subject *town = user;
    BENCH_CHECK(wbm_road_view_finish(town->roads, town->snapshot, town->camera, &(wbm_road_view_frame){0}, &error));
}

static void finish_terrain(void *user) {
    subject *town = user;
    BENCH_CHECK(wbm_terrain_view_finish(town->terrain, town->snapshot, town->camera, &(wbm_terrain_frame){0}, &error));
}

static void finish_both(void *user) {
    finish_roads(user);
    finish_terrain(user);
}

static void measure(int streets, const char *heading) {
    subject town = {0};
    open_town(&town, streets);
    bench_heading(heading);
    const atomic_long *bytes = &town.land.parts->test.heap.bytes;
    const long before = *bytes;
    bench_figure("its far pieces", bench_cpu_seconds(finish_roads, &town, 1) * 1e3, "ms");
    bench_figure("their memory", (double)(*bytes - before) / 1e6, "MB");
    bench_figure("its tiles, with their far footprints", bench_cpu_seconds(finish_terrain, &town, 1) * 1e3, "ms");
    move_lane(&town);
    bench_figure("both again once a street has moved", bench_cpu_seconds(finish_both, &town, 1) * 1e3, "ms");
    BENCH_CHECK(wbm_world_add_placed(
        town.land.world, &(wbm_placed_desc){.model = town.land.parts->lamp, .at.position = {-1e5}}, NULL, &error));
    town.snapshot = country_commit(&town.land);
    bench_figure("the same after an edit out of sight", bench_cpu_seconds(finish_both, &town, 1) * 1e3, "ms");
    wbm_road_view_destroy(town.roads);
    wbm_terrain_view_destroy(town.terrain);
    country_close(&town.land);
}

int main(void) {
    measure(200, "A town of 10,000 km from afar");
    measure(632, "A town of 100,000 km from afar");
    return 0;
}
