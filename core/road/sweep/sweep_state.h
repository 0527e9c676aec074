/* A sweep under way, shared by its steps: the ground and shapes, the paint, and the repeats. */
#pragma once

#include "road/sweep/sweep.h"

/* Where the points of one line are at each station. */
typedef struct wbm_lattice {
    const wbm_line *lines[2];
    size_t width; /* Points to a station. */
    const wbm_uh *points;
    size_t stride; /* Of `points` from one station to the next: 0 where they stay put. */
    const wbm_vec3 *vertices;
    const double *flattenings; /* The share of its height that it has at each station. NULL: all. */
} wbm_lattice;

static inline const wbm_uh *wbm_lattice_points(const wbm_lattice *lattice, size_t station) {
    return lattice->points + station * lattice->stride;
}

static inline const wbm_vec3 *wbm_lattice_ring(const wbm_lattice *lattice, size_t station) {
    return lattice->vertices + station * lattice->width;
}

/* How far from a station (0) to the next (1) a place lies. */
static inline double wbm_station_share(const wbm_station *before, double s) {
    return s < before[1].s ? (s - before->s) / (before[1].s - before->s) : 1;
}

/* The stations from `first` to `last`, over which one end of the morph gives the materials, paint and repeats. */
typedef struct wbm_half {
    int end;
    size_t first, last;
} wbm_half;

typedef struct wbm_sweep_state {
    wbm_builder *builder;
    const wbm_sweep *sweep;
    wbm_strips strips;  /* Those that are built, */
    size_t left, right; /* and their outermost ground points. */
    wbm_lattice ground;
    wbm_half halves[2];
    size_t half_count;
} wbm_sweep_state;

/* The texture coordinate along the road is `(s + shift) * scale`: small enough for a float, and whole at a seam. */
typedef struct wbm_uv_phase {
    double shift, scale;
} wbm_uv_phase;

wbm_uv_phase wbm_sweep_uv_mapping(const wbm_sweep *sweep, double tile);

/* How a texture lies on ground with a look. It is turned by `way`, which is 1 or -1. If it is the section's own, the
 * coordinate across is `origin + scale * u`, of the look's `u`; else `scale` is 0. */
typedef struct wbm_ground_uv {
    double way, origin, scale;
} wbm_ground_uv;

wbm_ground_uv wbm_ground_uv_of(wbm_look look, bool drives_on_left);

static inline double wbm_uv_along(wbm_uv_phase uv_mapping, double s) {
    return (s + uv_mapping.shift) * uv_mapping.scale;
}

/* A spacing as it is on this road. */
static inline double wbm_phasing_spacing(const wbm_phasing *phasing, double spacing) {
    return phasing->lap > 0 ? phasing->lap / wbm_max(1, round(phasing->lap / spacing)) : spacing;
}

/* With NULL, of the ground; else of that shape of the morph's first end. */
wbm_lattice wbm_sweep_lattice(const wbm_sweep_state *work, const wbm_shape *shape);

void wbm_sweep_list_halves(wbm_sweep_state *work);

/* `facing` is 1 if the road sees the side that rises along the shape's line, else -1. */
void wbm_sweep_extrude_shape(const wbm_sweep_state *work, const wbm_lattice *lattice, wbm_half half, double facing);
/* At station `k`, facing back (0) or ahead (1). */
void wbm_sweep_cap(const wbm_sweep_state *work, const wbm_lattice *lattice, size_t k, int end);

/* The offsets between which some paint lies at one place. */
typedef struct wbm_paint_row {
    double s;
    wbm_range sides;
} wbm_paint_row;

/* Paints from row to row, by rising `s`, as far as that lies in the sweep. */
void wbm_sweep_paint_rows(const wbm_sweep_state *work, const wbm_slot *slot, const wbm_paint_row *rows, size_t count);

void wbm_sweep_ground(const wbm_sweep_state *work, wbm_half half);
void wbm_sweep_shapes(const wbm_sweep_state *work);
void wbm_sweep_paint(const wbm_sweep_state *work, wbm_half half);
void wbm_sweep_repeats(const wbm_sweep_state *work, wbm_half half);

void wbm_sweep_taper_paint(const wbm_sweep_state *work);
void wbm_sweep_terminals(const wbm_sweep_state *work);
