/* Checks a light's description, and places lights in the world. */
#include "base/error.h"
#include "base/hash.h"
#include "base/maths/vector.h"
#include "registry/registry.h"

#define MAX_INTENSITY 1e9
#define MAX_RANGE 1e4

wbm_status wbm_light_make(const wbm_light_desc *desc, wbm_light *light, wbm_error *error) {
    const wbm_light made = {
        .color = desc->color.set ? desc->color.value : (wbm_color){1, 1, 1},
        .intensity = wbm_or(desc->intensity, 500),
        .range = wbm_nonzero_or(desc->range, 25),
        .angle = desc->angle,
        .position = desc->at,
        .direction = wbm_unit_or(desc->direction, (wbm_vec3){0, -1, 0}),
    };
    WBM_TRY(wbm_color_check(made.color, "color", error));
    WBM_TRY(wbm_check_range(made.intensity, 0, MAX_INTENSITY, "intensity", error));
    WBM_TRY(wbm_check_positive(made.range, MAX_RANGE, "range", error));
    WBM_TRY(wbm_check_range(made.angle, 0, 180, "angle", error));
    WBM_TRY(wbm_check_vec3(desc->at, MAX_RANGE, "at", error));
    WBM_TRY(wbm_check_vec3(desc->direction, WBM_MAX_COORDINATE, "direction", error));
    *light = made;
    return WBM_OK;
}

wbm_light wbm_light_place(const wbm_light *light, const wbm_transform *transform) {
    wbm_light placed = *light;
    placed.position = wbm_transform_point(transform, light->position);
    placed.direction = wbm_unit_or(wbm_transform_direction(transform, light->direction), light->direction);
    return placed;
}

uint64_t wbm_light_hash(uint64_t hash, const wbm_light *light) {
    hash = wbm_hash_vec3(hash, (wbm_vec3){light->color.r, light->color.g, light->color.b});
    hash = wbm_hash_vec3(hash, (wbm_vec3){light->intensity, light->range, light->angle});
    return wbm_hash_vec3(wbm_hash_vec3(hash, light->position), light->direction);
}
