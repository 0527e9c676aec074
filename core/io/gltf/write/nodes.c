/* What stands in the world: copies of models, and lights.
 *
 * A glTF node can only scale, turn and move, but a copy's transform may also shear. Its singular value decomposition,
 * found by one-sided Jacobi rotations, is a turn, a scale and another turn, and so fits in two nodes exactly. */
#include "io/gltf/write/writer.h"

#include "base/hash.h"
#include "base/vector.h"
#include "registry/registry.h"

/* The cosine between two axes below which they count as orthogonal: a micrometre in a metre. */
#define ORTHOGONAL_COSINE 1e-6
enum { MAX_JACOBI_SWEEPS = 8 };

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

void wbm_gltf_add_instance(wbm_gltf_writer *gltf, wbm_gltf_group group, const wbm_instance *instance) {
    const wbm_model_data *model = wbm_model_get(gltf->registry, instance->model);
    wbm_vec3 axes[] = {instance->transform.x, instance->transform.y, instance->transform.z};
    if (!model || wbm_dot(wbm_cross(axes[0], axes[1]), axes[2]) == 0) return;
    const json_int_t mesh = wbm_gltf_model_mesh(gltf, model);
    if (mesh < 0) return;

    json_t *node = json_pack("{so sI s{ss}}", "name", wbm_gltf_name(model->name, "model"), "mesh", mesh, "extras",
                             "kind", "model");
    wbm_vec3 b[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    if (orthogonalise(axes, b)) {
        /* A shear, as of an upright panel on a grade, takes two nodes: a turn within a scale. */
        wbm_gltf_set(gltf, node, "rotation",
                     rotation_of((wbm_vec3){b[0].x, b[1].x, b[2].x}, (wbm_vec3){b[0].y, b[1].y, b[2].y},
                                 (wbm_vec3){b[0].z, b[1].z, b[2].z}));
        const json_int_t child = wbm_gltf_add(gltf, WBM_GLTF_NODES, node);
        node = json_pack("{ss s[I]}", "name", "shear", "children", child);
    }
    set_position(gltf, node, instance->transform.position);
    set_orthogonal_axes(gltf, node, axes);
    wbm_gltf_add_node(gltf, group, node);
}

static json_t *describe_light(wbm_gltf_writer *gltf, const wbm_light *light) {
    const wbm_rgb color = wbm_linear_of(light->color);
    json_t *item = json_pack("{ss s[fff] sf sf}", "type", light->angle > 0 ? "spot" : "point", "color", color.r,
                             color.g, color.b, "intensity", light->intensity, "range", light->range);
    if (light->angle > 0) {
        const double outer = wbm_radians(light->angle / 2);
        wbm_gltf_set(gltf, item, "spot",
                     json_pack("{sf sf}", "innerConeAngle", WBM_SPOT_CORE * outer, "outerConeAngle", outer));
    }
    return item;
}

void wbm_gltf_add_light(wbm_gltf_writer *gltf, const wbm_light *light) {
    const wbm_light unplaced = {light->color, light->intensity, light->range, light->angle};
    wbm_gltf_shared *shared = wbm_gltf_share(gltf, WBM_GLTF_LIGHTS, wbm_light_hash(0, &unplaced));
    if (!shared) return;
    if (shared->index < 0) shared->index = wbm_gltf_add(gltf, WBM_GLTF_LIGHTS, describe_light(gltf, light));

    /* Some readers tie a light to its node by name, and refuse a file in which two share one. */
    char name[32];
    snprintf(name, sizeof name, "light %zu", ++gltf->light_nodes);
    json_t *node =
        json_pack("{ss s{s{sI}}}", "name", name, "extensions", "KHR_lights_punctual", "light", shared->index);
    set_position(gltf, node, light->position);
    if (light->angle > 0) {
        /* A glTF spot shines along its node's -Z. */
        const wbm_vec3 z = wbm_unit_or(wbm_scale(light->direction, -1), WBM_UP);
        const wbm_vec3 x = wbm_unit_or(wbm_cross(WBM_UP, z), (wbm_vec3){1, 0, 0});
        wbm_gltf_set(gltf, node, "rotation", rotation_of(x, wbm_cross(z, x), z));
    }
    wbm_gltf_add_node(gltf, WBM_GROUP_LIGHTS, node);
}

void wbm_gltf_add_lit_instance(wbm_gltf_writer *gltf, wbm_gltf_group group, const wbm_instance *instance) {
    wbm_gltf_add_instance(gltf, group, instance);
    const wbm_model_data *model = wbm_model_get(gltf->registry, instance->model);
    for (size_t i = 0; model && i < model->light_count; i++) {
        const wbm_light light = wbm_light_place(&model->lights[i], &instance->transform);
        wbm_gltf_add_light(gltf, &light);
    }
}
