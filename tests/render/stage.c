#include "stage.h"

#include "support/drivers.h"

#include <stdlib.h>
#include <string.h>

int stage_open(void **state) {
    stage *s = *state = calloc(1, sizeof *s);
    if (!s) return -1;
    test_context_open(&s->test, 2);
    assert_ok(wbm_headless_create(s->test.context, &s->headless, &error));
    keep_libraries_loaded();
    const wbm_renderer_desc desc = {wbm_headless_loader, .debug = true};
    assert_ok(wbm_renderer_create(s->test.context, &desc, &s->renderer, &error));
    return 0;
}

int stage_close(void **state) {
    stage *s = *state;
    wbm_renderer_destroy(s->renderer);
    wbm_headless_destroy(s->headless);
    test_context_close(&s->test);
    free(s);
    return 0;
}

int stage_setup(void **state) {
    stage *s = *state;
    const bool is_software = strstr(wbm_renderer_device(s->renderer), "llvmpipe");
    s->frame = (wbm_frame){.width = STAGE_WIDTH,
                           .height = STAGE_HEIGHT,
                           .sky = {.time = WBM_SOME(12), .fog = WBM_SOME(0), .clouds = WBM_SOME(0)},
                           .quality = is_software ? WBM_QUALITY_LIGHT : WBM_QUALITY_HIGH};
    s->fields = kit_open(s->test.context);
    assert_ok(wbm_world_create(s->test.context, NULL, &s->world, &error));
    return 0;
}

int stage_teardown(void **state) {
    stage *s = *state;
    wbm_world_destroy(s->world);
    kit_close(&s->fields);
    while (s->kept_count) wbm_resource_release(s->test.registry, s->kept[--s->kept_count]);
    return 0;
}

static uint64_t keep(stage *s, uint64_t id) {
    assert_in_range(s->kept_count, 0, STAGE_KEPT - 1);
    return s->kept[s->kept_count++] = id;
}

wbm_material stage_material(stage *s, wbm_material_desc desc) {
    wbm_material made = {0};
    assert_ok(wbm_material_create(s->test.registry, &desc, &made, &error));
    return (wbm_material){keep(s, made.id)};
}

wbm_material stage_plain(stage *s, wbm_color color) {
    return stage_material(s, (wbm_material_desc){.color = WBM_SOME(color)});
}

wbm_texture stage_texture(stage *s, uint32_t width, uint32_t height, const uint8_t *pixels) {
    wbm_texture made = {0};
    assert_ok(wbm_texture_create(s->test.registry, &(wbm_texture_desc){NULL, width, height, pixels}, &made, &error));
    return (wbm_texture){keep(s, made.id)};
}

wbm_model stage_model(stage *s, wbm_part_desc part) {
    wbm_model made = {0};
    assert_ok(wbm_model_create(s->test.registry, &(wbm_model_desc){.parts = &part, .part_count = 1}, &made, &error));
    return (wbm_model){keep(s, made.id)};
}

void stage_road(stage *s, wbm_section_desc section, wbm_material material, wbm_vec3 from, wbm_vec3 to) {
    const wbm_uh across[] = {{0, 0}, {6, 0}};
    const wbm_surface_desc surface = {material, across, 2};
    if (!section.surface_count) {
        section.surfaces = &surface;
        section.surface_count = 1;
    }
    wbm_section *side = NULL;
    wbm_profile *profile = NULL;
    assert_ok(wbm_section_create(s->test.registry, &section, &side, &error));
    assert_ok(wbm_profile_create(s->test.registry, &(wbm_profile_desc){NULL, &side, 1, &side, 1}, &profile, &error));
    const wbm_road_point points[] = {{{from.x, from.z, WBM_SOME(from.y)}}, {{to.x, to.z, WBM_SOME(to.y)}}};
    wbm_road road;
    assert_ok(wbm_world_add_road(s->world, &(wbm_road_desc){NULL, profile, points, 2}, &road, &error));
    wbm_profile_release(profile);
    wbm_section_release(side);
}

void stage_terrain(stage *s, wbm_terrain_desc desc, wbm_material material) {
    const wbm_layer_desc layer = {material};
    desc.layers = &layer;
    desc.layer_count = 1;
    desc.earthworks.material = material;
    assert_ok(wbm_world_set_terrain(s->world, &desc, &error));
}

void stage_look_down(stage *s, wbm_vec3 target, double height) {
    s->frame.camera = (wbm_camera){{target.x, target.y + height, target.z}, target};
}

void stage_shoot(stage *s) {
    assert_ok(wbm_world_commit(s->world, &s->frame.snapshot, &error));
    assert_ok(wbm_renderer_capture(s->renderer, &s->frame, &s->pixels[0][0][0], &error));
}

const uint8_t *stage_pixel(const stage *s, wbm_vec3 position) {
    wbm_pixel pixel = {0};
    assert_true(wbm_camera_project(&s->frame.camera, STAGE_WIDTH, STAGE_HEIGHT, position, &pixel));
    assert_true(pixel.x >= 0 && pixel.x < STAGE_WIDTH && pixel.y >= 0 && pixel.y < STAGE_HEIGHT);
    return s->pixels[(int)pixel.y][(int)pixel.x];
}

double stage_brightness(const stage *s, wbm_vec3 position) {
    const uint8_t *pixel = stage_pixel(s, position);
    return (pixel[0] + pixel[1] + pixel[2]) / 3.0;
}

bool is_mostly(const uint8_t *pixel, int channel) {
    return pixel[channel] > pixel[(channel + 1) % 3] + 30 && pixel[channel] > pixel[(channel + 2) % 3] + 30;
}

wbm_model stage_card(stage *s, wbm_material material, float repeats, double y) {
    const wbm_vec3 corners[] = {{-4, y, 4}, {4, y, 4}, {4, y, -4}, {-4, y, -4}};
    const float uvs[] = {0, repeats, repeats, repeats, repeats, 0, 0, 0};
    return stage_model(s,
                       (wbm_part_desc){WBM_PART_TRIANGLES, material, .vertices = corners, .uvs = uvs, .vertex_count = 4,
                                       .triangles = (uint32_t[]){0, 1, 2, 0, 2, 3}, .triangle_count = 2});
}

void stage_shoot_copies(stage *s, const wbm_instance *copies, size_t count) {
    s->frame.instances = copies;
    s->frame.instance_count = count;
    stage_shoot(s);
    s->frame.instance_count = 0;
}

void stage_shoot_card(stage *s, wbm_material_desc material, float repeats) {
    stage_look_down(s, (wbm_vec3){0}, 10);
    stage_shoot_copies(s, &(wbm_instance){stage_card(s, stage_material(s, material), repeats, 0), UNMOVED}, 1);
}
