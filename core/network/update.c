/* Runs the stages of an update in order, and has the first: the proxies of the edited roads. */
#include "network/update.h"

#include "network/rules/assignment.h"
#include "registry/context.h"

wbm_network wbm_network_copy(const wbm_network *network) {
    return (wbm_network){.roads = wbm_table_copy(&network->roads),
                         .proxies = wbm_table_copy(&network->proxies),
                         .contacts = wbm_table_copy(&network->contacts),
                         .nodes = wbm_table_copy(&network->nodes),
                         .junctions = wbm_table_copy(&network->junctions),
                         .identities = wbm_table_copy(&network->identities),
                         .assignments = wbm_assignments_copy(&network->assignments),
                         .style = wbm_hold(network->style),
                         .plain_style = wbm_hold(network->plain_style),
                         .world = network->world,
                         .junction_count = network->junction_count,
                         .signal_count = network->signal_count,
                         .metres = network->metres,
                         .widest_node = network->widest_node};
}

void wbm_network_free(wbm_network *network) {
    for (size_t i = 0; i < WBM_COUNT_OF(network->search_graphs); i++) wbm_drop(atomic_load(&network->search_graphs[i]));
    wbm_table_free(&network->roads);
    wbm_table_free(&network->proxies);
    wbm_table_free(&network->contacts);
    wbm_table_free(&network->nodes);
    wbm_table_free(&network->junctions);
    wbm_table_free(&network->identities);
    wbm_assignments_free(&network->assignments);
    wbm_drop(network->style);
    wbm_drop(network->plain_style);
    *network = (wbm_network){0};
}

wbm_road_work *wbm_update_road(wbm_update *update, wbm_road id) {
    wbm_road_work *road = wbm_map_get(&update->by_id, id.id);
    if (road) return road;
    road = WBM_ARENA_NEW(&update->arena, wbm_road_work, 1);
    road->id = id;
    const void **held = wbm_arena_slots(&update->arena, 1);
    *held = road->old = wbm_hold(wbm_table_get(&update->network->roads, id.id));
    if (road->old) {
        road->aligned = road->old->aligned;
        road->incidences.count = road->incidences.capacity = road->old->count;
        road->incidences.items = wbm_arena_copy(&update->arena, road->old->incidences, road->incidences.count,
                                                sizeof(wbm_planned_incidence));
    }
    wbm_arena_require(&update->arena, wbm_map_put(&update->by_id, update->allocator, id.id, road));
    WBM_APPEND(&update->arena, &update->roads, road);
    return road;
}

void wbm_update_put(wbm_update *update, wbm_table *table, uint64_t key, const void *object) {
    wbm_arena_require(&update->arena, wbm_table_add(table, update->allocator, key, object));
}

void wbm_update_take(wbm_update *update, wbm_table *table, uint64_t key, const void *object) {
    wbm_arena_require(&update->arena, wbm_table_remove(table, update->allocator, key, object));
}

wbm_status wbm_update_in_parallel(const wbm_update *update, size_t count,
                                  wbm_status (*each)(void *user, size_t index, wbm_error *error), void *user,
                                  wbm_error *error) {
    return wbm_pool_for(update->edit->world.context->pool, count, each, user, error);
}

typedef struct proxy_job {
    const wbm_network_edit *edit;
    const void **aligned;
} proxy_job;

static wbm_status lay_road(void *user, size_t index, wbm_error *error) {
    const proxy_job *work = user;
    const wbm_road_change *change = &work->edit->changes[index];
    const wbm_aligned_road *aligned = NULL;
    if (change->alignment)
        WBM_TRY(wbm_aligned_road_create(work->edit->world.context, change->road, change->identity, change->alignment,
                                        &aligned, error));
    work->aligned[index] = aligned;
    return WBM_OK;
}

static void move_proxies(wbm_update *update, const wbm_aligned_road *road, bool adds) {
    if (!road) return;
    wbm_network *network = update->network;
    for (size_t i = 0; i < road->proxies.count; i++) {
        const wbm_located *proxy = &road->proxies.items[i]->located;
        wbm_arena_require(&update->arena,
                          (adds ? wbm_grid_add : wbm_grid_remove)(&network->proxies, update->allocator, proxy));
        update->edit->tell(update->edit->user, proxy->area);
    }
    network->metres += adds ? wbm_aligned_length(road) : -wbm_aligned_length(road);
}

static wbm_status update_proxies(wbm_update *update, wbm_error *error) {
    const wbm_network_edit *edit = update->edit;
    proxy_job work = {edit, wbm_arena_slots(&update->arena, edit->change_count)};
    WBM_TRY(wbm_update_in_parallel(update, edit->change_count, lay_road, &work, error));
    for (size_t i = 0; i < edit->change_count; i++) {
        wbm_road_work *road = wbm_update_road(update, edit->changes[i].road);
        move_proxies(update, road->aligned, false);
        road->aligned = work.aligned[i];
        road->is_edited = road->is_stale = true;
        move_proxies(update, road->aligned, true);
    }
    return WBM_OK;
}

static wbm_status run_stages(void *user, wbm_error *error) {
    wbm_update *update = user;
    WBM_TRY(update_proxies(update, error));
    WBM_TRY(wbm_update_contacts(update, error));
    WBM_TRY(wbm_update_nodes(update, error));
    wbm_update_roads(update);
    return WBM_OK;
}

wbm_status wbm_network_update(wbm_network *network, const wbm_network_edit *edit, wbm_error *error) {
    const wbm_allocator *allocator = edit->world.context->allocator;
    network->world = edit->world;
    wbm_update update = {.network = network, .edit = edit, .allocator = allocator, .arena.allocator = allocator};
    const wbm_status status = wbm_arena_run(&update.arena, run_stages, &update, error);
    wbm_map_free(&update.by_id, allocator);
    wbm_arena_free(&update.arena);
    return status;
}
