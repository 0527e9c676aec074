/* A field as it is stored: one node of an expression, which holds its operands. */
#pragma once

#include "base/counted.h"
#include "base/memory.h"
#include "field/sample.h"

#define WBM_MAX_OPERANDS 3

/* Positions stay within this, warped ones too, so that a lattice's cell number fits a double exactly. Metres. */
#define WBM_FIELD_REACH (4 * WBM_MAX_COORDINATE)

/* Continues wbm_field_op. */
enum {
    WBM_OP_CONSTANT = WBM_FIELD_WARP + 1,
    WBM_OP_CURVE,
    /* These read the position. */
    WBM_OP_NOISE,
    WBM_OP_DISTANCE,
    WBM_OP_SAMPLES,
    WBM_OP_BLUR,
    WBM_OP_EROSION, /* How far erosion moves its source. */
    WBM_OP_REGIONS,
    /* These are found only in programs. */
    WBM_OP_SHIFT,  /* A coordinate plus an offset, kept within reach. */
    WBM_OP_NARROW, /* Doubles to floats. */
    WBM_OP_WIDEN,
};

/* A place on a lattice is a cell and a fraction of this many bits, which leaves room to double it and add to it. */
#define WBM_FRACTION_BITS 30

typedef struct wbm_octave {
    double frequency; /* Cells per metre. */
    float amplitude;  /* The octaves' add up to 1. */
    uint32_t seed[2];
    uint32_t offset[2]; /* A fraction of a cell, which keeps the octaves' lattices out of line with each other. */
} wbm_octave;

typedef struct wbm_noise {
    wbm_noise_kind kind;
    bool doubles; /* Each octave has twice the frequency of the last. */
    int octave_count;
    const wbm_octave *octaves;
} wbm_noise;

typedef struct wbm_ramp_knot {
    double in, out;
    double slope; /* Up to the next knot. */
} wbm_ramp_knot;

typedef struct wbm_ramp {
    const wbm_ramp_knot *knots;
    size_t count;
} wbm_ramp;

typedef struct wbm_field_segment {
    wbm_xz from, to;
    double inverse_square; /* Of its length, or 0 if it has none. */
} wbm_field_segment;

/* Segments in groups, each with the area round it, so that far ones are passed over together. */
typedef struct wbm_field_polyline {
    const wbm_field_segment *segments;
    const wbm_area *groups;
    size_t segment_count, group_count, group_size;
    bool closed;
} wbm_field_polyline;

/* Interpolation needs an apron round a raster: one sample before it and two after, on each axis. */
#define WBM_APRON_BEFORE 1
#define WBM_APRON 3

/* `columns` and `rows` do not count the apron. */
typedef struct wbm_samples {
    const float *values;
    size_t columns, rows;
    wbm_xz origin, cell;
} wbm_samples;

typedef struct wbm_erosion {
    double cell, strength;
    int iterations;
} wbm_erosion;

struct wbm_field {
    wbm_counted counted;
    wbm_registry *registry;
    uint64_t hash;
    int op;
    int depth, filters;                   /* The most operations, and the most filters, that lie one inside another. */
    unsigned reads;                       /* A bit for each wbm_field_op that reads the terrain. */
    bool reads_elsewhere;                 /* It does so inside a blur, an erosion or a warp. */
    const wbm_georeference *georeference; /* In its own data, or in an operand's. May be NULL. */
    size_t operand_count;
    wbm_field *operands[WBM_MAX_OPERANDS];
    _Atomic(struct wbm_field_program *) program;
    void *data; /* The one allocation that the members below point into. */
    size_t data_bytes;
    union {
        double constant;
        wbm_noise noise;
        wbm_ramp ramp;
        wbm_field_polyline outline;
        wbm_samples samples;
        double radius;
        wbm_erosion erosion;
        const struct wbm_region_tree *regions;
    };
};

/* Whether a node samples that operand at other places than its own. */
static inline bool wbm_looks_elsewhere(const wbm_field *node, size_t operand) {
    return operand == 0 && (node->op == WBM_OP_BLUR || node->op == WBM_OP_EROSION || node->op == WBM_FIELD_WARP);
}

/* Makes a field of `node`, in which the op, the operands, the data and the hash of its parameters are set. It takes the
 * data either way. */
wbm_status wbm_field_from_node(wbm_registry *registry, const wbm_field *node, wbm_field **field, wbm_error *error);

/* Fails unless the field is a function of the position alone. `user` names what needs it to be. */
wbm_status wbm_field_check_positional(const wbm_field *field, const char *user, wbm_error *error);

/* Fails unless the field can be known away from the place that is asked about. */
wbm_status wbm_field_check_source(const wbm_field *field, const char *user, wbm_error *error);

/* A wavelength, a radius or a cell. */
wbm_status wbm_field_check_length(double metres, const char *path, wbm_error *error);
wbm_status wbm_field_check_place(wbm_xz place, const char *path, wbm_error *error);
