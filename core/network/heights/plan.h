/* The plan of a node that has ground of its own: how much of each road it takes, and how high they lie there. It is all
 * that the arms depend on, and the one input that every step of a junction's mesh shares. Those steps never change it.
 */
#pragma once

#include "network/heights/ribbon.h"

/* Metres before a corner over which a parking strip closes. */
#define WBM_PARKING_TAPER 6.0
/* The sine of the least angle at which a road crosses another, and does not run along with it: 27 degrees. */
#define WBM_LEAST_CROSSING 0.45

/* Where an arm crosses what its host carries of one verge. */
typedef struct wbm_crossover {
    const wbm_ribbon *host, *arm;
    int side, end;   /* Of the host, and of the arm. */
    wbm_range range; /* Of the host: what the arm's carriageway takes up. */
    double flare;    /* How much wider it is at the host's lanes, at either end. */
    double radius;   /* Of the corners behind what is carried. */
} wbm_crossover;

typedef struct wbm_node_plan {
    wbm_arena *arena; /* For it, and for whatever is worked out from it. */
    wbm_road_node *node;
    const wbm_node_environment *world;
    wbm_ribbon *ribbons; /* One for each member. */
    size_t ribbon_count;
    wbm_projection *steps;  /* Each ribbon's slices but the last, */
    wbm_buckets near_steps; /* and what lies near them. */
    bool is_dense;          /* Many ribbons lie on each other, in short steps. */
    WBM_ARRAY(wbm_crossover) crossovers;

    /* Grading adds these. */
    wbm_ribbon **ranked;    /* The major road comes first. */
    const wbm_ribbon *host; /* The road that all others merge with, or NULL. */
    wbm_xz origin;          /* Whole metres, from which the exact predicates count. */
    /* And the rules these. */
    const struct wbm_boxes *boxes; /* For each ribbon. */
    const struct wbm_stop_lines *stop_lines;
} wbm_node_plan;

/* Lays the ribbons on their roads' own lines, and sets the members' ranges. `extensions` has two
 * for each member: how much further out than usual its mouths lie. */
wbm_node_plan wbm_plan_lay(wbm_arena *arena, wbm_road_node *node, const wbm_node_environment *world,
                           const double *extensions);

/* Ranks the ribbons, and fits them to one another in height. False if they are too many to solve together, and then
 * wbm_plan_grade_in_turn can still fit each to those before it. */
bool wbm_plan_grade(wbm_node_plan *plan);
void wbm_plan_grade_in_turn(const wbm_node_plan *plan);
/* Once it is graded: sets its host and its origin, and the node's height. */
void wbm_plan_finish(wbm_node_plan *plan);

/* Tells each arm where it ends, and on what frame. */
void wbm_plan_end_arms(const wbm_node_plan *plan);

/* Adds to the node's problems. */
void wbm_plan_report_hidden_roads(const wbm_node_plan *plan);

/* Which of a tie's two members a ribbon is; the first, where it is both. */
static inline int wbm_tie_side(const wbm_node_plan *plan, const wbm_tie *tie, const wbm_ribbon *ribbon) {
    return &plan->ribbons[tie->members[0]] != ribbon;
}

bool wbm_ribbons_merge(const wbm_node_plan *plan, const wbm_ribbon *a, const wbm_ribbon *b);

#define WBM_MOST_PROJECTIONS 12

/* On the nearest ribbons, one each, the nearest first. */
typedef struct wbm_projections {
    wbm_projection items[WBM_MOST_PROJECTIONS];
    size_t count;
} wbm_projections;

static inline wbm_traffic wbm_plan_cars(const wbm_node_plan *plan) {
    return (wbm_traffic){WBM_DEFAULT_LANE_KIND, plan->world->settings.drive_on};
}

/* Reading the ribbons. */
void wbm_plan_index_ribbons(wbm_node_plan *plan);
void wbm_plan_project(const wbm_node_plan *plan, wbm_xz place, wbm_projections *found);
/* The same, without `own`. It may find none. */
void wbm_plan_project_on_others(const wbm_node_plan *plan, const wbm_ribbon *own, wbm_xz place, wbm_projections *found);
/* Only those that the ground's height and look there depend on. */
void wbm_plan_project_close(const wbm_node_plan *plan, wbm_xz place, wbm_projections *found);
wbm_projection wbm_plan_project_onto(const wbm_node_plan *plan, const wbm_ribbon *ribbon, wbm_xz place);
/* The nearest but `own`, with an infinite distance if there is none near. */
wbm_projection wbm_plan_nearest_other(const wbm_node_plan *plan, const wbm_ribbon *own, wbm_xz place);
/* Whether a ribbon that outranks `own` lies within a margin of a place. */
bool wbm_plan_covers(const wbm_node_plan *plan, const wbm_ribbon *own, wbm_xz place, double margin);
/* Of the ground that the ranked ribbons make together. */
double wbm_plan_height(const wbm_node_plan *plan, wbm_xz place);
