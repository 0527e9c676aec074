/* Lists a snapshot's junctions. A host may point into them, so they are kept. */
#include "base/error.h"
#include "world/snapshot.h"

typedef struct listing {
    const wbm_network *network;
    const void **nodes; /* Each is planned at first, and then worked out. */
} listing;

static wbm_status work_out(void *user, size_t index, wbm_error *error) {
    const listing *work = user;
    work->nodes[index] = wbm_network_node(work->network, work->nodes[index]);
    return work->nodes[index] ? WBM_OK : wbm_fail_memory(error);
}

static int compare_nodes(const void *a, const void *b) {
    const wbm_road_node *first = *(const void *const *)a, *second = *(const void *const *)b;
    return wbm_compare_node_places(first->position, first->id, second->position, second->id);
}

static wbm_junction_info info_of(const wbm_road_node *node) {
    return (wbm_junction_info){node->binding.junction, node->position, node->arms.items, node->arms.count};
}

wbm_status wbm_snapshot_visit_junctions(const wbm_snapshot *snapshot,
                                        void (*visit)(void *user, const wbm_junction_info *junction), void *user,
                                        wbm_error *error) {
    const wbm_network *network = &snapshot->network;
    const void **nodes = wbm_table_objects(&network->junctions, snapshot->context->allocator, NULL);
    if (!nodes) return wbm_fail_memory(error);
    const size_t count = network->junctions.count;
    const wbm_status status = wbm_pool_for(snapshot->context->pool, count, work_out, &(listing){network, nodes}, error);
    if (status == WBM_OK) wbm_sort((void *)nodes, count, sizeof *nodes, compare_nodes);
    for (size_t i = 0; status == WBM_OK && i < count; i++) {
        const wbm_junction_info info = info_of(nodes[i]);
        visit(user, &info);
    }
    wbm_free(snapshot->context->allocator, (void *)nodes);
    return status;
}

wbm_status wbm_snapshot_junction(const wbm_snapshot *snapshot, wbm_junction junction, wbm_junction_info *info,
                                 wbm_error *error) {
    const wbm_planned_node *planned = wbm_table_get(&snapshot->network.identities, junction.id);
    if (!planned || !planned->is_junction)
        return wbm_fail(error, WBM_ERROR_STALE, "", "the junction is gone, since its roads no longer meet");
    const wbm_road_node *node = wbm_network_node(&snapshot->network, planned);
    if (!node) return wbm_fail_memory(error);
    *info = info_of(node);
    return WBM_OK;
}
