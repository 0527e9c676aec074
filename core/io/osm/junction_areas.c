/* Marks the lengths of way that belong to a junction though no other way meets them there: those round a traffic
 * island, so that one junction paves it, and the arm of a fork that goes on as another road, such as a bridge, before
 * it is clear.
 *
 * An island is a small face of the plane graph: a triangle, as behind a slip lane or where a street parts before a
 * roundabout, or any other that is smaller still. A face is traced by always taking the sharpest turn to the right. */
#include "io/osm/neighbours.h"
#include "io/osm/widths.h"

/* Along the ways' own lines: metres round an island, and square metres within a triangle and within any other. */
#define LONGEST_RIM 120.0
#define LARGEST_TRIANGLE 500.0
#define LARGEST_OTHER 250.0
/* Metres from a fork's node. */
#define LONGEST_FORK 70.0
enum { MOST_SEGMENTS = 48 };

/* A segment, from one of its samples to the other. */
typedef struct half_edge {
    size_t from, to;
} half_edge;

static wbm_xz run_of(const wbm_osm_sample *samples, half_edge edge) {
    return wbm_xz_sub(samples[edge.to].position, samples[edge.from].position);
}

/* Back the way that it came, at a dead end. */
static half_edge turn_right(const wbm_osm_graph *graph, half_edge came) {
    const wbm_osm_sample *samples = graph->samples.items;
    half_edge best = {came.to, came.from};
    double sharpest = -INFINITY;
    size_t at = came.to;
    do {
        for (int way = 0; way < 2; way++) {
            const half_edge next = {at, way ? at + 1 : at - 1};
            if ((way ? !wbm_osm_has_next(graph, at) : samples[at].station == 0) ||
                (at == came.to && next.to == came.from))
                continue;
            const double turn = samples[at].is_junction ? wbm_xz_turn(run_of(samples, came), run_of(samples, next)) : 0;
            if (turn > sharpest) best = next;
            sharpest = wbm_max(sharpest, turn);
        }
        at = samples[at].next_at_node;
    } while (at != came.to);
    return best;
}

static bool has_kerb(const wbm_profile *profile) {
    for (size_t i = 0; i < profile->places.count; i++) {
        if (profile->places.items[i].section->data->is_kerb) return true;
    }
    return false;
}

/* An island in town has no grass verge, even along a way that has one elsewhere. It lies to the right of the edge. */
static void drop_verge(wbm_osm_sample *samples, half_edge edge) {
    const int side = edge.from < edge.to;
    wbm_osm_sample *segment = &samples[side ? edge.from : edge.to];
    size_t *count = &segment->sections[side];
    while (*count > 0 && wbm_osm_side_section(segment->style->profile, side, *count - 1)->section->data->is_verge)
        --*count;
}

static void trace_face(const wbm_osm_graph *graph, half_edge first) {
    wbm_osm_sample *samples = graph->samples.items;
    half_edge edges[MOST_SEGMENTS];
    bool is_in_town = false;
    size_t count = 0, corners = 0, on_rings = 0;
    double rim = 0, area = 0;
    half_edge edge = first;
    do {
        const size_t segment = edge.from < edge.to ? edge.from : edge.to;
        const wbm_osm_style *style = samples[segment].style;
        rim += samples[segment + 1].station - samples[segment].station;
        if (rim > LONGEST_RIM || count == MOST_SEGMENTS || style->is_tunnel || style->is_bridge ||
            wbm_osm_is_path(style->profile))
            return;
        edges[count++] = edge;
        is_in_town |= has_kerb(style->profile);
        area +=
            wbm_xz_cross(wbm_xz_sub(samples[edge.from].position, samples[first.from].position), run_of(samples, edge)) /
            2;
        corners += samples[edge.to].is_junction;
        on_rings += style->is_roundabout;
        edge = turn_right(graph, edge);
    } while (edge.from != first.from || edge.to != first.to);
    if (area <= 0 || on_rings == count || corners < 2 || area > (corners <= 3 ? LARGEST_TRIANGLE : LARGEST_OTHER))
        return;
    for (size_t i = 0; i < count; i++) {
        samples[edges[i].from < edges[i].to ? edges[i].from : edges[i].to].is_in_junction = true;
        if (is_in_town) drop_verge(samples, edges[i]);
    }
}

static bool overlaps_in_fork(wbm_osm_walker *walker, size_t sample) {
    wbm_osm_neighbours near;
    wbm_osm_find_neighbours(walker->graph, sample, 0, 0, &near);
    for (const wbm_osm_neighbour *other = near.items; other < near.items + near.count; other++) {
        if (wbm_osm_gap(walker->graph, sample, other) < 0 &&
            wbm_osm_fork_distance(walker, sample, other) < LONGEST_FORK)
            return true;
    }
    return false;
}

void wbm_osm_mark_junction_areas(wbm_osm_graph *graph) {
    wbm_osm_walker walker = {graph};
    for (size_t k = 0; k < 2 * graph->polylines.count; k++) {
        const wbm_osm_polyline *polyline = &graph->polylines.items[k / 2];
        const size_t end = polyline->first + (k % 2 ? polyline->count - 1 : 0);
        const wbm_osm_sample *tip = &graph->samples.items[end];
        /* A portal cannot stand in a junction. */
        if (tip->style->is_tunnel != graph->samples.items[tip->next_at_node].style->is_tunnel) continue;
        if (!tip->is_junction && tip->next_at_node != end && !polyline->is_closed && overlaps_in_fork(&walker, end))
            graph->samples.items[end - k % 2].is_in_junction = true;
    }
    for (size_t i = 0; i < graph->samples.count; i++) {
        if (!graph->samples.items[i].is_junction) continue;
        if (wbm_osm_has_next(graph, i)) trace_face(graph, (half_edge){i, i + 1});
        if (graph->samples.items[i].station > 0) trace_face(graph, (half_edge){i, i - 1});
    }
}
