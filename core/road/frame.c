#include "road/frame.h"

#include "base/hash.h"

wbm_frame wbm_frame_make(wbm_vec3 centre, wbm_xz direction, double grade, double bank) {
    const double run = 1 / sqrt(1 + grade * grade), rise = grade * run;
    const wbm_vec3 up = {-direction.x * rise, run, -direction.z * rise}, right = {-direction.z, 0, direction.x};
    wbm_frame frame = {centre, {direction.x * run, rise, direction.z * run}, up, right};
    if (bank == 0) return frame;
    const wbm_sincos tilt = wbm_sincos_of_degrees(bank);
    frame.up = wbm_along(wbm_scale(up, tilt.cos), right, tilt.sin);
    frame.right = wbm_along(wbm_scale(right, tilt.cos), up, -tilt.sin);
    return frame;
}

uint64_t wbm_frame_hash(uint64_t hash, const wbm_frame *frame) {
    hash = wbm_hash_vec3(wbm_hash_vec3(hash, frame->centre), frame->forward);
    hash = wbm_hash_vec3(wbm_hash_vec3(hash, frame->up), frame->right);
    return wbm_hash_double(wbm_hash_double(hash, frame->squeeze[0]), frame->squeeze[1]);
}
