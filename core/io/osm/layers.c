/* Lifts and lowers ways to their layers, by giving each sample a height above the ground.
 *
 * Some samples are fixed at their layer's height. A limit on the grade makes each of those a cone of bounds on all the
 * others, and Dijkstra's algorithm from all of them at once finds the envelope of the cones along the graph. That is
 * the least height that keeps to the grade, so ramps lie in the ways that lead to a bridge, and run on through
 * junctions. Two steeper passes then clamp the heights, so that dead ends reach the ground and crossing ways are back
 * on their own layers; the crossings come last, and so win. */
#include "base/assert.h"
#include "base/priority_queue.h"
#include "geometry/convex.h"
#include "io/osm/graph.h"

/* Mean grades, rise over run. A ramp is eased at both ends, which makes its middle half as steep again. */
#define GENTLE_GRADE 0.06
#define STEEP_GRADE 0.12
/* Metres beside a crossing road's edge over which a way holds its layer. */
#define CLEARANCE 2.0
/* The cosine of the widest angle at which two arms are a fork, and metres between their edges at which they have
 * parted. */
#define FORK_COSINE 0.7
#define PARTED 2.0
/* Metres along a fork, and ways at its node, beyond which nothing is linked: these limit the work. */
#define LONGEST_FORK 200.0
#define MAX_AT_NODE 8

/* Leads from a sample on one arm of a fork to one on the other that shares its ground. */
typedef struct fork_link {
    size_t to;
    double step; /* Metres by which they differ in their distance from the fork. */
    const struct fork_link *next;
} fork_link;

typedef struct layer_solver {
    wbm_osm_graph *graph;
    wbm_osm_sample *samples;
    bool *is_fixed;               /* At its own layer. */
    const fork_link **fork_links; /* From each sample, or NULL while they do not count. */
    size_t current;
    wbm_queue queue;
} layer_solver;

/* How far the fixed samples make a sample rise or sink, and how far away the one lies that does so. */
typedef struct height_bound {
    double height, distance;
} height_bound;

static double layer_height(const wbm_osm_sample *sample) { return WBM_OSM_LAYER_HEIGHT * sample->style->layer; }

static double apart(const layer_solver *work, size_t a, size_t b) {
    return wbm_xz_distance(work->samples[a].position, work->samples[b].position);
}

/* The next sample of a polyline, forward (1) or back (0), or the same one at its end. */
static size_t next_sample(const layer_solver *work, size_t sample, int way) {
    if (way) return sample + wbm_osm_has_next(work->graph, sample);
    return sample - (sample > 0 && wbm_osm_has_next(work->graph, sample - 1));
}

static double reach_of(const wbm_osm_sample *sample) {
    return wbm_max(sample->style->profile->steady.reach.side[0], sample->style->profile->steady.reach.side[1]);
}

/* Walks out along two arms of one node, abreast, for as long as they share ground. */
static void link_arms(const layer_solver *work, const size_t starts[2], const int ways[2]) {
    const wbm_osm_sample *samples = work->samples;
    size_t at[2] = {next_sample(work, starts[0], ways[0]), next_sample(work, starts[1], ways[1])};
    if (at[0] == starts[0] || at[1] == starts[1]) return;
    const wbm_xz node = samples[starts[0]].position;
    if (wbm_xz_dot(wbm_xz_unit(wbm_xz_sub(samples[at[0]].position, node)),
                   wbm_xz_unit(wbm_xz_sub(samples[at[1]].position, node))) < FORK_COSINE)
        return;
    while (apart(work, at[0], at[1]) < reach_of(&samples[at[0]]) + reach_of(&samples[at[1]]) + PARTED) {
        const double lead = fabs(samples[at[0]].station - samples[starts[0]].station) -
                            fabs(samples[at[1]].station - samples[starts[1]].station);
        for (int i = 0; i < 2; i++) {
            const fork_link across = {at[!i], fabs(lead), work->fork_links[at[i]]};
            work->fork_links[at[i]] = wbm_arena_copy(work->graph->arena, &across, 1, sizeof across);
        }
        const int behind = lead > 0;
        const size_t next = next_sample(work, at[behind], ways[behind]);
        if (next == at[behind] || fabs(samples[next].station - samples[starts[behind]].station) > LONGEST_FORK) return;
        at[behind] = next;
    }
}

/* The arms of a fork have to climb together until they part, so a ramp in one can only come down from there on. */
static void link_forks(layer_solver *work) {
    work->fork_links = WBM_ARENA_NEW(work->graph->arena, const fork_link *, work->graph->samples.count);
    for (size_t i = 0; i < work->graph->samples.count; i++) {
        size_t k = work->samples[i].next_at_node;
        for (int tried = 0; k != i && tried < MAX_AT_NODE; k = work->samples[k].next_at_node, tried++) {
            for (int ways = 0; k < i && ways < 4; ways++)
                link_arms(work, (size_t[]){i, k}, (int[]){ways / 2, ways % 2});
        }
    }
}

static void relax(layer_solver *work, height_bound *bounds, size_t from, size_t to, double step, double grade) {
    WBM_ASSERT(step >= 0 && grade > 0);
    const height_bound passed = {bounds[from].height - grade * step, bounds[from].distance + step};
    if (passed.height <= bounds[to].height) return;
    bounds[to] = passed;
    wbm_queue_push(work->graph->arena, &work->queue, (wbm_queued){-passed.height, to});
}

/* The least height at each sample (for `way` -1 the greatest, negated) from which the fixed samples are within the
 * grade. */
static height_bound *propagate_bounds(layer_solver *work, double grade, double way) {
    wbm_osm_graph *graph = work->graph;
    height_bound *bounds = WBM_ARENA_NEW(graph->arena, height_bound, graph->samples.count);
    for (size_t i = 0; i < graph->samples.count; i++) {
        bounds[i].height = work->is_fixed[i] ? way * layer_height(&work->samples[i]) : -INFINITY;
        if (work->is_fixed[i]) wbm_queue_push(graph->arena, &work->queue, (wbm_queued){-bounds[i].height, i});
    }
    while (work->queue.count) {
        const wbm_queued next = wbm_queue_pop(&work->queue);
        const size_t i = next.item;
        if (-next.cost < bounds[i].height) continue;
        const size_t neighbours[] = {work->samples[i].next_at_node, next_sample(work, i, 1), next_sample(work, i, 0)};
        for (size_t k = 0; k < WBM_COUNT_OF(neighbours); k++)
            relax(work, bounds, i, neighbours[k], apart(work, i, neighbours[k]), grade);
        for (const fork_link *across = work->fork_links ? work->fork_links[i] : NULL; across; across = across->next)
            relax(work, bounds, i, across->to, across->step, grade);
    }
    return bounds;
}

/* Where two fixed samples are too near each other for the grade, the ramp runs from one to the other all the same. */
static void keep_fixed_samples_in_reach(layer_solver *work) {
    const height_bound *floors = propagate_bounds(work, STEEP_GRADE, 1),
                       *ceilings = propagate_bounds(work, STEEP_GRADE, -1);
    for (size_t i = 0; i < work->graph->samples.count; i++) {
        const double low = floors[i].height, high = -ceilings[i].height;
        const double between = floors[i].distance + ceilings[i].distance;
        work->samples[i].lift = low <= high ? wbm_clamp(work->samples[i].lift, low, high)
                                            : wbm_lerp(low, high, between > 0 ? floors[i].distance / between : 0.5);
    }
}

/* Fixes the samples of a segment, and those within `reach` of a place on it, as far as the next node that is shared. */
static void fix_around(const layer_solver *work, size_t segment, double share, double reach) {
    WBM_ASSERT(wbm_osm_has_next(work->graph, segment));
    const wbm_osm_sample *samples = work->samples;
    const double along = wbm_lerp(samples[segment].station, samples[segment + 1].station, share);
    size_t first = segment, last = segment + 1;
    while (samples[first].next_at_node == first && samples[first].station > wbm_max(along - reach, 0)) first--;
    while (samples[last].next_at_node == last && samples[last].station < along + reach &&
           wbm_osm_has_next(work->graph, last))
        last++;
    for (size_t i = first; i <= last; i++) work->is_fixed[i] = true;
}

static void fix_if_crossing(void *user, size_t other) {
    const layer_solver *work = user;
    const wbm_osm_sample *a = &work->samples[work->current], *b = &work->samples[other];
    if (a->style->layer == b->style->layer) return;
    for (int i = 0; i < 4; i++) {
        if (a[i / 2].node != WBM_OSM_MISSING && a[i / 2].node == b[i % 2].node) return;
    }
    double shares[2];
    if (!wbm_segments_meet(a->position, a[1].position, b->position, b[1].position, shares)) return;
    fix_around(work, work->current, shares[0], wbm_profile_width(b->style->profile) / 2 + CLEARANCE);
}

static double eased(double lift) {
    const double layers = floor(lift / WBM_OSM_LAYER_HEIGHT);
    return WBM_OSM_LAYER_HEIGHT * (layers + wbm_ease(lift / WBM_OSM_LAYER_HEIGHT - layers));
}

void wbm_osm_lift_layers(wbm_osm_graph *graph) {
    const size_t count = graph->samples.count;
    wbm_osm_sample *samples = graph->samples.items;
    layer_solver work = {graph, samples, WBM_ARENA_NEW(graph->arena, bool, count)};
    bool is_flat = true;
    for (size_t i = 0; i < count; i++) {
        work.is_fixed[i] = samples[i].style->layer != 0;
        is_flat &= !work.is_fixed[i];
    }
    if (is_flat) return;
    link_forks(&work);
    const height_bound *rises = propagate_bounds(&work, GENTLE_GRADE, 1),
                       *dips = propagate_bounds(&work, GENTLE_GRADE, -1);
    /* Headroom comes before a fork's comfort. */
    work.fork_links = NULL;
    for (size_t i = 0; i < count; i++) {
        samples[i].lift = wbm_max(rises[i].height, 0) - wbm_max(dips[i].height, 0);
        /* A dead end should not hang in the air. */
        work.is_fixed[i] = !samples[i].style->layer && samples[i].next_at_node == i &&
                           (samples[i].station == 0 || !wbm_osm_has_next(graph, i));
    }
    keep_fixed_samples_in_reach(&work);

    work.is_fixed = WBM_ARENA_NEW(graph->arena, bool, count);
    for (; work.current < count; work.current++) {
        if (wbm_osm_has_next(graph, work.current))
            wbm_osm_visit_near(graph, samples[work.current].position, 2 * WBM_OSM_SAMPLE_STEP, fix_if_crossing, &work);
    }
    keep_fixed_samples_in_reach(&work);
    for (size_t i = 0; i < count; i++) samples[i].lift = eased(samples[i].lift);
}
