#include "glb.h"

#include "base/vector.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

const json_t *glb_get(const json_t *from, const char *path) {
    while (from && *path) {
        const size_t length = strcspn(path, "/");
        from =
            json_is_array(from) ? json_array_get(from, strtoul(path, NULL, 10)) : json_object_getn(from, path, length);
        path += length + (path[length] == '/');
    }
    return from;
}

double glb_number(const json_t *from, const char *path) {
    const json_t *found = glb_get(from, path);
    if (!json_is_number(found)) fail_msg("there is no number at %s", path);
    return json_number_value(found);
}

const json_t *glb_follow(const glb *file, const char *list, const json_t *from, const char *path) {
    return json_array_get(glb_get(file->json, list), (size_t)glb_number(from, path));
}

static const char *text_at(const json_t *from, const char *path) {
    const char *text = json_string_value(glb_get(from, path));
    return text ? text : "";
}

const json_t *glb_named(const glb *file, const char *list, const char *name) {
    const json_t *items = glb_get(file->json, list);
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (strcmp(text_at(json_array_get(items, i), "name"), name) == 0) return json_array_get(items, i);
    }
    fail_msg("none of the %s is named %s", list, name);
    return NULL;
}

static wbm_vec3 vector_or(const json_t *list, wbm_vec3 fallback) {
    return list ? (wbm_vec3){glb_number(list, "0"), glb_number(list, "1"), glb_number(list, "2")} : fallback;
}

static wbm_vec3 rotated(const json_t *quaternion, wbm_vec3 v) {
    if (!quaternion) return v;
    const wbm_vec3 axis = vector_or(quaternion, v), twice = wbm_scale(wbm_cross(axis, v), 2);
    return wbm_add(wbm_along(v, twice, glb_number(quaternion, "3")), wbm_cross(axis, twice));
}

static void add_nodes(glb *file, const json_t *indices, const wbm_transform *parent) {
    for (size_t i = 0; i < json_array_size(indices); i++) {
        const json_t *node = glb_follow(file, "nodes", json_array_get(indices, i), "");
        const json_t *turn = glb_get(node, "rotation");
        const wbm_vec3 scale = vector_or(glb_get(node, "scale"), (wbm_vec3){1, 1, 1});
        const wbm_transform own = {rotated(turn, (wbm_vec3){scale.x, 0, 0}), rotated(turn, (wbm_vec3){0, scale.y, 0}),
                                   rotated(turn, (wbm_vec3){0, 0, scale.z}),
                                   vector_or(glb_get(node, "translation"), (wbm_vec3){0})};
        const wbm_transform pose = wbm_transform_compose(parent, &own);
        file->nodes[file->node_count++] = (glb_node){node, pose, text_at(node, "name"), text_at(node, "extras/kind")};
        add_nodes(file, glb_get(node, "children"), &pose);
    }
}

glb glb_read(const char *path) {
    size_t size;
    glb file = {scratch_read(path, &size)};
    uint32_t head[5];
    assert_true(size >= sizeof head);
    memcpy(head, file.bytes, sizeof head);
    assert_memory_equal(file.bytes, "glTF\2\0\0", 8);
    assert_int_equal(head[2], size);
    file.json = json_loadb(file.bytes + sizeof head, head[3], 0, NULL);
    assert_non_null(file.json);
    file.binary = file.bytes + sizeof head + head[3] + (sizeof head + head[3] < size ? 8 : 0);
    const size_t count = json_array_size(glb_get(file.json, "nodes"));
    file.nodes = calloc(count + 1, sizeof *file.nodes);
    add_nodes(&file, glb_get(file.json, "scenes/0/nodes"), &(wbm_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    assert_int_equal(file.node_count, count);
    return file;
}

void glb_free(glb *file) {
    json_decref(file->json);
    free(file->nodes);
    free(file->bytes);
}

const json_t *glb_primitives(const glb *file, const glb_node *node) {
    return glb_get(glb_follow(file, "meshes", node->json, "mesh"), "primitives");
}

static const json_t *accessor_of(const glb *file, const json_t *primitive, const char *attribute) {
    const json_t *owner = glb_get(primitive, attribute) ? primitive : glb_get(primitive, "attributes");
    return glb_follow(file, "accessors", owner, attribute);
}

size_t glb_count(const glb *file, const json_t *primitive, const char *attribute) {
    return (size_t)glb_number(accessor_of(file, primitive, attribute), "count");
}

wbm_vec3 glb_value(const glb *file, const json_t *primitive, const char *attribute, size_t index) {
    const json_t *accessor = accessor_of(file, primitive, attribute);
    const char *bytes =
        file->binary + (size_t)glb_number(glb_follow(file, "bufferViews", accessor, "bufferView"), "byteOffset");
    const double component = glb_number(accessor, "componentType");
    if (component != 5126) {
        uint32_t whole = 0;
        const size_t size = component == 5123 ? 2 : 4;
        memcpy(&whole, bytes + index * size, size);
        return (wbm_vec3){whole};
    }
    float values[4] = {0};
    const size_t size = sizeof(float) * (size_t)(text_at(accessor, "type")[3] - '0');
    memcpy(values, bytes + index * size, size);
    return wbm_from_floats(values);
}

wbm_vec3 glb_position(const glb *file, const glb_node *node, const json_t *primitive, size_t index) {
    return wbm_transform_point(&node->pose, glb_value(file, primitive, "POSITION", index));
}

typedef struct edge {
    wbm_vec3 ends[2];
} edge;

static int compare_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }
static int compare_edges(const void *a, const void *b) { return compare_bytes(a, b, sizeof(edge)); }

static void survey_primitive(const glb *file, const glb_node *node, const json_t *primitive, glb_survey *survey,
                             edge **edges) {
    const size_t count = glb_count(file, primitive, "indices") / 3;
    const double side = copysign(1, wbm_dot(wbm_cross(node->pose.x, node->pose.y), node->pose.z));
    edge *grown = realloc(*edges, 3 * (survey->triangles + count) * sizeof(edge));
    if (!grown) abort();
    *edges = grown;
    for (size_t i = 0; i < count; i++, survey->triangles++) {
        wbm_vec3 p[3];
        for (size_t k = 0; k < 3; k++) {
            const size_t vertex = (size_t)glb_value(file, primitive, "indices", 3 * i + k).x;
            /* Adding zero makes one zero of two. */
            p[k] = wbm_add(glb_position(file, node, primitive, vertex), (wbm_vec3){0});
            survey->bounds = wbm_bounds_with(survey->bounds, p[k]);
        }
        survey->volume += side * wbm_dot(p[0], wbm_cross(p[1], p[2])) / 6;
        for (size_t k = 0; k < 3; k++) {
            const size_t next = (k + 1) % 3;
            const bool rising = compare_bytes(&p[k], &p[next], sizeof *p) < 0;
            grown[3 * survey->triangles + k] = (edge){{p[rising ? k : next], p[rising ? next : k]}};
        }
    }
}

glb_survey glb_survey_of(const glb *file, const char *kind) {
    glb_survey survey = {.bounds = WBM_NO_BOUNDS};
    edge *edges = NULL;
    for (const glb_node *node = file->nodes; node < file->nodes + file->node_count; node++) {
        if (strcmp(node->kind, kind) != 0) continue;
        survey.nodes++;
        const json_t *primitives = glb_primitives(file, node);
        for (size_t i = 0; i < json_array_size(primitives); i++) {
            survey_primitive(file, node, json_array_get(primitives, i), &survey, &edges);
        }
    }
    const size_t count = edges ? 3 * survey.triangles : 0;
    if (count) qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && compare_edges(&edges[i], &edges[i - 1]) == 0) continue;
        if (i + 1 < count && compare_edges(&edges[i], &edges[i + 1]) == 0) continue;
        survey.open_edges++;
        survey.open_length += wbm_length(wbm_sub(edges[i].ends[0], edges[i].ends[1]));
    }
    free(edges);
    return survey;
}
