/* Traces each road back to the map's nodes and ways, most of which its points have simplified away. */
#include "io/osm/graph.h"

typedef WBM_ARRAY(wbm_osm_road_node) node_list;

/* Once for each node with tags that was merged into this one, or else once if it is needed anyway. */
static void add_node(const wbm_osm_graph *graph, wbm_arena *arena, node_list *list, size_t node, wbm_osm_road_node made,
                     bool is_needed) {
    const wbm_osm_map *map = graph->map;
    size_t member = node;
    do {
        made.element = wbm_osm_get(map, WBM_OSM_NODE, wbm_osm_find(map, WBM_OSM_NODE, map->nodes.items[member].id));
        if (made.element) WBM_APPEND(arena, list, made);
        is_needed &= !made.element;
        member = graph->merged[member];
    } while (member != node);
    if (is_needed) WBM_APPEND(arena, list, made);
}

wbm_osm_road_nodes wbm_osm_road_nodes_of(const wbm_osm_graph *graph, const wbm_osm_polyline *polyline,
                                         wbm_arena *arena) {
    const wbm_osm_sample *samples = &graph->samples.items[polyline->first];
    const wbm_osm_chained *all = graph->chained.items, *last = &all[samples[polyline->count - 1].source];
    node_list list = {0};
    double distance = 0;
    for (const wbm_osm_chained *here = &all[samples->source], *before = NULL;; before = here, here = &all[here->next]) {
        const bool is_last = before && here == last;
        distance += before ? wbm_xz_distance(before->position, here->position) : 0;
        const wbm_osm_road_node made = {graph->map->nodes.items[here->node].id, here->position, distance,
                                        .way = is_last ? before->way : here->way};
        add_node(graph, arena, &list, here->node, made,
                 !before || is_last || here->is_junction || here->way != before->way);
        if (is_last) return (wbm_osm_road_nodes){list.items, list.count};
    }
}
