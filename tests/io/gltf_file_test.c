/* glTF files as people save them, and broken ones. */
#include "models.h"

#include "base/memory.h"
#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One triangle, in bytes: 0 0 0, 1 0 0, 0 255 0. */
#define TRIANGLE_IN(uri)                                                                                               \
    "'buffers':[{'byteLength':9,'uri':'" uri "'}],'bufferViews':[{'buffer':0,'byteLength':9}],"                        \
    "'accessors':[{'bufferView':0,'componentType':5121,'type':'VEC3','count':3}]," MESH_OF(                            \
        "'attributes':{'POSITION':0}")

static void a_buffer_is_a_data_uri_or_a_file_with_escapes_in_its_name(void **state) {
    static const char *const forms[] = {
        TRIANGLE_IN("data:application/octet-stream;base64,AAAAAQAAAP8A"),
        TRIANGLE_IN("DATA:;BASE64,AAAAAQ%41AAP8A"),
        TRIANGLE_IN("data:,%00%00%00%01%00%00%00%fF%00"),
        TRIANGLE_IN("./h%C3%B6he%20100%25.bin"),
        TRIANGLE_IN("höhe 100%.bin"),
        TRIANGLE_IN("C:\\\\art\\\\höhe 100%.bin"),
    };
    scratch_write_bytes("höhe 100%.bin", "\0\0\0\1\0\0\0\xff", 9);
    for (size_t i = 0; i < WBM_COUNT_OF(forms); i++)
        assert_vector(gltf_load(state, forms[i]).model->bounds.high, 1, 255, 0);
    assert_silent(state);
    assert_vector(gltf_load(state, TRIANGLE_IN("HÖHE 100%.BIN")).model->bounds.high, 1, 255, 0);
#ifndef _WIN32 /* There the system itself finds it. */
    assert_warned(state, "so \"höhe 100%.bin\" is read in its place");
#endif
}

static void text_may_have_a_byte_order_mark_or_an_old_encoding(void **state) {
    gltf_write("'materials':[{'name':'caf#'}]," MESH_OF(SQUARE_PRIMITIVE ",'material':0"));
    size_t size;
    char *text = scratch_read("a.gltf", &size), saved[4096] = "\xff\xfe";
    *strchr(text, '#') = '\xe9';
    scratch_write("latin.gltf", text);
    for (size_t i = 0; i < size; i++) saved[2 + 2 * i] = text[i];
    scratch_write_bytes("wide.gltf", saved, 2 + 2 * size);
    snprintf(saved, sizeof saved, "\xef\xbb\xbf%s\r\n", text);
    scratch_write("marked.gltf", saved);
    free(text);
    static const char *const paths[] = {"latin.gltf", "wide.gltf", "marked.gltf"};
    for (size_t i = 0; i < WBM_COUNT_OF(paths); i++)
        assert_string_equal(load_model(state, paths[i]).material->name, "café");
}

static void a_required_extension_is_read_or_refused_by_its_name(void **state) {
    gltf_write("'extensionsRequired':['KHR_texture_transform','KHR_texture_basisu']");
    assert_model_refused(state, "a.gltf", WBM_ERROR_FORMAT, "\"a.gltf\" requires the extension KHR_texture_basisu");
    gltf_load(state, "'extensionsUsed':['ACME_sparkles'],'asset':{'version':'2.7'}");
    assert_silent(state);
    gltf_load(state, "'extensionsRequired':['KHR_materials_unlit']");
    assert_warned(state, "KHR_materials_unlit is left out");
}

#define POSITIONS(members) "'accessors':[{'bufferView':0," members "}]," MESH_OF("'attributes':{'POSITION':0}")
#define ONE_ZERO                                                                                                       \
    "'sparse':{'count':1,'indices':{'bufferView':1,'byteOffset':10,'componentType':5123},'values':{'bufferView':0}},"

static void a_fault_is_named_by_its_place_and_its_value(void **state) {
    static const char *const rows[][2] = {
        {"'asset':{'version':'3.0'}", "needs glTF 3.0"},
        {"'asset':{'version':'2.1','minVersion':'2.1'}", "needs glTF 2.1"},
        {"'scene':1", "\"a.gltf\" is broken: scene is 1, not one of the 1 scenes"},
        {"'nodes':[{'children':[1]},{'children':[0,0]}]", "nodes[0] is its own ancestor"},
        {"'nodes':[{'children':[0.5]}]", "nodes[0].children[0] is 0.5, not a whole number"},
        {"'nodes':[{'mesh':0,'scale':[1,'2',3]}]", "nodes[0].scale[1] is \"2\", not a number"},
        {"'nodes':[{'mesh':0,'matrix':[1,2,3]}]", "nodes[0].matrix is an array of 3, not 16 numbers"},
        {"'nodes':[{'mesh':0,'scale':[1e300,1,1]}]", "a vertex lies nowhere"},
        {"'nodes':[{}]", "\"a.gltf\" has no triangles"},
        {"'meshes':[7]", "meshes[0] is 7, not an object"},
        {MESH_OF(SQUARE_PRIMITIVE ",'mode':7"), "meshes[0].primitives[0].mode is 7"},
        {MESH_OF("'attributes':{'POSITION':2}"),
         "POSITION needs elements of 3 numbers, but those of accessors[2] have 2"},
        {POSITIONS(FLOATS(VEC3, 5)), "accessors[0] needs 60 bytes for its 5 elements, but its view has only 48"},
        {POSITIONS("'byteOffset':4294967295," FLOATS(VEC3, 3)), "accessors[0] needs 4294967331 bytes"},
        {POSITIONS("'componentType':5124,'type':'VEC3','count':3"), "accessors[0].componentType is 5124"},
        {POSITIONS("'componentType':5126,'type':'VEC3'"), "accessors[0].count is missing"},
        {POSITIONS(ONE_ZERO FLOATS(VEC3, 3)), "accessors[0].sparse.indices names element 3, of only 3"},
        {"'bufferViews':[{'buffer':0,'byteLength':48,'byteStride':4}]",
         "has elements of 12 bytes, in a view with a stride of 4"},
        {"'bufferViews':[{'buffer':0,'byteOffset':90,'byteLength':48}]",
         "bufferViews[0] needs 48 bytes from byte 90, but buffers[0] has only 92"},
        {"'buffers':[{'byteLength':92}]", "buffers[0].uri is missing"},
        {TRIANGLE_IN("data:;base64,AA*A"), "buffers[0].uri is not base64 at character 16"},
    };
    for (size_t i = 0; i < WBM_COUNT_OF(rows); i++) {
        gltf_write(rows[i][0]);
        assert_model_refused(state, "a.gltf", WBM_ERROR_FORMAT, rows[i][1]);
    }
    gltf_write(TRIANGLE_IN("lost.bin"));
    assert_model_refused(state, "a.gltf", WBM_ERROR_FILE, "\"a.gltf\": cannot open \"lost.bin\"");
    scratch_write("a.gltf", "{\n\"asset\": {},\n\"nodes\": [,]\n}");
    assert_model_refused(state, "a.gltf", WBM_ERROR_FORMAT, "\"a.gltf\" is broken at line 3, column 11");
}

#define MATERIAL(members) "'materials':[{" members "}]," MESH_OF(SQUARE_PRIMITIVE ",'material':0")
#define NORMAL_MAP "'textures':[{'source':0}]," MATERIAL("'normalTexture':{'index':0}")

static void what_can_be_left_out_of_a_faulty_file_is_with_a_warning(void **state) {
    GLTF_ADD(uint16_t, "'componentType':5123,'type':'SCALAR','count':6", 0, 1, 2, 0, 2, 4);
    gltf_add("", 0, "'bufferView':0," FLOATS(VEC3, 3), "");
    static const char *const rows[][2] = {
        {MESH_OF("'attributes':{'POSITION':0},'indices':3"), "indices names vertices beyond the 4 that there are"},
        {MESH_OF("'attributes':{'POSITION':0}"), "has 4 corners"},
        {MATERIAL("'alphaMode':'blend'"),
         "materials[0].alphaMode is \"blend\", not OPAQUE, MASK or BLEND, so it is ignored"},
        {MATERIAL("'doubleSided':1"), "doubleSided is 1, not true or false"},
        {MATERIAL("'emissiveFactor':[1,1,1,1]"), "emissiveFactor is an array of 4, not 3 numbers"},
        {"'images':[{}]," NORMAL_MAP, "textures[0] is left out"},
        {MESH_OF("'attributes':{'POSITION':0,'NORMAL':4},'indices':1"),
         "NORMAL is left out, since it has 3 elements for 4 vertices"},
        {"'images':[{'uri':'lost.png'}]," NORMAL_MAP, "a picture is left out: cannot open \"lost.png\""},
    };
    for (size_t i = 0; i < WBM_COUNT_OF(rows); i++) {
        assert_vector(gltf_load(state, rows[i][0]).model->bounds.high, 2, 2, 0);
        assert_warned(state, rows[i][1]);
    }
}

static void a_glb_that_is_cut_short_anywhere_is_refused(void **state) {
    glb_write("whole.glb", "");
    size_t size;
    char *bytes = scratch_read("whole.glb", &size);
    for (size_t i = 0; i < size; i++) {
        scratch_write_bytes("a.glb", bytes, i);
        assert_model_refused(state, "a.glb", WBM_ERROR_FORMAT, "\"a.glb\" is");
    }
    free(bytes);
}

/* A chain of nodes, each of which holds the next `times` over. */
static void write_chain(int length, int times) {
    char members[8192] = "'nodes':[";
    for (int i = 1; i <= length; i++) {
        const size_t used = strlen(members);
        snprintf(members + used, sizeof members - used,
                 i == length  ? "{}]"
                 : times == 2 ? "{'children':[%d,%d]},"
                              : "{'children':[%d]},",
                 i, i);
    }
    gltf_write(members);
}

static void a_small_file_that_asks_for_too_much_is_refused_by_the_limit(void **state) {
    gltf_add("", 0, "'bufferView':null," FLOATS(VEC3, 4000000000), "");
    gltf_add("", 0, "'bufferView':null,'componentType':5125,'type':'SCALAR','count':4000000000", "");
    gltf_add("", 0, "'bufferView':null," ONE_ZERO FLOATS(VEC3, 4000000000), "");
    static const char *const rows[][2] = {
        {MESH_OF("'attributes':{'POSITION':3}"), "more vertices than the limit of 16777216"},
        {MESH_OF("'attributes':{'POSITION':0},'indices':4"), "more triangles than the limit of 33554432"},
        {MESH_OF("'attributes':{'POSITION':5}"), "more bytes than the limit of 2147483648"},
        {"'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':3}}}}]", "more vertices"},
    };
    for (size_t i = 0; i < WBM_COUNT_OF(rows); i++) {
        gltf_write(rows[i][0]);
        assert_model_refused(state, "a.gltf", WBM_ERROR_LIMIT, rows[i][1]);
    }
    write_chain(300, 1);
    assert_model_refused(state, "a.gltf", WBM_ERROR_LIMIT, "deeper than the limit of 256");
    write_chain(60, 2);
    assert_model_refused(state, "a.gltf", WBM_ERROR_LIMIT, "more nodes in its scene than the limit of 4194304");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        model_test(a_buffer_is_a_data_uri_or_a_file_with_escapes_in_its_name),
        model_test(text_may_have_a_byte_order_mark_or_an_old_encoding),
        model_test(a_required_extension_is_read_or_refused_by_its_name),
        model_test(a_fault_is_named_by_its_place_and_its_value),
        model_test(what_can_be_left_out_of_a_faulty_file_is_with_a_warning),
        model_test(a_glb_that_is_cut_short_anywhere_is_refused),
        model_test(a_small_file_that_asks_for_too_much_is_refused_by_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
