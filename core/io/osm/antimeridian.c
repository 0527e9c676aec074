/* Joins a map across the antimeridian.
 *
 * No way of OpenStreetMap crosses it: one ends at longitude 180, and the next starts at -180, with a node of its own.
 * So of the nodes there that have one latitude, one takes the place of the others in every way and relation. */
#include "io/osm/builder.h"

typedef struct edge_node {
    const wbm_osm_node *node;
    bool has_tags;
} edge_node;

/* The one that stays comes first. */
static int compare_edge_nodes(const void *first, const void *second) {
    const edge_node *a = first, *b = second;
    if (a->node->latitude != b->node->latitude) return WBM_COMPARE(a->node->latitude, b->node->latitude);
    return a->has_tags != b->has_tags ? WBM_COMPARE(b->has_tags, a->has_tags) : WBM_COMPARE(a->node->id, b->node->id);
}

/* `stand_ins` has an id, or 0, for each node. */
static void replace(const wbm_osm_map *map, const int64_t *stand_ins, int64_t *id) {
    const size_t node = wbm_osm_find_node(map, *id);
    if (node != WBM_OSM_MISSING && stand_ins[node]) *id = stand_ins[node];
}

static void join(wbm_osm_map *map, edge_node *edge, int64_t *stand_ins) {
    size_t count = 0;
    for (const wbm_osm_node *node = map->nodes.items; node < map->nodes.items + map->nodes.count; node++) {
        if (fabs(node->longitude) == 180)
            edge[count++] = (edge_node){node, wbm_osm_find(map, WBM_OSM_NODE, node->id) != WBM_OSM_MISSING};
    }
    wbm_sort(edge, count, sizeof *edge, compare_edge_nodes);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const wbm_osm_node *stays = edge[first].node;
        bool has_both_sides = false;
        for (; end < count && edge[end].node->latitude == stays->latitude; end++)
            has_both_sides |= edge[end].node->longitude != stays->longitude;
        for (size_t i = first; i < end && has_both_sides; i++) stand_ins[edge[i].node - map->nodes.items] = stays->id;
    }
    for (size_t i = 0; i < map->refs.count; i++) replace(map, stand_ins, &map->refs.items[i]);
    for (size_t i = 0; i < map->members.count; i++) {
        if (map->members.items[i].type == WBM_OSM_NODE) replace(map, stand_ins, &map->members.items[i].id);
    }
}

bool wbm_osm_join_at_antimeridian(wbm_osm_map *map) {
    size_t count = 0;
    for (size_t i = 0; i < map->nodes.count; i++) count += fabs(map->nodes.items[i].longitude) == 180;
    if (count < 2) return true;
    const wbm_allocator *allocator = wbm_context_allocator(map->context);
    edge_node *edge = wbm_alloc(allocator, count, sizeof *edge);
    int64_t *stand_ins = wbm_alloc_zeroed(allocator, map->nodes.count, sizeof *stand_ins);
    const bool has_memory = edge && stand_ins;
    if (has_memory) join(map, edge, stand_ins);
    wbm_free(allocator, edge);
    wbm_free(allocator, stand_ins);
    return has_memory;
}
