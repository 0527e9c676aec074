/* Nodes: where each mesh stands, its levels of detail, and lights.
 *
 * A glTF node can only scale, turn and move, but a copy's transform may also shear. Its singular value decomposition,
 * found by one-sided Jacobi rotations, is a turn, a scale and another turn, and so fits in two nodes exactly. */
#include "io/gltf/write/writer.h"

#include "base/hash.h"
#include "base/maths/vector.h"
#include "registry/registry.h"

/* The cosine between two axes below which they count as orthogonal: a micrometre in a metre. */
#define ORTHOGONAL_COSINE 1e-6
enum { MAX_JACOBI_SWEEPS = 8 };
/* From so many times its size away, an error is under a pixel of a picture with 1080 rows and the default lens. */
#define DISTANCE_PER_ERROR 1280.0

/* What a lux shows as in the player at night, where 1 is white. Neither preset's program adapts to the dark. */
#define NIGHT_EXPOSURE 0.5
#define BLENDER_LUMENS_PER_WATT 683.0

/* The quaternion of three right-handed unit axes, from its largest component so that no digits are lost (Shepperd's
 * method). */
static json_t *rotation_of(wbm_vec3 x, wbm_vec3 y, wbm_vec3 z) {
    const double choices[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                  {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                  {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                  {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int i = 0; i < 3; i++) {
        if (choices[i][i] > choices[best][best]) best = i;
    }
    const double *q = choices[best], length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    return json_pack("[ffff]", q[0] / length, q[1] / length, q[2] / length, q[3] / length);
}

static void rotate_pair(wbm_vec3 *a, wbm_vec3 *b, double cosine, double sine) {
    const wbm_vec3 turned = wbm_along(wbm_scale(*a, cosine), *b, -sine);
    *b = wbm_along(wbm_scale(*b, cosine), *a, sine);
    *a = turned;
}

/* Turns sheared axes among themselves until they are orthogonal (Jacobi's method), and `basis` along with them. The old
 * axes are then the new ones after the inverse of `basis`. False if they were orthogonal already. */
static bool orthogonalise(wbm_vec3 axes[3], wbm_vec3 basis[3]) {
    bool sheared = false;
    for (int step = 0, settled = 0; step < 3 * MAX_JACOBI_SWEEPS && settled < 3; step++) {
        const int i = step % 3, j = (i + 1) % 3;
        const double ii = wbm_dot(axes[i], axes[i]), jj = wbm_dot(axes[j], axes[j]), ij = wbm_dot(axes[i], axes[j]);
        settled++;
        if (fabs(ij) <= ORTHOGONAL_COSINE * sqrt(ii * jj)) continue;
        const double ratio = (jj - ii) / (2 * ij);
        const double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(1 + ratio * ratio));
        const double cosine = 1 / sqrt(1 + tangent * tangent);
        rotate_pair(&axes[i], &axes[j], cosine, cosine * tangent);
        rotate_pair(&basis[i], &basis[j], cosine, cosine * tangent);
        sheared = true;
        settled = 1;
    }
    return sheared;
}

static void set_position(wbm_gltf_writer *gltf, json_t *node, wbm_vec3 at) {
    wbm_gltf_set(gltf, node, "translation", json_pack("[fff]", at.x, at.y, at.z));
}

/* A reflection becomes a negative scale, from which a viewer knows that the triangles wind the other way. */
static void set_orthogonal_axes(wbm_gltf_writer *gltf, json_t *node, const wbm_vec3 axes[3]) {
    const wbm_vec3 x = wbm_unit_or(axes[0], WBM_UP), y = wbm_unit_or(axes[1], WBM_UP), z = wbm_cross(x, y);
    const float scale[] = {(float)wbm_length(axes[0]), (float)wbm_length(axes[1]), (float)wbm_dot(axes[2], z)};
    wbm_gltf_set(gltf, node, "rotation", rotation_of(x, y, z));
    if (scale[0] != 1 || scale[1] != 1 || scale[2] != 1) {
        wbm_gltf_set(gltf, node, "scale", json_pack("[fff]", scale[0], scale[1], scale[2]));
    }
}

static json_t *extras_of(wbm_gltf_writer *gltf, const wbm_gltf_node *node, size_t level) {
    json_t *extras = json_pack("{ss}", "kind", node->kind);
    if (node->shape) wbm_gltf_set(gltf, extras, "shape", json_string(node->shape));
    if (level) wbm_gltf_set(gltf, extras, "from", json_real(ceil(node->levels[level].error * DISTANCE_PER_ERROR)));
    if (level < node->coarser_levels)
        wbm_gltf_set(gltf, extras, "to", json_real(ceil(node->levels[level + 1].error * DISTANCE_PER_ERROR)));
    return extras;
}

static json_t *describe_level(wbm_gltf_writer *gltf, const wbm_gltf_node *node, size_t level) {
    const wbm_gltf_label name = wbm_gltf_label_at_level(node->name, level);
    wbm_vec3 axes[] = {node->pose.x, node->pose.y, node->pose.z}, b[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const bool is_turned =
        !wbm_vec3_equal(axes[0], b[0]) || !wbm_vec3_equal(axes[1], b[1]) || !wbm_vec3_equal(axes[2], b[2]);
    const bool is_sheared = orthogonalise(axes, b);
    json_t *item = json_pack("{ss so}", "name", is_sheared ? wbm_gltf_label_with(gltf, name, "mesh").text : name.text,
                             "extras", extras_of(gltf, node, level));
    if (node->levels[level].mesh >= 0) wbm_gltf_set(gltf, item, "mesh", json_integer(node->levels[level].mesh));
    if (is_sheared) {
        /* A shear, as of an upright panel on a grade, takes two nodes: a turn within a scale. */
        wbm_gltf_set(gltf, item, "rotation",
                     rotation_of((wbm_vec3){b[0].x, b[1].x, b[2].x}, (wbm_vec3){b[0].y, b[1].y, b[2].y},
                                 (wbm_vec3){b[0].z, b[1].z, b[2].z}));
        const json_int_t child = wbm_gltf_add(gltf, WBM_GLTF_NODES, item);
        item = json_pack("{ss s[I]}", "name", name.text, "children", child);
    }
    set_position(gltf, item, wbm_along(node->pose.position, WBM_UP, node->levels[level].lift));
    if (is_turned) set_orthogonal_axes(gltf, item, axes);
    return item;
}

void wbm_gltf_place(wbm_gltf_writer *gltf, const wbm_gltf_node *node) {
    if (node->levels[0].mesh < 0) return;
    json_t *finest = describe_level(gltf, node, 0), *coarser = json_array();
    for (size_t level = 1; level <= node->coarser_levels; level++) {
        const json_int_t index = wbm_gltf_add_node(gltf, (wbm_gltf_group)(WBM_GROUP_FIRST_LEVEL + level - 1),
                                                   describe_level(gltf, node, level));
        wbm_gltf_require(gltf, json_array_append_new(coarser, json_integer(index)) == 0);
    }
    if (node->coarser_levels)
        wbm_gltf_set(gltf, finest, "extensions", json_pack("{s{sO}}", "MSFT_lod", "ids", coarser));
    json_decref(coarser);
    wbm_gltf_add_node(gltf, node->group, finest);
}

void wbm_gltf_add_mesh_node(wbm_gltf_writer *gltf, wbm_gltf_group group, const char *name, const char *kind,
                            wbm_vec3 origin, json_t *primitives) {
    wbm_gltf_node node = {group, wbm_gltf_numbered(gltf, name, ""), kind, wbm_gltf_pose_at(origin)};
    node.levels[0].mesh = wbm_gltf_add_mesh(gltf, node.name.text, primitives);
    wbm_gltf_place(gltf, &node);
}

/* The presets make a lamp's pool as bright as the player shows it, with no change to the exposure. Blender's importer
 * turns candela into watts. Godot's takes the number as it is for an energy, of which 1 is white at a metre. */
static double intensity_of(const wbm_light *light, wbm_export_preset preset) {
    const double shown = light->intensity * NIGHT_EXPOSURE;
    return preset == WBM_PRESET_BLENDER ? shown * BLENDER_LUMENS_PER_WATT
           : preset == WBM_PRESET_GODOT ? shown / WBM_PI
                                        : light->intensity;
}

static json_t *describe_light(wbm_gltf_writer *gltf, const wbm_light *light) {
    const wbm_rgb color = wbm_linear_of(light->color);
    json_t *item =
        json_pack("{ss s[fff] sf sf}", "type", light->angle > 0 ? "spot" : "point", "color", color.r, color.g, color.b,
                  "intensity", intensity_of(light, gltf->desc->preset), "range", light->range);
    if (light->angle > 0) {
        const double outer = wbm_radians(light->angle / 2);
        wbm_gltf_set(gltf, item, "spot",
                     json_pack("{sf sf}", "innerConeAngle", WBM_SPOT_CORE * outer, "outerConeAngle", outer));
    }
    return item;
}

void wbm_gltf_add_light(wbm_gltf_writer *gltf, const char *owner, const wbm_light *light) {
    if (gltf->desc->no_lights) return;
    const wbm_light unplaced = {light->color, light->intensity, light->range, light->angle};
    wbm_gltf_shared *shared = wbm_gltf_share(gltf, WBM_GLTF_LIGHTS, wbm_light_hash(0, &unplaced));
    if (!shared) return;
    if (shared->index < 0) shared->index = wbm_gltf_add(gltf, WBM_GLTF_LIGHTS, describe_light(gltf, light));

    json_t *node = json_pack("{ss s{s{sI}}}", "name", wbm_gltf_numbered(gltf, owner, "light").text, "extensions",
                             "KHR_lights_punctual", "light", shared->index);
    set_position(gltf, node, light->position);
    if (light->angle > 0) {
        /* A glTF spot shines along its node's -Z. */
        const wbm_vec3 z = wbm_unit_or(wbm_scale(light->direction, -1), WBM_UP);
        const wbm_vec3 x = wbm_unit_or(wbm_cross(WBM_UP, z), (wbm_vec3){1, 0, 0});
        wbm_gltf_set(gltf, node, "rotation", rotation_of(x, wbm_cross(z, x), z));
    }
    wbm_gltf_add_node(gltf, WBM_GROUP_LIGHTS, node);
}
