/* The edges that searches for routes have found so far, as adjacency lists in flat arrays.
 *
 * Lanes store no successors, so finding a lane's edges reads a junction's turns and the roads beyond, all over memory.
 * A network keeps what it has cost to find, and the next search reads one short run of an array. A search has a graph
 * to itself while it runs. What a graph holds decides how long a search takes, and never what it finds. */
#pragma once

#include "lanes/lanes.h"

/* From the end of one lane to that of another. */
typedef struct wbm_search_edge {
    double cost;
    const wbm_lane *turn;    /* That it starts with. May be NULL. */
    const wbm_lane *entered; /* After that. It changes from there to the lane on which it ends. */
    uint32_t to;
} wbm_search_edge;

typedef enum wbm_vertex_state {
    WBM_EDGES_UNKNOWN,
    WBM_EDGES_LISTED,
    WBM_EDGES_RESTRICTED, /* A turn restriction starts on one, so they are found anew each time. */
} wbm_vertex_state;

/* The end of a lane. */
typedef struct wbm_search_vertex {
    uint64_t search; /* The last that reached it, */
    double cost;     /* with this at the least, */
    uint32_t label;  /* in this way. */
    wbm_vertex_state state;
    wbm_xz place;
    const wbm_lane *lane; /* NULL once an edit has taken it away. No edge then leads here. */
    double reach;         /* No lane that its edges start on or pass ends further away. */
    uint32_t first_edge, edge_count;
} wbm_search_vertex;

/* Counted. It serves one kind of lane, and one measure of cost. */
typedef struct wbm_search_graph {
    wbm_counted counted;
    const wbm_allocator *allocator;
    wbm_route_measure by;
    uint64_t search; /* Rises with each, which forgets all costs. */
    WBM_ARRAY(wbm_search_vertex) vertices;
    WBM_ARRAY(wbm_search_edge) edges;
    uint32_t *numbers; /* A hash table of vertices by lane. They count from 1. */
    size_t capacity;
    size_t forgotten; /* How many vertices have lost their lane or their edges, and so left waste in the arrays. */
    char kind[];
} wbm_search_graph;

/* Takes one of the network's graphs away from it, or makes an empty one. NULL when out of memory. Any thread. */
wbm_search_graph *wbm_search_graph_take(const wbm_network *network, const wbm_allocator *allocator, const char *kind,
                                        wbm_route_measure by);

/* Hands its count to the network. */
void wbm_search_graph_return(const wbm_network *network, wbm_search_graph *graph);

/* Moves the graphs of a network to an updated copy that nobody reads yet, less what the update may have changed. */
void wbm_search_graphs_hand_on(const wbm_network *last, wbm_network *next);

/* The index of a lane's vertex, which is added if need be. It leaves the arena's work when out of memory. */
uint32_t wbm_search_vertex_of(wbm_search_graph *graph, wbm_arena *arena, const wbm_lane *lane);
