/* Bands: a cross-section cut into what the format calls lanes, which lie side by side from one edge to the other. */
#pragma once

#include "io/opendrive/write/exporter.h"

/* Metres: what is no wider is a line. */
#define WBM_ODR_THINNEST WBM_FINEST_DETAIL

/* Some of a morph's ground that is for one purpose. */
typedef struct wbm_odr_ground {
    wbm_range offsets[2]; /* At the morph's two ends. */
    wbm_odr_lane_type type;
    unsigned ways;
    const wbm_section_lane *lane; /* May be NULL. */
    const wbm_slot *slot;         /* That it shows. */
} wbm_odr_ground;

typedef WBM_ARRAY(wbm_odr_ground) wbm_odr_grounds;

/* From left to right, as one end of the morph has them. */
wbm_odr_grounds wbm_odr_grounds_of(wbm_arena *arena, const wbm_morph *morph, int end, wbm_side drive_on);

static inline wbm_range wbm_odr_ground_at(const wbm_odr_ground *ground, double weight) {
    return wbm_range_mean(ground->offsets[0], ground->offsets[1], weight);
}

/* A lane for cars within one zone. One of these stands for both ways of a lane that has two. */
typedef struct wbm_odr_car_lane {
    const wbm_lane *lane;
    const wbm_zone_lane *across;
    unsigned ways;
    double widths[2];                 /* At the morph's two ends. */
    bool tapers[2];                   /* At that end of its lane section, its own ground narrows away. */
    const wbm_odr_ground *own_ground; /* Where it keeps to that, and not to its line. Else NULL. */
} wbm_odr_car_lane;

typedef struct wbm_odr_band {
    wbm_odr_lane_type type;
    unsigned ways;
    const wbm_slot *slot;
    const wbm_section_lane *lane; /* May be NULL. */
    const wbm_odr_ground *ground; /* NULL in a lane for cars. */
    size_t cars_before;           /* So many lanes for cars lie to its left. */
} wbm_odr_band;

/* A length of road within one zone, over which the same bands lie in the same order. */
typedef struct wbm_odr_slab {
    wbm_range range; /* In the world's `s`. It may take in a short zone beside its own. */
    const wbm_lane_section *lane_section;
    const wbm_lane_zone *part;
    int end; /* Of the morph: the nearer. */
    const wbm_odr_car_lane *cars;
    size_t car_count;
    const wbm_odr_band *bands;
    size_t count;
    wbm_range *extents; /* Room for one of each band or lane. */
} wbm_odr_slab;

typedef WBM_ARRAY(wbm_odr_slab) wbm_odr_slabs;

/* By rising `s`, with no gap, in the scratch arena. */
wbm_odr_slabs wbm_odr_list_slabs(wbm_odr_exporter *exporter, const wbm_odr_span *span);

double wbm_odr_slab_weight(const wbm_odr_slab *slab, double s);

/* Writes the `u` of its bands' borders, from the left edge to the right. They never run backwards. */
void wbm_odr_slab_borders(const wbm_odr_slab *slab, double s, wbm_uh *borders);

/* These add what a slab gives to its lane section. */
void wbm_odr_add_heights(wbm_odr_exporter *exporter, const wbm_odr_span *span, const wbm_odr_slab *slab,
                         wbm_odr_section *section);
void wbm_odr_add_marks(wbm_odr_exporter *exporter, const wbm_odr_span *span, const wbm_odr_slab *slab,
                       wbm_odr_section *section);

/* And this to the span's road. */
void wbm_odr_add_barriers(wbm_odr_exporter *exporter, const wbm_odr_span *span, const wbm_odr_slab *slab);
