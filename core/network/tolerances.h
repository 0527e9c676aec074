/* How strictly a road's line is to be taken. The stages after the contacts read these, and never ask where a road came
 * from. Between two roads the stricter figure holds. */
#pragma once

#include <stdbool.h>

/* Metres of height within which two roads join. */
#define WBM_JOIN_HEIGHT 2.5
/* Metres: where both roads leave their heights to the terrain, only their smoothing parts them, and up to this much of
 * that is undone. */
#define WBM_SMOOTHING_HEIGHT 5.0
/* Metres. */
#define WBM_LEAST_CLEARANCE 1.0
#define WBM_MOST_CLEARANCE 2.5

typedef struct wbm_tolerances {
    double longest_taken; /* Metres: roads that lie against each other for longer, and do not join, only overlap. */
    double join_height;   /* The most metres of height that a node closes. */
    double clearance;     /* Metres of height within which ground lies on other ground. */
    /* Somebody chose the line. A node then holds it if it is the major road, a line that adds nothing is a mistake, and
     * a height that is left out is left to the terrain on purpose. */
    bool is_designed;
    /* Within a junction it is still a street, since that may be many: routes and their ends keep to it. */
    bool holds_routes;
    /* Square metres for each metre of its rim, up to which a traffic island is paved, where its kerb or pavement is. */
    double paved_island;
    /* Metres round the gap in the middle of two dual carriageways' crossing, up to which that is carriageway. */
    double open_box;
} wbm_tolerances;

/* For a road that finds its junctions by meeting others. */
#define WBM_DRAWN_TOLERANCES ((wbm_tolerances){500, WBM_SMOOTHING_HEIGHT, WBM_LEAST_CLEARANCE, true})
/* For one whose points name their nodes, as a map's do. Dual carriageways must not string a whole town's junctions
 * together. Heights are guesses, so all that nobody could drive under is an overlap. Nobody drew its islands: they are
 * what its ways happen to leave. */
#define WBM_DECLARED_TOLERANCES ((wbm_tolerances){120, WBM_JOIN_HEIGHT, WBM_MOST_CLEARANCE, false, true, 3.5, 64})
