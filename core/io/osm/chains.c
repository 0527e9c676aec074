/* From the chosen ways to chains of nodes, each of which is one road.
 *
 * Nodes are projected equirectangularly about the map's centre, and neighbours that all but coincide are merged by
 * union-find. A way is split into runs where it lacks a node, or repeats another way's segment. Runs are then joined
 * through nodes of degree two, as in line merging, wherever their layer, structure and name agree. A run has at most
 * one successor and one predecessor, so the chains are simple paths or rings, and each segment is in exactly one. */
#include "base/assert.h"
#include "io/decimal.h"
#include "io/osm/graph.h"

#include <string.h>

/* Metres: neighbouring nodes that lie nearer are one. */
#define SAME_NODE 0.5
#define HIGHEST_LAYER 10
#define DEFAULT_MAX_GRADE 20.0

/* Part of a way that has all its nodes. */
typedef struct run {
    const wbm_osm_style *style;
    size_t first, count; /* Of the builder's `listed`. */
    struct run *before, *after;
    bool is_chained;
} run;

typedef struct node_use {
    size_t parent; /* In the union-find forest; itself at a root. */
    size_t degree;
    run *leaving[2]; /* A run that starts here: an ordinary one, and one of a roundabout. */
} node_use;

typedef struct chain_builder {
    wbm_osm_graph *graph;
    wbm_map_projection projection;
    node_use *uses;
    WBM_ARRAY(size_t) listed;
    WBM_ARRAY(run) runs;
} chain_builder;

static bool tag_is(const wbm_osm_way *way, const char *key, const char *word) {
    const char *value = wbm_osm_tag_value(way, key);
    return value && strcmp(value, word) == 0;
}

static bool tag_is_set(const wbm_osm_way *way, const char *key) {
    return wbm_osm_tag_value(way, key) && !tag_is(way, key, "no") && !tag_is(way, key, "false") &&
           !tag_is(way, key, "0");
}

/* A passage through a building and a gallery against avalanches have a roof, but lie on the ground. */
static bool is_underground(const wbm_osm_way *way) {
    if (tag_is(way, "tunnel", "building_passage") || tag_is(way, "tunnel", "avalanche_protector") ||
        tag_is(way, "tunnel", "covered"))
        return false;
    return tag_is_set(way, "tunnel") || tag_is(way, "location", "underground");
}

static const wbm_osm_style *style_of(wbm_osm_graph *graph, size_t index) {
    const wbm_osm_way *way = wbm_osm_get_way(graph->map, index);
    const char *name = wbm_osm_tag_value(way, "name"), *layer = wbm_osm_tag_value(way, "layer");
    wbm_osm_style style = {
        .way = index,
        .profile = graph->desc->profiles[index],
        .name = name ? name : wbm_osm_tag_value(way, "ref"),
        .is_reversed = tag_is(way, "oneway", "-1") || tag_is(way, "oneway", "reverse"),
        .is_one_way = tag_is_set(way, "oneway"),
        .is_bridge = tag_is_set(way, "bridge"),
        .is_tunnel = is_underground(way),
        .is_roundabout = tag_is(way, "junction", "roundabout") || tag_is(way, "junction", "circular"),
    };
    if (graph->desc->classes) style.kind = graph->desc->classes[index];
    if (style.kind.max_grade == 0) style.kind.max_grade = DEFAULT_MAX_GRADE;
    double number = 0;
    if (!layer || !wbm_parse_decimal(layer, strcspn(layer, ";, "), &number)) number = style.is_bridge - style.is_tunnel;
    style.layer = (int)round(wbm_clamp(number, -HIGHEST_LAYER, HIGHEST_LAYER));
    return wbm_arena_copy(graph->arena, &style, 1, sizeof style);
}

static wbm_xz place_of(const chain_builder *work, size_t index) {
    const wbm_osm_node *node = &work->graph->map->nodes.items[index];
    return wbm_project(&work->projection, (wbm_coordinates){node->latitude, node->longitude});
}

/* The node that stands for a way's `i`th. */
static size_t node_of(const chain_builder *work, const wbm_osm_record *way, size_t i) {
    size_t node = wbm_osm_find_node(work->graph->map, work->graph->map->refs.items[way->first_ref + i]);
    while (node != WBM_OSM_MISSING && work->uses[node].parent != node)
        node = work->uses[node].parent = work->uses[work->uses[node].parent].parent;
    return node;
}

static void merge_nodes(const chain_builder *work, size_t kept, size_t other) {
    size_t *merged = work->graph->merged;
    const size_t after = merged[kept];
    work->uses[other].parent = kept;
    merged[kept] = merged[other];
    merged[other] = after;
}

/* Gives the way's length. */
static double merge_near_nodes(const chain_builder *work, const wbm_osm_record *way) {
    double length = 0;
    for (size_t i = 1; i < way->ref_count; i++) {
        const size_t from = node_of(work, way, i - 1), to = node_of(work, way, i);
        if (from == WBM_OSM_MISSING || to == WBM_OSM_MISSING) continue;
        const double apart = wbm_xz_distance(place_of(work, from), place_of(work, to));
        if (apart < SAME_NODE && from != to) merge_nodes(work, from, to);
        length += apart;
    }
    return length;
}

/* False if a way has joined the two already: two roads in one place would only fight. */
static bool claim_segment(wbm_osm_graph *graph, size_t a, size_t b) {
    WBM_ASSERT(a != b && a <= UINT32_MAX && b <= UINT32_MAX);
    const uint64_t key = a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
    if (wbm_map_get(&graph->joined, key)) return false;
    wbm_arena_require(graph->arena, wbm_map_put(&graph->joined, graph->arena->allocator, key, graph));
    return true;
}

static void list_runs(chain_builder *work, const wbm_osm_style *style) {
    wbm_arena *arena = work->graph->arena;
    const wbm_osm_record *way = &work->graph->map->ways.items[style->way];
    bool is_running = false;
    for (size_t i = 1; i < way->ref_count; i++) {
        const size_t from = node_of(work, way, style->is_reversed ? way->ref_count - i : i - 1);
        const size_t to = node_of(work, way, style->is_reversed ? way->ref_count - i - 1 : i);
        if (from == to) continue;
        if (from == WBM_OSM_MISSING || to == WBM_OSM_MISSING || !claim_segment(work->graph, from, to)) {
            is_running = false;
            continue;
        }
        if (!is_running) {
            WBM_APPEND(arena, &work->runs, (run){style, work->listed.count, 1});
            WBM_APPEND(arena, &work->listed, from);
        }
        is_running = true;
        WBM_APPEND(arena, &work->listed, to);
        work->runs.items[work->runs.count - 1].count++;
        work->uses[from].degree++;
        work->uses[to].degree++;
    }
}

static bool is_one_road(const wbm_osm_style *a, const wbm_osm_style *b) {
    const bool is_named_alike = strcmp(a->name ? a->name : "", b->name ? b->name : "") == 0;
    return a->layer == b->layer && a->is_bridge == b->is_bridge && a->is_tunnel == b->is_tunnel &&
           (is_named_alike || a->is_roundabout);
}

/* A road goes on through a node where nothing else meets it, and a roundabout through its junctions too. */
static void link_runs(const chain_builder *work) {
    for (size_t i = 0; i < work->runs.count; i++) {
        run *here = &work->runs.items[i];
        work->uses[work->listed.items[here->first]].leaving[here->style->is_roundabout] = here;
    }
    for (size_t i = 0; i < work->runs.count; i++) {
        run *here = &work->runs.items[i];
        const node_use *end = &work->uses[work->listed.items[here->first + here->count - 1]];
        run *next = end->leaving[here->style->is_roundabout];
        if (!next || next->before || (end->degree > 2 && !here->style->is_roundabout)) continue;
        if (!is_one_road(here->style, next->style)) continue;
        WBM_ASSERT(!here->after);
        here->after = next;
        next->before = here;
    }
}

/* Before the chain is simplified and split. A ring's last node is its first. */
static void record_chain(wbm_osm_graph *graph, wbm_osm_sample *nodes, size_t count) {
    const size_t first = graph->chained.count, distinct = count - (nodes[0].node == nodes[count - 1].node);
    for (size_t i = 0; i < count; i++) nodes[i].source = first + i % distinct;
    for (size_t i = 0; i < distinct; i++) {
        WBM_APPEND(graph->arena, &graph->chained,
                   (wbm_osm_chained){nodes[i].position, nodes[i].node, nodes[i].style->way, first + (i + 1) % distinct,
                                     nodes[i].is_junction});
    }
}

static void add_chains(const chain_builder *work) {
    wbm_osm_samples nodes = {0};
    for (size_t i = 0; i < work->runs.count; i++) {
        run *const member = &work->runs.items[i], *start = member;
        if (member->is_chained) continue;
        while (start->before && (start = start->before) != member) {}
        nodes.count = 0;
        for (run *here = start; here && !here->is_chained; here = here->after) {
            here->is_chained = true;
            nodes.count -= nodes.count > 0;
            for (size_t k = 0; k < here->count; k++) {
                const size_t node = work->listed.items[here->first + k];
                WBM_APPEND(work->graph->arena, &nodes,
                           (wbm_osm_sample){place_of(work, node), here->style, node, work->uses[node].degree > 2});
            }
        }
        record_chain(work->graph, nodes.items, nodes.count);
        wbm_osm_add_chain(work->graph, nodes.items, nodes.count);
    }
}

wbm_status wbm_osm_chain_ways(wbm_osm_graph *graph, wbm_error *error) {
    const wbm_osm_map *map = graph->map;
    chain_builder work = {graph, wbm_osm_projection(map, graph->desc)};
    work.uses = WBM_ARENA_NEW(graph->arena, node_use, map->nodes.count);
    graph->merged = WBM_ARENA_NEW(graph->arena, size_t, map->nodes.count);
    for (size_t i = 0; i < map->nodes.count; i++) work.uses[i].parent = graph->merged[i] = i;

    const wbm_osm_record *way = NULL;
    double metres = 0;
    for (size_t i = 0; i < map->ways.count; i++) {
        if (!graph->desc->profiles[i]) continue;
        way = &map->ways.items[i];
        const double length = merge_near_nodes(&work, way);
        metres += length;
        if (metres <= WBM_MAX_OSM_ROAD_METRES && length <= WBM_MAX_ROAD_LENGTH) continue;
        return wbm_fail(
            error, WBM_ERROR_LIMIT, "file",
            "%s:%lu: way %lld is %.0f km long and brings the roads to %.0f km; the limits are %.0f and %.0f km",
            wbm_osm_path(map), way->line, (long long)way->element.id, length / 1000, metres / 1000,
            WBM_MAX_ROAD_LENGTH / 1000, WBM_MAX_OSM_ROAD_METRES / 1000);
    }
    if (way && !map->nodes.count) {
        return wbm_fail(error, WBM_ERROR_FORMAT, "file",
                        "%s:%lu: way %lld has no place, as the file holds no nodes; end an Overpass query with "
                        "`(._;>;); out;` or `out geom;`",
                        wbm_osm_path(map), way->line, (long long)way->element.id);
    }
    for (size_t i = 0; i < map->ways.count; i++) {
        if (graph->desc->profiles[i]) list_runs(&work, style_of(graph, i));
    }
    link_runs(&work);
    add_chains(&work);
    return WBM_OK;
}
