/* Lifts and lowers ways to their layers. The ramps lie in the ways that lead there, and run on through junctions; they
 * grow steeper where a road has to be back on its own layer to pass under or over another. */
#include "base/priority_queue.h"
#include "geometry/convex.h"
#include "io/osm/draft.h"

/* Mean grades, rise over run. A ramp is eased at both ends, which makes its middle half as steep again. */
#define GENTLE_GRADE 0.06
#define STEEP_GRADE 0.12
/* Metres beside a crossing road's edge over which a way holds its layer. */
#define CLEARANCE 2.0
/* The cosine of the widest angle at which two arms are a fork, and metres between their edges at which they have
 * parted. */
#define FORK_COSINE 0.7
#define PARTED 2.0
/* Metres along a fork, and ways at its node, beyond which nothing is bound: these limit the work. */
#define LONGEST_FORK 200.0
#define MOST_TWINS 8

/* Leads from a stop on one arm of a fork to one on the other that shares its ground. */
typedef struct shortcut {
    size_t to;
    double step; /* Metres by which they differ in their distance from the fork. */
    const struct shortcut *next;
} shortcut;

typedef struct lifting {
    wbm_osm_draft *draft;
    wbm_osm_stop *stops;
    bool *is_held;              /* At its own layer. */
    const shortcut **shortcuts; /* From each stop, or NULL while they do not count. */
    size_t current;
    wbm_queue queue;
} lifting;

/* How far the held stops make a stop rise or sink, and how far away the one lies that does so. */
typedef struct demand {
    double height, distance;
} demand;

static double layer_height(const wbm_osm_stop *stop) { return WBM_OSM_LAYER_HEIGHT * stop->style->layer; }

static double apart(const lifting *work, size_t a, size_t b) {
    return wbm_xz_distance(work->stops[a].place, work->stops[b].place);
}

/* The next stop of a strand, forward (1) or back (0), or the same one at its end. */
static size_t next_stop(const lifting *work, size_t stop, int way) {
    if (way) return stop + wbm_osm_goes_on(work->draft, stop);
    return stop - (stop > 0 && wbm_osm_goes_on(work->draft, stop - 1));
}

static double reach_of(const wbm_osm_stop *stop) {
    return wbm_max(stop->style->profile->steady.reach.side[0], stop->style->profile->steady.reach.side[1]);
}

/* Walks out along two arms of one node, abreast, for as long as they share ground. */
static void bind_arms(const lifting *work, const size_t starts[2], const int ways[2]) {
    const wbm_osm_stop *stops = work->stops;
    size_t at[2] = {next_stop(work, starts[0], ways[0]), next_stop(work, starts[1], ways[1])};
    if (at[0] == starts[0] || at[1] == starts[1]) return;
    const wbm_xz node = stops[starts[0]].place;
    if (wbm_xz_dot(wbm_xz_unit(wbm_xz_sub(stops[at[0]].place, node)),
                   wbm_xz_unit(wbm_xz_sub(stops[at[1]].place, node))) < FORK_COSINE)
        return;
    while (apart(work, at[0], at[1]) < reach_of(&stops[at[0]]) + reach_of(&stops[at[1]]) + PARTED) {
        const double lead =
            fabs(stops[at[0]].along - stops[starts[0]].along) - fabs(stops[at[1]].along - stops[starts[1]].along);
        for (int i = 0; i < 2; i++) {
            const shortcut across = {at[!i], fabs(lead), work->shortcuts[at[i]]};
            work->shortcuts[at[i]] = wbm_arena_copy(work->draft->arena, &across, 1, sizeof across);
        }
        const int behind = lead > 0;
        const size_t next = next_stop(work, at[behind], ways[behind]);
        if (next == at[behind] || fabs(stops[next].along - stops[starts[behind]].along) > LONGEST_FORK) return;
        at[behind] = next;
    }
}

/* The arms of a fork have to climb together until they part, so a ramp in one can only come down from there on. */
static void bind_forks(lifting *work) {
    work->shortcuts = WBM_ARENA_NEW(work->draft->arena, const shortcut *, work->draft->stops.count);
    for (size_t i = 0; i < work->draft->stops.count; i++) {
        size_t k = work->stops[i].twin;
        for (int tried = 0; k != i && tried < MOST_TWINS; k = work->stops[k].twin, tried++) {
            for (int ways = 0; k < i && ways < 4; ways++)
                bind_arms(work, (size_t[]){i, k}, (int[]){ways / 2, ways % 2});
        }
    }
}

static void pass_on(lifting *work, demand *demands, size_t from, size_t to, double step, double grade) {
    const demand passed = {demands[from].height - grade * step, demands[from].distance + step};
    if (passed.height <= demands[to].height) return;
    demands[to] = passed;
    wbm_queue_push(work->draft->arena, &work->queue, (wbm_queued){-passed.height, to});
}

/* The least height at each stop (for `way` -1 the greatest, negated) from which the held stops are within the grade. */
static demand *spread(lifting *work, double grade, double way) {
    wbm_osm_draft *draft = work->draft;
    demand *demands = WBM_ARENA_NEW(draft->arena, demand, draft->stops.count);
    for (size_t i = 0; i < draft->stops.count; i++) {
        demands[i].height = work->is_held[i] ? way * layer_height(&work->stops[i]) : -INFINITY;
        if (work->is_held[i]) wbm_queue_push(draft->arena, &work->queue, (wbm_queued){-demands[i].height, i});
    }
    while (work->queue.count) {
        const wbm_queued next = wbm_queue_pop(&work->queue);
        const size_t i = next.item;
        if (-next.cost < demands[i].height) continue;
        const size_t neighbours[] = {work->stops[i].twin, next_stop(work, i, 1), next_stop(work, i, 0)};
        for (size_t k = 0; k < WBM_COUNT_OF(neighbours); k++)
            pass_on(work, demands, i, neighbours[k], apart(work, i, neighbours[k]), grade);
        for (const shortcut *across = work->shortcuts ? work->shortcuts[i] : NULL; across; across = across->next)
            pass_on(work, demands, i, across->to, across->step, grade);
    }
    return demands;
}

/* Where two held stops are too near each other for the grade, the ramp runs from one to the other all the same. */
static void keep_held_stops_in_reach(lifting *work) {
    const demand *floors = spread(work, STEEP_GRADE, 1), *ceilings = spread(work, STEEP_GRADE, -1);
    for (size_t i = 0; i < work->draft->stops.count; i++) {
        const double low = floors[i].height, high = -ceilings[i].height;
        const double between = floors[i].distance + ceilings[i].distance;
        work->stops[i].lift = low <= high ? wbm_clamp(work->stops[i].lift, low, high)
                                          : wbm_lerp(low, high, between > 0 ? floors[i].distance / between : 0.5);
    }
}

/* Holds the stops of a leg, and those within `reach` of a place on it, as far as the next node that is shared. */
static void hold_around(const lifting *work, size_t leg, double share, double reach) {
    const wbm_osm_stop *stops = work->stops;
    const double along = wbm_lerp(stops[leg].along, stops[leg + 1].along, share);
    size_t first = leg, last = leg + 1;
    while (stops[first].twin == first && stops[first].along > wbm_max(along - reach, 0)) first--;
    while (stops[last].twin == last && stops[last].along < along + reach && wbm_osm_goes_on(work->draft, last)) last++;
    for (size_t i = first; i <= last; i++) work->is_held[i] = true;
}

static void hold_if_crossing(void *user, size_t other) {
    const lifting *work = user;
    const wbm_osm_stop *a = &work->stops[work->current], *b = &work->stops[other];
    if (a->style->layer == b->style->layer) return;
    for (int i = 0; i < 4; i++) {
        if (a[i / 2].node != WBM_OSM_MISSING && a[i / 2].node == b[i % 2].node) return;
    }
    double shares[2];
    if (!wbm_segments_meet(a->place, a[1].place, b->place, b[1].place, shares)) return;
    hold_around(work, work->current, shares[0], wbm_profile_width(b->style->profile) / 2 + CLEARANCE);
}

static double eased(double lift) {
    const double layers = floor(lift / WBM_OSM_LAYER_HEIGHT);
    return WBM_OSM_LAYER_HEIGHT * (layers + wbm_ease(lift / WBM_OSM_LAYER_HEIGHT - layers));
}

void wbm_osm_lift_layers(wbm_osm_draft *draft) {
    const size_t count = draft->stops.count;
    wbm_osm_stop *stops = draft->stops.items;
    lifting work = {draft, stops, WBM_ARENA_NEW(draft->arena, bool, count)};
    bool is_flat = true;
    for (size_t i = 0; i < count; i++) {
        work.is_held[i] = stops[i].style->layer != 0;
        is_flat &= !work.is_held[i];
    }
    if (is_flat) return;
    bind_forks(&work);
    const demand *rises = spread(&work, GENTLE_GRADE, 1), *dips = spread(&work, GENTLE_GRADE, -1);
    /* Headroom comes before a fork's comfort. */
    work.shortcuts = NULL;
    for (size_t i = 0; i < count; i++) {
        stops[i].lift = wbm_max(rises[i].height, 0) - wbm_max(dips[i].height, 0);
        /* A dead end should not hang in the air. */
        work.is_held[i] =
            !stops[i].style->layer && stops[i].twin == i && (stops[i].along == 0 || !wbm_osm_goes_on(draft, i));
    }
    keep_held_stops_in_reach(&work);

    work.is_held = WBM_ARENA_NEW(draft->arena, bool, count);
    for (; work.current < count; work.current++) {
        if (wbm_osm_goes_on(draft, work.current))
            wbm_osm_visit_near(draft, stops[work.current].place, 2 * WBM_OSM_STOP_STEP, hold_if_crossing, &work);
    }
    keep_held_stops_in_reach(&work);
    for (size_t i = 0; i < count; i++) stops[i].lift = eased(stops[i].lift);
}
