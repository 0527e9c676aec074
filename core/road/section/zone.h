/* Zones: what lies across a road, in the form that all other rooms read. A road's strips (strips.h) are compiled into
 * them, and nothing else needs to know of profiles, transitions or edits. */
#pragma once

#include "road/section/profile.h"

/* Lengths and places along a road are multiples of 2^-20 m, so that adding and taking away laps loses no bit. */
static inline double wbm_path_round(double s) { return wbm_nearest_whole(s * 0x1p20) * 0x1p-20; }

/* Metres. */
#define WBM_ARROW_LENGTH 5.0

/* Hatching that grows from nothing at one `s` to the whole width at another. With the two equal, it has all of that. */
typedef struct wbm_wedge {
    double tip, base;
} wbm_wedge;

/* Paint that a transition adds by itself. */
typedef struct wbm_taper_paint {
    const wbm_slot *slot;
    size_t first, last; /* The ground points between which it lies. */
    bool is_arrow;      /* Else it is hatching, all along the zone. */
    int side;           /* Of the road. */
    int lean;           /* The side that an arrow points to. */
    int way;            /* Of an arrow: 1 towards rising `s`, else -1. It is left out if its lane runs the other way. */
    double s;           /* Of an arrow's middle. */
    wbm_wedge wedge;
} wbm_taper_paint;

/* A length of road with one morph, which runs from `start` to `end`: beyond the zone where a node cuts it short. */
typedef struct wbm_zone {
    double from, to;
    double start, end;
    double slopes[2]; /* Of the weight at those two, as a share of its mean. Between them it is a cubic. */
    const wbm_morph *morph;
    wbm_palette palette;
    const wbm_profile *profiles[2]; /* The one in force in it, and the one at its very end. */
    bool is_plain[2];               /* Its cross-section at that end is just that profile's. */
    bool is_capped[2];              /* None of its solids runs on past that end. */
    const bool *goes_on[2];         /* Else, for each shape, whether it does. NULL: all do. */
    const wbm_taper_paint *paints;
    size_t paint_count;
} wbm_zone;

/* By rising `s`, with no gap. */
typedef WBM_ARRAY(wbm_zone) wbm_zones;

/* What lies across a road at `s`. */
const wbm_zone *wbm_zone_at(const wbm_zones *zones, double s);

/* At a share of the way from `start` to `end`. */
double wbm_zone_weight(const wbm_zone *zone, double share);
WBM_INTERNAL_API wbm_blend wbm_zone_blend(const wbm_zone *zone, double s);

/* The greatest first and second derivative of the weight, per metre. */
typedef struct wbm_blend_extremes {
    double slope, bend;
} wbm_blend_extremes;

wbm_blend_extremes wbm_zone_blend_extremes(const wbm_zone *zone);

/* A zone with nothing but a profile. */
wbm_zone wbm_zone_of_profile(const wbm_profile *profile, wbm_range range);

/* What is built across a zone at `s`, with no gaps left in it. */
const wbm_cross_section *wbm_zone_cross_section(wbm_arena *arena, const wbm_zone *zone, double s, wbm_blend blend);

/* Whether two morphs have the same ring of ground, each at one of its ends. Two starts or two ends face each other. */
bool wbm_rings_meet(const wbm_morph *const morphs[2], const int ends[2]);

/* Makes each zone meet the next, and on a closed road the last the first. Inside the arena's work. */
void wbm_zones_stitch(wbm_arena *arena, wbm_zones *zones, bool closed);

/* As wbm_snapshot_road_layout. */
size_t wbm_zone_layout(wbm_arena *arena, const wbm_zone *zone, double s, wbm_section_place *places, size_t capacity);
