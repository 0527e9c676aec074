/* Searching outward from a position for the nearest centreline, or for the nearest of what lies along one. */
#pragma once

#include "network/network.h"
#include "wayberm/query.h"

/* Seen from above if the position has no height. */
static inline double wbm_distance_from(wbm_position position, wbm_vec3 point) {
    return wbm_distance((wbm_vec3){position.x, wbm_or(position.y, point.y), position.z}, point);
}

/* Offers `visit` the proxies of ever larger squares, each once, until no other can lie within `*distance`, which
 * `visit` lowers as it finds things. It stops, and is false, when `visit` is. */
bool wbm_visit_proxies_outward(const wbm_network *network, wbm_xz place, const double *distance,
                               bool (*visit)(void *user, const wbm_proxy *proxy), void *user);

/* The `s` of the point of a proxy's centreline that is nearest. */
double wbm_proxy_nearest(const wbm_proxy *proxy, wbm_position position);

/* The same along a whole road. */
double wbm_aligned_nearest(const wbm_aligned_road *road, wbm_position position);

/* As wbm_snapshot_nearest. */
wbm_status wbm_network_nearest(const wbm_network *network, wbm_road road, wbm_position position, wbm_nearest *nearest,
                               wbm_error *error);
