/* Small model files, written by the tests and loaded. JSON is given with ' in place of ". */
#pragma once

#include "logged.h"

#include "base/maths/vector.h"
#include "wayberm/assets.h"

typedef struct loaded {
    wbm_registry *registry;
    wbm_model handle;
    const wbm_model_data *model;
    const wbm_mesh_data *mesh;
    const wbm_material_data *material; /* The first. */
} loaded;

/* Each load releases the one before. The teardown releases the last, and forgets the glTF's data. */
loaded load_model(void **state, const char *path);
int model_teardown(void **state);
#define model_test(function) cmocka_unit_test_setup_teardown(function, logged_setup, model_teardown)

void assert_model_refused(void **state, const char *path, wbm_status status, const char *words);
/* Fails each allocation of a load in turn. */
void assert_any_allocation_may_fail(void **state, const char *path);

#define assert_vector(got, ...) assert_near(wbm_distance(got, (wbm_vec3){__VA_ARGS__}), 0, 1e-4)
/* The sum of the triangles' areas, each along the side from which it is counter-clockwise. */
wbm_vec3 vector_area(const wbm_mesh_data *mesh);
/* The first vertex at that x and y. */
const wbm_vertex *vertex_at(const wbm_mesh_data *mesh, double x, double y);
#define assert_uv_at(mesh, x, y, u, v)                                                                                 \
    assert_vector(((wbm_vec3){vertex_at(mesh, x, y)->uv[0], vertex_at(mesh, x, y)->uv[1]}), u, v)
const uint8_t *pixels_of(loaded got, wbm_texture texture);
/* A PNG of two pixels, one above the other. */
void write_picture(void **state, const char *path, const uint8_t rgba[8]);

/* A glTF always has a square of 2 m that faces +Z, with its lower left corner at the origin. Its accessors and views
 * are 0 for the positions, 1 for the indices, and 2 for texture coordinates that show a picture upright. */
#define SQUARE_PRIMITIVE "'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':1"
#define MESH_OF(primitive) "'meshes':[{'primitives':[{" primitive "}]}]"

/* Adds a view of the bytes and an accessor with those members, both with the next index: 3 at first. */
void gltf_add(const void *bytes, size_t size, const char *accessor, const char *view);
#define GLTF_ADD(type, accessor, ...) gltf_add((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), accessor, "")
#define FLOATS(type, count) "'componentType':5126,'type':'" #type "','count':" #count

/* Writes a.gltf and a.bin, or a GLB. The members replace the defaults: one scene of node 0, which shows the square. */
void gltf_write(const char *members);
void glb_write(const char *path, const char *members);
loaded gltf_load(void **state, const char *members);
