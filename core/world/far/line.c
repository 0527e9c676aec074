/* Lays a far line's stations, and thins them out by the method of Douglas and Peucker. */
#include "world/far/line.h"

#include "base/assert.h"

static wbm_far_station station_between(const wbm_proxy_point *a, const wbm_proxy_point *b, double t, size_t proxy) {
    return (wbm_far_station){wbm_lerp(a->s, b->s, t),
                             wbm_between(wbm_xz_at(a->place, a->height), wbm_xz_at(b->place, b->height), t),
                             {wbm_lerp(a->right.x, b->right.x, t), wbm_lerp(a->right.z, b->right.z, t)},
                             wbm_lerp(a->tilt, b->tilt, t),
                             {wbm_lerp(a->edges[0], b->edges[0], t), wbm_lerp(a->edges[1], b->edges[1], t)},
                             .proxy = (uint32_t)proxy};
}

/* All but its last, with which the next proxy starts. */
static void add_stations(wbm_far_line *line, size_t index) {
    const wbm_proxy *proxy = line->road->proxies.items[index];
    for (const wbm_proxy_point *point = proxy->points; point + 1 < proxy->points + proxy->count; point++) {
        const size_t steps = (size_t)ceil((point[1].s - point->s) / WBM_FAR_STEP);
        WBM_ARENA_RESERVE(line->arena, &line->stations, steps);
        for (size_t k = 0; k < steps; k++)
            line->stations.items[line->stations.count++] =
                station_between(point, point + 1, (double)k / (double)steps, index);
    }
}

wbm_status wbm_far_line_lay(wbm_far_line *line, wbm_far_run run, wbm_error *error) {
    const size_t end = run.end + (run.end < run.road->proxies.count);
    line->road = run.road;
    line->stations.count = 0;
    for (size_t index = run.first - (run.first > 0); index < end; index++) {
        if (index == run.first) line->first = line->stations.count;
        add_stations(line, index);
        if (index < run.end) line->last = line->stations.count;
    }
    const wbm_proxy *proxy = run.road->proxies.items[end - 1];
    const wbm_proxy_point *last = &proxy->points[proxy->count - 1];
    WBM_APPEND(line->arena, &line->stations, station_between(last, last, 0, end));
    WBM_ASSERT(line->first < line->last && line->last < line->stations.count);
    wbm_far_line_fit_nodes(line);
    return line->snapshot->land.landscape.terrain ? wbm_far_line_find_supports(line, error) : WBM_OK;
}

/* The station between two that strays furthest past the tolerance, or NULL if none does. */
static wbm_far_station *worst_between(wbm_far_station *first, const wbm_far_station *last, wbm_far_tolerance allowed) {
    const wbm_vec3 starts[2] = {wbm_far_edge(first, 0), wbm_far_edge(first, 1)};
    const wbm_vec3 steps[2] = {wbm_sub(wbm_far_edge(last, 0), starts[0]), wbm_sub(wbm_far_edge(last, 1), starts[1])};
    const double per_metre = 1 / (last->s - first->s), aside = 1 / (allowed.aside * allowed.aside);
    const double above = 1 / (allowed.above * allowed.above), below = 1 / (allowed.below * allowed.below);
    wbm_far_station *worst = NULL;
    double most = 1;
    for (wbm_far_station *station = first + 1; station < last; station++) {
        for (int side = 0; side < 2; side++) {
            const wbm_vec3 chord = wbm_along(starts[side], steps[side], (station->s - first->s) * per_metre);
            const wbm_vec3 off = wbm_sub(chord, wbm_far_edge(station, side));
            const double excess =
                wbm_max((off.x * off.x + off.z * off.z) * aside, off.y * off.y * (off.y > 0 ? above : below));
            if (excess <= most) continue;
            most = excess;
            worst = station;
        }
    }
    return worst;
}

void wbm_far_simplify(wbm_far_station *first, wbm_far_station *last, wbm_far_tolerance tolerance) {
    first->is_kept = last->is_kept = true;
    while (first < last) {
        wbm_far_station *end = first + 1;
        while (!end->is_kept) end++;
        wbm_far_station *worst = worst_between(first, end, tolerance);
        if (worst)
            worst->is_kept = true;
        else
            first = end;
    }
}
