/* Any bytes as a map: an error, or roads that a world accepts or refuses. */
#include "fuzz/descriptions.h"

#include "wayberm/osm.h"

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

void fuzz_run(wbm_context *context, fuzz_input *input) {
    (void)input;
    wbm_osm_map *map = NULL;
    wbm_error error = {0};
    if (!fuzz_succeeded(wbm_osm_load(context, "a.osm", &map, &error), &error)) return;
    wbm_profile *profile = fuzz_profile(context, &(fuzz_input){0});
    if (wbm_osm_way_count(map) <= MAX_WAYS) add_roads(context, map, profile);
    wbm_profile_release(profile);
    wbm_osm_destroy(map);
}
