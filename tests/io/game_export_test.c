/* What an export adds for a game: names, presets, levels of detail, colliders, tints and weights. */
#include "base/maths/vector.h"
#include "base/memory.h"
#include "export_fixture.h"
#include "support/scratch.h"
#include "wayberm/system.h"

#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Its names would clash, or mislead an importer, if they were written as they are. */
#define AWKWARD_NAMES                                                                                                  \
    "world:terrain { cell = 8 } world:water { level = -1 }\n"                                                          \
    "local lane = profile { lanes = { { from = 0, to = 3 } }, markings = { { at = 1 } } }\n"                           \
    "world:road { name = 'High St.', profile = lane, points = { { 0, 0 }, { 400, 0 } } }\n"                            \
    "world:road { name = 'Mill/Lane', profile = lane, points = { { 50, -50 }, { 50, 50 } } }\n"                        \
    "for i, name in ipairs { 'terrain 0', 'terrain', 'water', 'light', 'ferris_wheel', 'ferris wheel', 'x$col', '',\n" \
    "    'a', 'a 1', 'High St. surface', '\"\\\\\\n%s', 'Gr\\xfcn', ('\xC3\xBC'):rep(200), ('\xC3\xBC'):rep(201) } "   \
    "do\n"                                                                                                             \
    "  world:place { position = { 5 * i, 20 }, model = wb.model { name = name, lights = { {} },\n"                     \
    "    parts = { { sphere = 1 } }, collider = { { box = { 1, 1, 1 } } } } }\n"                                       \
    "end\n"

static const wbm_export_desc everything = {.simplify = 0.1, .levels = 3, .collision = true, .no_patterns = true};

static const glb *export_for(fixture *fx, wbm_export_preset preset) {
    wbm_export_desc desc = everything;
    desc.preset = preset;
    return export_with(fx, desc);
}

static const glb_node *node_named(const glb *file, const char *name) {
    for (size_t i = 0; i < file->node_count; i++) {
        if (strcmp(file->nodes[i].name, name) == 0) return &file->nodes[i];
    }
    fail_msg("no node is named %s", name);
    return file->nodes;
}

static void every_node_has_a_name_of_its_own_that_says_what_it_is(void **state) {
    fixture *fx = *state;
    build(fx, AWKWARD_NAMES);
    for (wbm_export_preset preset = WBM_PRESET_COUNT; preset-- > 0;) {
        const glb *file = export_for(fx, preset);
        for (const glb_node *node = file->nodes; node < file->nodes + file->node_count; node++) {
            assert_true(node->name[0] && node_named(file, node->name) == node);
            if (preset == WBM_PRESET_BLENDER) assert_true(strlen(node->name) <= 63);
            if (preset == WBM_PRESET_GODOT) assert_null(strpbrk(node->name, " .:@/\"%$"));
        }
    }
    assert_string_equal(node_named(&fx->file, "High St. surface 3")->kind, "surface");
    assert_string_equal(node_named(&fx->file, "Mill/Lane marking 1_LOD2")->kind, "marking");
    assert_string_equal(node_named(&fx->file, "High St. and Mill/Lane junction collision 1")->kind, "collision");
    assert_string_equal(node_named(&fx->file, "terrain 0 0")->kind, "terrain");
    assert_string_equal(node_named(&fx->file, "\"\\\n%s 1")->kind, "model");
    assert_string_equal(node_named(&fx->file, "Gr\xC3\xBCn 1")->kind, "model");
}

static void godot_gets_its_suffixes_on_colliders_and_nowhere_else(void **state) {
    fixture *fx = *state;
    build(fx, AWKWARD_NAMES);
    const glb *file = export_for(fx, WBM_PRESET_GODOT);
    assert_int_equal(file->shown_count, file->node_count);
    node_named(file, "FerrisWheel_2");
    node_named(file, "FerrisWheelCollision_1-convcolonly");
    node_named(file, "HighStCollision_1-colonly");
    node_named(file, "Terrain_0_-1_Collision-colonly");
    for (const glb_node *node = file->nodes; node < file->nodes + file->node_count; node++)
        assert_true((strstr(node->name, "colonly") != NULL) == (strcmp(node->kind, "collision") == 0));
    assert_true(json_is_false(glb_get(node_named(file, "LOD1")->json, "extensions/KHR_node_visibility/visible")));
}

static void godot_gets_blends_in_srgb_and_is_told_so(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { layers = { { material = red }, { material = blue, where = f.x * 0 + 0.2 } } }");
    const glb *file = export_for(fx, WBM_PRESET_GODOT);
    const json_t *primitive = glb_get(file->json, "meshes/0/primitives/0");
    assert_string_equal(json_string_value(glb_get(glb_follow(file, "materials", primitive, "material"), "name")),
                        "red (blended)-vcol");
    assert_near(glb_value(file, primitive, "COLOR_0", 0).z, 1.055 * pow(0.2, 1 / 2.4) - 0.055, 1e-3);
}

static void lights_are_in_the_presets_units_or_left_out(void **state) {
    fixture *fx = *state;
    build(fx, "world:place { position = { 0, 0, 0 },\n"
              "  model = wb.model { parts = { { sphere = 1 } }, lights = { { intensity = 900, range = 24 } } } }");
    static const char path[] = "extensions/KHR_lights_punctual/lights/0/intensity";
    assert_near(glb_number(export_for(fx, WBM_PRESET_GLTF)->json, path), 900, 0);
    /* What white ground shows 8 m below it, by each program's own rule, is what the player shows. */
    const double shown = 0.5 * 900 / (8 * 8) / WBM_PI;
    assert_near(glb_number(export_for(fx, WBM_PRESET_GODOT)->json, path) / (8 * 8), shown, 1e-9);
    assert_near(glb_number(export_for(fx, WBM_PRESET_BLENDER)->json, path) / 683 / (8 * 8) / WBM_PI, shown, 1e-9);

    const glb *file = export_with(fx, (wbm_export_desc){.no_lights = true});
    assert_null(glb_get(file->json, "extensions"));
    assert_null(glb_get(file->json, "extensionsUsed"));
    assert_int_equal(file->node_count, 2);
}

static size_t triangles_of(const glb *file, const glb_node *node) {
    glb_triangles all = {0};
    glb_gather_node(&all, file, node);
    free(all.corners);
    return all.count;
}

static void levels_take_turns_by_distance_and_only_the_finest_is_in_the_scene(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { cell = 2, height = f.perlin { wavelength = 70, octaves = 3 } * 9 }\n"
              "world:road { name = 'a', profile = 'stock:street', points = { { 0, 0 }, { 90, 40 }, { 300, 0 } } }\n"
              "world:place { model = 'stock:oak', position = { 9, 30 } }");
    const glb *file = export_with(fx, (wbm_export_desc){{0, 0, 256, 128}, .levels = 3, .no_patterns = true});
    for (size_t i = 0; i < file->node_count; i++)
        assert_true((file->nodes[i].level == 0) == (i < file->shown_count) || !file->nodes[i].kind[0]);
    static const char *const names[] = {"terrain 1 0", "a surface 1", "oak 1"};
    for (size_t i = 0; i < WBM_COUNT_OF(names); i++) {
        const glb_node *finest = node_named(file, names[i]), *finer = finest;
        const json_t *ids = glb_get(finest->json, "extensions/MSFT_lod/ids");
        assert_true(json_array_size(ids) >= 2);
        for (size_t k = 0; k < json_array_size(ids); k++) {
            const json_t *named = glb_follow(file, "nodes", json_array_get(ids, k), "");
            const glb_node *coarser = node_named(file, json_string_value(glb_get(named, "name")));
            assert_int_equal(coarser->level, k + 1);
            assert_near(glb_number(coarser->json, "extras/from"), glb_number(finer->json, "extras/to"), 0);
            assert_true(triangles_of(file, coarser) <= triangles_of(file, finer));
            assert_near(wbm_xz_distance(wbm_xz_of(coarser->pose.position), wbm_xz_of(finest->pose.position)), 0, 0);
            finer = coarser;
        }
        assert_null(glb_get(finer->json, "extras/to"));
        assert_true(2 * triangles_of(file, finer) < triangles_of(file, finest));
    }
}

static void the_pieces_of_a_road_still_meet_at_a_coarser_level(void **state) {
    fixture *fx = *state;
    build(fx, "road({}, { { 0, 0, 0 }, { 200, 9, 50 }, { 400, 0, 0 } })");
    const glb *file = export_with(fx, (wbm_export_desc){.levels = 2});
    glb_triangles coarse = {0};
    glb_gather(&coarse, file, "surface", 2);
    assert_true(coarse.nodes >= 3);
    /* An open seam would add twice the road's width of 6 m. */
    assert_near(glb_survey_triangles(&coarse).open_length, glb_survey_of(file, "surface").open_length, 3);
    free(coarse.corners);
}

static void a_road_collides_as_it_is_drawn_but_for_its_paint(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { cell = 2 }\n"
              "road({ markings = { { at = 1 } }, shapes = { { points = { { 3, 0 }, { 3, 1 } } } } })");
    const glb *file = export_with(fx, (wbm_export_desc){{-64, -64, 64, 64}, .collision = true, .no_patterns = true});
    size_t of_roads = 0, of_ground = 0;
    for (const glb_node *node = file->nodes; node < file->nodes + file->node_count; node++) {
        if (strcmp(node->kind, "collision") != 0) continue;
        assert_true(node >= file->nodes + file->shown_count);
        const json_t *primitive = glb_get(glb_primitives(file, node), "0");
        assert_int_equal(json_object_size(glb_get(primitive, "attributes")), 1);
        assert_true(glb_number(primitive, "extras/grip") > 0);
        *(strncmp(node->name, "terrain", 7) == 0 ? &of_ground : &of_roads) += triangles_of(file, node);
    }
    assert_int_equal(of_roads, glb_survey_of(file, "surface").triangles + glb_survey_of(file, "structure").triangles +
                                   2 * glb_survey_of(file, "sheet").triangles);
    assert_true(of_ground > 0 && 20 * of_ground < glb_survey_of(file, "terrain").triangles);
}

static void a_models_colliders_are_closed_and_need_no_stretching(void **state) {
    fixture *fx = *state;
    build(fx,
          "world:place { position = { 0, 0, 0 }, model = wb.model { name = 'ghost', parts = { { sphere = 1 } } } }\n"
          "world:place { position = { 9, 0, 0 }, model = wb.model { name = 'rock', parts = { { box = { 1, 1, 5 } } "
          "}, solid = true } }");
    wbm_model post;
    const wbm_part_desc box = {WBM_PART_BOX, .box = {1, 2, 3}};
    assert_ok(wbm_model_create(fx->test.registry, &(wbm_model_desc){"post", .colliders = &box, .collider_count = 1},
                               &post, &error));
    const wbm_instance copies[] = {{post, {{0, 0, 2}, {0, 2, 0}, {-2, 0, 0}, {20, 0, 0}}},
                                   {post, {{1, 0.5, 0}, {0, 1, 0}, {0, 0, -3}, {30, 0, 0}}}};
    const glb *file = export_with(fx, (wbm_export_desc){.instances = copies, .instance_count = 2, .collision = true});
    const glb_survey all = glb_survey_of(file, "collision");
    assert_int_equal(all.nodes, 3);
    assert_int_equal(all.open_edges, 0);
    assert_near(all.volume, 5 + 6 * 8 + 6 * 3, 1e-3);
    assert_string_equal(json_string_value(glb_get(node_named(file, "rock collision 1")->json, "extras/shape")), "mesh");
    const glb_node *sheared = node_named(file, "post collision 2");
    assert_string_equal(json_string_value(glb_get(sheared->json, "extras/shape")), "convex");
    assert_true(!glb_get(sheared->json, "scale") && !glb_get(sheared->json, "children"));
    wbm_resource_release(fx->test.registry, post.id);
}

static void a_tint_colours_only_its_parts_and_copies_no_triangles(void **state) {
    fixture *fx = *state;
    build(fx, "");
    wbm_model model;
    wbm_material white;
    assert_ok(wbm_material_create(fx->test.registry, &(wbm_material_desc){.color = {true, {1, 1, 1}}}, &white, &error));
    const wbm_part_desc parts[] = {{WBM_PART_BOX, white, .box = {1, 1, 1}, .tinted = true},
                                   {WBM_PART_BOX, .box = {2, 2, 2}}};
    assert_ok(wbm_model_create(fx->test.registry, &(wbm_model_desc){"car", parts, 2}, &model, &error));
    const wbm_transform here = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const wbm_instance copies[] = {{model, here}, {model, here, {true, {1, 0, 0}}}};
    const glb *file = export_with(fx, (wbm_export_desc){{-1, -1, 1, 1}, .instances = copies, .instance_count = 2});
    const json_t *plain = glb_primitives(file, node_named(file, "car 1")),
                 *red = glb_primitives(file, node_named(file, "car 2"));
    assert_true(json_equal(glb_get(plain, "0/attributes"), glb_get(red, "0/attributes")));
    assert_true(json_equal(glb_get(plain, "1"), glb_get(red, "1")));
    assert_near(
        glb_number(glb_follow(file, "materials", plain, "0/material"), "pbrMetallicRoughness/baseColorFactor/1"), 1,
        1e-6);
    assert_near(glb_number(glb_follow(file, "materials", red, "0/material"), "pbrMetallicRoughness/baseColorFactor/1"),
                0, 0);
    wbm_resource_release(fx->test.registry, model.id);
    wbm_resource_release(fx->test.registry, white.id);
}

#define TWO_LAYERS                                                                                                     \
    "world:terrain { cell = 2, layers = { { material = red }, { material = blue, where = f.x / 200 } } }\n"

static bool exists(const char *path) { return wbm_disk_inspect(path, NULL).kind == WBM_DISK_FILE; }

static void each_layer_has_an_image_of_its_weights_on_the_heightmaps_samples(void **state) {
    fixture *fx = *state;
    build(fx, TWO_LAYERS "local layout = world:export('b.png', { area = { 0, -10, 200, 140 }, weights = true })\n"
                         "assert(layout.layers[2].file == 'b_layer2.png' and layout.layers[2].name == 'blue')");
    wbm_heightmap_layout layout;
    assert_ok(wbm_export_weights(fx->snapshot, &(wbm_export_desc){{0, -10, 200, 140}}, "a.glb", &layout, &error));
    assert_true(layout.columns == 101 && layout.rows == 76 && layout.origin.z == -10 && !exists("a.glb"));
    assert_true(scratch_same("a_layer2.png", "b_layer2.png") && exists("b.png"));
    int width, height, channels;
    uint8_t *first = stbi_load("a_layer1.png", &width, &height, &channels, 0);
    uint8_t *second = stbi_load("a_layer2.png", &width, &height, &channels, 0);
    assert_true(width == 101 && height == 76 && channels == 1);
    for (int i = 0; i < width * height; i++) {
        assert_near(second[i], 255 * (i % width) / 100.0, 1);
        assert_int_equal(first[i] + second[i], 255);
    }
    stbi_image_free(first);
    stbi_image_free(second);
}

static size_t tiles_written(const fixture *fx, wbm_export_desc desc, bool weights) {
    wbm_tiled_report report;
    desc.no_patterns = true;
    if (desc.area.x1 == 0) desc.area = (wbm_area){0, 0, 256, 128};
    assert_ok(wbm_export_tiles(fx->snapshot, &desc, &(wbm_tiled_desc){128, .weights = weights}, "w", &report, &error));
    return report.written;
}

static void a_tiles_weights_come_and_go_with_it(void **state) {
    fixture *fx = *state;
    build(fx, TWO_LAYERS);
    assert_int_equal(tiles_written(fx, (wbm_export_desc){0}, true), 2);
    json_t *index = json_load_file("w/index.json", 0, NULL);
    assert_string_equal(json_string_value(glb_get(index, "layers/1")), "blue");
    json_decref(index);
    assert_int_equal(tiles_written(fx, (wbm_export_desc){0}, true), 0);
    assert_int_equal(remove("w/tile_1_0_layer2.png"), 0);
    assert_int_equal(tiles_written(fx, (wbm_export_desc){0}, true), 1);
    assert_true(exists("w/tile_1_0_layer2.png"));
    scratch_write("w/tile_0_0_layer9.png", "the user's");
    assert_int_equal(tiles_written(fx, (wbm_export_desc){{0, 0, 128, 128}}, false), 1);
    assert_true(!exists("w/tile_0_0_layer1.png") && !exists("w/tile_1_0_layer1.png") &&
                exists("w/tile_0_0_layer9.png"));
}

static void each_option_and_an_edit_next_door_renew_a_tile(void **state) {
    fixture *fx = *state;
    build(fx, TWO_LAYERS);
    const wbm_export_desc options[] = {{.levels = 1},       {.collision = true},
                                       {.no_lights = true}, {.preset = WBM_PRESET_GODOT},
                                       {.simplify = 0.2},   {.simplify = 0.1}};
    for (size_t i = 0; i < WBM_COUNT_OF(options); i++) assert_int_equal(tiles_written(fx, options[i], false), 2);
    build(fx, TWO_LAYERS "world:place { position = { 270, 10 }, model = 'stock:oak' }");
    assert_int_equal(tiles_written(fx, (wbm_export_desc){.simplify = 0.1}, false), 1);
}

static void a_script_has_the_same_options_and_bad_ones_are_refused(void **state) {
    fixture *fx = *state;
    build(fx, TWO_LAYERS "road { repeats = { { light = {}, every = 10 } } }\n"
                         "world:export('b.glb', { simplify = 0.1, levels = 3, collision = true, lights = false,\n"
                         "  preset = 'blender', patterns = false })\n"
                         "local function refuses(file, keys, words)\n"
                         "  assert(select(2, pcall(world.export, world, file, keys)):find(words, 1, true), words) end\n"
                         "refuses('c.glb', { preset = 'godto' }, 'godot') refuses('c.glb', { levels = 4 }, 'levels')\n"
                         "refuses('c.png', { simplify = 1 }, 'simplify: is for glTF')\n"
                         "refuses('c.json', { weights = true }, 'weights')");
    wbm_export_desc desc = everything;
    desc.no_lights = true;
    desc.preset = WBM_PRESET_BLENDER;
    export_with(fx, desc);
    assert_true(scratch_same("a.glb", "b.glb"));
    assert_fails(wbm_export_gltf(fx->snapshot, &(wbm_export_desc){.simplify = NAN}, "c.glb", &error), WBM_ERROR_INVALID,
                 "simplify");
    assert_fails(wbm_export_gltf(fx->snapshot, &(wbm_export_desc){.simplify = -1}, "c.glb", &error), WBM_ERROR_INVALID,
                 "simplify");
    assert_fails(wbm_export_gltf(fx->snapshot, &(wbm_export_desc){.preset = WBM_PRESET_COUNT}, "c.glb", &error),
                 WBM_ERROR_INVALID, "preset");
    assert_false(exists("c.glb"));
}

static wbm_status export_all(const fixture *fx) {
    const wbm_export_desc desc = {{0, 0, 30, 30}, .no_patterns = true, .levels = 1, .collision = true};
    wbm_status status = wbm_export_gltf(fx->snapshot, &desc, "a.glb", NULL);
    if (status == WBM_OK) status = wbm_export_weights(fx->snapshot, &desc, "a.glb", NULL, NULL);
    return status == WBM_OK ? wbm_export_network(fx->snapshot, &desc, "a.json", NULL) : status;
}

static void running_out_of_memory_fails_the_export_or_changes_nothing(void **state) {
    enum { TRIES = 60 };
    fixture *fx = *state;
    build(fx, "world:terrain { cell = 8 } world:water { level = -1 }\n"
              "local post = wb.model { parts = { { sphere = 1 } }, collider = { { box = { 1, 1, 1 } } } }\n"
              "road({ lanes = { { from = 0, to = 3 } } }, { { 10, -20 }, { 10, 30 } })\n"
              "road { lanes = { { from = 0, to = 3 } }, repeats = { { model = post, every = 9 } } }");
    assert_int_equal(export_all(fx), WBM_OK);
    assert_true(rename("a.glb", "whole.glb") == 0 && rename("a.json", "whole.json") == 0);
    const long before = fx->test.heap.calls;
    assert_int_equal(export_all(fx), WBM_OK);
    const long calls = fx->test.heap.calls - before;
    for (long refused = 1; refused <= calls; refused += 1 + calls / TRIES) {
        fx->test.heap.refuse_call = fx->test.heap.calls + refused;
        const wbm_status status = export_all(fx);
        assert_true(status == WBM_OK || status == WBM_ERROR_MEMORY);
        assert_true(scratch_same("a.glb", "whole.glb") && scratch_same("a.json", "whole.json"));
    }
    fx->test.heap.refuse_call = 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(every_node_has_a_name_of_its_own_that_says_what_it_is),
        fixture_test(godot_gets_its_suffixes_on_colliders_and_nowhere_else),
        fixture_test(godot_gets_blends_in_srgb_and_is_told_so),
        fixture_test(lights_are_in_the_presets_units_or_left_out),
        fixture_test(levels_take_turns_by_distance_and_only_the_finest_is_in_the_scene),
        fixture_test(the_pieces_of_a_road_still_meet_at_a_coarser_level),
        fixture_test(a_road_collides_as_it_is_drawn_but_for_its_paint),
        fixture_test(a_models_colliders_are_closed_and_need_no_stretching),
        fixture_test(a_tint_colours_only_its_parts_and_copies_no_triangles),
        fixture_test(each_layer_has_an_image_of_its_weights_on_the_heightmaps_samples),
        fixture_test(a_tiles_weights_come_and_go_with_it),
        fixture_test(each_option_and_an_edit_next_door_renew_a_tile),
        fixture_test(a_script_has_the_same_options_and_bad_ones_are_refused),
        fixture_test(running_out_of_memory_fails_the_export_or_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
