/* Any two profiles, joined along one bend: an error, or finite meshes. */
#include "fuzz/descriptions.h"

void fuzz_run(wbm_context *context, fuzz_input *input) {
    wbm_profile *from = fuzz_profile(context, input);
    wbm_profile *to = fuzz_profile(context, input);
    wbm_world *world = NULL;
    if (from && wbm_world_create(context, NULL, &world, NULL) == WBM_OK) {
        const wbm_road_point points[] = {{{0, 0}}, {{40, 5}, {to, fuzz_optional(input, 50)}}, {{60, 0}}};
        const wbm_road_desc desc = {.profile = from, .points = points, .point_count = 3};
        wbm_road road;
        wbm_error error = {0};
        if (fuzz_succeeded(wbm_world_add_road(world, &desc, &road, &error), &error)) fuzz_check_world(world, input);
        wbm_world_destroy(world);
    }
    wbm_profile_release(from);
    wbm_profile_release(to);
}
