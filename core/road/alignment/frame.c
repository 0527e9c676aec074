#include "road/alignment/frame.h"

#include "base/hash.h"

/* A squeezed edge runs up to about this many times faster across the road than along it, which thins its triangles. */
#define GATHERING 8.0
#define TIGHTEST_SQUEEZE 0.9999

wbm_road_frame wbm_frame_make(wbm_vec3 centre, wbm_xz direction, double grade, double bank) {
    const double run = 1 / sqrt(1 + grade * grade), rise = grade * run;
    const wbm_vec3 right = {-direction.z, 0, direction.x};
    wbm_road_frame frame = {centre, {direction.x * run, rise, direction.z * run}, WBM_UP, right};
    if (bank == 0) return frame;
    const wbm_sincos tilt = wbm_sincos_of_degrees(bank);
    frame.up = wbm_along(wbm_scale(WBM_UP, tilt.cos), right, tilt.sin);
    frame.right = wbm_along(wbm_scale(right, tilt.cos), wbm_cross(right, frame.forward), -tilt.sin);
    return frame;
}

void wbm_station_coarsen(wbm_station *station) {
    for (int side = 0; side < 2; side++) {
        const double squeeze = wbm_clamp(station->frame.squeeze[side], 0, TIGHTEST_SQUEEZE);
        station->blend.coarsening[side] = GATHERING * squeeze / (1 - squeeze);
    }
}

uint64_t wbm_frame_hash(uint64_t hash, const wbm_road_frame *frame) {
    hash = wbm_hash_vec3(wbm_hash_vec3(hash, frame->centre), frame->forward);
    hash = wbm_hash_vec3(wbm_hash_vec3(hash, frame->up), frame->right);
    return wbm_hash_double(wbm_hash_double(hash, frame->squeeze[0]), frame->squeeze[1]);
}
