/* Tells the depths of a tunnel from its mouths, which still need room among the ways in the open. */
#include "io/osm/graph.h"

/* Metres from a portal. */
#define MOUTH_LENGTH 40.0

static bool is_portal(const wbm_osm_sample *samples, size_t end) {
    for (size_t at = samples[end].next_at_node; at != end; at = samples[at].next_at_node) {
        if (!samples[at].style->is_tunnel) return true;
    }
    return false;
}

/* A street cannot cross a tunnel on the level, so a node that the two share deep inside is a mapper's slip. */
static void part_false_junction(wbm_osm_graph *graph, size_t deep) {
    wbm_osm_sample *own = &graph->samples.items[deep], *other = &graph->samples.items[own->next_at_node];
    const bool both_pass = own->station > 0 && other->station > 0 && wbm_osm_has_next(graph, deep) &&
                           wbm_osm_has_next(graph, own->next_at_node);
    if (other->style->is_tunnel || other->next_at_node != deep || !both_pass) return;
    own->node = WBM_OSM_MISSING;
    own->is_junction = other->is_junction = false;
    other->next_at_node = own->next_at_node;
    own->next_at_node = deep;
}

void wbm_osm_survey_tunnels(wbm_osm_graph *graph) {
    wbm_osm_sample *samples = graph->samples.items;
    for (size_t k = 0; k < graph->polylines.count; k++) {
        const size_t first = graph->polylines.items[k].first, last = first + graph->polylines.items[k].count - 1;
        if (!samples[first].style->is_tunnel) continue;
        const double from = is_portal(samples, first) ? MOUTH_LENGTH : 0;
        const double to = samples[last].station - (is_portal(samples, last) ? MOUTH_LENGTH : 0);
        for (size_t i = first; i <= last; i++) {
            samples[i].is_deep = samples[i].station >= from && samples[i].station <= to;
            if (samples[i].is_deep) part_false_junction(graph, i);
        }
    }
}
