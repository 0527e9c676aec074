/* Scenes, exported and read back. */
#include "base/maths/vector.h"
#include "export_fixture.h"
#include "registry/color.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "wayberm/assets.h"
#include "wayberm/export.h"
#include "wayberm/lua.h"

#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const glb *export_of(fixture *fx, const char *scene) {
    build(fx, scene);
    return export_with(fx, (wbm_export_desc){.pattern_size = 64});
}

static const glb_node *node_of_kind(const glb *file, const char *kind) {
    size_t i = 0;
    while (i < file->node_count && strcmp(file->nodes[i].kind, kind) != 0) i++;
    assert_true(i < file->node_count);
    return &file->nodes[i];
}

#define assert_at(got, X, Y, Z) assert_near(wbm_length(wbm_sub(got, (wbm_vec3){X, Y, Z})), 0, 2e-3)

#define EVERYTHING                                                                                                     \
    "local post = wb.model { name = 'post', parts = { { box = { 1, 2, 1 }, material = blue } } }\n"                    \
    "world:terrain { cell = 4, scatter = { { model = post, density = 0.001 } } } world:water { level = -1 }\n"         \
    "road({ markings = { { at = 1 } }, repeats = { { model = post, light = {}, every = 20, at = { 2 } } },\n"          \
    "  shapes = { { points = { { 3, 0 }, { 3, 1 } } }, { closed = true, points = { {1,0}, {2,0}, {2,1}, {1,1} } } } "  \
    "},\n"                                                                                                             \
    "  { { 0, 10, 0 }, { 20, 10, 0 } })\n"

static void every_mesh_says_its_kind(void **state) {
    const glb *file = export_of(*state, EVERYTHING);
    static const char *const kinds[] = {"terrain", "surface", "solid", "sheet", "marking", "structure", "model"};
    size_t tagged = 0, meshes = 0;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        node_of_kind(file, kinds[i]);
        for (size_t k = 0; k < file->node_count; k++) tagged += strcmp(file->nodes[k].kind, kinds[i]) == 0;
    }
    for (size_t i = 0; i < file->node_count; i++) meshes += glb_get(file->nodes[i].json, "mesh") != NULL;
    assert_int_equal(tagged, meshes);
    const glb_survey solids = glb_survey_of(file, "solid");
    assert_int_equal(solids.open_edges, 0);
    assert_near(solids.volume, 2 * 20, 1e-2);
}

static void an_empty_world_is_a_sound_file(void **state) { assert_int_equal(export_of(*state, "")->node_count, 0); }

static void meshes_share_their_vertices_to_the_bit_far_from_the_origin(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { cell = 0.75, height = f.perlin { wavelength = 30 } * 0.01 }\n"
              "local first = road({}, { { 9e6 + 0.3, 0, 0.1 }, { 9e6 + 3000, 0, 0.1 } })\n"
              "world:road { profile = first.profile, after = first, points = { { 9e6 + 3100.3, 0, 0.1 } } }");
    glb_survey survey = glb_survey_of(export_with(fx, (wbm_export_desc){{9e6, -3, 9e6 + 3120, 3}, 2}), "surface");
    assert_true(survey.nodes >= 2);
    assert_near(survey.open_length, 2 * (3100 + 6), 1e-2);
    survey = glb_survey_of(&fx->file, "terrain");
    assert_true(survey.nodes >= 32);
    assert_int_equal(survey.open_edges, 2 * (1040 + 2));
}

static void area_and_lod_choose_the_cells_and_the_roads(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { height = f.x / 100 } road({}, { { 500, 0 }, { 520, 0 } })");
    const glb_survey ground = glb_survey_of(export_with(fx, (wbm_export_desc){{-10, -1, 13, 7}, 2}), "terrain");
    assert_at(ground.bounds.low, -12, -0.12, -4);
    assert_at(ground.bounds.high, 16, 0.16, 8);
    assert_int_equal(ground.triangles, 2 * 7 * 3);
    assert_int_equal(glb_survey_of(&fx->file, "surface").nodes, 0);

    assert_fails(wbm_export_gltf(fx->snapshot, &(wbm_export_desc){{5, 0, 5, 9}}, "b.glb", &error), WBM_ERROR_INVALID,
                 "area: {5, 0, 5, 9} is empty");
    assert_fails(wbm_export_gltf(fx->snapshot, &(wbm_export_desc){.lod = 21}, "b.glb", &error), WBM_ERROR_INVALID,
                 "lod");
}

static void no_normal_points_against_its_triangle_on_the_roughest_ground(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { height = f.perlin { wavelength = 1.3 } * 50 }");
    const glb *file = export_with(fx, (wbm_export_desc){{0, 0, 24, 24}});
    const json_t *primitive = glb_get(glb_primitives(file, node_of_kind(file, "terrain")), "0");
    for (size_t i = 0; i < glb_count(file, primitive, "indices"); i += 3) {
        wbm_vec3 p[3], normals = {0};
        for (size_t k = 0; k < 3; k++) {
            const size_t vertex = (size_t)glb_value(file, primitive, "indices", i + k).x;
            p[k] = glb_value(file, primitive, "POSITION", vertex);
            normals = wbm_add(normals, glb_value(file, primitive, "NORMAL", vertex));
        }
        assert_true(wbm_dot(wbm_cross(wbm_sub(p[1], p[0]), wbm_sub(p[2], p[0])), normals) > 0);
    }
}

static void a_material_keeps_its_name_and_is_linear(void **state) {
    const glb *file = export_of(
        *state,
        "local m = wb.material { name = 'Stra\\u{df}e \"%s\"', color = { 0.5, 1, 0 }, emissive = '#0000ff',\n"
        "  opacity = 0.25, metallic = 0.75, roughness = 0.125, grip = 0.5 }\n"
        "road { surfaces = { { material = m, points = { { 0, 0 }, { 3, 0 } } } } }:update { name = 'caf\\xe9' }");
    const json_t *material = glb_named(file, "materials",
                                       "Stra\xc3\x9f"
                                       "e \"%s\"");
    assert_near(glb_number(material, "pbrMetallicRoughness/baseColorFactor/0"), pow(0.555 / 1.055, 2.4), 1e-6);
    assert_near(glb_number(material, "pbrMetallicRoughness/baseColorFactor/3"), 0.25, 0);
    assert_near(glb_number(material, "pbrMetallicRoughness/metallicFactor"), 0.75, 0);
    assert_near(glb_number(material, "pbrMetallicRoughness/roughnessFactor"), 0.125, 0);
    assert_near(glb_number(material, "emissiveFactor/2"), 1, 1e-6);
    assert_near(glb_number(material, "extras/grip"), 0.5, 0);
    assert_string_equal(json_string_value(glb_get(material, "alphaMode")), "BLEND");
    assert_string_equal(node_of_kind(file, "surface")->name, "caf\xc3\xa9 surface 1");
}

/* RGBA, for the caller to free. */
static uint8_t *pixels_of(const glb *file, const json_t *material, int *width) {
    const json_t *texture = glb_follow(file, "textures", material, "pbrMetallicRoughness/baseColorTexture/index");
    const json_t *view = glb_follow(file, "bufferViews", glb_follow(file, "images", texture, "source"), "bufferView");
    return stbi_load_from_memory((const uint8_t *)file->binary + (size_t)glb_number(view, "byteOffset"),
                                 (int)glb_number(view, "byteLength"), width, &(int){0}, &(int){0}, 4);
}

static void a_texture_is_inside_once_and_repeats_by_its_tile(void **state) {
    fixture *fx = *state;
    static const uint8_t pixels[] = {1, 2, 3, 255, 4, 5, 6, 0};
    assert_ok(wbm_png_write(fx->test.context, "t.png", 2, 1, pixels, &error));
    const glb *file =
        export_of(fx, "local m = wb.material { name = 'm', texture = 't.png', normal_map = 't.png', tile = 4 }\n"
                      "road { surfaces = { { material = m, points = { { 0, 0 }, { 3, 0 } } } } }");
    assert_int_equal(json_array_size(glb_get(file->json, "images")), 1);
    const json_t *material = glb_named(file, "materials", "m");
    int width;
    uint8_t *read = pixels_of(file, material, &width);
    assert_int_equal(width, 2);
    assert_memory_equal(read, pixels, sizeof pixels);
    free(read);
    assert_string_equal(json_string_value(glb_get(material, "alphaMode")), "MASK");
    assert_near(glb_number(material, "normalTexture/index"), 0, 0);

    const json_t *primitive = glb_get(glb_primitives(file, node_of_kind(file, "surface")), "0");
    wbm_bounds uvs = WBM_NO_BOUNDS;
    for (size_t i = 0; i < glb_count(file, primitive, "POSITION"); i++) {
        uvs = wbm_bounds_with(uvs, glb_value(file, primitive, "TEXCOORD_0", i));
        assert_near(wbm_length(glb_value(file, primitive, "TANGENT", i)), 1, 1e-6);
    }
    assert_near(fmax(uvs.high.x - uvs.low.x, uvs.high.y - uvs.low.y), 20.0 / 4, 1e-4);
}

static void leaves_are_cut_out_by_a_picture_of_their_own(void **state) {
    const glb *file =
        export_of(*state, "road { shapes = { { material = wb.material { name = 'hedge', pattern = 'leaves' },"
                          " points = { { 3, 0 }, { 3, 1 } } } } }");
    const json_t *material = glb_named(file, "materials", "hedge");
    assert_string_equal(json_string_value(glb_get(material, "alphaMode")), "MASK");
    int side, covered = 0;
    uint8_t *pixels = pixels_of(file, material, &side);
    for (int i = 0; i < side * side; i++) covered += pixels[4 * i + 3] > 0;
    free(pixels);
    assert_in_range(covered, side * side / 5, side * side * 3 / 4);
}

#define LAWNS                                                                                                          \
    "local lawn = wb.material { name = 'lawn', color = '#608040', pattern = 'grass' }\n"                               \
    "local dry = lawn:with { name = 'dry', color = '#a09050' }\n"                                                      \
    "world:terrain { cell = 4, layers = { { material = lawn }, { material = dry, where = f.above(f.x, 9e6 + 16, 8) } " \
    "} }"

static const wbm_area lawns = {9e6, 0, 9e6 + 32, 4};

/* The ground's texture coordinates are its x and z, but for whole repeats. */
static void assert_ground_repeats_every(const glb *file, double metres) {
    const glb_node *node = node_of_kind(file, "terrain");
    const json_t *primitives = glb_primitives(file, node);
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        const wbm_vec3 first = glb_position(file, node, primitive, 0),
                       start = glb_value(file, primitive, "TEXCOORD_0", 0);
        assert_near(remainder(start.x - first.x / metres, 1), 0, 1e-4);
        for (size_t k = 0; k < glb_count(file, primitive, "POSITION"); k++) {
            const wbm_vec3 moved = wbm_sub(glb_position(file, node, primitive, k), first);
            assert_at(glb_value(file, primitive, "TEXCOORD_0", k), start.x + moved.x / metres,
                      start.y + moved.z / metres, 0);
        }
    }
}

static void materials_of_one_pattern_share_its_maps_and_keep_their_colours(void **state) {
    fixture *fx = *state;
    build(fx, LAWNS);
    const glb *file = export_with(fx, (wbm_export_desc){lawns});
    assert_int_equal(json_array_size(glb_get(file->json, "images")), 3);
    assert_ground_repeats_every(file, 4);

    const json_t *dry = glb_named(file, "materials", "dry");
    assert_true(glb_get(dry, "normalTexture") && glb_get(dry, "pbrMetallicRoughness/metallicRoughnessTexture"));
    int side;
    uint8_t *pixels = pixels_of(file, dry, &side);
    assert_int_equal(side, 512);
    const double mean = wbm_mean_of_pixels(pixels, (size_t)side * (size_t)side).light.g;
    free(pixels);
    const double least = wbm_linear_of((wbm_color){.g = 0x80 / 255.f}).g,
                 most = wbm_linear_of((wbm_color){.g = 0x90 / 255.f}).g;
    const double pure = glb_number(dry, "pbrMetallicRoughness/baseColorFactor/1");
    assert_near(pure * mean / most, 1, 0.05);

    /* Where the two mix, the vertices' colours run from the one factor to the other, and so leave no seam. */
    const json_t *primitives = glb_primitives(file, node_of_kind(file, "terrain"));
    double lightest = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        assert_non_null(glb_get(primitive, "attributes/TANGENT"));
        for (size_t k = 0; glb_get(primitive, "attributes/COLOR_0") && k < glb_count(file, primitive, "COLOR_0"); k++) {
            lightest = fmax(lightest, glb_value(file, primitive, "COLOR_0", k).y);
            assert_true(glb_value(file, primitive, "COLOR_0", k).y > pure * least / most - 1e-4);
        }
    }
    assert_near(lightest, pure, 1e-4);
}

static void patterns_may_be_smaller_or_left_out(void **state) {
    fixture *fx = *state;
    build(fx, LAWNS);
    const glb *file = export_with(fx, (wbm_export_desc){lawns, .pattern_size = 32});
    int side;
    free(pixels_of(file, glb_named(file, "materials", "lawn"), &side));
    assert_int_equal(side, 32);

    file = export_with(fx, (wbm_export_desc){lawns, .no_patterns = true});
    assert_null(glb_get(file->json, "images"));
    assert_near(glb_number(glb_named(file, "materials", "lawn"), "pbrMetallicRoughness/baseColorFactor/1"),
                pow((0x80 / 255.0 + 0.055) / 1.055, 2.4), 1e-6);
    assert_ground_repeats_every(file, 1);
    assert_fails(wbm_export_gltf(fx->snapshot, &(wbm_export_desc){.pattern_size = 100}, "b.glb", &error),
                 WBM_ERROR_INVALID, "pattern_size: must be a power of two");
}

static void running_out_of_memory_among_the_pictures_is_reported(void **state) {
    fixture *fx = *state;
    build(fx,
          "road { surfaces = { { material = red:with { pattern = 'window' }, points = { { 0, 0 }, { 3, 0 } } } } }");
    const wbm_export_desc desc = {.pattern_size = 16};
    assert_ok(wbm_export_gltf(fx->snapshot, &desc, "good.glb", &error));
    for (long refused = 1; fx->test.heap.calls >= fx->test.heap.refuse_call; refused++) {
        fx->test.heap.refuse_call = fx->test.heap.calls + refused;
        const wbm_status status = wbm_export_gltf(fx->snapshot, &desc, "a.glb", NULL);
        assert_true(status == WBM_OK ? scratch_same("a.glb", "good.glb") : status == WBM_ERROR_MEMORY);
    }
    fx->test.heap.refuse_call = 0;
}

/* Checks that red gives way to blue between two values of x, and gives how many vertices are a mixture. */
static int check_fade(const glb *file, const char *kind, double from, double to) {
    int mixed = 0;
    for (const glb_node *node = file->nodes; node < file->nodes + file->node_count; node++) {
        const json_t *primitives = strcmp(node->kind, kind) == 0 ? glb_primitives(file, node) : NULL;
        for (size_t i = 0; i < json_array_size(primitives); i++) {
            const json_t *primitive = json_array_get(primitives, i);
            const json_t *factor =
                glb_get(glb_follow(file, "materials", primitive, "material"), "pbrMetallicRoughness/baseColorFactor");
            for (size_t k = 0; k < glb_count(file, primitive, "POSITION"); k++) {
                const bool tinted = glb_get(primitive, "attributes/COLOR_0");
                const wbm_vec3 tint = tinted ? glb_value(file, primitive, "COLOR_0", k) : (wbm_vec3){1, 1, 1};
                const double x = glb_position(file, node, primitive, k).x, blue = tint.z * glb_number(factor, "2");
                assert_near(tint.x * glb_number(factor, "0") + blue, 1, 1e-5);
                if (x <= from || x >= to) assert_near(blue, x >= to, 1e-5);
                mixed += blue > 0.05 && blue < 0.95;
            }
        }
    }
    return mixed;
}

static void layers_and_transitions_have_their_colours(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { layers = { { material = red }, { material = blue, where = f.above(f.x, 10, 8) } } }");
    assert_true(check_fade(export_with(fx, (wbm_export_desc){{0, 0, 20, 2}}), "terrain", 6, 14) > 0);
    export_of(
        fx,
        "-- Only loose ground blends.\n"
        "red, blue = red:with { grip = 0.5 }, blue:with { grip = 0.5 }\n"
        "local other = profile { role = 'a', surfaces = { { material = blue, points = { { 0, 0 }, { 5, 0 } } } } }\n"
        "road({ role = 'a' }, { { 0, 0, 0 }, { 60, 0, 0, profile = other, transition = 40 }, { 80, 0, 0 } })");
    assert_true(check_fade(&fx->file, "surface", 20, 60) > 0);
}

static void copies_share_a_mesh_and_a_reflected_one_is_not_inside_out(void **state) {
    const glb *file =
        export_of(*state, "local arm = wb.model { name = 'arm', parts = { { box = { 1, 2, 4 }, at = { 0, 0, 2 } } } }\n"
                          "road { repeats = { { model = arm, every = 10, at = { 1 } } } }");
    const glb_survey arms = glb_survey_of(file, "model");
    assert_int_equal(arms.nodes, 4);
    assert_at(arms.bounds.low, 4.5, 0, -5);
    assert_at(arms.bounds.high, 15.5, 2, 5);
    assert_near(arms.volume, 4 * 8, 1e-3);
    for (const glb_node *node = file->nodes; node < file->nodes + file->node_count; node++) {
        if (strcmp(node->kind, "model") != 0) continue;
        assert_ptr_equal(glb_follow(file, "meshes", node->json, "mesh"), glb_named(file, "meshes", "arm"));
    }
}

static void any_pose_of_an_object_survives_as_nodes(void **state) {
    fixture *fx = *state;
    build(fx, "");
    wbm_instance copy = {.transform = {{2, 0.5, 0}, {0, 1, 0}, {0.3, 0.1, -3}, {10, 20, 30}}};
    const wbm_model_desc box = {.parts = &(wbm_part_desc){.box = {1, 1, 1}}, .part_count = 1};
    assert_ok(wbm_model_create(fx->test.registry, &box, &copy.model, &error));
    for (int turn = 0; turn < 8; turn++) {
        const wbm_transform got =
            node_of_kind(export_with(fx, (wbm_export_desc){.instances = &copy, .instance_count = 1}), "model")->pose;
        const wbm_transform *t = &copy.transform;
        assert_at(got.x, t->x.x, t->x.y, t->x.z);
        assert_at(got.y, t->y.x, t->y.y, t->y.z);
        assert_at(got.z, t->z.x, t->z.y, t->z.z);
        assert_at(got.position, t->position.x, t->position.y, t->position.z);
        const wbm_transform spin = wbm_transform_make((wbm_vec3){0}, (wbm_vec3){70, 180, 45}, (wbm_vec3){1, 1, -1});
        copy.transform = wbm_transform_compose(&spin, t);
    }
    wbm_resource_release(fx->test.registry, copy.model.id);
}

static void a_spot_shines_along_its_nodes_minus_z(void **state) {
    const glb *file = export_of(*state, "road { repeats = { { every = 20, at = { 2, 5 }, light = { color = '#00ff00',\n"
                                        "  intensity = 70, range = 9, angle = 90, direction = { 0, -4, -3 } } } } }");
    const json_t *lights = glb_get(file->json, "extensions/KHR_lights_punctual/lights");
    assert_int_equal(json_array_size(lights), 1);
    assert_near(glb_number(lights, "0/intensity"), 70, 0);
    assert_near(glb_number(lights, "0/range"), 9, 0);
    assert_near(glb_number(lights, "0/color/0"), 0, 0);
    assert_near(glb_number(lights, "0/spot/outerConeAngle"), WBM_PI / 4, 1e-9);
    int found = 0;
    for (const glb_node *node = file->nodes; node < file->nodes + file->node_count; node++) {
        if (!glb_get(node->json, "extensions/KHR_lights_punctual/light")) continue;
        const double side = copysign(1, node->pose.position.z);
        assert_at(node->pose.position, 10, 5, 2 * side);
        assert_at(node->pose.z, 0, 0.8, 0.6 * side);
        found++;
    }
    assert_int_equal(found, 2);
}

static void a_river_falls_with_its_valley(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { height = f.x / -10 } world:river { points = { { 0, 0 }, { 100, 0 } }, width = 10 }");
    const glb_survey river = glb_survey_of(export_with(fx, (wbm_export_desc){{-20, -20, 120, 20}}), "sheet");
    /* It lies 0.9 m under the ground, and reaches a cell and a half into its banks. */
    assert_near(river.bounds.high.y, -0.9, 1e-3);
    assert_near(river.bounds.low.y, -10.9, 1e-3);
    assert_near(river.bounds.high.z - river.bounds.low.z, 13, 1e-3);
}

static void a_sea_covers_the_area_and_scatter_stands_on_the_ground_within_it(void **state) {
    fixture *fx = *state;
    build(fx, "local rock = wb.model { parts = { { box = { 1, 1, 1 } } } }\n"
              "world:terrain { height = f.x / 10, scatter = { { model = rock, density = 0.1 } } }\n"
              "world:water { level = 1 }");
    const glb *file = export_with(fx, (wbm_export_desc){{0, -20, 50, 20}});
    const glb_survey sea = glb_survey_of(file, "sheet");
    assert_at(sea.bounds.low, 0, 1, -20);
    assert_at(sea.bounds.high, 50, 1, 20);
    assert_true(sea.volume > 0);
    int rocks = 0;
    for (const glb_node *node = file->nodes; node < file->nodes + file->node_count; node++) {
        const wbm_vec3 at = node->pose.position;
        if (strcmp(node->kind, "model") != 0) continue;
        assert_true(at.x >= 10 && at.x <= 50 && fabs(at.z) <= 20);
        assert_near(at.y, at.x / 10, 0.2);
        rocks++;
    }
    assert_in_range(rocks, 120, 200);
}

static void the_order_of_adding_leaves_no_trace(void **state) {
    export_of(*state, "road({}, { { 0, 0 }, { 50, 0 } }) road({}, { { 25, -30 }, { 25, 30 } })");
    assert_int_equal(rename("a.glb", "b.glb"), 0);
    export_of(*state, "road({}, { { 25, -30 }, { 25, 30 } }) road({}, { { 0, 0 }, { 50, 0 } })");
    assert_true(scratch_same("a.glb", "b.glb"));
}

static bool refuse(void *user, size_t done, size_t total) {
    (void)user, (void)done, (void)total;
    return false;
}

static void a_failure_leaves_the_old_file_and_nothing_else(void **state) {
    fixture *fx = *state;
    build(fx, EVERYTHING);
    wbm_export_desc desc = {{0, -8, 20, 8}, .no_patterns = true};
    assert_ok(wbm_export_gltf(fx->snapshot, &desc, "good.glb", &error));
    assert_ok(wbm_export_gltf(fx->snapshot, &desc, "a.glb", &error));
#ifndef _WIN32
    assert_fails(wbm_export_gltf(fx->snapshot, &desc, "/dev/full", &error), WBM_ERROR_FILE,
                 "cannot write \"/dev/full\"");
#endif

    const long before = atomic_load(&fx->test.heap.calls);
    assert_ok(wbm_export_gltf(fx->snapshot, &desc, NULL_DEVICE, &error));
    const long calls = atomic_load(&fx->test.heap.calls) - before;
    int failures = 0;
    for (long call = 1; call <= calls; call++) {
        atomic_store(&fx->test.heap.refuse_call, atomic_load(&fx->test.heap.calls) + call);
        const wbm_status status = wbm_export_gltf(fx->snapshot, &desc, "a.glb", NULL);
        assert_true(status == WBM_OK || status == WBM_ERROR_MEMORY);
        assert_true(scratch_same("a.glb", "good.glb"));
        failures += status != WBM_OK;
    }
    atomic_store(&fx->test.heap.refuse_call, 0);
    assert_true(failures > 10);

    desc.progress.report = refuse;
    assert_fails(wbm_export_gltf(fx->snapshot, &desc, "a.glb", &error), WBM_ERROR_CANCELLED, "");
    assert_true(scratch_same("a.glb", "good.glb"));
    assert_int_equal(scratch_count(), 3);
}

static void a_file_too_large_for_memory_goes_through_the_disk_unharmed(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { height = f.z / 8 }");
    const glb *file = export_with(fx, (wbm_export_desc){{0, 0, 64, 64 * 40}});
    assert_true(glb_number(file->json, "buffers/0/byteLength") > 5e6);
    for (const glb_node *node = file->nodes; node < file->nodes + file->node_count; node++) {
        if (!node->kind[0]) continue;
        const json_t *primitive = glb_get(glb_primitives(file, node), "0");
        const wbm_vec3 last = glb_position(file, node, primitive, glb_count(file, primitive, "POSITION") - 1);
        assert_near(last.z, node->pose.position.z + 64, 0);
        assert_near(last.y, last.z / 8, 1e-3);
    }
}

static void a_raw_heightmap_has_the_terrains_vertices_from_the_north_west(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { height = f.x + f.z * 2 }");
    wbm_heightmap_layout layout;
    assert_ok(wbm_export_heightmap(fx->snapshot, &(wbm_export_desc){{-70, -3, 70, 66}}, "a.R16", &layout, &error));
    size_t size;
    uint16_t *samples = (uint16_t *)scratch_read("a.R16", &size);
    assert_int_equal(size, 2 * 141 * 70);
    assert_near(layout.low, -76, 0);
    assert_near(layout.high, 202, 0);
    for (int j = 0; j < 70; j++) {
        for (int i = 0; i < 141; i++) assert_near(samples[j * 141 + i], (i + 2 * j) * 65535.0 / 278, 0.51);
    }
    free(samples);
    build(fx, "");
    assert_fails(wbm_export_heightmap(fx->snapshot, NULL, "a.png", NULL, &error), WBM_ERROR_INVALID, "no terrain");
}

#define fixture_test(function) cmocka_unit_test_setup_teardown(function, open_fixture, close_fixture)

static bool give_up(void *reports, size_t done, size_t total) {
    assert_true(done < total);
    return ++*(int *)reports < 2;
}

static void a_cancelled_opendrive_export_leaves_the_old_file(void **state) {
    fixture *fx = *state;
    build(fx, "road {} road({}, { { 0, 0, 50 }, { 20, 0, 50 } })");
    scratch_write("a.xodr", "old");
    scratch_write("old", "old");
    const wbm_export_desc desc = {.progress = {give_up, &(int){0}}};
    assert_fails(wbm_export_opendrive(fx->snapshot, &desc, "a.xodr", NULL, NULL, &error), WBM_ERROR_CANCELLED, "");
    assert_true(scratch_same("a.xodr", "old"));
    assert_int_equal(scratch_count(), 3);
    assert_ok(wbm_export_opendrive(fx->snapshot, NULL, "a.xodr", NULL, NULL, &error));
    assert_false(scratch_same("a.xodr", "old"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(every_mesh_says_its_kind),
        fixture_test(an_empty_world_is_a_sound_file),
        fixture_test(meshes_share_their_vertices_to_the_bit_far_from_the_origin),
        fixture_test(area_and_lod_choose_the_cells_and_the_roads),
        fixture_test(no_normal_points_against_its_triangle_on_the_roughest_ground),
        fixture_test(a_material_keeps_its_name_and_is_linear),
        fixture_test(a_texture_is_inside_once_and_repeats_by_its_tile),
        fixture_test(leaves_are_cut_out_by_a_picture_of_their_own),
        fixture_test(materials_of_one_pattern_share_its_maps_and_keep_their_colours),
        fixture_test(patterns_may_be_smaller_or_left_out),
        fixture_test(running_out_of_memory_among_the_pictures_is_reported),
        fixture_test(layers_and_transitions_have_their_colours),
        fixture_test(copies_share_a_mesh_and_a_reflected_one_is_not_inside_out),
        fixture_test(any_pose_of_an_object_survives_as_nodes),
        fixture_test(a_spot_shines_along_its_nodes_minus_z),
        fixture_test(a_river_falls_with_its_valley),
        fixture_test(a_sea_covers_the_area_and_scatter_stands_on_the_ground_within_it),
        fixture_test(the_order_of_adding_leaves_no_trace),
        fixture_test(a_failure_leaves_the_old_file_and_nothing_else),
        fixture_test(a_file_too_large_for_memory_goes_through_the_disk_unharmed),
        fixture_test(a_raw_heightmap_has_the_terrains_vertices_from_the_north_west),
        fixture_test(a_cancelled_opendrive_export_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
