#include "base/maths/vector.h"

wbm_transform wbm_transform_make(wbm_vec3 position, wbm_vec3 rotation, wbm_vec3 scale) {
    const wbm_sincos roll = wbm_sincos_of_degrees(rotation.x);
    const wbm_sincos yaw = wbm_sincos_of_degrees(rotation.y);
    const wbm_sincos pitch = wbm_sincos_of_degrees(rotation.z);
    const wbm_vec3 forward = {pitch.cos * yaw.cos, pitch.sin, -pitch.cos * yaw.sin};
    const wbm_vec3 up = {-pitch.sin * yaw.cos, pitch.cos, pitch.sin * yaw.sin};
    const wbm_vec3 right = {yaw.sin, 0, yaw.cos};
    return (wbm_transform){
        .x = wbm_scale(forward, scale.x),
        .y = wbm_scale(wbm_along(wbm_scale(up, roll.cos), right, roll.sin), scale.y),
        .z = wbm_scale(wbm_along(wbm_scale(right, roll.cos), up, -roll.sin), scale.z),
        .position = position,
    };
}

wbm_vec3 wbm_rotation_towards(wbm_vec3 forward, wbm_vec3 up) {
    wbm_vec3 rotation = {
        .y = wbm_degrees(wbm_atan2(-forward.z, forward.x)),
        .z = wbm_degrees(wbm_atan2(forward.y, wbm_xz_length(wbm_xz_of(forward)))),
    };
    const wbm_transform level = wbm_transform_make((wbm_vec3){0}, rotation, (wbm_vec3){1, 1, 1});
    const double across = wbm_dot(up, level.z), above = wbm_dot(up, level.y);
    /* An `up` along `forward` says nothing of the roll. */
    if (fabs(across) + fabs(above) > 1e-12 * wbm_length(up)) rotation.x = wbm_degrees(wbm_atan2(across, above));
    return rotation;
}

wbm_transform wbm_transform_compose(const wbm_transform *outer, const wbm_transform *inner) {
    return (wbm_transform){wbm_transform_direction(outer, inner->x), wbm_transform_direction(outer, inner->y),
                           wbm_transform_direction(outer, inner->z), wbm_transform_point(outer, inner->position)};
}

wbm_bounds wbm_transform_bounds(const wbm_transform *t, wbm_bounds bounds) {
    const wbm_vec3 middle = wbm_transform_point(t, wbm_between(bounds.low, bounds.high, 0.5));
    const wbm_vec3 half = wbm_scale(wbm_sub(bounds.high, bounds.low), 0.5);
    const wbm_vec3 reach = {
        fabs(t->x.x) * half.x + fabs(t->y.x) * half.y + fabs(t->z.x) * half.z,
        fabs(t->x.y) * half.x + fabs(t->y.y) * half.y + fabs(t->z.y) * half.z,
        fabs(t->x.z) * half.x + fabs(t->y.z) * half.y + fabs(t->z.z) * half.z,
    };
    return (wbm_bounds){wbm_sub(middle, reach), wbm_add(middle, reach)};
}
