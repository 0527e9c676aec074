/* OBJ and FBX files, and how any model finds the files that it names. */
#include "models.h"

#include "base/memory.h"
#include "support/scratch.h"

#include <stdio.h>
#include <string.h>

static const uint8_t two_rows[] = {255, 0, 0, 255, 0, 0, 255, 128};

#define QUAD "v 0 0 0\r\nv 2 0 0\r\nv 2 3 0\r\nv 0 3 0\r\nvt 0 0\r\nvt 1 0\r\nvt 1 1\r\nvt 0 1\r\nf 1/1 2/2 3/3 4/4"

static void write_windows_obj(void **state) {
    scratch_make_folder("my models");
    scratch_write("my models/Wall.OBJ", "\xef\xbb\xbfmtllib old wall.mtl\r\nusemtl brick\r\n" QUAD);
    scratch_write("my models/old wall.mtl", "newmtl brick\r\nKd 0.5 0.5 0.5\r\nmap_Kd C:\\art\\red brick.png\r\n");
    write_picture(state, "my models/red brick.png", two_rows);
}

static void an_obj_from_windows_finds_its_materials_and_their_pictures(void **state) {
    const test_context *test = *state;
    write_windows_obj(state);
    const loaded wall = load_model(state, "my models/Wall.OBJ");
    assert_string_equal(wall.model->name, "Wall.OBJ");
    assert_int_equal(wall.mesh->index_count, 6);
    assert_vector(vector_area(wall.mesh), 0, 0, 6);
    assert_string_equal(wall.material->name, "brick");
    assert_near(wall.material->color.r, 1, 0);
    assert_memory_equal(wbm_texture_get(test->registry, wall.material->texture)->pixels, two_rows, sizeof two_rows);
    /* The picture's top row is at the top of the wall. */
    for (size_t i = 0; i < wall.mesh->vertex_count; i++) {
        assert_near(wall.mesh->vertices[i].uv[1], 1 - wall.mesh->vertices[i].position[1] / 3, 1e-6);
    }
}

static void colours_on_vertices_become_materials(void **state) {
    const test_context *test = *state;
    scratch_write("a.obj",
                  "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nv 5 0 0 0 0 0.5\nv 6 0 0 0 0 0.5\nv 5 1 0 0 0 0.5\n"
                  "f 1 2 3\nf 4 5 6\n");
    const loaded got = load_model(state, "a.obj");
    assert_int_equal(got.mesh->part_count, 2);
    for (const wbm_mesh_part *part = got.mesh->parts; part < got.mesh->parts + 2; part++) {
        const bool left = got.mesh->vertices[got.mesh->indices[part->first_index]].position[0] < 2;
        const wbm_color color = wbm_material_get(test->registry, got.model->materials[part->slot])->color;
        assert_near(color.r, left, 1e-6);
        assert_near(color.b, left ? 0 : 0.5, 1e-6);
    }
}

static loaded load_with_map(void **state, const char *statement) {
    char text[256];
    snprintf(text, sizeof text, "newmtl m\nKd 1 0 0\n  %s\n", statement);
    scratch_write("a.mtl", text);
    scratch_write("a.obj", "mtllib a.mtl\nusemtl m\n" QUAD);
    write_picture(state, "2 rows.png", two_rows);
    return load_model(state, "a.obj");
}

static void a_textures_options_scale_move_and_clamp_it_from_its_lower_left_corner(void **state) {
    static const char *const forms[] = {"map_Kd -s 2 3 1 -o 0.25 0.5 0 -clamp on 2 rows.png",
                                        "map_Kd\t-blendu off -o .25 .5 -mm 0 1 -s 2 3 -clamp on 2 rows.png"};
    for (size_t i = 0; i < WBM_COUNT_OF(forms); i++) {
        const loaded got = load_with_map(state, forms[i]);
        assert_true(got.material->texture.id && got.material->wrap[0] == WBM_WRAP_CLAMP &&
                    got.material->wrap[1] == WBM_WRAP_CLAMP);
        assert_uv_at(got.mesh, 0, 0, 0.25, 1 - 0.5);
        assert_uv_at(got.mesh, 2, 3, 2.25, 1 - 3.5);
    }
    write_picture(state, "b.png", two_rows);
    const loaded got = load_with_map(state, "map_Kd -s 4 b.png");
    assert_uv_at(got.mesh, 2, 3, 4, 0);
    assert_true(load_with_map(state, "map_Pr b.png").material->roughness_map.id);
    assert_silent(state);
}

static void a_missing_material_file_or_picture_is_a_warning(void **state) {
    const loaded got = load_with_map(state, "map_Kd lost.png");
    assert_warned(state, "\"a.obj\": a picture is left out: cannot open \"lost.png\"");
    assert_true(!got.material->texture.id && got.material->color.r == 1 && got.material->color.g == 0);
    scratch_write("rough.exr", "v/1\1");
    assert_false(load_with_map(state, "map_Pr rough.exr").material->roughness_map.id);
    assert_warned(state, "a picture is left out: \"rough.exr\" is not a PNG or JPEG");

    scratch_write("b.obj", "mtllib lost.mtl\nusemtl m\n" QUAD);
    assert_vector(vector_area(load_model(state, "b.obj").mesh), 0, 0, 6);
    assert_warned(state, "\"b.obj\": its materials are left plain: cannot open \"lost.mtl\"");
    scratch_write("b.mtl", "newmtl m\nKd 0 1 0\n");
    assert_near(load_model(state, "b.obj").material->color.g, 1, 0);
    assert_warned(state, "there is no \"lost.mtl\", so \"b.mtl\" is read in its place");
}

static void a_name_in_another_letter_case_is_found_with_a_warning(void **state) {
#ifdef _WIN32
    skip(); /* The system itself finds it there. */
#endif
    scratch_make_folder("Maps");
    write_picture(state, "Maps/Wall.PNG", two_rows);
    assert_true(load_with_map(state, "map_Kd .\\maps\\wall.png").material->texture.id);
    assert_warned(state, "there is no \"./maps/wall.png\", so \"./Maps/Wall.PNG\" is read in its place");
    assert_true(load_with_map(state, "map_Kd D:\\art\\2 ROWS.png").material->texture.id);
    assert_warned(state, "\"2 rows.png\" is read in its place");

    scratch_write("Maps/walls.mtl", "newmtl m\nKd 0 1 0\n");
    scratch_write("Maps/b.obj", "mtllib WALLS.MTL\nusemtl m\n" QUAD);
    assert_near(load_model(state, "Maps/b.obj").material->color.g, 1, 0);
    assert_warned(state, "\"walls.mtl\" is read in its place");
}

static void write_utf16(const char *path, const char *text) {
    char wide[512] = "\xfe\xff";
    for (size_t i = 0; text[i]; i++) wide[3 + 2 * i] = text[i];
    scratch_write_bytes(path, wide, 2 + 2 * strlen(text));
}

static void an_obj_and_its_materials_may_be_in_utf16(void **state) {
    write_utf16("a.obj", "mtllib a.mtl\nusemtl caf\xe9\n" QUAD);
    write_utf16("a.mtl", "newmtl caf\xe9\nKd 0 1 0\n");
    const loaded got = load_model(state, "a.obj");
    assert_string_equal(got.material->name, "café");
    assert_near(got.material->color.g, 1, 0);
}

static void an_fbx_in_centimetres_with_z_up_comes_in_metres_with_y_up(void **state) {
    scratch_write("a.fbx", "; FBX 7.4.0 project file\nFBXHeaderExtension:  {\n FBXVersion: 7400\n}\n"
                           "GlobalSettings:  {\n Version: 1000\n Properties70:  {\n"
                           "  P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
                           "  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",1\n }\n}\n"
                           "Objects:  {\n Geometry: 1, \"Geometry::\", \"Mesh\" {\n"
                           "  Vertices: *9 {\n   a: 0,0,0,100,0,0,0,0,400\n  }\n"
                           "  PolygonVertexIndex: *3 {\n   a: 0,1,-3\n  }\n }\n"
                           " Model: 2, \"Model::post\", \"Mesh\" {\n  Version: 232\n }\n}\n"
                           "Connections:  {\n C: \"OO\",2,0\n C: \"OO\",1,2\n}\n");
    const loaded got = load_model(state, "a.fbx");
    assert_near(got.model->bounds.high.x, 1, 1e-6);
    assert_near(got.model->bounds.high.y, 4, 1e-6);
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
    };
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
    write_windows_obj(state);
    gltf_write("");
    static char *const rows[][2] = {{"my models/Wall.OBJ", ".mtl"}, {"my models/Wall.OBJ", ".png"}, {"a.gltf", ".bin"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const wbm_file_reader reader = {open_unless, rows[i][1]};
        wbm_model model;
        assert_fails(wbm_model_load(test->context, rows[i][0], &reader, NULL, &model, &error), WBM_ERROR_DENIED,
                     "not that one");
    }
}

static void any_allocation_of_a_model_may_fail(void **state) {
    write_windows_obj(state);
    assert_any_allocation_may_fail(state, "my models/Wall.OBJ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        model_test(an_obj_from_windows_finds_its_materials_and_their_pictures),
        model_test(colours_on_vertices_become_materials),
        model_test(a_textures_options_scale_move_and_clamp_it_from_its_lower_left_corner),
        model_test(a_missing_material_file_or_picture_is_a_warning),
        model_test(a_name_in_another_letter_case_is_found_with_a_warning),
        model_test(an_obj_and_its_materials_may_be_in_utf16),
        model_test(an_fbx_in_centimetres_with_z_up_comes_in_metres_with_y_up),
        model_test(a_missing_or_broken_model_is_an_error_that_names_the_file),
        model_test(what_a_model_names_goes_through_the_callers_reader),
        model_test(any_allocation_of_a_model_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
