#include "models.h"

#include "support/scratch.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static loaded current;
static struct {
    char bytes[4096];
    size_t size;
    json_t *accessors, *views;
} data;

static void release_current(void) {
    if (current.registry) wbm_resource_release(current.registry, current.handle.id);
    current = (loaded){0};
}

loaded load_model(void **state, const char *path) {
    const test_context *test = *state;
    release_current();
    loaded got = {test->registry};
    assert_ok(wbm_model_load(test->context, path, NULL, NULL, &got.handle, &error));
    got.model = wbm_model_get(test->registry, got.handle);
    got.mesh = wbm_mesh_get(test->registry, got.model->mesh);
    if (got.model->material_count) got.material = wbm_material_get(test->registry, got.model->materials[0]);
    return current = got;
}

int model_teardown(void **state) {
    release_current();
    json_decref(data.accessors);
    json_decref(data.views);
    memset(&data, 0, sizeof data);
    return logged_teardown(state);
}

void assert_model_refused(void **state, const char *path, wbm_status status, const char *words) {
    const test_context *test = *state;
    wbm_model model;
    assert_fails(wbm_model_load(test->context, path, NULL, NULL, &model, &error), status, words);
}

void assert_any_allocation_may_fail(void **state, const char *path) {
    test_context *test = *state;
    wbm_model model;
    wbm_status status = WBM_ERROR_MEMORY;
    for (long call = 1; status == WBM_ERROR_MEMORY; call++) {
        test->heap.refuse_call = test->heap.calls + call;
        status = wbm_model_load(test->context, path, NULL, NULL, &model, NULL);
    }
    assert_int_equal(status, WBM_OK);
    assert_true(test->heap.refuse_call > test->heap.calls);
    test->heap.refuse_call = 0;
    wbm_resource_release(test->registry, model.id);
}

wbm_vec3 vector_area(const wbm_mesh_data *mesh) {
    wbm_vec3 sum = {0}, p[3];
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        for (size_t k = 0; k < 3; k++) p[k] = wbm_from_floats(mesh->vertices[mesh->indices[i + k]].position);
        sum = wbm_along(sum, wbm_cross(wbm_sub(p[1], p[0]), wbm_sub(p[2], p[0])), 0.5);
    }
    return sum;
}

const wbm_vertex *vertex_at(const wbm_mesh_data *mesh, double x, double y) {
    for (const wbm_vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
        if (fabs(vertex->position[0] - x) + fabs(vertex->position[1] - y) < 1e-3) return vertex;
    }
    fail_msg("no vertex lies at %g, %g", x, y);
    return mesh->vertices;
}

const uint8_t *pixels_of(loaded got, wbm_texture texture) {
    assert_true(texture.id);
    return wbm_texture_get(got.registry, texture)->pixels;
}

void write_picture(void **state, const char *path, const uint8_t rgba[8]) {
    assert_ok(wbm_png_write(((const test_context *)*state)->context, path, 1, 2, rgba, &error));
}

/* Puts the members into `object`, and gives it. */
static json_t *with_members(json_t *object, const char *members) {
    const size_t size = strlen(members) + 3;
    char *text = malloc(size);
    assert_non_null(text);
    snprintf(text, size, "{%s}", members);
    for (char *c = strchr(text, '\''); c; c = strchr(c, '\'')) *c = '"';
    json_error_t cause;
    json_t *given = json_loads(text, 0, &cause);
    if (!given) fail_msg("%s in %s", cause.text, text);
    json_object_update(object, given);
    json_decref(given);
    free(text);
    return object;
}

static void append(const void *bytes, size_t size, const char *accessor, const char *view) {
    assert_true(data.size + size <= sizeof data.bytes);
    const int index = (int)json_array_size(data.views);
    json_t *range = json_pack("{si si si}", "buffer", 0, "byteOffset", (int)data.size, "byteLength", (int)size);
    json_array_append_new(data.views, with_members(range, view));
    json_array_append_new(data.accessors, with_members(json_pack("{si}", "bufferView", index), accessor));
    memcpy(data.bytes + data.size, bytes, size);
    data.size += size + -size % 4;
}

static void begin_data(void) {
    static const float positions[] = {0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0}, uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    static const uint16_t indices[] = {0, 1, 2, 0, 2, 3};
    if (data.views) return;
    data.accessors = json_array();
    data.views = json_array();
    append(positions, sizeof positions, FLOATS(VEC3, 4), "");
    append(indices, sizeof indices, "'componentType':5123,'type':'SCALAR','count':6", "");
    append(uvs, sizeof uvs, FLOATS(VEC2, 4), "");
}

void gltf_add(const void *bytes, size_t size, const char *accessor, const char *view) {
    begin_data();
    append(bytes, size, accessor, view);
}

/* The caller frees it. */
static char *make_document(const char *uri, const char *members) {
    begin_data();
    json_t *root = json_pack("{sO sO s[{si ss*}]}", "accessors", data.accessors, "bufferViews", data.views, "buffers",
                             "byteLength", (int)data.size, "uri", uri);
    with_members(root,
                 "'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}]," MESH_OF(SQUARE_PRIMITIVE));
    char *text = json_dumps(with_members(root, members), JSON_COMPACT);
    json_decref(root);
    return text;
}

void gltf_write(const char *members) {
    char *text = make_document("a.bin", members);
    scratch_write("a.gltf", text);
    scratch_write_bytes("a.bin", data.bytes, data.size);
    free(text);
}

void glb_write(const char *path, const char *members) {
    char *text = make_document(NULL, members);
    const uint32_t length = (uint32_t)(strlen(text) + -strlen(text) % 4), size = (uint32_t)data.size;
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs("glTF", file);
    fwrite((uint32_t[]){2, 28 + length + size, length}, sizeof(uint32_t), 3, file);
    fprintf(file, "JSON%-*s", (int)length, text);
    fwrite(&size, sizeof size, 1, file);
    fwrite("BIN", 1, 4, file);
    fwrite(data.bytes, 1, size, file);
    fclose(file);
    free(text);
}

loaded gltf_load(void **state, const char *members) {
    gltf_write(members);
    return load_model(state, "a.gltf");
}
