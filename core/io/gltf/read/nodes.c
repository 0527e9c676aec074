/* Walks the default scene's nodes depth first, and places each mesh and light by the product of the transforms above
 * it. Nodes should form trees. One with two parents is simply placed twice, and one that is its own ancestor is a
 * fault; as shared nodes can multiply without bound, the visits are limited too. */
#include "io/gltf/read/reader.h"

#include "base/maths/vector.h"

#define MAX_NODE_VISITS 4194304

typedef struct node_state {
    wbm_transform local;
    bool is_open; /* The walk is somewhere below it. */
} node_state;

wbm_transform wbm_gltf_transform_of_matrix(const double columns[16]) {
    const double *m = columns;
    return (wbm_transform){{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

/* Translation, rotation as the quaternion x, y, z, w, and scale. */
typedef struct trs {
    double translation[3], rotation[4], scale[3];
} trs;

#define IDENTITY_TRS ((trs){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

/* The quaternion need not be of length 1, as a quantised one never quite is. */
static wbm_transform transform_of_trs(const trs *given) {
    const double x = given->rotation[0], y = given->rotation[1], z = given->rotation[2], w = given->rotation[3];
    const double norm = x * x + y * y + z * z + w * w, k = norm > 0 ? 2 / norm : 0;
    const wbm_vec3 axes[] = {{1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)},
                             {k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)},
                             {k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)}};
    return (wbm_transform){wbm_scale(axes[0], given->scale[0]),
                           wbm_scale(axes[1], given->scale[1]),
                           wbm_scale(axes[2], given->scale[2]),
                           {given->translation[0], given->translation[1], given->translation[2]}};
}

static node_state *state_of(wbm_gltf_reader *reader, wbm_gltf_item node) {
    if (*node.cache) return *node.cache;
    node_state *state = *node.cache = WBM_ARENA_NEW(reader->arena, node_state, 1);
    double matrix[16];
    trs parts = IDENTITY_TRS;
    wbm_gltf_get_numbers(reader, node.json, "translation", 3, parts.translation);
    wbm_gltf_get_numbers(reader, node.json, "rotation", 4, parts.rotation);
    wbm_gltf_get_numbers(reader, node.json, "scale", 3, parts.scale);
    state->local = wbm_gltf_get_numbers(reader, node.json, "matrix", 16, matrix) ? wbm_gltf_transform_of_matrix(matrix)
                                                                                 : transform_of_trs(&parts);
    return state;
}

wbm_transform wbm_gltf_local_transform(wbm_gltf_reader *reader, wbm_gltf_item node) {
    return state_of(reader, node)->local;
}

const size_t *wbm_gltf_parents(wbm_gltf_reader *reader) {
    if (reader->parents) return reader->parents;
    const size_t count = json_array_size(reader->lists[WBM_GLTF_NODE]);
    size_t *parents = reader->parents = WBM_ARENA_NEW(reader->arena, size_t, count);
    for (size_t i = 0; i < count; i++) parents[i] = WBM_NO_INDEX;
    for (size_t i = 0; i < count; i++) {
        const json_t *children =
            wbm_gltf_get_array(reader, wbm_gltf_item_of(reader, WBM_GLTF_NODE, i).json, "children");
        for (size_t k = 0; k < json_array_size(children); k++)
            parents[wbm_gltf_follow_at(reader, WBM_GLTF_NODE, children, k).index] = i;
    }
    return parents;
}

static void place(wbm_gltf_reader *reader, const wbm_model_mesh *mesh, const wbm_transform *transform) {
    wbm_gltf_try(reader, wbm_model_place(reader->import, mesh, transform, reader->error));
}

/* EXT_mesh_gpu_instancing: each instance's transform comes before the node's. False if it gives none of the three. */
static bool place_instances(wbm_gltf_reader *reader, const json_t *attributes, const wbm_model_mesh *mesh,
                            const wbm_transform *world) {
    const wbm_gltf_accessor *const accessors[] = {wbm_gltf_read_accessor(reader, attributes, "TRANSLATION", 3, 3),
                                                  wbm_gltf_read_accessor(reader, attributes, "ROTATION", 4, 4),
                                                  wbm_gltf_read_accessor(reader, attributes, "SCALE", 3, 3)};
    const wbm_gltf_accessor *first = accessors[0] ? accessors[0] : accessors[1] ? accessors[1] : accessors[2];
    if (!first) return false;
    for (size_t k = 0; k < WBM_COUNT_OF(accessors); k++) {
        if (!accessors[k] || accessors[k]->count == first->count) continue;
        wbm_gltf_fail(reader, attributes, NULL, "gives both %zu and %zu instances", first->count, accessors[k]->count);
    }
    const double count = (double)first->count;
    wbm_gltf_try(reader, wbm_model_check_size(reader->import, count * (double)mesh->vertex_count,
                                              count * (double)mesh->triangle_count, reader->error));
    for (size_t i = 0; mesh->triangle_count && i < first->count; i++) {
        trs parts = IDENTITY_TRS;
        double *const targets[] = {parts.translation, parts.rotation, parts.scale};
        for (size_t k = 0; k < WBM_COUNT_OF(accessors); k++) {
            if (accessors[k]) wbm_gltf_read_element(accessors[k], i, targets[k]);
        }
        const wbm_transform local = transform_of_trs(&parts), placed = wbm_transform_compose(world, &local);
        place(reader, mesh, &placed);
    }
    return true;
}

static void place_mesh(wbm_gltf_reader *reader, const json_t *node, const wbm_transform *world) {
    const wbm_gltf_item item = wbm_gltf_follow(reader, WBM_GLTF_MESH, node, "mesh");
    if (!item.json) return;
    const wbm_model_mesh *mesh = wbm_gltf_read_mesh(reader, item, node, world);
    const json_t *instancing = wbm_gltf_get_extension(reader, node, "EXT_mesh_gpu_instancing");
    if (wbm_gltf_follow(reader, WBM_GLTF_SKIN, node, "skin").json) {
        place(reader, mesh, &WBM_IDENTITY_TRANSFORM);
    } else if (!place_instances(reader, wbm_gltf_get_object(reader, instancing, "attributes"), mesh, world)) {
        place(reader, mesh, world);
    }
}

static void visit(wbm_gltf_reader *reader, wbm_gltf_item node, const wbm_transform *parent, int depth) {
    wbm_gltf_try(reader, wbm_model_check_depth(reader->import, depth, reader->error));
    if (++reader->node_visits > MAX_NODE_VISITS) {
        wbm_gltf_try(reader, wbm_fail(reader->error, WBM_ERROR_LIMIT, "",
                                      "\"%s\" has more nodes in its scene than the limit of %d", reader->import->path,
                                      MAX_NODE_VISITS));
    }
    node_state *state = state_of(reader, node);
    if (state->is_open) wbm_gltf_fail(reader, node.json, NULL, "is its own ancestor");
    const wbm_transform world = wbm_transform_compose(parent, &state->local);
    place_mesh(reader, node.json, &world);
    wbm_gltf_read_light(reader, node.json, &world);

    const json_t *children = wbm_gltf_get_array(reader, node.json, "children");
    state->is_open = true;
    for (size_t i = 0; i < json_array_size(children); i++) {
        visit(reader, wbm_gltf_follow_at(reader, WBM_GLTF_NODE, children, i), &world, depth + 1);
    }
    state->is_open = false;
}

/* A file that names no scene shows its first, and one that has none is a library, of which all is shown. */
void wbm_gltf_read_scene(wbm_gltf_reader *reader) {
    if (!json_array_size(reader->lists[WBM_GLTF_SCENE])) {
        const size_t *parents = wbm_gltf_parents(reader);
        for (size_t i = 0; i < json_array_size(reader->lists[WBM_GLTF_NODE]); i++) {
            if (parents[i] == WBM_NO_INDEX)
                visit(reader, wbm_gltf_item_of(reader, WBM_GLTF_NODE, i), &WBM_IDENTITY_TRANSFORM, 0);
        }
        return;
    }
    const json_t *scene = wbm_gltf_follow(reader, WBM_GLTF_SCENE, reader->root, "scene").json;
    const json_t *roots =
        wbm_gltf_get_array(reader, scene ? scene : wbm_gltf_item_of(reader, WBM_GLTF_SCENE, 0).json, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        visit(reader, wbm_gltf_follow_at(reader, WBM_GLTF_NODE, roots, i), &WBM_IDENTITY_TRANSFORM, 0);
    }
}
