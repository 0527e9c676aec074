/* Any bytes as an OpenDRIVE file: an error, or roads that a world refuses or builds. */
#include "fuzz/descriptions.h"

#include "wayberm/opendrive.h"

#include <string.h>

enum { MOST_PARTS = 64, MOST_PROFILES = 64, MOST_ROADS = 16, MOST_METRES = 2000 };

static wbm_opendrive_look look_for(wbm_registry *registry, const wbm_opendrive_part *part) {
    const bool is_lane = part->kind == WBM_OPENDRIVE_LANE, is_mark = part->kind == WBM_OPENDRIVE_MARK;
    const bool is_walk = strcmp(part->type, "sidewalk") == 0;
    const wbm_surface_desc ground = {.points = (wbm_uh[]){{0, 0}, {is_lane ? 3 : 0, is_lane ? 0 : 0.1}},
                                     .point_count = 2};
    const wbm_section_desc desc = {.surfaces = &ground,
                                   .surface_count = !is_mark,
                                   .markings = &(wbm_marking_desc){.paint = 3, .gap = 6},
                                   .marking_count = is_mark,
                                   .lanes = &(wbm_lane_desc){0, 3, is_walk ? "foot" : "car", part->direction},
                                   .lane_count = is_lane};
    wbm_opendrive_look look = {.height = is_walk ? 0.15 : 0, .is_filler = strcmp(part->type, "none") == 0};
    wbm_section_create(registry, &desc, &look.section, NULL);
    return look;
}

static void build(wbm_context *context, wbm_opendrive_layout *layout) {
    wbm_profile *profiles[MOST_PROFILES] = {0};
    wbm_world *world = NULL;
    wbm_error error = {0};
    for (size_t i = 0; i < layout->profile_count; i++)
        fuzz_succeeded(wbm_profile_create(wbm_context_registry(context), &layout->profiles[i], &profiles[i], &error),
                       &error);
    wbm_opendrive_use_profiles(layout, profiles);
    if (wbm_world_create(context, NULL, &world, NULL) == WBM_OK) {
        double metres = 0;
        for (size_t i = 0; i < layout->road_count; i++) {
            metres += layout->sources[i].length;
            fuzz_succeeded(wbm_world_add_road(world, &layout->roads[i], &(wbm_road){0}, &error), &error);
        }
        if (metres <= MOST_METRES) fuzz_check_world(world, &(fuzz_input){0});
        wbm_world_destroy(world);
    }
    for (size_t i = 0; i < layout->profile_count; i++) wbm_profile_release(profiles[i]);
}

void fuzz_run(wbm_context *context, fuzz_input *input) {
    (void)input;
    wbm_opendrive *file = NULL;
    wbm_opendrive_layout *layout = NULL;
    wbm_opendrive_look looks[MOST_PARTS] = {0};
    wbm_error error = {0};
    fuzz_succeeded(wbm_opendrive_read_header(context, "a.xodr", &(wbm_opendrive_header){0}, &error), &error);
    if (!fuzz_succeeded(wbm_opendrive_load(context, "a.xodr", &file, &error), &error)) return;
    const size_t count = wbm_opendrive_part_count(file);
    for (size_t i = 0; i < count && count <= MOST_PARTS; i++)
        looks[i] = look_for(wbm_context_registry(context), wbm_opendrive_get_part(file, i));
    const wbm_opendrive_layout_desc desc = {looks, &(wbm_map_projection){.origin = {52.5, 13.401}}};
    if (count <= MOST_PARTS && fuzz_succeeded(wbm_opendrive_lay_out(file, &desc, &layout, &error), &error) &&
        layout->profile_count <= MOST_PROFILES && layout->road_count <= MOST_ROADS)
        build(context, layout);
    wbm_opendrive_layout_destroy(layout);
    for (size_t i = 0; i < MOST_PARTS; i++) wbm_section_release(looks[i].section);
    wbm_opendrive_destroy(file);
}
