/* The camera's axes, and the way between the world and its picture. */
#include "base/error.h"
#include "base/maths/vector.h"
#include "wayberm/scene.h"

#define MIN_FOV 1.0
#define MAX_FOV 170.0
#define NORTH ((wbm_vec3){0, 0, -1})
/* The sine of the angle within which `up` is too near the line of sight to say which way is right. */
#define PARALLEL 1e-6

wbm_status wbm_camera_check(const wbm_camera *camera, wbm_error *error) {
    WBM_TRY(wbm_check_vec3(camera->position, 2 * WBM_MAX_COORDINATE, "position", error));
    WBM_TRY(wbm_check_vec3(camera->target, 2 * WBM_MAX_COORDINATE, "target", error));
    WBM_TRY(wbm_check_vec3(camera->up, WBM_MAX_COORDINATE, "up", error));
    return wbm_check_range(wbm_nonzero_or(camera->fov, WBM_DEFAULT_FOV), MIN_FOV, MAX_FOV, "fov", error);
}

wbm_transform wbm_camera_pose(const wbm_camera *camera) {
    const wbm_vec3 forward = wbm_unit_or(wbm_sub(camera->target, camera->position), NORTH);
    wbm_vec3 right = wbm_cross(forward, wbm_unit_or(camera->up, WBM_UP));
    if (wbm_length(right) < PARALLEL) right = wbm_cross(forward, fabs(forward.y) > 0.5 ? NORTH : WBM_UP);
    right = wbm_unit_or(right, (wbm_vec3){1, 0, 0});
    return (wbm_transform){right, wbm_cross(right, forward), wbm_scale(forward, -1), camera->position};
}

/* Half the picture's height, one metre in front of the camera. */
static double half_height(const wbm_camera *camera) {
    return wbm_tan(wbm_radians(wbm_nonzero_or(camera->fov, WBM_DEFAULT_FOV) / 2));
}

wbm_vec3 wbm_camera_ray(const wbm_camera *camera, int width, int height, wbm_pixel pixel) {
    const wbm_transform pose = wbm_camera_pose(camera);
    const double step = 2 * half_height(camera) / height;
    const wbm_vec3 seen = {(pixel.x - width / 2.0) * step, (height / 2.0 - pixel.y) * step, -1};
    return wbm_unit_or(wbm_transform_direction(&pose, seen), NORTH);
}

bool wbm_camera_project(const wbm_camera *camera, int width, int height, wbm_vec3 position, wbm_pixel *pixel) {
    const wbm_transform pose = wbm_camera_pose(camera);
    const wbm_vec3 offset = wbm_sub(position, camera->position);
    const double depth = -wbm_dot(offset, pose.z);
    if (!(depth > 0)) return false;
    const double scale = height / (2 * half_height(camera) * depth);
    *pixel = (wbm_pixel){width / 2.0 + wbm_dot(offset, pose.x) * scale, height / 2.0 - wbm_dot(offset, pose.y) * scale};
    return true;
}

bool wbm_camera_equal(const wbm_camera *a, const wbm_camera *b) {
    return wbm_vec3_equal(a->position, b->position) && wbm_vec3_equal(a->target, b->target) &&
           wbm_vec3_equal(a->up, b->up) && a->fov == b->fov;
}
