/* Spans: the lengths of road that a group regrades, and the unknowns of their lifts and tilts. A span is a run of the
 * group's claims on one road, the links between them, and the arm at either end. */
#pragma once

#include "geometry/solvers/least_squares.h"
#include "network/heights/group.h"

/* Metres: the most between two knots. */
#define WBM_SPAN_STEP 5.0
/* Metres: less is not worth a regrade. */
#define WBM_NEGLIGIBLE_LIFT 0.002

/* A member of a group, as its span has it. */
typedef struct wbm_span_part {
    const wbm_claim *claim;
    struct wbm_graded_span *span;
    double lap; /* What the span's count of `s` is ahead of the claim's by. */

    /* The solver adds these. */
    double stiffness;
    bool is_minor;         /* It meets a major road. */
    bool is_crossed;       /* Traffic comes onto it from the side, and so has to climb its bank. */
    double borrowed_tilt;  /* The steepest bank that it takes on from a road beside it, */
    double borrowed_grade; /* and from a steep one across it. */
} wbm_span_part;

typedef struct wbm_graded_span {
    const wbm_aligned_road *road;
    WBM_ARRAY(wbm_span_part *) parts; /* By rising `s`. */
    wbm_range range;
    bool is_ring, is_clamped[2];
    bool is_held; /* On its own line, so that it has no unknowns. */
    size_t count; /* Of intervals. */
    double step;
    size_t *lifts; /* The unknown of each control point. Interval i has i, i + 1 and i + 2. */
    size_t *tilts; /* The unknown of each knot. */
} wbm_graded_span;

typedef struct wbm_graded_spans {
    wbm_span_part *parts; /* One for each member. */
    WBM_ARRAY(wbm_graded_span *) list;
} wbm_graded_spans;

wbm_graded_spans wbm_spans_lay(wbm_arena *arena, const wbm_height_group *group);
/* Gives how many unknowns there are. */
size_t wbm_spans_number(wbm_arena *arena, const wbm_graded_spans *spans);

/* Places on a span are counted in knots. The second takes an `s` of any lap. */
static inline double wbm_span_s(const wbm_graded_span *of, double knot) { return of->range.from + knot * of->step; }
double wbm_span_knot(const wbm_span_part *near, double s);

const wbm_span_part *wbm_span_part_nearest(const wbm_graded_span *of, double s);
/* From its claim. */
double wbm_span_part_distance(const wbm_span_part *to, double s);

/* The factors of what a residual reads at one place. The bend and the twist are the changes of slope and tilt. */
typedef struct wbm_span_reading {
    double lift, slope, bend, tilt, twist;
} wbm_span_reading;

void wbm_span_add_terms(wbm_residual *residual, const wbm_graded_span *of, double knot, wbm_span_reading factors);

/* Over a part's claim and its room, from the values of all unknowns. Empty if its span hardly moves. */
wbm_regrade wbm_span_regrade(wbm_arena *arena, const wbm_span_part *own, const double *values);
