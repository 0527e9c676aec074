/* glTF's accessors, primitives, nodes and compression, against what the specification says of them. */
#include "models.h"

#include "support/scratch.h"

#include <meshoptimizer.h>
#include <stdio.h>
#include <string.h>

/* A quarter turn about Z, and one about Y. */
#define TURN_Z "[0,0,0.70710678,0.70710678]"
#define TURN_Y "[0,0.70710678,0,0.70710678]"

static void assert_is_square(loaded got) {
    assert_vector(got.model->bounds.low, 0, 0, 0);
    assert_vector(got.model->bounds.high, 2, 2, 0);
    assert_vector(vector_area(got.mesh), 0, 0, 4);
    assert_int_equal(got.mesh->index_count, 6);
}

static void a_primitive_without_normals_is_flat_and_has_the_default_material(void **state) {
    const loaded got = gltf_load(state, "");
    assert_is_square(got);
    assert_vector(wbm_from_floats(got.mesh->vertices[0].normal), 0, 0, 1);
    assert_uv_at(got.mesh, 2, 0, 1, 1);
    assert_true(got.material->color.r == 1 && got.material->metallic == 1 && got.material->roughness == 1);
    glb_write("a.GLB", "");
    assert_is_square(load_model(state, "a.GLB"));
    assert_silent(state);
}

static void quantised_positions_are_integers_that_their_node_scales(void **state) {
    const uint16_t padded[] = {0, 0, 0, 9, 16000, 0, 0, 9, 16000, 16000, 0, 9, 0, 16000, 0, 9};
    gltf_add(padded, sizeof padded, "'componentType':5123,'type':'VEC3','count':4", "'byteStride':8");
    assert_is_square(gltf_load(
        state,
        "'extensionsRequired':['KHR_mesh_quantization'],'nodes':[{'mesh':0,'scale':[0.000125,0.000125,1]}]," MESH_OF(
            "'attributes':{'POSITION':3},'indices':1")));
    /* Both -127 and -128 stand for -1. */
    GLTF_ADD(int8_t, "'componentType':5120,'normalized':true,'type':'VEC3','count':4", -128, -127, 0, 127, -128, 0, 127,
             127, 0, -127, 127, 0);
    assert_is_square(gltf_load(
        state, "'nodes':[{'mesh':0,'translation':[1,1,0]}]," MESH_OF("'attributes':{'POSITION':4},'indices':1")));
    GLTF_ADD(int16_t, "'componentType':5122,'type':'VEC3','count':4", -300, -300, 0, -298, -300, 0, -298, -298, 0, -300,
             -298, 0);
    assert_is_square(gltf_load(
        state, "'nodes':[{'mesh':0,'translation':[300,300,0]}]," MESH_OF("'attributes':{'POSITION':5},'indices':1")));
    assert_silent(state);
}

static void normalised_texture_coordinates_run_from_0_to_1(void **state) {
    GLTF_ADD(uint16_t, "'componentType':5123,'normalized':true,'type':'VEC2','count':4", 0, 65535, 65535, 13107, 65535,
             0, 0, 0);
    GLTF_ADD(uint8_t, "'componentType':5121,'normalized':true,'type':'VEC2','count':4", 0, 255, 255, 51, 255, 0, 0, 0);
    loaded got = gltf_load(state, MESH_OF("'attributes':{'POSITION':0,'TEXCOORD_0':3},'indices':1"));
    assert_uv_at(got.mesh, 2, 0, 1, 0.2);
    got = gltf_load(state, MESH_OF("'attributes':{'POSITION':0,'TEXCOORD_0':4},'indices':1"));
    assert_uv_at(got.mesh, 2, 0, 1, 0.2);
}

static void interleaved_attributes_and_indices_of_any_width_are_read(void **state) {
    const float vertices[] = {0, 0.6f, 0.8f, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0,  0,  1,
                              2, 2,    0,    0, 0, 1, 0, 2, 0, 0, 0, 1, 99, 99, 99};
    gltf_add(vertices, sizeof vertices, FLOATS(VEC3, 5), "'byteStride':24");
    GLTF_ADD(uint8_t, "'componentType':5121,'type':'SCALAR','count':6", 0, 1, 2, 0, 2, 3);
    GLTF_ADD(uint32_t, "'componentType':5125,'type':'SCALAR','count':6", 0, 1, 2, 0, 2, 3);
    gltf_add("", 0, "'bufferView':3,'byteOffset':12," FLOATS(VEC3, 5), "");
    assert_is_square(gltf_load(state, MESH_OF("'attributes':{'POSITION':6,'NORMAL':3},'indices':4")));
    const loaded got = gltf_load(state, MESH_OF("'attributes':{'POSITION':6,'NORMAL':3},'indices':5"));
    assert_is_square(got);
    assert_vector(wbm_from_floats(vertex_at(got.mesh, 0, 0)->normal), 0, 0.6, 0.8);
}

#define SPARSE "'sparse':{'count':2,'indices':{'bufferView':3,'componentType':5121},'values':{'bufferView':4}}"

static void a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros(void **state) {
    GLTF_ADD(uint8_t, "", 1, 2);
    GLTF_ADD(float, "", 5, 0, 0, 5, 2, 0);
    gltf_add("", 0, "'bufferView':0," SPARSE "," FLOATS(VEC3, 4), "");
    gltf_add("", 0, "'bufferView':null," SPARSE "," FLOATS(VEC3, 3), "");
    assert_vector(vector_area(gltf_load(state, MESH_OF("'attributes':{'POSITION':5},'indices':1")).mesh), 0, 0, 10);
    assert_vector(vector_area(gltf_load(state, MESH_OF("'attributes':{'POSITION':6}")).mesh), 0, 0, 5);
}

static void every_triangle_of_a_strip_or_a_fan_faces_the_same_way(void **state) {
    GLTF_ADD(uint8_t, "'componentType':5121,'type':'SCALAR','count':4", 3, 0, 2, 1);
    GLTF_ADD(uint8_t, "'componentType':5121,'type':'SCALAR','count':6", 3, 3, 3, 0, 2, 1);
    assert_is_square(gltf_load(state, MESH_OF("'attributes':{'POSITION':0},'indices':3,'mode':5")));
    assert_is_square(gltf_load(state, MESH_OF("'attributes':{'POSITION':0},'indices':4,'mode':5")));
    assert_is_square(gltf_load(state, MESH_OF("'attributes':{'POSITION':0},'mode':6")));
    assert_silent(state);
    assert_is_square(gltf_load(state, MESH_OF(SQUARE_PRIMITIVE "},{'attributes':{'POSITION':0},'mode':1")));
    assert_warned(state, "\"a.gltf\": its points and lines are left out");
}

static void a_node_scales_then_turns_then_moves_within_its_parents_matrix(void **state) {
    const loaded got = gltf_load(state, "'nodes':[{'matrix':[1,0,0,0, 0,1,0,0, 0,0,1,0, 100,0,7,1],'children':[1]},"
                                        "{'mesh':0,'scale':[3,1,1],'rotation':" TURN_Z ",'translation':[10,0,0]}]");
    assert_vector(got.model->bounds.low, 108, 0, 7);
    assert_vector(got.model->bounds.high, 110, 6, 7);
}

static void a_reflection_keeps_the_front_and_an_uneven_scale_keeps_normals_square(void **state) {
    GLTF_ADD(float, FLOATS(VEC3, 4), 0.6f, 0, 0.8f, 0.6f, 0, 0.8f, 0.6f, 0, 0.8f, 0.6f, 0, 0.8f);
    const loaded got = gltf_load(state, "'nodes':[{'mesh':0,'scale':[-0.75,1,1]}]," MESH_OF(
                                            "'attributes':{'POSITION':0,'NORMAL':3},'indices':1"));
    assert_vector(vector_area(got.mesh), 0, 0, 3);
    assert_vector(wbm_from_floats(got.mesh->vertices[0].normal), -sqrt(0.5), 0, sqrt(0.5));
}

#define TWO_NODES "'nodes':[{'mesh':0},{'mesh':0,'translation':[10,0,0]}],"

static void only_the_default_scene_is_shown_and_without_any_all_nodes_are(void **state) {
    assert_near(gltf_load(state, TWO_NODES "'scenes':[{'nodes':[0]},{'nodes':[1]}],'scene':1").model->bounds.low.x, 10,
                0);
    assert_is_square(gltf_load(state, TWO_NODES "'scenes':[{'nodes':[0]},{'nodes':[1]}]"));
    assert_vector(vector_area(gltf_load(state, TWO_NODES "'scenes':null").mesh), 0, 0, 8);
}

static void morph_targets_apply_at_the_weights_of_the_node_or_else_the_mesh(void **state) {
    GLTF_ADD(float, FLOATS(VEC3, 4), 0, 0, 0, 4, 0, 0, 4, 0, 0, 0, 0, 0);
    const loaded got = gltf_load(state, "'scenes':[{'nodes':[0,1]}],'nodes':[{'mesh':0},{'mesh':0,'weights':[1,1]}],"
                                        "'meshes':[{'weights':[0,0.25],'primitives':[{" SQUARE_PRIMITIVE
                                        ",'targets':[{'POSITION':3},{'POSITION':3}]}]}]");
    assert_vector(vector_area(got.mesh), 0, 0, 2 * 3 + 2 * 10);
}

/* The lower edge hangs on the first joint, and the upper one on both. Both were bound 1 m above the origin. */
static void a_skin_follows_its_joints_and_not_its_own_node(void **state) {
    GLTF_ADD(uint8_t, "'componentType':5121,'type':'VEC4','count':4", 0, 9, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0);
    GLTF_ADD(uint8_t, "'componentType':5121,'normalized':true,'type':'VEC4','count':4", 255, 0, 0, 0, 255, 0, 0, 0, 127,
             127, 0, 0, 127, 127, 0, 0);
    GLTF_ADD(float, FLOATS(MAT4, 2), 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
             0, 0, -1, 0, 1);
    const loaded got = gltf_load(
        state, "'scenes':[{'nodes':[0,1]}],'skins':[{'joints':[1,2],'inverseBindMatrices':5}],"
               "'nodes':[{'mesh':0,'skin':0,'translation':[50,50,50]},{'translation':[0,1,3],'children':[2]},{'"
               "translation':[0,6,0]}]," MESH_OF("'attributes':{'POSITION':0,'JOINTS_0':3,'WEIGHTS_0':4},'indices':1"));
    assert_vector(got.model->bounds.low, 0, 0, 3);
    assert_vector(got.model->bounds.high, 2, 5, 3);
    assert_silent(state);
}

static void instances_are_placed_within_their_node(void **state) {
    GLTF_ADD(float, FLOATS(VEC3, 2), 0, 0, 0, 10, 0, 0);
    GLTF_ADD(int16_t, "'componentType':5122,'normalized':true,'type':'VEC4','count':2", 0, 0, 0, 32767, 0, 0, 23170,
             23170);
    GLTF_ADD(float, FLOATS(VEC3, 2), 1, 1, 1, 3, 1, 1);
    const loaded got = gltf_load(
        state, "'extensionsRequired':['EXT_mesh_gpu_instancing'],'nodes':[{'mesh':0,'rotation':" TURN_Y
               ",'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':3,'ROTATION':4,'SCALE':5}}}}]");
    assert_vector(got.model->bounds.low, 0, 0, -10);
    assert_vector(got.model->bounds.high, 0, 6, 0);
    assert_vector(vector_area(got.mesh), 4 + 12, 0, 0);
}

static void there_may_be_more_instances_than_a_model_has_parts(void **state) {
    gltf_add("", 0, "'bufferView':null," FLOATS(VEC3, 70000), "");
    const loaded got = gltf_load(
        state, "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':3}}}}]");
    assert_int_equal(got.mesh->index_count, 6 * 70000);
}

static void add_compressed(const unsigned char *bytes, size_t size, size_t at, const char *accessor, const char *how) {
    char view[256];
    snprintf(view, sizeof view,
             "'buffer':1,'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':%zu,'byteLength':%zu,%s}}",
             at, size, how);
    gltf_add(bytes, size, accessor, view);
}

static void meshopt_views_are_decoded_and_filtered(void **state) {
    /* The exponential filter: a mantissa of 24 bits, times 2 to the power of the top byte. */
    const uint32_t two = 4 | 0xffu << 24, positions[] = {0, 0, 0, two, 0, 0, two, two, 0, 0, two, 0};
    unsigned char bytes[512];
    const size_t at = 48 + 12 + 32, size = meshopt_encodeVertexBuffer(bytes, sizeof bytes, positions, 4, 12);
    add_compressed(bytes, size, at, FLOATS(VEC3, 4),
                   "'mode':'ATTRIBUTES','filter':'EXPONENTIAL','count':4,'byteStride':12");
    add_compressed(bytes, meshopt_encodeIndexBuffer(bytes, sizeof bytes, (unsigned[]){0, 1, 2, 0, 2, 3}, 6),
                   at + size + -size % 4, "'componentType':5123,'type':'SCALAR','count':6",
                   "'mode':'TRIANGLES','count':6,'byteStride':2");
    assert_is_square(gltf_load(
        state, "'extensionsRequired':['EXT_meshopt_compression']," MESH_OF("'attributes':{'POSITION':3},'indices':4")));

    add_compressed(bytes, 40, 0, FLOATS(VEC3, 4), "'mode':'ATTRIBUTES','count':4,'byteStride':12");
    gltf_write(MESH_OF("'attributes':{'POSITION':5}"));
    assert_model_refused(state, "a.gltf", WBM_ERROR_FORMAT, "EXT_meshopt_compression names bytes that do not decode");
    add_compressed(bytes, 40, 0, FLOATS(VEC3, 4), "'mode':'ATTRIBUTES','count':4,'byteStride':13");
    gltf_write(MESH_OF("'attributes':{'POSITION':6}"));
    assert_model_refused(state, "a.gltf", WBM_ERROR_FORMAT, "cannot have 4 elements of 13 bytes");
}

/* The square as Draco encodes it, with 16-bit texture coordinates and magenta in 8 bits. */
#define DRACO_SQUARE                                                                                                   \
    "RFJBQ08CAgEBAAAABAICAgAAAR//ARH/ARH/ARED/wAAAAAAAQAAAQAJAwAAAgEDBAIAAQEBAgIEAAIBAQEBAAMDATABEAMAKIKY"             \
    "AAAAAAD/PwAAAAAAAAAAAAAAAAAAAAAAQA4BAQEAAwMBIAEgAwDwg6YAAAAAAP//AAABAQEAAgMBQAEADQAAAAAA/wAAAA=="

static void a_draco_mesh_keeps_its_normalised_attributes(void **state) {
    const loaded got =
        gltf_load(state, "'extensionsRequired':['KHR_draco_mesh_compression'],"
                         "'buffers':[{'byteLength':145,'uri':'data:application/gltf-buffer;base64," DRACO_SQUARE "'}],"
                         "'bufferViews':[{'buffer':0,'byteLength':145}],"
                         "'accessors':[{" FLOATS(
                             VEC3, 4) "},{'componentType':5123,'type':'SCALAR','count':6},"
                                      "{'componentType':5123,'normalized':true,'type':'VEC2','count':4},{'"
                                      "componentType':5121,'normalized':true,'type':'VEC4','count':4}]," MESH_OF(
                                          "'attributes':{'POSITION':0,'TEXCOORD_0':2,'COLOR_0':3},'indices':1,'"
                                          "extensions':{'KHR_draco_mesh_compression':"
                                          "{'bufferView':0,'attributes':{'POSITION':0,'TEXCOORD_0':1,'COLOR_0':2}}}"));
    assert_is_square(got);
    assert_uv_at(got.mesh, 2, 0, 1, 1);
    assert_uv_at(got.mesh, 0, 2, 0, 0);
    assert_true(got.material->color.r == 1 && got.material->color.g == 0 && got.material->color.b == 1);
}

#define LIGHT(index) "'extensions':{'KHR_lights_punctual':{'light':" #index "}}"
#define LIGHTS                                                                                                         \
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','intensity':80,'color':[0.214041,0,1]},"           \
    "{'type':'spot','range':9,'spot':{'outerConeAngle':0.5235988}},{'type':'directional'}]}}"

static void lights_stand_at_their_nodes_and_a_spot_shines_along_minus_z(void **state) {
    const loaded got =
        gltf_load(state, LIGHTS ",'nodes':[{'translation':[1,2,3],'scale':[5,5,5],'children':[1,2]," LIGHT(
                             0) "},"
                                "{'rotation':" TURN_Y "," LIGHT(1) "},{" LIGHT(2) "}]");
    assert_warned(state, "directional lights are left out");
    assert_int_equal(got.model->light_count, 2);
    const wbm_light *point = &got.model->lights[0], *spot = &got.model->lights[1];
    assert_vector(point->position, 1, 2, 3);
    assert_near(point->color.r, 0.5, 1e-5);
    assert_true(point->intensity == 80 && point->angle == 0);
    /* 80 candela give 0.8 lux at 10 m. */
    assert_near(point->range, 10, 1e-9);
    assert_vector(spot->direction, -1, 0, 0);
    assert_near(spot->angle, 60, 1e-4);
    assert_true(spot->intensity == 1 && spot->range == 9);
}

static void lights_past_a_models_limit_are_left_out_with_a_warning(void **state) {
    char members[2048] = LIGHTS ",'nodes':[{" LIGHT(0) "}],'scenes':[{'nodes':[0";
    for (int i = 0; i <= WBM_MAX_MODEL_LIGHTS; i++) {
        const size_t used = strlen(members);
        snprintf(members + used, sizeof members - used, i < WBM_MAX_MODEL_LIGHTS ? ",0" : "]}]");
    }
    assert_int_equal(gltf_load(state, members).model->light_count, WBM_MAX_MODEL_LIGHTS);
    assert_warned(state, "lights past the limit of 256");
}

static void a_file_of_version_1_opens(void **state) {
#ifdef _WIN32
    skip(); /* The lean assimp of .ci/libraries lacks that reader. */
#endif
    gltf_write("");
    assert_is_square(gltf_load(
        state, "'asset':{'version':'1.0'},'scene':'s','scenes':{'s':{'nodes':['n']}},'nodes':{'n':{'meshes':['m']}},"
               "'meshes':{'m':{'primitives':[{'attributes':{'POSITION':'p'},'indices':'i','mode':4}]}},"
               "'accessors':{'p':{'bufferView':'v','byteOffset':0," FLOATS(
                   VEC3, 4) "},"
                            "'i':{'bufferView':'v','byteOffset':48,'componentType':5123,'type':'SCALAR','count':6}},"
                            "'bufferViews':{'v':{'buffer':'b','byteOffset':0,'byteLength':92}},'buffers':{'b':{'uri':'"
                            "a.bin','byteLength':92}}"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        model_test(a_primitive_without_normals_is_flat_and_has_the_default_material),
        model_test(quantised_positions_are_integers_that_their_node_scales),
        model_test(normalised_texture_coordinates_run_from_0_to_1),
        model_test(interleaved_attributes_and_indices_of_any_width_are_read),
        model_test(a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros),
        model_test(every_triangle_of_a_strip_or_a_fan_faces_the_same_way),
        model_test(a_node_scales_then_turns_then_moves_within_its_parents_matrix),
        model_test(a_reflection_keeps_the_front_and_an_uneven_scale_keeps_normals_square),
        model_test(only_the_default_scene_is_shown_and_without_any_all_nodes_are),
        model_test(morph_targets_apply_at_the_weights_of_the_node_or_else_the_mesh),
        model_test(a_skin_follows_its_joints_and_not_its_own_node),
        model_test(instances_are_placed_within_their_node),
        model_test(there_may_be_more_instances_than_a_model_has_parts),
        model_test(meshopt_views_are_decoded_and_filtered),
        model_test(a_draco_mesh_keeps_its_normalised_attributes),
        model_test(lights_stand_at_their_nodes_and_a_spot_shines_along_minus_z),
        model_test(lights_past_a_models_limit_are_left_out_with_a_warning),
        model_test(a_file_of_version_1_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
