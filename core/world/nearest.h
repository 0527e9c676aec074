/* Searching outward from a position for the nearest centreline, or for the nearest of what lies along one. */
#pragma once

#include "world/snapshot.h"

/* Seen from above if the position has no height. */
static inline double wbm_distance_from(wbm_position position, wbm_vec3 point) {
    return wbm_distance((wbm_vec3){position.x, wbm_or(position.y, point.y), position.z}, point);
}

/* Offers `visit` the tracks of ever larger squares, each once, until no other can lie within `*distance`, which `visit`
 * lowers as it finds things. It stops, and is false, when `visit` is. */
bool wbm_visit_tracks_outward(const wbm_snapshot *snapshot, wbm_xz place, const double *distance,
                              bool (*visit)(void *user, const wbm_track *track), void *user);

/* The `s` of the point of a track's centreline that is nearest. */
double wbm_track_nearest(const wbm_track *track, wbm_position position);
