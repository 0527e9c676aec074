/* Poses a skinned mesh as its skeleton stands in the file, by linear blend skinning.
 *
 * A joint's matrix is its node's transform in the scene, after its inverse bind matrix, and each vertex moves by the
 * weighted mean of its joints' matrices. In the bind pose those all agree, but they are seldom the identity: exporters
 * put units, axes and the scale of quantised positions there. The mesh's own node does not move a skinned vertex. */
#include "io/gltf/read/reader.h"

#include "base/maths/vector.h"
#include "geometry/transform.h"

#include <stdio.h>

/* Each holds four joints for a vertex. */
enum { MAX_JOINT_SETS = 8 };

typedef struct joint_palette {
    wbm_transform *matrices;
    size_t count;
} joint_palette;

static wbm_transform world_transform(wbm_gltf_reader *reader, wbm_gltf_item node) {
    const size_t *parents = wbm_gltf_parents(reader);
    wbm_transform world = wbm_gltf_local_transform(reader, node);
    int depth = 0;
    for (size_t above = parents[node.index]; above != WBM_NO_INDEX; above = parents[above]) {
        wbm_gltf_try(reader, wbm_model_check_depth(reader->import, ++depth, reader->error));
        const wbm_transform outer = wbm_gltf_local_transform(reader, wbm_gltf_item_of(reader, WBM_GLTF_NODE, above));
        world = wbm_transform_compose(&outer, &world);
    }
    return world;
}

static const joint_palette *read_palette(wbm_gltf_reader *reader, wbm_gltf_item skin) {
    if (*skin.cache) return *skin.cache;
    const json_t *joints = wbm_gltf_get_array(reader, skin.json, "joints");
    const wbm_gltf_accessor *inverse_binds = wbm_gltf_read_accessor(reader, skin.json, "inverseBindMatrices", 16, 16);
    joint_palette *palette = *skin.cache = WBM_ARENA_NEW(reader->arena, joint_palette, 1);
    palette->count = json_array_size(joints);
    if (inverse_binds && inverse_binds->count < palette->count) {
        wbm_gltf_fail(reader, skin.json, "inverseBindMatrices", "has %zu matrices for %zu joints", inverse_binds->count,
                      palette->count);
    }
    palette->matrices = wbm_gltf_unpack(reader, palette->count, sizeof *palette->matrices);
    for (size_t i = 0; i < palette->count; i++) {
        palette->matrices[i] = world_transform(reader, wbm_gltf_follow_at(reader, WBM_GLTF_NODE, joints, i));
        if (!inverse_binds) continue;
        double columns[16];
        wbm_gltf_read_element(inverse_binds, i, columns);
        const wbm_transform inverse_bind = wbm_gltf_transform_of_matrix(columns);
        palette->matrices[i] = wbm_transform_compose(&palette->matrices[i], &inverse_bind);
    }
    return palette;
}

typedef struct influences {
    const wbm_gltf_accessor *joints[MAX_JOINT_SETS], *weights[MAX_JOINT_SETS];
    size_t set_count;
} influences;

static influences find_influences(wbm_gltf_reader *reader, const wbm_gltf_vertices *vertices) {
    influences found = {0};
    for (size_t set = 0; set < MAX_JOINT_SETS; set = ++found.set_count) {
        char name[32];
        snprintf(name, sizeof name, "JOINTS_%zu", set);
        found.joints[set] = wbm_gltf_read_attribute(reader, vertices->attributes, name, 4, 4, vertices->count);
        snprintf(name, sizeof name, "WEIGHTS_%zu", set);
        found.weights[set] = wbm_gltf_read_attribute(reader, vertices->attributes, name, 4, 4, vertices->count);
        if (!found.joints[set] || !found.weights[set]) break;
    }
    return found;
}

static wbm_transform add_scaled(wbm_transform sum, const wbm_transform *term, double weight) {
    return (wbm_transform){wbm_along(sum.x, term->x, weight), wbm_along(sum.y, term->y, weight),
                           wbm_along(sum.z, term->z, weight), wbm_along(sum.position, term->position, weight)};
}

/* Weights are divided by their sum, which rounding seldom leaves at 1. False if no joint holds the vertex. */
static bool blend_joints(const joint_palette *palette, const influences *all, size_t vertex, wbm_transform *blend,
                         size_t *strays) {
    wbm_transform sum = {0};
    double total = 0;
    for (size_t set = 0; set < all->set_count; set++) {
        double joints[4], weights[4];
        wbm_gltf_read_element(all->joints[set], vertex, joints);
        wbm_gltf_read_element(all->weights[set], vertex, weights);
        for (size_t k = 0; k < 4; k++) {
            if (!(weights[k] > 0)) continue;
            const bool exists = joints[k] >= 0 && joints[k] < (double)palette->count;
            *strays += !exists;
            if (!exists) continue;
            sum = add_scaled(sum, &palette->matrices[(size_t)joints[k]], weights[k]);
            total += weights[k];
        }
    }
    if (total > 0) *blend = add_scaled((wbm_transform){0}, &sum, 1 / total);
    return total > 0;
}

void wbm_gltf_apply_skin(wbm_gltf_reader *reader, wbm_gltf_item skin, const wbm_gltf_vertices *vertices,
                         const wbm_transform *unskinned, const wbm_model_primitive *primitive) {
    const joint_palette *palette = read_palette(reader, skin);
    const influences all = find_influences(reader, vertices);
    bool *reflected = WBM_ARENA_NEW(reader->arena, bool, primitive->vertex_count);
    size_t strays = 0;
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        wbm_transform blend;
        if (!blend_joints(palette, &all, vertices->used[i], &blend, &strays)) blend = *unskinned;
        primitive->positions[i] = wbm_transform_point(&blend, primitive->positions[i]);
        if (primitive->normals) primitive->normals[i] = wbm_transform_normal(&blend, primitive->normals[i]);
        reflected[i] = wbm_transform_reflects(&blend);
    }
    for (uint32_t *corners = primitive->indices; corners < primitive->indices + 3 * primitive->triangle_count;
         corners += 3) {
        if (!reflected[corners[0]]) continue;
        const uint32_t second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
    if (strays)
        wbm_gltf_warn(reader, vertices->attributes, NULL, "names joints beyond the %zu of its skin, which are ignored",
                      palette->count);
}
