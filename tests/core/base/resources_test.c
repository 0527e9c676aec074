/* Textures, materials, lights, meshes and models: their defaults, their checks and their geometry. */
#include "base/maths/vector.h"
#include "base/memory.h"
#include "support/testing.h"

static wbm_registry *registry_of(void **state) { return ((test_context *)*state)->registry; }

/* These give data that stays readable until the next sweep. */
static wbm_material_data resolved(wbm_registry *registry, wbm_material_desc desc) {
    wbm_material material = {0};
    assert_ok(wbm_material_create(registry, &desc, &material, &error));
    const wbm_material_data data = *wbm_material_get(registry, material);
    wbm_resource_release(registry, material.id);
    return data;
}

static const wbm_mesh_data *mesh_of(wbm_registry *registry, wbm_part_desc part) {
    wbm_model model = {0};
    assert_ok(wbm_model_create(registry, &(wbm_model_desc){.parts = &part, .part_count = 1}, &model, &error));
    const wbm_mesh_data *mesh = wbm_mesh_get(registry, wbm_model_get(registry, model)->mesh);
    wbm_resource_release(registry, model.id);
    return mesh;
}

static void a_material_has_defaults_and_keeps_a_real_zero(void **state) {
    const wbm_material_data plain = resolved(registry_of(state), (wbm_material_desc){0});
    assert_string_equal(plain.name, "");
    assert_true(plain.grip == 1 && plain.opacity == 1 && plain.tile == 1 && plain.metallic == 0);
    assert_true(plain.alpha_mode == WBM_ALPHA_AUTO && plain.alpha_cutoff == 0.5 && plain.tile_along == 1);
    assert_true(resolved(registry_of(state), (wbm_material_desc){.tile = 3}).tile_along == 3);
    assert_true(resolved(registry_of(state), (wbm_material_desc){.alpha_cutoff = WBM_SOME(0)}).alpha_cutoff == 0);
    const wbm_material_data ice =
        resolved(registry_of(state), (wbm_material_desc){.grip = WBM_SOME(0), .color = WBM_SOME({0, 0, 0})});
    assert_true(ice.grip == 0 && ice.color.r == 0);
}

static void a_materials_hash_is_of_its_content_and_not_its_name(void **state) {
    wbm_registry *registry = registry_of(state);
    const uint64_t plain = resolved(registry, (wbm_material_desc){.name = "a"}).hash;
    assert_int_equal(resolved(registry, (wbm_material_desc){.name = "b", .grip = WBM_SOME(1)}).hash, plain);
    const wbm_material_desc spelt_out = {.alpha_cutoff = WBM_SOME(0.5), .tile_along = 1};
    assert_int_equal(resolved(registry, spelt_out).hash, plain);
    const wbm_material_desc others[] = {
        {.color = WBM_SOME({1, 0, 0})},
        {.roughness = WBM_SOME(0)},
        {.metallic = 1},
        {.emissive = {0, 1, 0}},
        {.opacity = WBM_SOME(0.5)},
        {.grip = WBM_SOME(0.5)},
        {.tile = 2},
        {.pattern = WBM_PATTERN_DIRT},
        {.alpha_mode = WBM_ALPHA_MASK},
        {.alpha_cutoff = WBM_SOME(0.2)},
        {.wrap[0] = WBM_WRAP_CLAMP},
        {.wrap[1] = WBM_WRAP_CLAMP},
        {.tile_along = 2},
    };
    for (size_t i = 0; i < WBM_COUNT_OF(others); i++) {
        const uint64_t hash = resolved(registry, others[i]).hash;
        assert_int_not_equal(hash, plain);
        for (size_t k = 0; k < i; k++) assert_int_not_equal(hash, resolved(registry, others[k]).hash);
    }
}

static void a_roughness_map_is_kept_by_its_material_and_enters_its_hash(void **state) {
    wbm_registry *registry = registry_of(state);
    wbm_texture map = {0};
    wbm_material material = {0};
    assert_ok(wbm_texture_create(registry, &(wbm_texture_desc){"", 1, 1, (uint8_t[]){1, 2, 3, 255}}, &map, &error));
    assert_ok(wbm_material_create(registry, &(wbm_material_desc){.roughness_map = map}, &material, &error));
    const uint64_t hash = wbm_material_get(registry, material)->hash;
    assert_int_not_equal(hash, resolved(registry, (wbm_material_desc){0}).hash);
    assert_int_not_equal(hash, resolved(registry, (wbm_material_desc){.normal_map = map}).hash);
    wbm_resource_release(registry, map.id);
    wbm_registry_sweep(registry);
    assert_non_null(wbm_texture_get(registry, map));
    wbm_resource_release(registry, material.id);
    wbm_registry_sweep(registry);
    assert_null(wbm_texture_get(registry, map));
}

static void a_bad_material_names_its_key_and_value(void **state) {
    const struct {
        wbm_material_desc desc;
        wbm_status status;
        const char *words;
    } cases[] = {
        {{.color = WBM_SOME({0, 255, 0})}, WBM_ERROR_INVALID, "color: must be from 0 to 1, got 255"},
        {{.roughness = WBM_SOME(NAN)}, WBM_ERROR_INVALID, "roughness: must be a finite number"},
        {{.grip = WBM_SOME(-1)}, WBM_ERROR_INVALID, "grip"},
        {{.tile = -2}, WBM_ERROR_INVALID, "tile"},
        {{.pattern = WBM_PATTERN_COUNT}, WBM_ERROR_INVALID, "pattern"},
        {{.normal_map = {12345}}, WBM_ERROR_STALE, "normal_map"},
        {{.roughness_map = {12345}}, WBM_ERROR_STALE, "roughness_map"},
        {{.tile_along = -2}, WBM_ERROR_INVALID, "tile_along"},
        {{.alpha_mode = WBM_ALPHA_COUNT}, WBM_ERROR_INVALID, "alpha_mode"},
        {{.alpha_cutoff = WBM_SOME(-0.5)}, WBM_ERROR_INVALID, "alpha_cutoff"},
        {{.wrap[1] = WBM_WRAP_COUNT}, WBM_ERROR_INVALID, "wrap"},
    };
    for (size_t i = 0; i < WBM_COUNT_OF(cases); i++) {
        assert_fails(wbm_material_create(registry_of(state), &cases[i].desc, &(wbm_material){0}, &error),
                     cases[i].status, cases[i].words);
    }
}

static void a_texture_is_copied_and_kept_by_its_material(void **state) {
    wbm_registry *registry = registry_of(state);
    uint8_t pixels[8] = {1, 2, 3, 255, 4, 5, 6, 254};
    wbm_texture texture = {0};
    wbm_material material = {0};
    assert_fails(wbm_texture_create(registry, &(wbm_texture_desc){"", 20000, 1, pixels}, &texture, &error),
                 WBM_ERROR_LIMIT, "limit of 16384");
    assert_ok(wbm_texture_create(registry, &(wbm_texture_desc){"", 2, 1, pixels}, &texture, &error));
    assert_ok(wbm_material_create(registry, &(wbm_material_desc){.texture = texture}, &material, &error));
    pixels[4] = 0;
    wbm_resource_release(registry, texture.id);
    wbm_registry_sweep(registry);
    assert_int_equal(wbm_texture_get(registry, texture)->pixels[4], 4);
    assert_true(wbm_texture_get(registry, texture)->has_alpha);
    assert_near(wbm_material_get(registry, material)->color.r, 1, 0);
    wbm_resource_release(registry, material.id);
}

static void a_light_points_down_and_goes_where_its_carrier_goes(void **state) {
    (void)state;
    wbm_light light;
    assert_ok(wbm_light_make(&(wbm_light_desc){.angle = 90}, &light, &error));
    assert_true(wbm_vec3_equal(light.direction, (wbm_vec3){0, -1, 0}));
    assert_fails(wbm_light_make(&(wbm_light_desc){.angle = 181}, &light, &error), WBM_ERROR_INVALID, "angle");
    assert_fails(wbm_light_make(&(wbm_light_desc){.at.y = NAN}, &light, &error), WBM_ERROR_INVALID, "at");

    assert_ok(wbm_light_make(&(wbm_light_desc){.at = {0, 6, -1}, .direction = {0, 0, -5}}, &light, &error));
    const wbm_transform reflected = wbm_transform_make((wbm_vec3){10, 0, 0}, (wbm_vec3){0}, (wbm_vec3){2, 2, -2});
    const wbm_light placed = wbm_light_place(&light, &reflected);
    assert_true(wbm_vec3_equal(placed.position, (wbm_vec3){10, 12, 2}));
    assert_true(wbm_vec3_equal(placed.direction, (wbm_vec3){0, 0, 1}));
}

static void a_mesh_refuses_what_would_be_read_out_of_bounds(void **state) {
    wbm_registry *registry = registry_of(state);
    wbm_vertex vertices[3] = {{.position = {1, 2, 3}}};
    uint32_t indices[] = {0, 1, 3};
    wbm_mesh_part part = {.first_index = 3, .index_count = 3};
    const wbm_mesh_desc desc = {"", {100, 0, 0}, vertices, 3, indices, 3, &part, 1};
    wbm_mesh mesh = {0};
    assert_fails(wbm_mesh_create(registry, &desc, &mesh, &error), WBM_ERROR_INVALID, "indices[3]");
    indices[2] = 2;
    assert_fails(wbm_mesh_create(registry, &desc, &mesh, &error), WBM_ERROR_INVALID, "parts[1]");
    part.first_index = 0;
    assert_ok(wbm_mesh_create(registry, &desc, &mesh, &error));
    assert_true(wbm_vec3_equal(wbm_mesh_get(registry, mesh)->bounds.high, (wbm_vec3){101, 2, 3}));
    wbm_resource_release(registry, mesh.id);
    vertices[1].position[2] = INFINITY;
    assert_fails(wbm_mesh_create(registry, &desc, &mesh, &error), WBM_ERROR_INVALID, "vertices[2].position");
}

/* Also asserts that the faces close, and that each vertex's normal and tangent suit its face. */
static double volume_of(const wbm_mesh_data *mesh) {
    double volume = 0;
    wbm_vec3 unclosed = {0};
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        wbm_vec3 at[3];
        for (size_t k = 0; k < 3; k++) at[k] = wbm_from_floats(mesh->vertices[mesh->indices[i + k]].position);
        const wbm_vec3 face = wbm_cross(wbm_sub(at[1], at[0]), wbm_sub(at[2], at[0]));
        for (size_t k = 0; k < 3; k++) {
            const wbm_vertex *vertex = &mesh->vertices[mesh->indices[i + k]];
            assert_true(wbm_dot(wbm_from_floats(vertex->normal), face) > 0.8 * wbm_length(face));
            assert_near(wbm_length(wbm_from_floats(vertex->normal)), 1, 1e-6);
            assert_near(wbm_dot(wbm_from_floats(vertex->normal), wbm_from_floats(vertex->tangent)), 0, 1e-6);
        }
        volume += wbm_dot(at[0], face) / 6;
        unclosed = wbm_add(unclosed, face);
    }
    assert_near(wbm_length(unclosed), 0, 1e-3);
    return volume;
}

static void each_shape_is_closed_faces_outward_and_stands_on_its_place(void **state) {
    const struct {
        wbm_part_desc part;
        double volume, height;
    } cases[] = {
        {{WBM_PART_BOX, .box = {2, 3, 4}}, 24, 3},
        {{WBM_PART_CYLINDER, .radius = 4, .height = 3}, 48 * WBM_PI, 3},
        {{WBM_PART_CONE, .radius = 4, .height = 3}, 16 * WBM_PI, 3},
        {{WBM_PART_SPHERE, .radius = 6}, 288 * WBM_PI, 12},
    };
    for (size_t i = 0; i < WBM_COUNT_OF(cases); i++) {
        wbm_part_desc part = cases[i].part;
        part.at = (wbm_vec3){1, 5, 0};
        const wbm_mesh_data *mesh = mesh_of(registry_of(state), part);
        /* Flat facets lie inside a round shape, and take a little of it away. */
        assert_near(volume_of(mesh) / cases[i].volume, 0.985, 0.0151);
        assert_near(mesh->bounds.low.y, 5, 1e-6);
        assert_near(mesh->bounds.high.y, 5 + cases[i].height, 1e-6);
        assert_near(mesh->bounds.low.x + mesh->bounds.high.x, 2, 1e-6);
    }
}

static void a_part_turns_about_the_place_that_it_stands_on(void **state) {
    const wbm_mesh_data *mesh =
        mesh_of(registry_of(state), (wbm_part_desc){.box = {2, 10, 2}, .at = {0, 1, 0}, .rotation = {0, 0, 90}});
    assert_true(wbm_vec3_equal(mesh->bounds.low, (wbm_vec3){-10, 0, -1}));
    assert_true(wbm_vec3_equal(mesh->bounds.high, (wbm_vec3){0, 2, 1}));
}

static void given_triangles_are_checked_and_empty_ones_left_out(void **state) {
    const wbm_vec3 corners[] = {{0, 0, 0}, {6, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    uint32_t triangles[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3, 1, 1, 2};
    const wbm_part_desc part = {WBM_PART_TRIANGLES, .vertices = corners, .vertex_count = 4, .triangles = triangles,
                                .triangle_count = 5};
    const wbm_mesh_data *mesh = mesh_of(registry_of(state), part);
    assert_int_equal(mesh->index_count, 12);
    assert_near(volume_of(mesh), 1, 1e-9);
    triangles[7] = 4;
    assert_fails(wbm_model_create(registry_of(state), &(wbm_model_desc){"", &part, 1}, &(wbm_model){0}, &error),
                 WBM_ERROR_INVALID, "parts[1].triangles[3]: names vertex 5");
}

static void a_model_draws_once_per_material_and_leaks_nothing_out_of_memory(void **state) {
    test_context *test = *state;
    wbm_material steel = {0};
    assert_ok(wbm_material_create(test->registry, &(wbm_material_desc){0}, &steel, &error));
    const wbm_part_desc parts[] = {
        {.material = steel, .box = {1, 1, 1}}, {WBM_PART_SPHERE, .radius = 5}, {.material = steel, .box = {2, 1, 1}}};
    const wbm_model_desc desc = {"lamp", parts, 3, &(wbm_light_desc){0}, 1};
    wbm_model model = {0};
    long refused = 0;
    for (wbm_status status = WBM_ERROR_MEMORY; status != WBM_OK;) {
        assert_int_equal(status, WBM_ERROR_MEMORY);
        test->heap.refuse_call = test->heap.calls + ++refused;
        status = wbm_model_create(test->registry, &desc, &model, NULL);
    }
    test->heap.refuse_call = 0;
    const wbm_model_data *data = wbm_model_get(test->registry, model);
    assert_true(refused > 4);
    assert_int_equal(wbm_mesh_get(test->registry, data->mesh)->part_count, 2);
    assert_int_equal(data->materials[0].id, steel.id);
    assert_int_equal(data->light_count, 1);
    wbm_resource_release(test->registry, steel.id);
    wbm_resource_release(test->registry, model.id);
}

static void a_bad_model_names_its_part(void **state) {
    wbm_registry *registry = registry_of(state);
    const wbm_part_desc parts[] = {{.box = {1, 1, 1}}, {WBM_PART_CONE, .radius = 1, .height = -2}};
    wbm_model model = {0};
    assert_fails(wbm_model_create(registry, &(wbm_model_desc){0}, &model, &error), WBM_ERROR_INVALID, "at least one");
    assert_fails(wbm_model_create(registry, &(wbm_model_desc){"", parts, 2}, &model, &error), WBM_ERROR_INVALID,
                 "parts[2].cone[2]: must be above 0, got -2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        context_test(a_material_has_defaults_and_keeps_a_real_zero),
        context_test(a_materials_hash_is_of_its_content_and_not_its_name),
        context_test(a_roughness_map_is_kept_by_its_material_and_enters_its_hash),
        context_test(a_bad_material_names_its_key_and_value),
        context_test(a_texture_is_copied_and_kept_by_its_material),
        cmocka_unit_test(a_light_points_down_and_goes_where_its_carrier_goes),
        context_test(a_mesh_refuses_what_would_be_read_out_of_bounds),
        context_test(each_shape_is_closed_faces_outward_and_stands_on_its_place),
        context_test(a_part_turns_about_the_place_that_it_stands_on),
        context_test(given_triangles_are_checked_and_empty_ones_left_out),
        context_test(a_model_draws_once_per_material_and_leaks_nothing_out_of_memory),
        context_test(a_bad_model_names_its_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
