/* Lists all the nodes and links of one road, and works out on the workers those that are missing. */
#include "base/assert.h"
#include "base/error.h"
#include "network/road_reader.h"
#include "registry/context.h"

typedef struct road_job {
    const wbm_network *network;
    const wbm_planned_road *planned;
    wbm_built_road *road;
} road_job;

static void destroy_road(void *object) {
    wbm_built_road *road = object;
    wbm_drop(atomic_load(&road->lanes));
    wbm_arena_free(&road->arena);
    wbm_free(road->arena.allocator, road);
}

static wbm_status keep_node(void *user, size_t index, wbm_error *error) {
    const road_job *job = user;
    return wbm_network_node(job->network, job->planned->incidences[index].node) ? WBM_OK : wbm_fail_memory(error);
}

/* Waking the workers costs about as much as a few nodes do. */
static bool is_worth_sharing(const wbm_planned_road *road) {
    size_t missing = 0;
    for (size_t i = 0; i < road->count; i++)
        missing += !atomic_load_explicit(&((wbm_planned_node *)road->incidences[i].node)->kept, memory_order_relaxed);
    return missing > 3;
}

static wbm_status list_parts(void *user, wbm_error *error) {
    const road_job *job = user;
    const wbm_planned_road *planned = job->planned;
    wbm_built_road *road = job->road;
    if (is_worth_sharing(planned))
        WBM_TRY(wbm_pool_for(job->network->world.context->pool, planned->count, keep_node, user, error));
    road->incidences.items = WBM_ARENA_NEW(&road->arena, wbm_incidence, planned->count);
    road->links.items = WBM_ARENA_NEW(&road->arena, wbm_road_link, planned->count + 1);
    for (size_t gap = 0; gap <= planned->count; gap++) {
        const wbm_link *link = wbm_network_link(job->network, planned, gap);
        if (!link) return wbm_fail_memory(error);
        if (link->road.corridor) road->links.items[road->links.count++] = link->road;
        if (gap == planned->count) break;
        WBM_ASSERT(link->road.nodes[1] == wbm_network_node(job->network, planned->incidences[gap].node));
        road->incidences.items[road->incidences.count++] = (wbm_incidence){link->road.nodes[1], link->members[1]};
    }
    wbm_sort(road->links.items, road->links.count, sizeof(wbm_road_link), wbm_compare_doubles);
    return WBM_OK;
}

const wbm_built_road *wbm_network_built_road(const wbm_network *network, wbm_road road) {
    wbm_planned_road *planned = (wbm_planned_road *)wbm_network_road(network, road);
    wbm_built_road *made = atomic_load_explicit(&planned->built, memory_order_acquire);
    if (made) return made;
    made = WBM_NEW(planned->allocator, wbm_built_road);
    if (!made) return NULL;
    wbm_counted_init(&made->counted, destroy_road);
    made->arena.allocator = planned->allocator;
    made->planned = planned;
    made->aligned = planned->aligned;
    if (wbm_arena_run(&made->arena, list_parts, &(road_job){network, planned, made}, NULL) == WBM_OK)
        return wbm_publish(&planned->built, made);
    wbm_drop(made);
    return NULL;
}

wbm_station wbm_built_road_station(const wbm_built_road *road, double s) {
    /* All its links are kept, so this needs no network, and cannot fail. */
    wbm_road_reader reader = {NULL, road->planned, true};
    wbm_reader_seek(&reader, s);
    return wbm_reader_station(&reader);
}
