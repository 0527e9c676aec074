/* Extrudes a morph along stations: its ground, shapes, paint and repeats. Roads and the corners of junctions use it.
 *
 * Offsets are never shifted. A corner starts on its arm's own frame with a part of the arm's own cross-section, and so
 * on the arm's own vertices; in between, it puts each frame's centre wherever makes the inner edge follow its curve. */
#pragma once

#include "base/hash.h"
#include "road/alignment/alignment.h"
#include "road/sweep/builder.h"

/* Metres: how far above the ground paint lies. */
#define WBM_PAINT_LIFT 0.004
/* Metres: paint that covers other paint lies this much higher, and no dash is shorter. */
#define WBM_PAINT_COAT 0.001

/* What lies beyond an end of a sweep. Zeroed: everything continues. */
typedef struct wbm_sweep_end {
    bool is_free;        /* Nothing does: its ground is rim, and all its solids are capped. */
    wbm_strips capped;   /* The solids on these strips are capped, as is any that has no partner where it stops. */
    const bool *goes_on; /* As a zone's. */
} wbm_sweep_end;

uint64_t wbm_sweep_end_hash(uint64_t hash, const wbm_sweep_end *end);

/* How dashes, repeats and textures keep time. */
typedef struct wbm_phasing {
    double phase; /* They count from `s + phase`. */
    double lap;   /* On a closed road its length, to which spacings are evened out; else 0. */
    uint64_t seed;
    bool drives_on_left; /* Textures and arrows face the traffic. */
} wbm_phasing;

static inline wbm_phasing wbm_alignment_phasing(const wbm_alignment *alignment, uint64_t world_seed,
                                                bool drives_on_left) {
    return (wbm_phasing){alignment->anchor.phase, alignment->spec->desc.closed ? alignment->path.length : 0,
                         wbm_hash_u64(alignment->seed, world_seed), drives_on_left};
}

typedef struct wbm_sweep {
    const wbm_morph *morph;
    /* At least 2, by rising `s` and weight, and no two with crossing rings. In a morph with halves, materials, paint,
     * repeats and shapes with no partner are those of the morph's first end up to the first station whose weight is 0.5
     * or more. */
    const wbm_station *stations;
    size_t count;
    wbm_sweep_end ends[2];
    size_t left_out[2]; /* So many of the morph's strips, from the left and from the right, are not built. */
    bool is_joined[2];  /* Other ground adjoins the left, the right edge, so that it is no rim. */
    wbm_phasing phasing;

    /* For a sweep that is one of several along a morph. Without these, repeats stand on the chords between stations. */
    wbm_station (*locate)(const void *user, double s);
    const void *user;
    wbm_range whole; /* Of all those sweeps together: panels reach to its ends. */
    const wbm_taper_paint *paints;
    size_t paint_count;

    /* May be NULL. Alters the heights of the ground's points at one of the stations. It is given `user`. */
    void (*reshape)(const void *user, const wbm_station *station, wbm_uh *points, size_t count);
} wbm_sweep;

/* The ground's outermost vertices on the left and on the right, one for each station. Neighbours may be equal. */
typedef struct wbm_sweep_edges {
    const wbm_vec3 *sides[2];
} wbm_sweep_edges;

wbm_sweep_edges wbm_sweep_run(wbm_builder *builder, const wbm_sweep *sweep);

/* Its shapes alone, over ground that something else makes. */
void wbm_sweep_run_shapes(wbm_builder *builder, const wbm_sweep *sweep);
/* The same of its repeats. */
void wbm_sweep_run_repeats(wbm_builder *builder, const wbm_sweep *sweep);
