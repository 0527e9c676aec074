/* Neighbours are the local minima of the distance from a place to the polylines round it, which the cells find.
 *
 * A search along the ways is a bounded label-correcting one. Two neighbours are the arms of a fork if such searches,
 * started abreast in one direction and never turning off sharply, reach one sample. A street that only links two
 * carriageways is a sharp turn, so it makes no fork of them. */
#include "io/osm/neighbours.h"

#include "geometry/convex.h"
#include "io/osm/widths.h"

/* Metres. */
#define MAX_SEARCH_RADIUS 64.0
#define LONGEST_FORK 160.0
/* The tangent of the widest angle at which a polyline's end still lies abreast. */
#define ABREAST 0.3
/* How much further it is along a polyline than across, from where it has turned back. */
#define TURNED_BACK 1.5
/* The cosine of the sharpest turn from one way into another that a fork's arm makes. */
#define ONWARD_COSINE 0.65
/* The share of the room that two carriageways need, under which they are mapped above each other. */
#define STACKED_SHARE 0.55
/* Segments to either side in which a crossing is looked for. */
enum { CROSSING_WINDOW = 6 };
/* Of one search. Only a tangle has so many within reach. */
enum { MOST_STEPS = 400 };

wbm_xz wbm_osm_direction(const wbm_osm_graph *graph, size_t sample) {
    const size_t before = sample - (sample > 0 && wbm_osm_has_next(graph, sample - 1));
    return wbm_xz_unit(wbm_xz_sub(graph->samples.items[sample + wbm_osm_has_next(graph, sample)].position,
                                  graph->samples.items[before].position));
}

typedef struct neighbour_search {
    const wbm_osm_graph *graph;
    const wbm_osm_sample *own;
    wbm_xz place, direction;
    double station, gap;
    wbm_osm_neighbours *found;
} neighbour_search;

/* Of the way along a segment, and not clamped to it. */
static double share_along(const wbm_osm_sample *segment, wbm_xz place) {
    const wbm_xz step = wbm_xz_sub(segment[1].position, segment->position);
    return wbm_xz_dot(wbm_xz_sub(place, segment->position), step) / wbm_max(wbm_xz_dot(step, step), 1e-12);
}

static bool is_same_stretch(const neighbour_search *work, const wbm_osm_sample *other) {
    if (other->polyline != work->own->polyline) return false;
    const wbm_osm_polyline *polyline = &work->graph->polylines.items[other->polyline];
    double along = fabs(other->station - work->station);
    if (polyline->is_closed)
        along = wbm_min(along, work->graph->samples.items[polyline->first + polyline->count - 1].station - along);
    const wbm_xz apart = wbm_xz_sub(other->position, work->place);
    return along <= WBM_OSM_SAMPLE_STEP || along * along < TURNED_BACK * TURNED_BACK * wbm_xz_dot(apart, apart);
}

static void try_segment(void *user, size_t segment) {
    const neighbour_search *work = user;
    const wbm_osm_sample *other = &work->graph->samples.items[segment];
    if (is_same_stretch(work, other)) return;
    const double along = share_along(other, work->place), share = wbm_clamp(along, 0, 1);
    /* Where two segments meet, the first takes what lies beside neither. */
    if (along < 0 && other->station > 0) return;
    if (along >= 1 && wbm_osm_has_next(work->graph, segment + 1) && share_along(other + 1, work->place) >= 0) return;
    const wbm_xz towards = wbm_xz_sub(wbm_xz_between(other->position, other[1].position, share), work->place);
    const double distance = wbm_xz_length(towards), length = other[1].station - other->station;
    const bool is_past_end = along < 0 || (along > 1 && !wbm_osm_has_next(work->graph, segment + 1));
    if (is_past_end && fabs(along - share) * length > ABREAST * distance) return;

    const wbm_xz forward = wbm_xz_unit(wbm_xz_sub(other[1].position, other->position));
    const wbm_osm_neighbour near = {segment,
                                    share,
                                    distance,
                                    wbm_xz_unit(towards),
                                    wbm_xz_dot(forward, work->direction),
                                    wbm_xz_cross(work->direction, towards) > 0,
                                    wbm_xz_cross(forward, towards) < 0};
    const double widths = wbm_osm_full_width(work->own->style->profile, near.side) +
                          wbm_osm_full_width(other->style->profile, near.facing);
    if (distance < widths + work->gap && work->found->count < WBM_COUNT_OF(work->found->items))
        work->found->items[work->found->count++] = near;
}

void wbm_osm_find_neighbours(const wbm_osm_graph *graph, size_t sample, double share, double gap,
                             wbm_osm_neighbours *found) {
    const wbm_osm_sample *own = &graph->samples.items[sample], *next = own + (share > 0);
    const wbm_reach reach = own->style->profile->steady.reach;
    neighbour_search work = {graph,
                             own,
                             wbm_xz_between(own->position, next->position, share),
                             share > 0 ? wbm_xz_unit(wbm_xz_sub(next->position, own->position))
                                       : wbm_osm_direction(graph, sample),
                             wbm_lerp(own->station, next->station, share),
                             gap,
                             found};
    const double radius = wbm_max(reach.side[0], reach.side[1]) + graph->widest + gap + WBM_OSM_SAMPLE_STEP;
    found->count = 0;
    if (own->is_alone && next->is_alone && gap + share * WBM_OSM_SAMPLE_STEP <= WBM_OSM_ALONE_GAP) return;
    wbm_osm_visit_near(graph, work.place, wbm_min(radius, MAX_SEARCH_RADIUS), try_segment, &work);
}

bool wbm_osm_are_stacked(const wbm_osm_sample *own, const wbm_osm_sample *other, const wbm_osm_neighbour *near) {
    return wbm_osm_storey(own->style) != wbm_osm_storey(other->style) &&
           near->distance < STACKED_SHARE * (wbm_osm_least_width(own->style->profile, near->side) +
                                             wbm_osm_least_width(other->style->profile, near->facing));
}

/* The first and the last segment of a sample's polyline that lie near it. */
static void find_window(const wbm_osm_graph *graph, size_t sample, size_t window[2]) {
    const wbm_osm_polyline *polyline = &graph->polylines.items[graph->samples.items[sample].polyline];
    const size_t last = polyline->first + polyline->count - 2;
    window[0] = sample > polyline->first + CROSSING_WINDOW ? sample - CROSSING_WINDOW : polyline->first;
    window[1] = sample + CROSSING_WINDOW < last ? sample + CROSSING_WINDOW : last;
}

static bool segments_cross(const wbm_osm_sample *a, const wbm_osm_sample *b) {
    for (size_t i = 0; i < 4; i++) {
        if (a[i / 2].node != WBM_OSM_MISSING && a[i / 2].node == b[i % 2].node) return false;
    }
    double shares[2];
    return wbm_segments_meet(a->position, a[1].position, b->position, b[1].position, shares);
}

bool wbm_osm_cross_near(const wbm_osm_graph *graph, size_t sample, const wbm_osm_neighbour *near, size_t segments[2]) {
    size_t own[2], other[2];
    find_window(graph, sample, own);
    find_window(graph, near->segment, other);
    for (size_t a = own[0]; a <= own[1]; a++) {
        for (size_t b = other[0]; b <= other[1]; b++) {
            segments[0] = a;
            segments[1] = b;
            if (segments_cross(&graph->samples.items[a], &graph->samples.items[b])) return true;
        }
    }
    return false;
}

bool wbm_osm_are_in_the_way(const wbm_osm_graph *graph, size_t sample, const wbm_osm_neighbour *near) {
    const wbm_osm_sample *own = &graph->samples.items[sample], *other = &graph->samples.items[near->segment];
    size_t segments[2];
    if (!wbm_osm_may_pass(own->style, other->style)) return true;
    return (own->style->is_tunnel == other->style->is_tunnel || !(own->is_deep || other->is_deep)) &&
           !wbm_osm_are_stacked(own, other, near) && !wbm_osm_cross_near(graph, sample, near, segments);
}

static double kept_width(const wbm_osm_graph *graph, size_t sample, int side) {
    const wbm_osm_sample *segment = &graph->samples.items[sample - !wbm_osm_has_next(graph, sample)];
    return wbm_osm_width_with(segment->style->profile, side, segment->sections[side]);
}

double wbm_osm_gap(const wbm_osm_graph *graph, size_t sample, const wbm_osm_neighbour *near) {
    return near->distance - kept_width(graph, near->segment, near->facing) -
           fabs(near->cosine) * kept_width(graph, sample, near->side);
}

typedef struct wbm_osm_visit {
    uint32_t search;
    float distance;
} visit;

typedef struct wbm_osm_step {
    size_t sample;
    double distance;
    wbm_xz heading; /* None at all, in a search that may turn any way. */
} step;

static double distance_at(const wbm_osm_walker *walker, int start, size_t sample) {
    const visit *at = &walker->visits[start][sample];
    return at->search == walker->search ? at->distance : INFINITY;
}

/* Leaves a step's node along each of its ways. */
static void step_on(wbm_osm_walker *walker, int start, step from, double limit) {
    const wbm_osm_graph *graph = walker->graph;
    const wbm_osm_sample *samples = graph->samples.items;
    const bool turns_freely = from.heading.x == 0 && from.heading.z == 0;
    size_t at = from.sample;
    do {
        walker->visits[start][at] = (visit){walker->search, (float)from.distance};
        for (int way = 0; way < 2; way++) {
            if (way ? !wbm_osm_has_next(graph, at) : samples[at].station == 0) continue;
            const size_t next = way ? at + 1 : at - 1;
            const double distance = from.distance + fabs(samples[next].station - samples[at].station);
            if (distance > limit || distance >= distance_at(walker, start, next)) continue;
            const wbm_xz heading = wbm_xz_unit(wbm_xz_sub(samples[next].position, samples[at].position));
            if (!turns_freely && wbm_xz_dot(heading, from.heading) < (at == from.sample ? 0 : ONWARD_COSINE)) continue;
            WBM_APPEND(graph->arena, &walker->waiting, (step){next, distance, turns_freely ? from.heading : heading});
        }
        at = samples[at].next_at_node;
    } while (at != from.sample);
}

/* Breadth first. Gives the nearest place that the search from the other start has reached too, by the longer way. */
static double search_from(wbm_osm_walker *walker, int start, size_t sample, wbm_xz heading, double limit) {
    const wbm_osm_graph *graph = walker->graph;
    for (int i = 0; i < 2 && !walker->visits[1]; i++)
        walker->visits[i] = WBM_ARENA_NEW(graph->arena, visit, graph->samples.count);
    walker->search += start == 0;
    walker->waiting.count = 0;
    WBM_APPEND(graph->arena, &walker->waiting, (step){sample, 0, heading});
    double nearest = INFINITY;
    for (size_t i = 0; i < walker->waiting.count && i < MOST_STEPS; i++) {
        const step next = walker->waiting.items[i];
        if ((float)next.distance >= distance_at(walker, start, next.sample)) continue;
        nearest = wbm_min(nearest, wbm_max(next.distance, distance_at(walker, !start, next.sample)));
        step_on(walker, start, next, wbm_min(limit, nearest));
    }
    return nearest;
}

bool wbm_osm_are_linked(wbm_osm_walker *walker, size_t sample, const wbm_osm_neighbour *near, double limit) {
    search_from(walker, 0, sample, (wbm_xz){0}, limit);
    return distance_at(walker, 0, near->segment) < INFINITY || distance_at(walker, 0, near->segment + 1) < INFINITY;
}

double wbm_osm_fork_distance(wbm_osm_walker *walker, size_t sample, const wbm_osm_neighbour *near) {
    double nearest = INFINITY;
    for (int way = -1; way <= 1; way += 2) {
        const wbm_xz heading = wbm_xz_scale(wbm_osm_direction(walker->graph, sample), way);
        search_from(walker, 0, sample, heading, LONGEST_FORK);
        nearest = wbm_min(nearest, search_from(walker, 1, near->segment + (near->share > 0.5), heading, LONGEST_FORK));
    }
    return nearest;
}
