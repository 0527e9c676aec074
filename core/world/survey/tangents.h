/* A road as engineers lay it out: straight tangents between points of intersection, with an arc at each. */
#pragma once

#include "world/survey/search/search.h"

typedef struct wbm_survey_vertex {
    wbm_xz place;
    double radius;
    double height;               /* Of the middle of its arc. From one to the next the grade is even. */
    const wbm_survey_stop *stop; /* That lies at the middle of its arc, or NULL. */
    bool is_active;              /* It, or one near it, has changed since it was last tried. */

    /* Set by wbm_survey_measure. */
    wbm_xz direction; /* Of the tangent that leaves it, */
    double leg;       /* and its length. */
    double turn;      /* Radians, positive to the right. */
    double tangent;   /* Of half the turn's size: the arc starts this many radii before the vertex. */
} wbm_survey_vertex;

typedef WBM_ARRAY(wbm_survey_vertex) wbm_survey_vertices;

static inline bool wbm_survey_is_pinned(const wbm_survey_vertex *vertex) {
    return vertex->stop && vertex->stop->has_height;
}

/* Metres of its tangent between its arc and the next vertex's. */
static inline double wbm_survey_straight_after(const wbm_survey_vertex *from) {
    return from->leg - from->radius * from->tangent - from[1].radius * from[1].tangent;
}

/* The same road, from `from` to `to`, with a vertex for each run of steps of one curvature. */
wbm_survey_vertices wbm_survey_tangents_of(const wbm_survey_task *task, const wbm_survey_steps *steps);

/* Measures the vertices from `first` to `last`. The ends of the list have no turn. */
void wbm_survey_measure(wbm_survey_vertex *vertices, size_t count, size_t first, size_t last);

/* Shrinks the radii of the vertices from `first` to `last` until each tangent has room for its two arcs. False if that
 * would take one below `least`. */
bool wbm_survey_fit_arcs(wbm_survey_vertex *vertices, size_t count, size_t first, size_t last, double least);

wbm_xz wbm_survey_arc_middle(const wbm_survey_vertex *vertex);

/* The middle of a short length of the road. */
typedef struct wbm_survey_station {
    wbm_xz place, direction;
    double length, height;
} wbm_survey_station;

typedef WBM_ARRAY(wbm_survey_station) wbm_survey_stations;

/* Appends stations at most `step` apart, from the middle of a vertex's arc to that of the next. */
void wbm_survey_trace(wbm_arena *arena, const wbm_survey_vertex *from, double step, wbm_survey_stations *stations);

/* The first of the stations from `first` up to `end` that lies within `spacing` of another part of the road, and not
 * far over or under it; or NULL. */
const wbm_survey_station *wbm_survey_find_crowding(const wbm_survey_stations *stations, size_t first, size_t end,
                                                   double step, double spacing);
