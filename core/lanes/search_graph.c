#include "lanes/search_graph.h"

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
    for (uint32_t i = 0; i < graph->vertices.count; i++) *number_of(graph, graph->vertices.items[i].lane) = i + 1;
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
