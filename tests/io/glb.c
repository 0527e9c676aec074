#include "glb.h"

#include "base/maths/vector.h"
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

static void add_nodes(glb *file, const json_t *indices, const wbm_transform *parent, int level) {
    for (size_t i = 0; i < json_array_size(indices); i++) {
        const json_t *node = glb_follow(file, "nodes", json_array_get(indices, i), "");
        const json_t *turn = glb_get(node, "rotation");
        const wbm_vec3 scale = vector_or(glb_get(node, "scale"), (wbm_vec3){1, 1, 1});
        const wbm_transform own = {rotated(turn, (wbm_vec3){scale.x, 0, 0}), rotated(turn, (wbm_vec3){0, scale.y, 0}),
                                   rotated(turn, (wbm_vec3){0, 0, scale.z}),
                                   vector_or(glb_get(node, "translation"), (wbm_vec3){0})};
        const wbm_transform pose = wbm_transform_compose(parent, &own);
        const char *name = text_at(node, "name");
        file->nodes[file->node_count++] = (glb_node){node, pose, name, text_at(node, "extras/kind"), level};
        add_nodes(file, glb_get(node, "children"), &pose, strncmp(name, "LOD", 3) == 0 ? name[3] - '0' : level);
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
    const json_t *scenes = glb_get(file.json, "scenes");
    for (size_t i = 0; i < json_array_size(scenes); i++) {
        add_nodes(&file, glb_get(json_array_get(scenes, i), "nodes"), &(wbm_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                  0);
        if (!i) file.shown_count = file.node_count;
    }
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

/* Where an accessor's values lie. */
typedef struct column {
    const char *bytes;
    size_t size; /* Of one value. */
    bool has_floats;
} column;

static column column_of(const glb *file, const json_t *primitive, const char *attribute) {
    enum { UNSIGNED_SHORT = 5123, FLOAT = 5126 };
    const json_t *accessor = accessor_of(file, primitive, attribute);
    const char *bytes =
        file->binary + (size_t)glb_number(glb_follow(file, "bufferViews", accessor, "bufferView"), "byteOffset");
    const double component = glb_number(accessor, "componentType");
    if (component != FLOAT) return (column){bytes, component == UNSIGNED_SHORT ? 2 : 4};
    return (column){bytes, sizeof(float) * (size_t)(text_at(accessor, "type")[3] - '0'), true};
}

static wbm_vec3 value_in(column values, size_t index) {
    uint32_t whole = 0;
    float floats[4] = {0};
    memcpy(values.has_floats ? (void *)floats : &whole, values.bytes + index * values.size, values.size);
    return values.has_floats ? wbm_from_floats(floats) : (wbm_vec3){whole};
}

wbm_vec3 glb_value(const glb *file, const json_t *primitive, const char *attribute, size_t index) {
    return value_in(column_of(file, primitive, attribute), index);
}

wbm_vec3 glb_position(const glb *file, const glb_node *node, const json_t *primitive, size_t index) {
    return wbm_transform_point(&node->pose, glb_value(file, primitive, "POSITION", index));
}

typedef struct edge {
    wbm_vec3 ends[2];
} edge;

static int compare_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }
static int compare_edges(const void *a, const void *b) { return compare_bytes(a, b, sizeof(edge)); }

static void gather_primitive(glb_triangles *all, const glb *file, const glb_node *node, const json_t *primitive) {
    const size_t count = glb_count(file, primitive, "indices"), vertices = glb_count(file, primitive, "POSITION");
    const bool is_reflected = wbm_dot(wbm_cross(node->pose.x, node->pose.y), node->pose.z) < 0;
    wbm_vec3 *grown = realloc(all->corners, (3 * all->count + count) * sizeof *grown);
    wbm_vec3 *positions = calloc(vertices, sizeof *positions);
    if (!grown || !positions) abort();
    const column places = column_of(file, primitive, "POSITION"), indices = column_of(file, primitive, "indices");
    /* Adding zero makes one zero of two. */
    for (size_t i = 0; i < vertices; i++)
        positions[i] = wbm_add(wbm_transform_point(&node->pose, value_in(places, i)), (wbm_vec3){0});
    for (size_t i = 0; i < count; i++)
        grown[3 * all->count + i] = positions[(size_t)value_in(indices, is_reflected ? count - 1 - i : i).x];
    all->corners = grown;
    all->count += count / 3;
    free(positions);
}

void glb_gather_node(glb_triangles *all, const glb *file, const glb_node *node) {
    const json_t *primitives = glb_get(node->json, "mesh") ? glb_primitives(file, node) : NULL;
    for (size_t i = 0; i < json_array_size(primitives); i++)
        gather_primitive(all, file, node, json_array_get(primitives, i));
    all->nodes++;
}

void glb_gather(glb_triangles *all, const glb *file, const char *kind, int level) {
    for (const glb_node *node = file->nodes; node < file->nodes + file->node_count; node++) {
        if (strcmp(node->kind, kind) == 0 && node->level == level) glb_gather_node(all, file, node);
    }
}

glb_survey glb_survey_triangles(const glb_triangles *all) {
    glb_survey survey = {all->nodes, all->count, .bounds = WBM_NO_BOUNDS};
    const size_t count = 3 * all->count;
    edge *edges = calloc(count + 1, sizeof *edges);
    if (!edges) abort();
    for (size_t i = 0; i < count; i++) {
        const wbm_vec3 *p = &all->corners[i - i % 3], *from = &all->corners[i], *to = &p[(i + 1) % 3];
        survey.bounds = wbm_bounds_with(survey.bounds, *from);
        if (i % 3 == 0) survey.volume += wbm_dot(p[0], wbm_cross(p[1], p[2])) / 6;
        edges[i] = compare_bytes(from, to, sizeof *from) < 0 ? (edge){{*from, *to}} : (edge){{*to, *from}};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && compare_edges(&edges[i], &edges[i - 1]) == 0) continue;
        if (i + 1 < count && compare_edges(&edges[i], &edges[i + 1]) == 0) continue;
        survey.open_edges++;
        survey.open_length += wbm_length(wbm_sub(edges[i].ends[0], edges[i].ends[1]));
        survey.open_length_in_plan += wbm_xz_distance(wbm_xz_of(edges[i].ends[0]), wbm_xz_of(edges[i].ends[1]));
    }
    free(edges);
    return survey;
}

glb_survey glb_survey_of(const glb *file, const char *kind) {
    glb_triangles all = {0};
    glb_gather(&all, file, kind, 0);
    const glb_survey survey = glb_survey_triangles(&all);
    free(all.corners);
    return survey;
}
