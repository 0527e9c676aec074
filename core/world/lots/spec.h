/* The checked description of a row of lots. Counted, and never changes. */
#pragma once

#include "registry/context.h"
#include "wayberm/lots.h"

typedef struct wbm_lot_model {
    wbm_model model;    /* Retained. */
    wbm_area footprint; /* In its own frame, with its eaves. */
    double half_width;  /* Of its walls, about the middle of that. Eaves may hang over a neighbour. */
} wbm_lot_model;

typedef struct wbm_lots_spec {
    wbm_counted counted;
    wbm_context *context;
    wbm_lot_sides side;
    wbm_optional from, to;
    double frontage, depth, setback;
    size_t misfit;      /* One past the index of the first model that is too large for a plot, or 0. */
    wbm_xz need;        /* The depth and the frontage that it would need. */
    double widest;      /* Of the footprints of the others, */
    size_t model_count; /* which are listed. */
    wbm_lot_model models[];
} wbm_lots_spec;

wbm_status wbm_lots_spec_create(wbm_context *context, const wbm_lots_desc *desc, const wbm_lots_spec **spec,
                                wbm_error *error);

/* How many plots fit along a straight road of some length, and at least 1. */
size_t wbm_lots_room(const wbm_lots_spec *spec, double road_length);

/* Metres by which a model may be too large: a terraced house is as wide as its plot. */
#define WBM_LOT_SLACK 0.25
