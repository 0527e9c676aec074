#include "window/fly.h"

#include "space.h"

#define DRAG_DEGREES 0.2 /* For each unit that the pointer moves. */
#define TURN_DEGREES_PER_SECOND 70.0
#define MAX_PITCH 89.0
/* The share of the way to the target that a second of flying, and a notch of the wheel, each cover. */
#define SPEED_SHARE 0.5
#define NOTCH_SHARE 0.18
#define MIN_SPEED 4.0
#define HASTE 5.0
#define MIN_DISTANCE 2.0
#define MAX_DISTANCE 20000.0

static double axis(const input *controls, const char *more, const char *less) {
    return (double)input_is_down(controls, more) - input_is_down(controls, less);
}

static bool turn(wbm_camera *camera, const input *controls, bool arrows, double seconds) {
    const bool orbits = input_is_down(controls, "mouse1");
    const double drag = orbits || input_is_down(controls, "mouse2") ? DRAG_DEGREES : 0;
    const double keyed = arrows ? TURN_DEGREES_PER_SECOND * seconds : 0;
    const double left = keyed * axis(controls, "left", "right") - drag * controls->pointer_moved.x;
    const double up = keyed * axis(controls, "up", "down") - drag * controls->pointer_moved.y;
    if (left == 0 && up == 0) return false;

    const wbm_transform pose = wbm_camera_pose(camera);
    const double yaw = atan2(pose.x.x, pose.x.z) / DEGREE, pitch = asin(within(-pose.z.y, -1, 1)) / DEGREE;
    const wbm_vec3 forward = direction_of(yaw + left, within(pitch + up, -MAX_PITCH, MAX_PITCH));
    const double distance = fmax(distance_to(camera->position, camera->target), MIN_DISTANCE);
    if (orbits) camera->position = moved(camera->target, forward, -distance);
    camera->target = moved(camera->position, forward, distance);
    camera->up = (wbm_vec3){0};
    return true;
}

static bool travel(wbm_camera *camera, const input *controls, double seconds) {
    const wbm_transform pose = wbm_camera_pose(camera);
    wbm_vec3 way = {0, axis(controls, "e", "q"), 0};
    way = moved(moved(way, pose.x, axis(controls, "d", "a")), pose.z, axis(controls, "s", "w"));
    if (along(way, way) == 0 && controls->wheel == 0) return false;

    const double distance = distance_to(camera->position, camera->target);
    const double speed = fmax(MIN_SPEED, SPEED_SHARE * distance) * (input_is_down(controls, "shift") ? HASTE : 1);
    const double wanted = distance * pow(1 - NOTCH_SHARE, controls->wheel);
    /* Where the wheel can bring the target no nearer, it pushes it ahead. */
    camera->position =
        moved(moved(camera->position, way, speed * seconds), pose.z, fmin(wanted, MAX_DISTANCE) - distance);
    camera->target = moved(camera->position, pose.z, -within(wanted, MIN_DISTANCE, MAX_DISTANCE));
    return true;
}

bool fly(wbm_camera *camera, const input *controls, bool arrows, double seconds) {
    wbm_camera next = *camera;
    const bool turned = turn(&next, controls, arrows, seconds), travelled = travel(&next, controls, seconds);
    if (wbm_camera_check(&next, NULL) == WBM_OK) *camera = next;
    return turned || travelled;
}
