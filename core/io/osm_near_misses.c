/* Joins a way that ends on another's line to it, where the mapper has left out the node between them. */
#include "io/osm_draft.h"
#include "network/convex.h"

/* Metres: how far short of the line or past it such an end may lie, which is within a lane. */
#define NEAR_MISS 1.0
/* Metres that the new node keeps from another and its corner, and the shortest leg that may end there. */
#define ELBOW_ROOM 0.5
#define SHORTEST_LEG 3.0
/* The sine of the least angle between the two. A way that runs along another may merely end beside it. */
#define LEAST_SINE 0.5

typedef struct joining {
    wbm_osm_stop *stops, *end;
    const wbm_osm_stop *inner; /* The stop next to the end. */
    bool has_joined;
} joining;

/* Whether the road is straight from a stop to a place so far from it. */
static bool is_clear_of(const wbm_osm_stop *stop, double distance) {
    return !stop->is_in_corner && (stop->node == WBM_OSM_MISSING || distance > stop->setback + ELBOW_ROOM);
}

static void join_if_on(void *user, size_t other) {
    joining *work = user;
    wbm_osm_stop *end = work->end, *leg = &work->stops[other];
    if (end->is_junction || leg->strand == end->strand || leg->style->layer != end->style->layer) return;
    const wbm_xz onward = wbm_xz_unit(wbm_xz_sub(end->place, work->inner->place));
    const wbm_xz run = wbm_xz_sub(leg[1].place, leg->place);
    double shares[2];
    if (fabs(wbm_xz_cross(onward, wbm_xz_unit(run))) < LEAST_SINE ||
        !wbm_segments_meet(leg->place, leg[1].place, wbm_xz_along(end->place, onward, -NEAR_MISS),
                           wbm_xz_along(end->place, onward, NEAR_MISS), shares))
        return;
    const double share = shares[0], length = leg[1].along - leg->along;
    if (!is_clear_of(leg, share * length) || !is_clear_of(leg + 1, (1 - share) * length)) return;
    /* The nearer of the leg's stops slides there, unless it is a node. */
    wbm_osm_stop *stop = leg + (leg->node != WBM_OSM_MISSING || (share > 0.5 && leg[1].node == WBM_OSM_MISSING));
    if (stop->node != WBM_OSM_MISSING) return;
    stop->along = leg->along + share * length;
    stop->place = end->place = wbm_xz_along(leg->place, run, share);
    stop->node = end->node;
    stop->is_junction = end->is_junction = work->has_joined = true;
}

bool wbm_osm_join_near_misses(wbm_osm_draft *draft) {
    joining work = {draft->stops.items};
    for (size_t i = 0; i < 2 * draft->strands.count; i++) {
        const wbm_osm_strand *strand = &draft->strands.items[i / 2];
        const size_t end = strand->first + (i % 2 ? strand->count - 1 : 0);
        work.end = &work.stops[end];
        work.inner = i % 2 ? work.end - 1 : work.end + 1;
        if (work.end->twin == end && fabs(work.end->along - work.inner->along) >= SHORTEST_LEG &&
            is_clear_of(work.inner, fabs(work.end->along - work.inner->along) - NEAR_MISS))
            wbm_osm_visit_near(draft, work.end->place, 2 * WBM_OSM_STOP_STEP, join_if_on, &work);
    }
    return work.has_joined;
}
