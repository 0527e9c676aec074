/* glTF's materials and textures, against what the specification says of them; and the way out and back in. */
#include "models.h"

#include "base/memory.h"
#include "glb.h"
#include "support/scratch.h"
#include "wayberm/export.h"

#include <stdio.h>
#include <string.h>

static const uint8_t two_rows[] = {255, 51, 0, 255, 0, 153, 255, 102};

/* Textures 0 and 1 both show `two_rows`, and the second has a sampler. Accessor 3 is a second set of coordinates. */
static loaded load_material(void **state, const char *material) {
    char members[1024];
    write_picture(state, "two rows.png", two_rows);
    GLTF_ADD(float, FLOATS(VEC2, 4), 0, 5, 7, 5, 7, 0, 0, 0);
    snprintf(
        members, sizeof members,
        "'materials':[{'name':'m',%s}],'images':[{'uri':'two%%20rows.png'}],'samplers':[{'wrapS':33071,'wrapT':33648}],"
        "'textures':[{'source':0},{'source':0,'sampler':0}]," MESH_OF(
            "'attributes':{'POSITION':0,'TEXCOORD_0':2,'TEXCOORD_1':3},'indices':1,'material':0"),
        material);
    return gltf_load(state, members);
}

#define PBR(members) "'pbrMetallicRoughness':{" members "}"
#define COLOR_MAP(members) PBR("'baseColorTexture':{'index':0," members "}")
#define TRANSFORM(members) "'extensions':{'KHR_texture_transform':{" members "}}"
#define CLEAR_MAP PBR("'baseColorFactor':[1,1,1,0.75],'baseColorTexture':{'index':0}")

static void factors_are_linear_and_colours_become_srgb(void **state) {
    const loaded got = load_material(state, PBR("'baseColorFactor':[0.214041,1,0.002,1],'metallicFactor':0.75,'"
                                                "roughnessFactor':0.25") ",'emissiveFactor':[0,0.214041,0]");
    assert_string_equal(got.material->name, "m");
    assert_near(got.material->color.r, 0.5, 1e-6);
    assert_near(got.material->color.b, 0.002 * 12.92, 1e-6);
    assert_near(got.material->emissive.g, 0.5, 1e-6);
    assert_true(got.material->metallic == 0.75 && got.material->roughness == 0.25);
}

static void the_alpha_mode_decides_and_not_the_alpha(void **state) {
    loaded got = load_material(state, CLEAR_MAP);
    assert_true(got.material->alpha_mode == WBM_ALPHA_OPAQUE && got.material->opacity == 1);
    assert_int_equal(pixels_of(got, got.material->texture)[7], 255);
    got = load_material(state, CLEAR_MAP ",'alphaMode':'MASK','alphaCutoff':0.125");
    assert_true(got.material->alpha_mode == WBM_ALPHA_MASK && got.material->alpha_cutoff == 0.125 &&
                got.material->opacity == 0.75);
    assert_near(load_material(state, "'alphaMode':'MASK'").material->alpha_cutoff, 0.5, 0);
    got = load_material(state, COLOR_MAP("'texCoord':0") ",'alphaMode':'BLEND'");
    assert_int_equal(got.material->alpha_mode, WBM_ALPHA_BLEND);
    assert_memory_equal(pixels_of(got, got.material->texture), two_rows, sizeof two_rows);
}

static void a_double_sided_material_gets_back_faces_unless_it_is_cut_out(void **state) {
    loaded got = load_material(state, CLEAR_MAP ",'doubleSided':true,'alphaMode':'BLEND'");
    assert_int_equal(got.mesh->index_count, 12);
    assert_vector(vector_area(got.mesh), 0, 0, 0);
    assert_int_equal(load_material(state, CLEAR_MAP ",'doubleSided':true,'alphaMode':'MASK'").mesh->index_count, 6);
    got = load_material(state, CLEAR_MAP ",'doubleSided':true,'alphaMode':'MASK','alphaCutoff':0");
    assert_int_equal(got.mesh->index_count, 12);

    GLTF_ADD(float, FLOATS(VEC3, 4), 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    got = gltf_load(state, "'materials':[{'doubleSided':true}],'nodes':[{'mesh':0,'scale':[-1,1,1]}]," MESH_OF(
                               "'attributes':{'POSITION':0,'NORMAL':6},'indices':1,'material':0"));
    assert_vector(wbm_from_floats(got.mesh->vertices[got.mesh->indices[0]].normal), 0, 0, 1);
    assert_vector(wbm_from_floats(got.mesh->vertices[got.mesh->indices[6]].normal), 0, 0, -1);
}

static void a_texture_reads_the_set_of_coordinates_that_it_names(void **state) {
    loaded got = load_material(state, COLOR_MAP("'texCoord':1"));
    assert_uv_at(got.mesh, 2, 0, 7, 5);
    got = load_material(state, COLOR_MAP("'texCoord':0," TRANSFORM("'texCoord':1")));
    assert_uv_at(got.mesh, 2, 0, 7, 5);
    assert_silent(state);
    load_material(state, COLOR_MAP("'texCoord':2"));
    assert_warned(state, "meshes[0].primitives[0].attributes.TEXCOORD_2 is missing");
}

static void a_sampler_gives_each_axis_its_wrap(void **state) {
    const loaded got = load_material(state, PBR("'baseColorTexture':{'index':1}"));
    assert_true(got.material->wrap[0] == WBM_WRAP_CLAMP && got.material->wrap[1] == WBM_WRAP_MIRROR);
}

static void a_texture_transform_scales_then_turns_then_moves_about_the_top_left_corner(void **state) {
    loaded got = load_material(state, COLOR_MAP(TRANSFORM("'scale':[2,3],'offset':[0.25,0.5]")));
    assert_uv_at(got.mesh, 0, 2, 0.25, 0.5);
    assert_uv_at(got.mesh, 2, 0, 2.25, 3.5);
    /* The extension's own example: this shows the lower left quarter of the picture, turned by 90 degrees. */
    got = load_material(state, COLOR_MAP(TRANSFORM("'offset':[0,1],'rotation':1.57079632679,'scale':[0.5,0.5]")));
    assert_uv_at(got.mesh, 0, 2, 0, 1);
    assert_uv_at(got.mesh, 2, 2, 0, 0.5);
    assert_uv_at(got.mesh, 0, 0, 0.5, 1);
}

static void a_map_that_lies_otherwise_than_the_first_is_left_out_with_a_warning(void **state) {
    const loaded got =
        load_material(state, COLOR_MAP("'texCoord':0") ",'normalTexture':{'index':0," TRANSFORM("'scale':[4,4]") "}");
    assert_warned(state, "the normal map of \"m\" is left out");
    assert_true(got.material->texture.id && !got.material->normal_map.id);
}

static void roughness_is_the_maps_green_and_metalness_the_mean_of_its_blue(void **state) {
    const loaded got =
        load_material(state, PBR("'metallicRoughnessTexture':{'index':0},'metallicFactor':0.5,'roughnessFactor':0.75"));
    assert_int_equal(pixels_of(got, got.material->roughness_map)[5], 153);
    assert_near(got.material->roughness, 0.75, 0);
    assert_near(got.material->metallic, 0.25, 1e-9);
}

static void a_glow_is_its_maps_mean_in_linear_light_times_its_strength(void **state) {
    loaded got = load_material(state, "'emissiveFactor':[0.428082,0,0],'emissiveTexture':{'index':0}");
    assert_near(got.material->emissive.r, 0.5, 1e-6);
    got = load_material(
        state,
        "'emissiveFactor':[0.5,0.1070205,0],'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':10}}");
    assert_near(got.material->emissive.r, 1, 1e-6);
    assert_near(got.material->emissive.g, 0.5, 1e-6);
}

static void a_normal_maps_scale_multiplies_its_slopes(void **state) {
    const loaded got = load_material(state, "'normalTexture':{'index':0,'scale':0.5}");
    const uint8_t *pixel = pixels_of(got, got.material->normal_map) + 4;
    assert_near((pixel[0] - 127.5) / (pixel[2] - 127.5), -0.5, 0.01);
}

static void a_specular_glossy_material_keeps_its_diffuse_colour(void **state) {
    const loaded got = load_material(state, "'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0,1,"
                                            "0,1],'diffuseTexture':{'index':0},'glossinessFactor':0.75}}");
    assert_true(got.material->texture.id && got.material->color.r == 0 && got.material->metallic == 0);
    assert_near(got.material->roughness, 0.25, 0);
}

static void vertex_colours_multiply_the_base_colour_and_its_alpha(void **state) {
    GLTF_ADD(uint8_t, "'componentType':5121,'normalized':true,'type':'VEC4','count':4", 51, 255, 0, 102, 51, 255, 0,
             102, 51, 255, 0, 102, 51, 255, 0, 102);
    GLTF_ADD(float, FLOATS(VEC3, 4), 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0);
#define TINTED(accessor)                                                                                               \
    "'materials':[{'alphaMode':'BLEND'," PBR("'baseColorFactor':[1,0.214041,1,0.5]") "}]," MESH_OF(                    \
        "'attributes':{'POSITION':0,'COLOR_0':" #accessor "},'indices':1,'material':0")
    loaded got = gltf_load(state, TINTED(3));
    assert_near(got.material->color.r, 1.055 * pow(0.2, 1 / 2.4) - 0.055, 1e-5);
    assert_near(got.material->color.g, 0.5, 1e-5);
    assert_near(got.material->opacity, 0.2, 1e-6);
    assert_int_equal(got.material->alpha_mode, WBM_ALPHA_BLEND);
    got = gltf_load(state, TINTED(4));
    assert_true(got.material->color.g == 0 && got.material->opacity == 0.5);
}

static void a_picture_may_lie_in_a_view_and_any_allocation_may_fail(void **state) {
    wbm_context *context = ((const test_context *)*state)->context;
    wbm_file png;
    assert_ok(wbm_png_encode(context, 1, 2, two_rows, &png, &error));
    gltf_add(png.bytes, png.size, "", "");
    wbm_context_free_file(context, &png);
    const char *members =
        "'images':[{'bufferView':3}],'textures':[{'source':0}],'materials':[{'alphaMode':'BLEND'," CLEAR_MAP
        "}]," MESH_OF("'attributes':{'POSITION':0,'TEXCOORD_0':2,'COLOR_0':0},'indices':1,'material':0");
    const loaded got = gltf_load(state, members);
    assert_memory_equal(pixels_of(got, got.material->texture), two_rows, sizeof two_rows);
    assert_any_allocation_may_fail(state, "a.gltf");
    glb_write("a.glb", members);
    assert_any_allocation_may_fail(state, "a.glb");
}

/* Exports a model of the square with that material and two lights, as a.glb. */
static void export_square(void **state, wbm_material_desc desc) {
    const test_context *test = *state;
    wbm_part_desc part = {WBM_PART_TRIANGLES,
                          .vertices = (wbm_vec3[]){{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}},
                          .uvs = (float[]){0, 2, 2, 2, 2, 0, 0, 0},
                          .vertex_count = 4,
                          .triangles = (uint32_t[]){0, 1, 2, 0, 2, 3},
                          .triangle_count = 2};
    const wbm_light_desc lights[] = {{.at = {1, 2, 3}}, {.angle = 100, .direction = {1, 0, 0}, .range = 7}};
    wbm_instance instance = {.transform = wbm_transform_make((wbm_vec3){0}, (wbm_vec3){0}, (wbm_vec3){1, 1, 1})};
    wbm_world *world;
    wbm_snapshot *snapshot;
    assert_ok(wbm_material_create(test->registry, &desc, &part.material, &error));
    assert_ok(
        wbm_model_create(test->registry, &(wbm_model_desc){"square", &part, 1, lights, 2}, &instance.model, &error));
    assert_ok(wbm_world_create(test->context, &(wbm_world_desc){0}, &world, &error));
    assert_ok(wbm_world_commit(world, &snapshot, &error));
    assert_ok(wbm_export_gltf(snapshot, &(wbm_export_desc){{-9, -9, 9, 9}, 0, &instance, 1}, "a.glb", &error));
    wbm_world_destroy(world);
    wbm_resource_release(test->registry, instance.model.id);
    wbm_resource_release(test->registry, part.material.id);
}

static void a_model_survives_the_way_out_and_back_in(void **state) {
    const test_context *test = *state;
    wbm_texture picture;
    assert_ok(wbm_texture_create(test->registry, &(wbm_texture_desc){"rows", 1, 2, two_rows}, &picture, &error));
    wbm_material_desc desc = {"all",
                              WBM_SOME({0.25f, 0.5f, 1}),
                              WBM_SOME(0.5),
                              0.75,
                              {0.5f, 0, 0},
                              .opacity = WBM_SOME(0.75),
                              .grip = WBM_SOME(3),
                              .texture = picture,
                              .normal_map = picture,
                              .tile = 4,
                              .alpha_cutoff = WBM_SOME(0.25),
                              .wrap = {WBM_WRAP_MIRROR, WBM_WRAP_CLAMP},
                              .roughness_map = picture,
                              .tile_along = 0.5};
    for (desc.alpha_mode = WBM_ALPHA_OPAQUE; desc.alpha_mode < WBM_ALPHA_COUNT; desc.alpha_mode++) {
        export_square(state, desc);
        const loaded got = load_model(state, "a.glb");
        const wbm_material_data *material = got.material;
        assert_string_equal(material->name, "all");
        assert_int_equal(material->alpha_mode, desc.alpha_mode);
        assert_near(material->alpha_cutoff, desc.alpha_mode == WBM_ALPHA_MASK ? 0.25 : 0.5, 0);
        assert_near(material->opacity, desc.alpha_mode == WBM_ALPHA_OPAQUE ? 1 : 0.75, 0);
        assert_memory_equal(material->wrap, desc.wrap, sizeof desc.wrap);
        assert_vector(((wbm_vec3){material->color.r, material->color.g, material->emissive.r}), 0.25, 0.5, 0.5);
        assert_vector(((wbm_vec3){material->roughness, material->metallic, material->grip}), 0.5, 0.75, 3);
        assert_int_equal(pixels_of(got, material->roughness_map)[1], 51);
        assert_int_equal(pixels_of(got, material->normal_map)[5], 153);
        assert_uv_at(got.mesh, 2, 0, 2 / 4.0 * material->tile, 2 / 0.5 * material->tile_along);
        assert_vector(vector_area(got.mesh), 0, 0, 4);
        assert_vector(got.model->lights[0].position, 1, 2, 3);
        assert_vector(got.model->lights[1].direction, 1, 0, 0);
        assert_vector(
            ((wbm_vec3){got.model->lights[1].angle, got.model->lights[1].range, got.model->lights[1].intensity}), 100,
            7, 500);
    }
    assert_silent(state);
    wbm_resource_release(test->registry, picture.id);
}

static void exported_lights_have_names_of_their_own_but_need_none_to_be_read(void **state) {
    export_square(state, (wbm_material_desc){0});
    glb file = glb_read("a.glb");
    assert_true(glb_named(&file, "nodes", "square light 1") != glb_named(&file, "nodes", "square light 2"));
    glb_free(&file);
    const loaded got = gltf_load(
        state,
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}},'nodes':[{'mesh':0,'children':[1,2]},"
        "{'name':'light','extensions':{'KHR_lights_punctual':{'light':0}}},{'name':'light','extensions':{'KHR_lights_"
        "punctual':{'light':0}}}]");
    assert_int_equal(got.model->light_count, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        model_test(factors_are_linear_and_colours_become_srgb),
        model_test(the_alpha_mode_decides_and_not_the_alpha),
        model_test(a_double_sided_material_gets_back_faces_unless_it_is_cut_out),
        model_test(a_texture_reads_the_set_of_coordinates_that_it_names),
        model_test(a_sampler_gives_each_axis_its_wrap),
        model_test(a_texture_transform_scales_then_turns_then_moves_about_the_top_left_corner),
        model_test(a_map_that_lies_otherwise_than_the_first_is_left_out_with_a_warning),
        model_test(roughness_is_the_maps_green_and_metalness_the_mean_of_its_blue),
        model_test(a_glow_is_its_maps_mean_in_linear_light_times_its_strength),
        model_test(a_normal_maps_scale_multiplies_its_slopes),
        model_test(a_specular_glossy_material_keeps_its_diffuse_colour),
        model_test(vertex_colours_multiply_the_base_colour_and_its_alpha),
        model_test(a_picture_may_lie_in_a_view_and_any_allocation_may_fail),
        model_test(a_model_survives_the_way_out_and_back_in),
        model_test(exported_lights_have_names_of_their_own_but_need_none_to_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
