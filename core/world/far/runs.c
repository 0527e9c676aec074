/* Finds the lengths of road in an area. The grid of proxies serves a small area. In a large one it is quicker to ask
 * each road, and to step over as many of its proxies as its distance rules out. */
#include "base/assert.h"
#include "world/far/line.h"

/* Looking into a cell of the grid costs about as much as asking so many roads. */
#define ROADS_PER_CELL 2.0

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

/* Gives its end. */
static size_t add_run(run_search *search, const wbm_aligned_road *road, size_t first) {
    wbm_far_run run = {road, first, first + 1};
    while (touches(search, road, run.end)) run.end++;
    WBM_APPEND(search->arena, &search->runs, run);
    return run.end;
}

static bool start_run(void *search, void *object) {
    const wbm_proxy *proxy = object;
    const size_t index = index_of(proxy);
    if (index == 0 || !touches(search, proxy->road, index - 1)) add_run(search, proxy->road, index);
    return true;
}

/* No proxy's area reaches further from its centreline. */
static double breadth_of(const wbm_aligned_road *road) {
    const wbm_zones *zones = &road->alignment->zones;
    double side = 0;
    for (const wbm_zone *zone = zones->items; zone < zones->items + zones->count; zone++)
        side = wbm_max(side, wbm_max(zone->morph->reach.side[0], zone->morph->reach.side[1]));
    return side + wbm_proxy_reach(2 * side);
}

static void search_road(run_search *search, const wbm_aligned_road *road) {
    const wbm_area near = wbm_area_grown(search->area, breadth_of(road));
    const double per_metre = (double)road->proxies.count / wbm_aligned_length(road);
    for (size_t i = 0; i < road->proxies.count;) {
        const wbm_xz start = road->proxies.items[i]->points->place;
        const double away =
            wbm_max(wbm_max(near.x0 - start.x, start.x - near.x1), wbm_max(near.z0 - start.z, start.z - near.z1));
        i = touches(search, road, i) ? add_run(search, road, i) : i + (size_t)wbm_max(away * per_metre - 1, 1);
    }
}

static void find_runs(run_search *search, const wbm_network *network) {
    const wbm_area area = search->area;
    const double cells = (area.x1 - area.x0) * (area.z1 - area.z0) / (WBM_GRID_CELL * WBM_GRID_CELL);
    if (cells * ROADS_PER_CELL < (double)network->roads.count) {
        wbm_grid_visit(&network->proxies, area, start_run, search);
        return;
    }
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&network->roads, &cursor));) {
        const wbm_aligned_road *road = ((const wbm_planned_road *)entry->object)->aligned;
        if (wbm_areas_touch(road->area, area)) search_road(search, road);
    }
}

static int compare_runs(const void *first, const void *second) {
    const wbm_far_run *a = first, *b = second;
    return a->road != b->road ? wbm_compare_roads(a->road, b->road) : WBM_COMPARE(a->first, b->first);
}

wbm_far_runs wbm_far_runs_in(wbm_arena *arena, const wbm_snapshot *snapshot, wbm_area area, size_t group) {
    run_search search = {arena, area};
    find_runs(&search, &snapshot->network);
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
