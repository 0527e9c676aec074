/* Textures and models from files. */
#include "base/output.h"
#include "base/vector.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "wayberm/assets.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int enter(void **state) { return test_context_setup(state) || scratch_enter(NULL); }
static int leave(void **state) { return test_context_teardown(state) || scratch_leave(NULL); }

static const uint8_t two_rows[] = {255, 0, 0, 255, 0, 0, 255, 128};

static void write_png(const test_context *test, const char *path) {
    assert_ok(wbm_png_write(test->context, path, 1, 2, two_rows, &error));
}

static void cut_short(const char *path) {
    size_t size;
    char *bytes = scratch_read(path, &size);
    assert_ok(wbm_write_file(path, bytes, size - size / 3, &error));
    free(bytes);
}

static void a_picture_is_read_top_row_first_whatever_its_ending_says(void **state) {
    const test_context *test = *state;
    write_png(test, "a.jpg");
    wbm_texture texture;
    assert_ok(wbm_texture_load(test->context, "./a.jpg", &texture, &error));
    const wbm_texture_data *data = wbm_texture_get(test->registry, texture);
    assert_string_equal(data->name, "a.jpg");
    assert_int_equal(data->height, 2);
    assert_true(data->has_alpha);
    assert_memory_equal(data->pixels, two_rows, sizeof two_rows);
    wbm_resource_release(test->registry, texture.id);
}

static void a_broken_picture_is_an_error_that_names_it(void **state) {
    const test_context *test = *state;
    static uint8_t noise[64 * 64];
    for (size_t i = 0; i < sizeof noise; i++) noise[i] = (uint8_t)(i * i / 7);
    assert_true(stbi_write_jpg("a.jpg", 64, 64, 1, noise, 95) && stbi_write_png("a.png", 64, 64, 1, noise, 0));
    assert_true(stbi_write_png("wide.png", WBM_MAX_TEXTURE_SIZE + 1, 1, 1, (uint8_t[WBM_MAX_TEXTURE_SIZE + 1]){0}, 0));
    wbm_texture texture;
    assert_ok(wbm_texture_load(test->context, "a.jpg", &texture, &error));
    assert_near(wbm_texture_get(test->registry, texture)->pixels[4 * 20 + 1], noise[20], 20);
    wbm_resource_release(test->registry, texture.id);

    cut_short("a.jpg");
    cut_short("a.png");
    scratch_write("page.png", "<html>Not found</html>");
    assert_fails(wbm_texture_load(test->context, "a.jpg", &texture, &error), WBM_ERROR_FORMAT, "\"a.jpg\" is damaged");
    assert_fails(wbm_texture_load(test->context, "a.png", &texture, &error), WBM_ERROR_FORMAT,
                 "\"a.png\" is cut short");
    assert_fails(wbm_texture_load(test->context, "page.png", &texture, &error), WBM_ERROR_FORMAT, "is not a PNG");
    assert_fails(wbm_texture_load(test->context, "wide.png", &texture, &error), WBM_ERROR_LIMIT, "limit of 16384");
    assert_fails(wbm_texture_load(test->context, "none.png", &texture, &error), WBM_ERROR_FILE, "\"none.png\"");
}

typedef struct loaded {
    wbm_model handle;
    const wbm_model_data *model;
    const wbm_mesh_data *mesh;
    const wbm_material_data *material; /* The first. */
} loaded;

static loaded load(const test_context *test, const char *path) {
    loaded got;
    assert_ok(wbm_model_load(test->context, path, NULL, NULL, &got.handle, &error));
    got.model = wbm_model_get(test->registry, got.handle);
    got.mesh = wbm_mesh_get(test->registry, got.model->mesh);
    got.material = wbm_material_get(test->registry, got.model->materials[0]);
    return got;
}

static wbm_vec3 first_face(const wbm_mesh_data *mesh) {
    wbm_vec3 p[3];
    for (int i = 0; i < 3; i++) p[i] = wbm_from_floats(mesh->vertices[mesh->indices[i]].position);
    return wbm_unit_or(wbm_cross(wbm_sub(p[1], p[0]), wbm_sub(p[2], p[0])), (wbm_vec3){0});
}

#define QUAD "v 0 0 0\r\nv 2 0 0\r\nv 2 3 0\r\nv 0 3 0\r\nvt 0 0\r\nvt 1 0\r\nvt 1 1\r\nvt 0 1\r\nf 1/1 2/2 3/3 4/4"

static void write_windows_obj(const test_context *test) {
    mkdir("my models", 0777);
    scratch_write("my models/Wall.OBJ", "\xef\xbb\xbfmtllib old wall.mtl\r\nusemtl brick\r\n" QUAD);
    scratch_write("my models/old wall.mtl", "newmtl brick\r\nKd 0.5 0.5 0.5\r\nmap_Kd C:\\art\\red brick.png\r\n");
    write_png(test, "my models/red brick.png");
}

static void an_obj_from_windows_finds_its_materials_and_their_pictures(void **state) {
    const test_context *test = *state;
    write_windows_obj(test);
    const loaded wall = load(test, "my models/Wall.OBJ");
    assert_string_equal(wall.model->name, "Wall.OBJ");
    assert_int_equal(wall.mesh->index_count, 6);
    assert_near(first_face(wall.mesh).z, 1, 1e-6);
    assert_string_equal(wall.material->name, "brick");
    assert_near(wall.material->color.r, 1, 0);
    assert_memory_equal(wbm_texture_get(test->registry, wall.material->texture)->pixels, two_rows, sizeof two_rows);
    /* The picture's top row is at the top of the wall. */
    for (size_t i = 0; i < wall.mesh->vertex_count; i++) {
        assert_near(wall.mesh->vertices[i].uv[1], 1 - wall.mesh->vertices[i].position[1] / 3, 1e-6);
    }
    wbm_resource_release(test->registry, wall.handle.id);
}

static void colours_on_vertices_become_materials(void **state) {
    const test_context *test = *state;
    scratch_write("a.obj",
                  "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nv 5 0 0 0 0 0.5\nv 6 0 0 0 0 0.5\nv 5 1 0 0 0 0.5\n"
                  "f 1 2 3\nf 4 5 6\n");
    const loaded got = load(test, "a.obj");
    assert_int_equal(got.mesh->part_count, 2);
    for (const wbm_mesh_part *part = got.mesh->parts; part < got.mesh->parts + 2; part++) {
        const bool left = got.mesh->vertices[got.mesh->indices[part->first_index]].position[0] < 2;
        const wbm_color color = wbm_material_get(test->registry, got.model->materials[part->slot])->color;
        assert_near(color.r, left, 1e-6);
        assert_near(color.b, left ? 0 : 0.5, 1e-6);
    }
    wbm_resource_release(test->registry, got.handle.id);
}

static void write_gltf(void) {
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    assert_ok(wbm_write_file("a b.bin", corners, sizeof corners, &error));
    scratch_write("a.gltf",
                  "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
                  "\"nodes\":[{\"translation\":[10,0,0],\"children\":[1]},{\"scale\":[-2,3,1],\"mesh\":0}],"
                  "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],"
                  "\"materials\":[{\"name\":\"gold\",\"pbrMetallicRoughness\":{\"baseColorFactor\":[0.214041,1,0,0.5],"
                  "\"metallicFactor\":0.75,\"roughnessFactor\":0.25}}],"
                  "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
                  "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
                  "\"buffers\":[{\"uri\":\"a%20b.bin\",\"byteLength\":36}]}");
}

static void a_gltf_stands_where_its_nodes_put_it_and_a_reflection_keeps_its_front(void **state) {
    const test_context *test = *state;
    write_gltf();
    const loaded got = load(test, "a.gltf");
    assert_near(got.model->bounds.low.x, 8, 1e-6);
    assert_near(got.model->bounds.high.y, 3, 1e-6);
    assert_near(first_face(got.mesh).z, 1, 1e-6);
    assert_near(got.material->color.r, 0.5, 1e-4);
    assert_near(got.material->metallic, 0.75, 0);
    assert_near(got.material->roughness, 0.25, 0);
    /* Without an alphaMode, glTF ignores alpha. */
    assert_near(got.material->opacity, 1, 0);
    wbm_resource_release(test->registry, got.handle.id);
}

static void an_fbx_in_centimetres_with_z_up_comes_in_metres_with_y_up(void **state) {
    const test_context *test = *state;
    scratch_write("a.fbx", "; FBX 7.4.0 project file\nFBXHeaderExtension:  {\n FBXVersion: 7400\n}\n"
                           "GlobalSettings:  {\n Version: 1000\n Properties70:  {\n"
                           "  P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
                           "  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",1\n }\n}\n"
                           "Objects:  {\n Geometry: 1, \"Geometry::\", \"Mesh\" {\n"
                           "  Vertices: *9 {\n   a: 0,0,0,100,0,0,0,0,400\n  }\n"
                           "  PolygonVertexIndex: *3 {\n   a: 0,1,-3\n  }\n }\n"
                           " Model: 2, \"Model::post\", \"Mesh\" {\n  Version: 232\n }\n}\n"
                           "Connections:  {\n C: \"OO\",2,0\n C: \"OO\",1,2\n}\n");
    const loaded got = load(test, "a.fbx");
    assert_near(got.model->bounds.high.x, 1, 1e-6);
    assert_near(got.model->bounds.high.y, 4, 1e-6);
    wbm_resource_release(test->registry, got.handle.id);
}

static void a_missing_or_broken_model_is_an_error_that_names_the_file(void **state) {
    const test_context *test = *state;
    static const struct {
        const char *path, *text, *words;
    } rows[] = {
        {"none.obj", NULL, "cannot open \"none.obj\""},
        {"a.blend", "BLENDER", "\"a.blend\" is not a .gltf, .glb, .obj or .fbx file"},
        {"a.glb", "", "\"a.glb\" is broken"},
        {"b.gltf", "{\"asset\":", "\"b.gltf\" is broken"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "\"a.obj\" is broken"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n", "\"a.obj\" has no triangles"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1e99 0\nf 1 2 3\n", "\"a.obj\" is broken"},
        {"a.obj", "\xff\xfev", "is saved as UTF-16"},
        {"a.obj", "mtllib lost.mtl\n" QUAD, "\"a.obj\": cannot open \"lost.mtl\""},
        {"a.obj", "mtllib bare.mtl\nusemtl m\n" QUAD, "\"a.obj\": cannot open \"lost.png\""},
    };
    scratch_write("bare.mtl", "newmtl m\nmap_Kd lost.png\n");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (rows[i].text) scratch_write(rows[i].path, rows[i].text);
        wbm_model model;
        const wbm_status status = strstr(rows[i].words, "cannot open") ? WBM_ERROR_FILE : WBM_ERROR_FORMAT;
        assert_fails(wbm_model_load(test->context, rows[i].path, NULL, NULL, &model, &error), status, rows[i].words);
    }
}

static wbm_status open_unless(void *ending, const char *path, wbm_stream *stream, wbm_error *error) {
    if (!strstr(path, ending)) return wbm_disk_reader().open(NULL, path, stream, error);
    if (error) *error = (wbm_error){WBM_ERROR_DENIED, "", "not that one"};
    return WBM_ERROR_DENIED;
}

static void what_a_model_names_goes_through_the_callers_reader(void **state) {
    const test_context *test = *state;
    write_windows_obj(test);
    write_gltf();
    static char *const rows[][2] = {{"my models/Wall.OBJ", ".mtl"}, {"my models/Wall.OBJ", ".png"}, {"a.gltf", ".bin"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const wbm_file_reader reader = {open_unless, rows[i][1]};
        wbm_model model;
        assert_fails(wbm_model_load(test->context, rows[i][0], &reader, NULL, &model, &error), WBM_ERROR_DENIED,
                     "not that one");
    }
}

static void any_allocation_of_a_model_may_fail(void **state) {
    test_context *test = *state;
    write_windows_obj(test);
    wbm_model model;
    wbm_status status = WBM_ERROR_MEMORY;
    long call = 0;
    while (status == WBM_ERROR_MEMORY) {
        atomic_store(&test->heap.refuse_call, atomic_load(&test->heap.calls) + ++call);
        status = wbm_model_load(test->context, "my models/Wall.OBJ", NULL, NULL, &model, NULL);
    }
    assert_int_equal(status, WBM_OK);
    assert_true(atomic_load(&test->heap.refuse_call) > atomic_load(&test->heap.calls));
    wbm_resource_release(test->registry, model.id);
}

#define asset_test(function) cmocka_unit_test_setup_teardown(function, enter, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        asset_test(a_picture_is_read_top_row_first_whatever_its_ending_says),
        asset_test(a_broken_picture_is_an_error_that_names_it),
        asset_test(an_obj_from_windows_finds_its_materials_and_their_pictures),
        asset_test(colours_on_vertices_become_materials),
        asset_test(a_gltf_stands_where_its_nodes_put_it_and_a_reflection_keeps_its_front),
        asset_test(an_fbx_in_centimetres_with_z_up_comes_in_metres_with_y_up),
        asset_test(a_missing_or_broken_model_is_an_error_that_names_the_file),
        asset_test(what_a_model_names_goes_through_the_callers_reader),
        asset_test(any_allocation_of_a_model_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
