#include "io/json/listing.h"

#include "base/error.h"
#include "lanes/rules/restrictions.h"
#include "world/query/lane_queries.h"

/* A snapshot's call must not be left by an arena's jump, so it is made twice: to count, and to fill. */
typedef struct lane_sink {
    wbm_lane_list lanes;
    const wbm_network_listing *only_of; /* May be NULL. */
} lane_sink;

typedef struct lister {
    wbm_network_listing *listing;
    wbm_area area;
} lister;

typedef struct ban_search {
    const wbm_network_listing *listing;
    wbm_arena *arena;
    wbm_lane_list path;
    void (*visit)(void *user, const wbm_lane_list *lanes);
    void *user;
} ban_search;

static void take_lane(void *user, const wbm_lane *lane) {
    lane_sink *sink = user;
    if (sink->only_of && !wbm_is_listed(sink->only_of, lane)) return;
    if (sink->lanes.items) sink->lanes.items[sink->lanes.count] = lane;
    sink->lanes.count++;
}

static void make_room(wbm_arena *arena, lane_sink *sink) {
    sink->lanes = (wbm_lane_list){wbm_arena_alloc(arena, sink->lanes.count + 1, sizeof *sink->lanes.items)};
}

wbm_lane_list wbm_listed_next_lanes(const wbm_network_listing *listing, wbm_arena *arena, const wbm_lane *lane) {
    lane_sink sink = {.only_of = listing};
    wbm_arena_require(arena, wbm_snapshot_visit_next_lanes(listing->snapshot, lane, take_lane, &sink, NULL) == WBM_OK);
    make_room(arena, &sink);
    wbm_arena_require(arena, wbm_snapshot_visit_next_lanes(listing->snapshot, lane, take_lane, &sink, NULL) == WBM_OK);
    return sink.lanes;
}

/* False if it was there already. */
static bool enrol(wbm_network_listing *listing, const void *member) {
    if (wbm_is_listed(listing, member)) return false;
    wbm_arena_require(&listing->arena,
                      wbm_map_put(&listing->members, listing->arena.allocator, (uintptr_t)member, listing));
    return true;
}

static void add_road(wbm_network_listing *listing, wbm_road road) {
    const wbm_aligned_road *aligned = wbm_aligned_road_of(listing->snapshot, road);
    if (enrol(listing, aligned)) WBM_APPEND(&listing->arena, &listing->roads, aligned);
}

static void add_junction(wbm_network_listing *listing, const wbm_road_node *node) {
    if (node->kind != WBM_NODE_JUNCTION || !enrol(listing, node)) return;
    WBM_APPEND(&listing->arena, &listing->junctions, node);
    for (size_t i = 0; i < node->arms.count; i++) add_road(listing, node->arms.items[i].road);
}

static void add_lane(wbm_network_listing *listing, const wbm_lane *lane) {
    if (!enrol(listing, lane)) return;
    WBM_APPEND(&listing->arena, &listing->lanes, lane);
    if (lane->lane_section) {
        add_road(listing, lane->ends->road);
    } else {
        add_junction(listing, lane->set->node);
    }
}

static bool passes_through(const wbm_aligned_road *road, wbm_area area) {
    for (size_t i = 0; wbm_areas_touch(road->area, area) && i < road->proxies.count; i++) {
        if (wbm_areas_touch(road->proxies.items[i]->located.area, area)) return true;
    }
    return false;
}

/* A junction of roads with no lanes has no lane to bring it in. */
static void add_junctions_of(wbm_network_listing *listing, const wbm_aligned_road *road, wbm_area area) {
    const wbm_built_road *built =
        wbm_required(&listing->arena, wbm_network_built_road(listing->world.network, road->id));
    for (size_t i = 0; i < built->incidences.count; i++) {
        const wbm_road_node *node = built->incidences.items[i].node;
        if (wbm_areas_touch(node->located.area, area)) add_junction(listing, node);
    }
}

static int compare_roads(const void *first, const void *second) {
    const wbm_aligned_road *a = *(const wbm_aligned_road *const *)first, *b = *(const wbm_aligned_road *const *)second;
    const int by_name = strcmp(wbm_aligned_desc(a)->name, wbm_aligned_desc(b)->name);
    return by_name ? by_name : WBM_COMPARE(a->identity, b->identity);
}

static int compare_junctions(const void *first, const void *second) {
    const wbm_road_node *a = *(const wbm_road_node *const *)first, *b = *(const wbm_road_node *const *)second;
    return WBM_COMPARE(a->identity, b->identity);
}

static wbm_status list_all(void *user, wbm_error *error) {
    const lister *work = user;
    wbm_network_listing *listing = work->listing;
    wbm_lane_kinds kinds = {0};
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&listing->world.network->roads, &cursor));) {
        const wbm_aligned_road *road = ((const wbm_planned_road *)entry->object)->aligned;
        if (!passes_through(road, work->area)) continue;
        add_road(listing, road->id);
        add_junctions_of(listing, road, work->area);
    }
    for (size_t i = 0; i < listing->roads.count; i++)
        wbm_add_lane_kinds(&listing->arena, &kinds, listing->roads.items[i]);
    for (size_t i = 0; i < kinds.count; i++) {
        lane_sink sink = {0};
        WBM_TRY(wbm_snapshot_visit_lanes(listing->snapshot, &work->area, kinds.items[i], take_lane, &sink, error));
        make_room(&listing->arena, &sink);
        WBM_TRY(wbm_snapshot_visit_lanes(listing->snapshot, &work->area, kinds.items[i], take_lane, &sink, error));
        for (size_t k = 0; k < sink.lanes.count; k++) add_lane(listing, sink.lanes.items[k]);
    }
    wbm_sort((void *)listing->roads.items, listing->roads.count, sizeof(void *), compare_roads);
    wbm_sort((void *)listing->junctions.items, listing->junctions.count, sizeof(void *), compare_junctions);
    return WBM_OK;
}

wbm_status wbm_list_network(wbm_network_listing *listing, const wbm_snapshot *snapshot, wbm_area area,
                            wbm_error *error) {
    *listing = (wbm_network_listing){
        snapshot, wbm_lane_world_of(snapshot), {wbm_context_allocator(wbm_snapshot_context(snapshot))}};
    return wbm_arena_run(&listing->arena, list_all, &(lister){listing, area}, error);
}

void wbm_network_listing_free(wbm_network_listing *listing) {
    wbm_map_free(&listing->members, listing->arena.allocator);
    wbm_arena_free(&listing->arena);
}

static bool is_on_path(const ban_search *search, const wbm_lane *lane) {
    for (size_t i = 0; i < search->path.count; i++) {
        if (search->path.items[i] == lane) return true;
    }
    return false;
}

/* Depth first, for as long as the first lane makes a difference to what binds the driver. `without_first` is what would
 * bind one who had started a lane later. */
static void follow(ban_search *search, const wbm_lane *lane, const wbm_pending *pending,
                   const wbm_pending *without_first) {
    if (is_on_path(search, lane) || (search->path.count && !wbm_lane_restricted(search->arena, &without_first, lane)))
        return;
    WBM_APPEND(search->arena, &search->path, lane);
    if (!wbm_lane_restricted(search->arena, &pending, lane)) {
        search->visit(search->user, &search->path);
    } else if (!wbm_is_same_pending(pending, without_first)) {
        const wbm_lane_list next = wbm_listed_next_lanes(search->listing, search->arena, lane);
        for (size_t i = 0; i < next.count; i++) follow(search, next.items[i], pending, without_first);
    }
    search->path.count--;
}

void wbm_visit_banned_sequences(const wbm_network_listing *listing, wbm_arena *arena, const wbm_lane *first,
                                void (*visit)(void *user, const wbm_lane_list *lanes), void *user) {
    follow(&(ban_search){listing, arena, {0}, visit, user}, first, NULL, NULL);
}
