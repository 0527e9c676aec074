#include "preview/plain_road.h"

#include "window/canvas.h"

#define LANE_WIDTH 3.0

/* It has a white line, because a transition takes the paint for its hatching and arrows from the profiles. */
static wbm_status create_lane(wbm_registry *registry, wbm_section **lane, wbm_error *error) {
    const wbm_material_desc grey = {.color = {true, RGB(0x4c4c4d)}, .pattern = WBM_PATTERN_ASPHALT},
                            white = {.color = {true, RGB(0xe8e8e2)}};
    wbm_material asphalt = {0}, paint = {0};
    wbm_status status = wbm_material_create(registry, &grey, &asphalt, error);
    if (status == WBM_OK) status = wbm_material_create(registry, &white, &paint, error);
    const wbm_uh ground[] = {{0, 0}, {LANE_WIDTH, 0}};
    const wbm_section_desc desc = {
        .name = "(plain lane)",
        .role = "lane",
        .surfaces = &(wbm_surface_desc){.points = ground, .point_count = COUNT_OF(ground), .material = asphalt},
        .surface_count = 1,
        .markings = &(wbm_marking_desc){.material = paint},
        .marking_count = 1,
        .lanes = &(wbm_lane_desc){0, LANE_WIDTH},
        .lane_count = 1};
    if (status == WBM_OK) status = wbm_section_create(registry, &desc, lane, error);
    wbm_resource_release(registry, asphalt.id);
    wbm_resource_release(registry, paint.id);
    return status;
}

wbm_status plain_road_create(wbm_registry *registry, wbm_section *beside, wbm_profile **profile, wbm_error *error) {
    wbm_section *sections[] = {NULL, beside};
    wbm_status status = create_lane(registry, &sections[0], error);
    const wbm_profile_desc desc = {"plain road", sections, 1, sections, beside ? 2 : 1};
    if (status == WBM_OK) status = wbm_profile_create(registry, &desc, profile, error);
    wbm_section_release(sections[0]);
    return status;
}
