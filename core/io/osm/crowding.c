/* Finds where ways run closer than their profiles are wide, and how many of their outer sections must go there.
 *
 * From the middle of each segment, the lateral clearance is measured to every nearly parallel segment on its level. The
 * gap between two carriageways is split evenly, and both measure the same gap, so their shares fit together. Along each
 * link, crowded stretches that lie near each other are joined (a morphological closing) and take their tightest
 * clearance, so that a pavement does not come and go. Lanes are never dropped. */
#include "base/assert.h"
#include "io/osm/neighbours.h"
#include "io/osm/widths.h"
#include "road/alignment/horizontal.h"

/* Metres. */
#define LONGEST_FORK 30.0          /* Two arms of one junction may crowd each other for this long: that is its gore. */
#define MIN_FULL_WIDTH_LENGTH 40.0 /* A pavement does not come back for less. */
#define WIDEST_KERB 0.75           /* What a roundabout keeps on the side of its island. */
#define ROUNDING 0.01
/* The cosine of the widest angle at which two ways run beside each other. */
#define PARALLEL_COSINE 0.7

/* The samples from one junction or end of a polyline to the next. */
typedef struct road_link {
    size_t first, last;
    size_t rings[2]; /* The polylines of the roundabouts at those two, or SIZE_MAX. */
} road_link;

typedef struct clearance_search {
    const wbm_osm_graph *graph;
    wbm_osm_sample *samples;
    const road_link *links; /* Of each segment. */
    double (*room)[2][2]; /* Of each segment and side: that left by unrelated ways, and by arms of the same junction. */
} clearance_search;

/* The polyline of a roundabout that passes a sample, or SIZE_MAX. */
static size_t roundabout_at(const wbm_osm_sample *samples, size_t sample) {
    size_t i = sample;
    do {
        if (samples[i].style->is_roundabout) return samples[i].polyline;
        i = samples[i].next_at_node;
    } while (i != sample);
    return SIZE_MAX;
}

/* A roundabout counts as one node for its arms. */
static bool share_a_node(const wbm_osm_sample *samples, road_link a, road_link b) {
    for (int i = 0; i < 4; i++) {
        if (a.rings[i / 2] != SIZE_MAX && a.rings[i / 2] == b.rings[i % 2]) return true;
    }
    return samples[a.first].node == samples[b.first].node || samples[a.first].node == samples[b.last].node ||
           samples[a.last].node == samples[b.first].node || samples[a.last].node == samples[b.last].node;
}

/* What lies between two carriageways is shared evenly, and what one does not need is the other's. */
static void measure_clearance(const clearance_search *work, size_t segment, const wbm_osm_neighbour *near) {
    const wbm_osm_sample *own = &work->samples[segment], *other = &work->samples[near->segment];
    if (fabs(near->cosine) < PARALLEL_COSINE || !wbm_osm_are_in_the_way(work->graph, segment, near)) return;
    const wbm_profile *mine = own->style->profile, *theirs = other->style->profile;
    const double apart = near->distance - WBM_OSM_LEAST_GAP, their_width = wbm_osm_full_width(theirs, near->facing);
    if (apart >= wbm_osm_full_width(mine, near->side) + their_width) return;
    const double even = (apart + wbm_osm_least_width(mine, near->side) - wbm_osm_least_width(theirs, near->facing)) / 2;
    double *room =
        &work->room[segment][near->side][share_a_node(work->samples, work->links[segment], work->links[near->segment])];
    *room = wbm_min(*room, wbm_max(even, apart - their_width));
}

static void measure_segment(const clearance_search *work, size_t segment) {
    for (int i = 0; i < 4; i++) work->room[segment][i / 2][i % 2] = INFINITY;
    wbm_osm_neighbours near;
    wbm_osm_find_neighbours(work->graph, segment, 0.5, WBM_OSM_LEAST_GAP, &near);
    for (size_t i = 0; i < near.count; i++) measure_clearance(work, segment, &near.items[i]);
}

/* The inside of a corner has no more room than its radius. */
static void measure_corner(const clearance_search *work, size_t corner) {
    const wbm_osm_sample *own = &work->samples[corner];
    if (own->station == 0 || !wbm_osm_has_next(work->graph, corner) || own->radius == 0) return;
    const int side = own->turns_right;
    const double room = own->radius * WBM_BEND_FILL;
    if (room >= own->style->profile->steady.reach.side[side]) return;
    for (size_t i = corner - 1; i <= corner; i++)
        work->room[i][side][0] = wbm_min(work->room[i][side][0], room - ROUNDING);
}

/* Gives each crowded stretch of a link the room of its tightest segment, and joins stretches that lie near. */
static void narrow_link(const clearance_search *work, road_link whole, int side, double island_side) {
    wbm_osm_sample *samples = work->samples;
    double gore = 0;
    for (size_t i = whole.first; i < whole.last; i++)
        gore += work->room[i][side][1] < INFINITY ? samples[i + 1].station - samples[i].station : 0;
    for (size_t i = whole.first; i < whole.last; i++) {
        double *room = work->room[i][side];
        if (gore > LONGEST_FORK) room[0] = wbm_min(room[0], room[1]);
        if (island_side * (side ? 1 : -1) > 0)
            room[0] = wbm_min(room[0], wbm_osm_least_width(samples[i].style->profile, side) + WIDEST_KERB);
        samples[i].sections[side] = wbm_osm_side_count(samples[i].style->profile, side);
    }
    for (size_t from = whole.first; from < whole.last; from++) {
        double room = work->room[from][side][0];
        if (room == INFINITY) continue;
        size_t to = from + 1;
        for (size_t i = to; i < whole.last && samples[i].station - samples[to].station < MIN_FULL_WIDTH_LENGTH; i++) {
            if (work->room[i][side][0] == INFINITY) continue;
            room = wbm_min(room, work->room[i][side][0]);
            to = i + 1;
        }
        from = samples[from].station - samples[whole.first].station < MIN_FULL_WIDTH_LENGTH ? whole.first : from - 1;
        /* A transition ends at its point, so the widening needs a segment of its own. */
        to = samples[whole.last].station - samples[to].station < MIN_FULL_WIDTH_LENGTH ? whole.last : to + 2;
        WBM_ASSERT(from >= whole.first && to <= whole.last);
        for (; from < to; from++)
            samples[from].sections[side] = wbm_osm_sections_within(samples[from].style->profile, side, room);
        from--;
    }
}

/* Positive if a roundabout's island lies on its right, negative on its left, and 0 for other roads. */
static double island_side_of(const wbm_osm_sample *samples, const wbm_osm_polyline *polyline) {
    double turn = 0;
    for (size_t i = polyline->first + 1;
         samples[polyline->first].style->is_roundabout && i + 1 < polyline->first + polyline->count; i++)
        turn += wbm_osm_turn(samples[i - 1].position, samples[i].position, samples[i + 1].position);
    return turn;
}

void wbm_osm_relieve_crowding(wbm_osm_graph *graph) {
    const size_t count = graph->samples.count;
    road_link *links = WBM_ARENA_NEW(graph->arena, road_link, count);
    clearance_search work = {graph, graph->samples.items, links,
                             wbm_arena_alloc(graph->arena, count, sizeof *work.room)};
    for (size_t first = 0, last = 1; last < count; last++) {
        if (!wbm_osm_has_next(graph, first)) first++;
        if (!work.samples[last].is_junction && wbm_osm_has_next(graph, last)) continue;
        const road_link whole = {first, last, {roundabout_at(work.samples, first), roundabout_at(work.samples, last)}};
        for (; first < last; first++) links[first] = whole;
    }
    for (size_t i = 0; i < count; i++) {
        if (wbm_osm_has_next(graph, i)) measure_segment(&work, i);
    }
    for (size_t i = 0; i < count; i++) measure_corner(&work, i);
    for (size_t k = 0; k < graph->polylines.count; k++) {
        const wbm_osm_polyline *polyline = &graph->polylines.items[k];
        const double island_side = island_side_of(work.samples, polyline);
        for (size_t i = polyline->first; wbm_osm_has_next(graph, i); i = links[i].last) {
            for (int side = 0; side < 2; side++) narrow_link(&work, links[i], side, island_side);
        }
    }
}
