/* A graph outlasts edits. An update replaces a road or a node with its whole set of lanes, and a road whenever one of
 * its nodes. A vertex's edges read only its own set, the node at which it ends, and that node's roads. So the vertices
 * of each set that is gone are removed, and those that end at any node of a road that is gone list their edges anew. */
#include "lanes/routing/search_graph.h"

#include "base/hash.h"

static void destroy_graph(void *object) {
    wbm_search_graph *graph = object;
    WBM_ARRAY_FREE(graph->allocator, &graph->vertices);
    WBM_ARRAY_FREE(graph->allocator, &graph->edges);
    wbm_free(graph->allocator, graph->numbers);
    wbm_free(graph->allocator, graph);
}

void wbm_search_graph_return(const wbm_network *network, wbm_search_graph *graph) {
    _Atomic(void *) *slots = ((wbm_network *)network)->search_graphs;
    /* To the front, so that the one which was used longest ago drops out at the back. */
    void *moved = graph;
    for (size_t i = 0; moved && i < WBM_COUNT_OF(network->search_graphs); i++)
        moved = atomic_exchange(&slots[i], moved);
    wbm_drop(moved);
}

wbm_search_graph *wbm_search_graph_take(const wbm_network *network, const wbm_allocator *allocator, const char *kind,
                                        wbm_route_measure by) {
    _Atomic(void *) *slots = ((wbm_network *)network)->search_graphs;
    for (size_t i = 0; i < WBM_COUNT_OF(network->search_graphs); i++) {
        wbm_search_graph *graph = atomic_exchange(&slots[i], NULL);
        if (!graph) continue;
        if (graph->by == by && strcmp(graph->kind, kind) == 0) return graph;
        graph = atomic_exchange(&slots[i], graph);
        if (graph) wbm_search_graph_return(network, graph);
    }
    wbm_search_graph *graph = wbm_alloc_zeroed(allocator, 1, sizeof *graph + strlen(kind) + 1);
    if (!graph) return NULL;
    wbm_counted_init(&graph->counted, destroy_graph);
    graph->allocator = allocator;
    graph->by = by;
    memcpy(graph->kind, kind, strlen(kind) + 1);
    return graph;
}

static uint32_t *number_of(const wbm_search_graph *graph, const wbm_lane *lane) {
    size_t i = (size_t)wbm_mix((uintptr_t)lane);
    while (graph->numbers[i &= graph->capacity - 1] && graph->vertices.items[graph->numbers[i] - 1].lane != lane) i++;
    return &graph->numbers[i];
}

/* False when out of memory. */
static bool grow_table(wbm_search_graph *graph) {
    const size_t capacity = graph->capacity ? 4 * graph->capacity : 256;
    uint32_t *numbers = wbm_alloc_zeroed(graph->allocator, capacity, sizeof *numbers);
    if (!numbers) return false;
    wbm_free(graph->allocator, graph->numbers);
    graph->numbers = numbers;
    graph->capacity = capacity;
    for (uint32_t i = 0; i < graph->vertices.count; i++) {
        if (graph->vertices.items[i].lane) *number_of(graph, graph->vertices.items[i].lane) = i + 1;
    }
    return true;
}

uint32_t wbm_search_vertex_of(wbm_search_graph *graph, wbm_arena *arena, const wbm_lane *lane) {
    if (2 * graph->vertices.count >= graph->capacity) wbm_arena_require(arena, grow_table(graph));
    uint32_t *number = number_of(graph, lane);
    if (*number) return *number - 1;
    wbm_arena_require(
        arena, graph->vertices.count < UINT32_MAX - 1 &&
                   WBM_PUSH(graph->allocator, &graph->vertices, (wbm_search_vertex){.place = lane->end, .lane = lane}));
    *number = (uint32_t)graph->vertices.count;
    return *number - 1;
}

typedef struct handover {
    wbm_search_graph *graph;
    const wbm_network *last;
} handover;

/* A vertex that is removed keeps its place in the hash table, so that those behind it are still found. */
static void forget(wbm_search_graph *graph, const wbm_lane *lanes, size_t count, bool are_gone) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = *number_of(graph, &lanes[i]);
        if (!number) continue;
        wbm_search_vertex *vertex = &graph->vertices.items[number - 1];
        graph->forgotten += are_gone || vertex->state != WBM_EDGES_UNKNOWN;
        *vertex = (wbm_search_vertex){.place = vertex->place, .lane = are_gone ? NULL : vertex->lane};
    }
}

/* These make nothing, and give NULL where nobody has asked for the graph's kind. */
static const wbm_lane_set *known_set(const wbm_search_graph *graph, const _Atomic(void *) *slot) {
    const wbm_lane_set *set = atomic_load(slot);
    while (set && strcmp(set->traffic.kind, graph->kind) != 0) set = atomic_load(&set->other_kind);
    return set;
}

static const wbm_lane_set *known_road_set(const wbm_search_graph *graph, const wbm_planned_road *road) {
    const wbm_built_road *built = atomic_load(&road->built);
    return built ? known_set(graph, &built->lanes) : NULL;
}

static void forget_node(wbm_search_graph *graph, const wbm_planned_node *planned, bool is_gone) {
    const wbm_road_node *node = atomic_load(&planned->kept);
    const wbm_lane_set *set = node ? known_set(graph, &node->lanes) : NULL;
    if (set) forget(graph, set->lanes.items, set->lanes.count, is_gone);
}

/* The lanes of one member's road that lead into a node. They lie between the nodes before and after it. */
static void forget_arrivals(const handover *work, const wbm_planned_node *planned, const wbm_planned_member *member) {
    const wbm_planned_road *road = wbm_network_road(work->last, member->road->id);
    const wbm_lane_set *set = known_road_set(work->graph, road);
    if (!set) return;
    const size_t own = wbm_incidence_nearest(road, wbm_range_middle(member->claim));
    wbm_range around = {-INFINITY, INFINITY};
    if (own > 0 && own + 1 < road->count)
        around = (wbm_range){road->incidences[own - 1].claim.from, road->incidences[own + 1].claim.to};
    const wbm_road_node *node = atomic_load(&planned->kept);
    const wbm_lane_section *sections = set->lane_sections.items;
    for (size_t i = wbm_last_at_or_below(sections, set->lane_sections.count, sizeof *sections, around.from);
         i < set->lane_sections.count && sections[i].ends[0] <= around.to; i++) {
        for (const wbm_lane *lane = sections[i].lanes; lane < sections[i].lanes + sections[i].count; lane++) {
            if (sections[i].nodes[lane->ends[1].way > 0] == node) forget(work->graph, lane, 1, false);
        }
    }
}

static void remove_road(void *user, const wbm_table_entry *entry) {
    const handover *work = user;
    const wbm_planned_road *road = entry->object;
    const wbm_lane_set *set = known_road_set(work->graph, road);
    if (!set) return;
    forget(work->graph, set->lanes.items, set->lanes.count, true);
    for (size_t i = 0; i < road->count; i++) {
        const wbm_planned_node *node = road->incidences[i].node;
        forget_node(work->graph, node, false);
        for (size_t k = 0; k < node->member_count; k++) {
            if (node->members[k].road != road->aligned) forget_arrivals(work, node, &node->members[k]);
        }
    }
}

static void remove_node(void *user, const wbm_table_entry *entry) {
    forget_node(((const handover *)user)->graph, entry->object, true);
}

void wbm_search_graphs_hand_on(const wbm_network *last, wbm_network *next) {
    for (size_t i = 0; i < WBM_COUNT_OF(last->search_graphs); i++) {
        handover work = {atomic_exchange(&((wbm_network *)last)->search_graphs[i], NULL), last};
        if (work.graph && work.graph->capacity) {
            wbm_table_visit_extra(&last->roads, &next->roads, remove_road, &work);
            wbm_table_visit_extra(&last->nodes, &next->nodes, remove_node, &work);
        }
        /* One that is half waste is made afresh. */
        if (work.graph && 2 * work.graph->forgotten < work.graph->vertices.count)
            wbm_drop(atomic_exchange(&next->search_graphs[i], work.graph));
        else
            wbm_drop(work.graph);
    }
}
