/* Any few roads, which may meet, on flat ground or on hills: an error, or finite meshes. */
#include "fuzz/descriptions.h"

enum { MAX_ROADS = 3, MAX_POINTS = 6 };

static void draw_point(wbm_road_point *point, fuzz_input *input, wbm_profile *other) {
    const wbm_xz place = fuzz_xz(input, 80);
    point->position = (wbm_position){place.x, place.z, fuzz_optional(input, 25)};
    if (!fuzz_flag(input)) return;
    point->change.profile = fuzz_flag(input) ? other : NULL;
    point->change.transition = fuzz_optional(input, 60);
    point->bank = fuzz_optional(input, 80);
    point->heading = fuzz_optional(input, 180);
    point->grade = fuzz_optional(input, 100);
    point->radius = fuzz_number(input, 60);
    point->spiral = fuzz_optional(input, 40);
}

static void draw_stretch(wbm_stretch_desc *stretch, fuzz_input *input, wbm_profile *other) {
    stretch->from = fuzz_number(input, 150);
    stretch->to = fuzz_number(input, 150);
    stretch->change.profile = fuzz_flag(input) ? other : NULL;
    stretch->change.transition = fuzz_optional(input, 60);
    stretch->bank = fuzz_optional(input, 80);
    stretch->bridge = fuzz_optional(input, 10);
    stretch->tunnel = fuzz_optional(input, 10);
}

static void draw_options(wbm_road_desc *desc, fuzz_input *input, wbm_road last) {
    desc->closed = fuzz_flag(input);
    desc->curve = (wbm_road_curve)fuzz_below(input, 2);
    desc->radius = fuzz_number(input, 60);
    desc->spiral = fuzz_number(input, 40);
    desc->max_grade = fuzz_optional(input, 50);
    desc->bank = fuzz_number(input, 80);
    desc->auto_bank = fuzz_flag(input);
    desc->stretch_count = fuzz_below(input, 3);
    desc->after = fuzz_flag(input) ? last : (wbm_road){0};
}

static void add_road(wbm_world *world, fuzz_input *input, wbm_profile *const profiles[2], wbm_road *last) {
    wbm_road_point points[MAX_POINTS] = {0};
    wbm_stretch_desc stretches[2] = {0};
    const bool first = fuzz_flag(input);
    wbm_road_desc desc = {.profile = profiles[first], .points = points, .stretches = stretches};
    desc.point_count = (2 + fuzz_below(input, MAX_POINTS + 1)) % (MAX_POINTS + 1);
    for (size_t i = 0; i < desc.point_count; i++) draw_point(&points[i], input, profiles[!first]);
    if (fuzz_flag(input)) draw_options(&desc, input, *last);
    for (size_t i = 0; i < desc.stretch_count; i++) draw_stretch(&stretches[i], input, profiles[!first]);
    wbm_error error = {0};
    wbm_road road;
    if (fuzz_succeeded(wbm_world_add_road(world, &desc, &road, &error), &error)) *last = road;
}

static void add_hills(wbm_world *world, wbm_registry *registry) {
    wbm_field *noise = NULL, *hills = NULL;
    if (wbm_field_noise(registry, &(wbm_noise_desc){.wavelength = 90}, &noise, NULL) == WBM_OK &&
        wbm_field_apply(registry, WBM_FIELD_MULTIPLY, (wbm_operand[]){{noise}, {NULL, 40}}, &hills, NULL) == WBM_OK) {
        wbm_world_set_terrain(world, &(wbm_terrain_desc){.height = hills, .cell = 2}, NULL);
    }
    wbm_field_release(hills);
    wbm_field_release(noise);
}

void fuzz_run(wbm_context *context, fuzz_input *input) {
    wbm_world *world = NULL;
    fuzz_require(wbm_world_create(context, NULL, &world, NULL) == WBM_OK);
    if (fuzz_flag(input)) add_hills(world, wbm_context_registry(context));
    wbm_profile *profiles[2];
    for (size_t i = 0; i < 2; i++) profiles[i] = fuzz_profile(context, fuzz_flag(input) ? input : &(fuzz_input){0});
    wbm_road last = {0};
    for (size_t left = 1 + fuzz_below(input, MAX_ROADS); left > 0; left--) add_road(world, input, profiles, &last);
    fuzz_check_world(world, input);
    wbm_world_destroy(world);
    for (size_t i = 0; i < 2; i++) wbm_profile_release(profiles[i]);
}
