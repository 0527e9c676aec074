/* The fit of a grading plan to one land, in two stages: ground.c lays the roads on the terrain, and ramps.c then lifts
 * or lowers them where they pass one another, go underground or cross water. Each is a quadratic program.
 *
 * Costs are for each metre of road, and a road of the lowest rank that lies a metre off the ground costs a half. So a
 * force, or the price of a limit, is in metres of such a road. */
#pragma once

#include "base/maths/maths.h"
#include "geometry/solvers/quadratic_program.h"
#include "road/alignment/grading/plan.h"

/* An unknown's number for a vertex that has none, and stays where it is. */
#define WBM_HELD_VERTEX UINT32_MAX

/* Leads from a vertex to its neighbour along a line, or across a tie that keeps them level. */
typedef struct wbm_grade_edge {
    uint32_t to;
    float length, max_grade;
} wbm_grade_edge;

typedef struct wbm_grade_vertex {
    uint32_t first_edge; /* Its edges end at the next vertex's first. */
    uint8_t rank;        /* The highest of its lines'. */
    uint8_t supports;    /* A bit for each of theirs. */
} wbm_grade_vertex;

typedef struct wbm_grading_fit {
    wbm_arena *arena; /* Within a stage, that stage's own. */
    const wbm_grading_plan *plan;
    const double *ground, *floors; /* As a wbm_terrain_sampler gives them. */
    double freeboard;
    wbm_grade_vertex *vertices;
    wbm_grade_edge *edges;
    double *heights; /* So far. A stage's unknowns are what it adds to them. */

    wbm_quadratic_program program;
    uint32_t *unknowns;      /* Of each vertex. */
    const bool *is_at_river; /* Likewise. NULL if there are no rivers. */
} wbm_grading_fit;

wbm_grading_fit wbm_grading_fit_begin(wbm_arena *arena, const wbm_grading_plan *plan, const double *ground,
                                      const double *floors, double freeboard);

/* A stage gives vertices their unknowns, and adds costs. This solves its program, and frees all that it used. */
wbm_status wbm_grading_run_stage(wbm_grading_fit *fit, void (*stage)(wbm_grading_fit *fit), wbm_error *error);
void wbm_fit_to_ground(wbm_grading_fit *fit);
void wbm_fit_ramps(wbm_grading_fit *fit);

static inline double wbm_rank_weight(int rank) { return (double)(1 << rank); }

/* The metres in which a road may rise by 2 m, within bounds. Waves in the ground of 2 pi times that are halved. */
static inline double wbm_smoothing_length(const wbm_grade_station *at) { return wbm_clamp(2 / at->max_grade, 6, 50); }

static inline bool wbm_vertex_has(const wbm_grading_fit *fit, uint32_t vertex, wbm_grade_support support) {
    return fit->vertices[vertex].supports >> support & 1;
}

/* Half the length of the steps on either side of a station. */
static inline double wbm_station_length(const wbm_grade_line *line, size_t i) {
    return (line->stations[i + (i + 1 < line->station_count)].distance - line->stations[i - (i > 0)].distance) / 2;
}

/* These add a vertex's height to a sum: the whole of it, or only what this stage adds. */
void wbm_sum_height(const wbm_grading_fit *fit, wbm_linear_sum *sum, uint32_t vertex, double factor);
void wbm_sum_lift(const wbm_grading_fit *fit, wbm_linear_sum *sum, uint32_t vertex, double factor);

/* The whole height from a station to the next, and from a tie's other place to its vertex. */
wbm_linear_sum wbm_rise_after(const wbm_grading_fit *fit, const wbm_grade_station *station);
wbm_linear_sum wbm_rise_of_tie(const wbm_grading_fit *fit, const wbm_grade_tie *tie);

/* The change of grade at a station, for each metre, with the length that it stands for: 0 at a free end. */
wbm_linear_sum wbm_bend_at(const wbm_grading_fit *fit, const wbm_grade_line *line, size_t i, double *length);

/* The rank of a tie's other place. */
static inline int wbm_other_rank(const wbm_grading_fit *fit, const wbm_grade_tie *tie) {
    const int a = fit->vertices[tie->others[0]].rank, b = fit->vertices[tie->others[1]].rank;
    return a < b ? a : b;
}

/* How a spread goes from vertex to vertex. */
typedef struct wbm_spread {
    double grade_share;    /* An edge costs so much of its greatest rise. With 0, it costs its length. */
    bool keeps_below;      /* It never enters a higher rank. */
    bool skips_structures; /* Edges that leave no ground cost nothing. */
    double limit;          /* It stops at this cost. */
} wbm_spread;

/* One infinite cost for each vertex; and lowers each to the least that it takes to come there from another. */
double *wbm_new_costs(const wbm_grading_fit *fit);
void wbm_spread_costs(const wbm_grading_fit *fit, double *costs, wbm_spread spread);
