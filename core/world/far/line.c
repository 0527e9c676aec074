/* Lays a far line's stations, and thins them out by the method of Douglas and Peucker. */
#include "world/far/line.h"

#include "base/assert.h"

typedef struct run_search {
    wbm_arena *arena;
    wbm_area area;
    wbm_far_runs runs;
} run_search;

static bool touches(const run_search *search, const wbm_aligned_road *road, size_t proxy) {
    return proxy < road->proxies.count && wbm_areas_touch(road->proxies.items[proxy]->located.area, search->area);
}

/* A road's proxies are equally long. */
static size_t index_of(const wbm_proxy *proxy) {
    const wbm_aligned_road *road = proxy->road;
    const size_t index =
        (size_t)wbm_nearest_whole(proxy->points->s / wbm_aligned_length(road) * (double)road->proxies.count);
    WBM_ASSERT(road->proxies.items[index] == proxy);
    return index;
}

static bool start_run(void *user, void *object) {
    run_search *search = user;
    const wbm_proxy *proxy = object;
    wbm_far_run run = {proxy->road, index_of(proxy)};
    if (run.first > 0 && touches(search, run.road, run.first - 1)) return true;
    for (run.end = run.first + 1; touches(search, run.road, run.end);) run.end++;
    WBM_APPEND(search->arena, &search->runs, run);
    return true;
}

static int compare_runs(const void *first, const void *second) {
    const wbm_far_run *a = first, *b = second;
    return a->road != b->road ? wbm_compare_roads(a->road, b->road) : WBM_COMPARE(a->first, b->first);
}

wbm_far_runs wbm_far_runs_in(wbm_arena *arena, const wbm_snapshot *snapshot, wbm_area area, size_t group) {
    run_search search = {arena, area};
    wbm_grid_visit(&snapshot->network.proxies, area, start_run, &search);
    wbm_far_run *runs = search.runs.items;
    wbm_sort(runs, search.runs.count, sizeof *runs, compare_runs);
    size_t count = 0;
    for (size_t i = 0; i < search.runs.count; i++) {
        wbm_far_run run = runs[i];
        run.first -= run.first % group;
        run.end += (group - run.end % group) % group;
        if (run.end > run.road->proxies.count) run.end = run.road->proxies.count;
        if (count && runs[count - 1].road == run.road && runs[count - 1].end >= run.first)
            runs[count - 1].end = run.end;
        else
            runs[count++] = run;
    }
    search.runs.count = count;
    return search.runs;
}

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
