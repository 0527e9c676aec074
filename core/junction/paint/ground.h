/* A junction's finished ground, as its paint and its posts read it: by transects across its roads. */
#pragma once

#include "junction/paint/drape.h"

/* Where the vertical plane of a transect cuts one triangle. */
typedef struct wbm_transect_piece {
    wbm_range offsets;
    double heights[2];
    wbm_xz edges[2]; /* Along the triangle's edge that each of its ends lies on. */
    bool is_roadway; /* Wheels may run on it: a lane, a shoulder or a parking strip. */
} wbm_transect_piece;

/* The ground along a level line across a ribbon. Its offsets rise to the ribbon's right. */
typedef struct wbm_transect {
    const wbm_ribbon *ribbon;
    double s;
    wbm_xz origin;         /* On the centreline. */
    wbm_xz forward;        /* Square to the line. */
    double cosine;         /* Of its skew. */
    wbm_range carriageway; /* The ribbon's own, without what it carries of its verges. */
    wbm_range kerbs;       /* That, with the roadway that adjoins it: up to a kerb, or nearly to another road. */
    bool is_mixed;         /* Some of its roadway is a verge's, or unpaved. */
    WBM_ARRAY(wbm_transect_piece) pieces; /* By rising offset. */
    WBM_ARRAY(wbm_range) roadways;        /* Likewise. They neither touch nor overlap. */
} wbm_transect;

typedef struct wbm_junction_ground {
    const wbm_node_plan *plan;
    const wbm_junction_surface *surface;
    wbm_builder *builder;
    size_t vertex_count, part_count; /* The builder's, before any paint. */
    /* These are made when they are first needed. */
    wbm_draper drapers[2];
    WBM_ARRAY(const wbm_transect *) transects;
    bool *is_behind; /* For each vertex: which side of the last transect it lies on. */
    /* In a declared node this alone decides whether a line at an offset shows, from a slice to the next. */
    bool (*hides_line)(const void *user, const wbm_ribbon *ribbon, const wbm_slice *slice, double u);
    const void *user;
} wbm_junction_ground;

wbm_junction_ground wbm_junction_ground_of(const wbm_node_plan *plan, const wbm_junction_surface *surface,
                                           wbm_builder *builder);

/* Over the surface, or for a transect that `is_mixed`, over just the roadway that is paved. */
const wbm_draper *wbm_ground_draper(wbm_junction_ground *ground, bool is_mixed);

/* Square to the ribbon. */
const wbm_transect *wbm_transect_at(wbm_junction_ground *ground, const wbm_ribbon *ribbon, double s);
/* `forward` has length 1, and is well within a right angle of the ribbon's. */
const wbm_transect *wbm_skew_transect_at(wbm_junction_ground *ground, const wbm_ribbon *ribbon, double s,
                                         wbm_xz forward);

static inline wbm_xz wbm_transect_place(const wbm_transect *transect, double offset) {
    return wbm_xz_along(transect->origin, wbm_xz_right(transect->forward), offset);
}

static inline double wbm_transect_offset(const wbm_transect *transect, wbm_xz place) {
    return wbm_xz_cross(transect->forward, wbm_xz_sub(place, transect->origin));
}

/* Of a `u` of its ribbon's profile. A skew, a bank or a tight bend makes the two differ. */
double wbm_transect_offset_of(const wbm_transect *transect, double u);

/* The cosine of the angle between its `forward` and the edge of the roadway that ends at an offset. */
double wbm_transect_edge_cosine(const wbm_transect *transect, double offset);

/* Where it has no ground, the height of the nearest. */
double wbm_transect_height(const wbm_transect *transect, double offset);
