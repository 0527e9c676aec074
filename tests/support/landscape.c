#include "support/landscape.h"

#define CALL(call) LANDSCAPE_CALL(scene, call)

bool landscape_must_retry(landscape *scene, wbm_status status, const wbm_error *error) {
    if (status == WBM_OK) return false;
    check_status(status, WBM_ERROR_MEMORY, "memory", error, __FILE__, __LINE__);
    assert_true(++scene->refusals < 10);
    if (scene->give_up) longjmp(*scene->give_up, 1);
    return true;
}

static void make_sections(landscape *scene, wbm_registry *registry) {
    const wbm_section_desc lane = {
        .surfaces = &(wbm_surface_desc){scene->asphalt, (wbm_uh[]){{0, 0}, {2, -0.02}, {3.5, -0.08}}, 3, true},
        .surface_count = 1,
        .markings = &(wbm_marking_desc){scene->stone, .at = 3.2, .paint = 3, .gap = 6},
        .marking_count = 1,
        .lanes = &(wbm_lane_desc){0, 3.5},
        .lane_count = 1,
    };
    CALL(wbm_section_create(registry, &lane, &scene->lane, &error));
    const wbm_section_desc pavement = {
        .surfaces = &(wbm_surface_desc){scene->stone, (wbm_uh[]){{0, 0}, {0, 0.15}, {2, 0.15}}, 3},
        .surface_count = 1,
        .repeats = &(wbm_repeat_desc){&scene->lamp, 1, .every = 17, .u = 1, .jitter = {.s = 2, .yaw = 20}},
        .repeat_count = 1,
    };
    CALL(wbm_section_create(registry, &pavement, &scene->pavement, &error));
    const wbm_section_desc wall = {
        .surfaces = &(wbm_surface_desc){scene->stone, (wbm_uh[]){{0, 0}, {0.8, 0.1}}, 2},
        .surface_count = 1,
        .shapes = &(wbm_shape_desc){scene->stone, (wbm_uh[]){{0.2, 0}, {0.3, 1}, {0.6, 1}, {0.7, 0}}, 4, true},
        .shape_count = 1,
    };
    CALL(wbm_section_create(registry, &wall, &scene->wall, &error));
}

void landscape_open(landscape *scene) {
    wbm_registry *registry = wbm_context_registry(scene->context);
    const wbm_world_desc world = {.seed = 7, .area = {1, 1, 255, 127}};
    CALL(wbm_world_create(scene->context, &world, &scene->world, &error));
    CALL(wbm_material_create(registry, &(wbm_material_desc){"asphalt"}, &scene->asphalt, &error));
    CALL(wbm_material_create(registry, &(wbm_material_desc){"stone", .grip = WBM_SOME(0.7)}, &scene->stone, &error));
    const wbm_part_desc pole = {WBM_PART_CYLINDER, scene->stone, .radius = 0.1, .height = 5};
    const wbm_model_desc lamp = {"lamp", &pole, 1, &(wbm_light_desc){.at = {0, 5, 0}}, 1, .solid = true};
    CALL(wbm_model_create(registry, &lamp, &scene->lamp, &error));
    make_sections(scene, registry);

    wbm_section *const paved[] = {scene->lane, scene->pavement}, *const walled[] = {scene->lane, scene->wall};
    CALL(wbm_profile_create(registry, &(wbm_profile_desc){"street", paved, 2, paved, 2}, &scene->street, &error));
    CALL(wbm_profile_create(registry, &(wbm_profile_desc){"walled", walled, 1, walled, 2}, &scene->walled, &error));
}

void landscape_close(landscape *scene) {
    wbm_registry *registry = wbm_context_registry(scene->context);
    wbm_world_destroy(scene->world);
    while (scene->field_count > 0) wbm_field_release(scene->fields[--scene->field_count]);
    wbm_profile_release(scene->street);
    wbm_profile_release(scene->walled);
    wbm_section_release(scene->lane);
    wbm_section_release(scene->pavement);
    wbm_section_release(scene->wall);
    wbm_resource_release(registry, scene->lamp.id);
    wbm_resource_release(registry, scene->asphalt.id);
    wbm_resource_release(registry, scene->stone.id);
}

static wbm_field **next_field(landscape *scene) { return &scene->fields[scene->field_count]; }
static wbm_field *keep_field(landscape *scene) { return scene->fields[scene->field_count++]; }

static wbm_field *apply(landscape *scene, wbm_field_op op, const wbm_operand *operands) {
    CALL(wbm_field_apply(wbm_context_registry(scene->context), op, operands, next_field(scene), &error));
    return keep_field(scene);
}

static wbm_field *make_ground(landscape *scene) {
    static const wbm_curve_point relief[] = {{90, 0}, {120, 35}, {150, 0}, {180, -14}, {210, -14}, {230, 0}};
    wbm_field *x = apply(scene, WBM_FIELD_X, NULL);
    CALL(wbm_field_curve(x, relief, 6, next_field(scene), &error));
    wbm_field *ridge = keep_field(scene);
    CALL(wbm_field_blur(ridge, 5, next_field(scene), &error));
    wbm_field *rounded = keep_field(scene);
    const wbm_noise_desc bumps = {WBM_NOISE_SIMPLEX, 60, 3};
    CALL(wbm_field_noise(wbm_context_registry(scene->context), &bumps, next_field(scene), &error));
    wbm_field *noise = keep_field(scene);
    CALL(wbm_field_erode(noise, &(wbm_erosion_desc){8, WBM_SOME(2)}, next_field(scene), &error));
    wbm_field *eroded = keep_field(scene);
    return apply(scene, WBM_FIELD_ADD, (wbm_operand[]){{rounded}, {eroded}});
}

void landscape_add_terrain(landscape *scene) {
    wbm_field *ground = make_ground(scene);
    wbm_field *slope = apply(scene, WBM_FIELD_SLOPE, NULL);
    wbm_field *steep = apply(scene, WBM_FIELD_ABOVE, (wbm_operand[]){{slope}, {NULL, 25}, {NULL, 6}});
    const wbm_layer_desc layers[] = {{{0}}, {scene->stone, steep}};
    const wbm_terrain_desc terrain = {ground, 2, layers, 2, &(wbm_scatter_desc){&scene->lamp, 1, 0.002}, 1};
    CALL(wbm_world_set_terrain(scene->world, &terrain, &error));

    const wbm_pad_desc plot = {(wbm_xz[]){{5, 5}, {20, 5}, {20, 20}, {5, 22}}, 4, .material = scene->stone};
    const wbm_water_desc pond = {-11, (wbm_xz[]){{160, 0}, {230, 0}, {230, 128}, {160, 128}}, 4};
    wbm_pad pad;
    wbm_water water;
    CALL(wbm_world_add_pad(scene->world, &plot, &pad, &error));
    CALL(wbm_world_add_water(scene->world, &pond, &water, &error));
}

void landscape_add_pass(landscape *scene) {
    const wbm_road_point points[] = {
        {{60, 110, WBM_SOME(0)}}, {{150, 100, WBM_SOME(1)}, {scene->walled}}, {{250, 60, WBM_SOME(0)}}};
    const wbm_road_desc desc = {"pass",       scene->street, points,           3, .curve = WBM_CURVE_ARCS,
                                .radius = 80, .spiral = 12,  .auto_bank = true};
    wbm_road road;
    CALL(wbm_world_add_road(scene->world, &desc, &road, &error));
}

void landscape_add_streets(landscape *scene) {
    const wbm_road_point main[] = {{{5, 45}}, {{40, 50}}, {{80, 42}}}, side[] = {{{40, 10}}, {{45, 85}}};
    const wbm_road_point onward[] = {{{80, 42}}, {{88, 15}}};
    wbm_road road;
    CALL(wbm_world_add_road(scene->world, &(wbm_road_desc){"main", scene->street, main, 3}, &road, &error));
    CALL(wbm_world_add_road(scene->world, &(wbm_road_desc){"on", scene->walled, onward, 2}, &road, &error));
    CALL(wbm_world_add_road(scene->world, &(wbm_road_desc){"side", scene->walled, side, 2}, &scene->side_street,
                            &error));
}

void landscape_move_side_street(landscape *scene, double x) {
    const wbm_road_desc desc = {"side", scene->walled, (wbm_road_point[]){{{x, 10}}, {{45, 85}}}, 2};
    CALL(wbm_world_update_road(scene->world, scene->side_street, &desc, &error));
}

wbm_snapshot *landscape_commit(landscape *scene) {
    wbm_snapshot *snapshot = NULL;
    CALL(wbm_world_commit(scene->world, &snapshot, &error));
    return snapshot;
}

uint64_t landscape_hash(landscape *scene) {
    const wbm_snapshot *snapshot = landscape_commit(scene);
    uint64_t hash = 0;
    CALL(wbm_snapshot_hash(snapshot, NULL, &hash, &error));
    return hash;
}

uint64_t landscape_whole_hash(wbm_context *context) {
    landscape scene = {context};
    landscape_open(&scene);
    landscape_add_terrain(&scene);
    landscape_add_pass(&scene);
    landscape_add_streets(&scene);
    const uint64_t hash = landscape_hash(&scene);
    landscape_close(&scene);
    return hash;
}
