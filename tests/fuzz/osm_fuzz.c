/* Any bytes as a map: an error, or roads that a world accepts or refuses, and regions with roofs. */
#include "fuzz/descriptions.h"

#include "wayberm/osm.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_WAYS = 64 };

static void add_roads(wbm_context *context, const wbm_osm_map *map, wbm_profile *profile) {
    wbm_profile *profiles[MAX_WAYS];
    for (size_t i = 0; i < MAX_WAYS; i++) profiles[i] = profile;
    wbm_osm_layout *layout = NULL;
    wbm_world *world = NULL;
    wbm_error error = {0};
    if (!fuzz_succeeded(wbm_osm_lay_out(map, &(wbm_osm_layout_desc){profiles}, &layout, &error), &error)) return;
    if (wbm_world_create(context, NULL, &world, NULL) == WBM_OK) {
        wbm_road road;
        for (size_t i = 0; i < layout->road_count; i++) {
            fuzz_succeeded(wbm_world_add_road(world, &layout->roads[i], &road, &error), &error);
        }
        wbm_world_destroy(world);
    }
    wbm_osm_layout_destroy(layout);
}

static void check_corners(void *user, const wbm_vec3 corners[3], bool is_gable) {
    (void)user, (void)is_gable;
    for (int i = 0; i < 3; i++) {
        if (!isfinite(corners[i].x + corners[i].y + corners[i].z)) abort();
    }
}

static void add_roofs(const wbm_osm_map *map, wbm_osm_type type) {
    wbm_error error = {0};
    for (size_t i = 0; i < wbm_osm_count(map, type) && i < MAX_WAYS; i++) {
        wbm_region *region = NULL;
        if (!fuzz_succeeded(wbm_osm_region(map, &(wbm_osm_layout_desc){0}, type, i, &region, NULL, &error), &error))
            continue;
        const wbm_roof_desc roof = {(wbm_roof_shape)(i % (WBM_ROOF_DOME + 1)), 3};
        fuzz_succeeded(wbm_region_roof(region, &roof, check_corners, NULL, &error), &error);
        wbm_region_destroy(region);
    }
}

static void add_sea(const wbm_osm_map *map) {
    size_t coasts[MAX_WAYS];
    for (size_t i = 0; i < MAX_WAYS; i++) coasts[i] = i;
    wbm_region *sea = NULL;
    wbm_error error = {0};
    const wbm_osm_sea_desc desc = {coasts, wbm_osm_way_count(map), .reach = 1000};
    fuzz_succeeded(wbm_osm_sea(map, &(wbm_osm_layout_desc){0}, &desc, &sea, &error), &error);
    wbm_region_destroy(sea);
}

void fuzz_run(wbm_context *context, fuzz_input *input) {
    (void)input;
    wbm_osm_map *map = NULL;
    wbm_error error = {0};
    if (!fuzz_succeeded(wbm_osm_load(context, "a.osm", &map, &error), &error)) return;
    wbm_profile *profile = fuzz_profile(context, &(fuzz_input){0});
    if (wbm_osm_way_count(map) <= MAX_WAYS) add_roads(context, map, profile);
    if (wbm_osm_way_count(map) <= MAX_WAYS) add_sea(map);
    add_roofs(map, WBM_OSM_WAY);
    add_roofs(map, WBM_OSM_RELATION);
    wbm_profile_release(profile);
    wbm_osm_destroy(map);
}
