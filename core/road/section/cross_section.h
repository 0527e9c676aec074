/* A cross-section: everything that a road has across it at one place, from left to right, with `u` as the offset from
 * the centreline. A profile is one, and so is each place of a transition. Cross-sections live in arenas and share their
 * arrays. */
#pragma once

#include "geometry/polygon.h"
#include "road/section/presence.h"
#include "road/section/section.h"

/* One use of a material in a profile. Each section also has one with no material, for its repeats. */
typedef struct wbm_slot {
    const wbm_profile *profile;
    uint32_t index;
    wbm_section *section;
    int side; /* -1 on the left, 0 in the centre, 1 on the right. */
    wbm_material material;
    uint64_t material_hash;
    double tile[2];  /* Along a texture's u and its v. */
    bool is_first;   /* Of its section's. */
    bool has_own_uv; /* WBM_UV_SECTION. */
    bool is_loose;   /* Earth, gravel or grass: it blends into its like, and takes no paint. */
} wbm_slot;

/* The material that some ground shows, and the `u` in that material's section that a probe finds at its two ends. */
typedef struct wbm_look {
    const wbm_slot *slot;
    double u[2];
} wbm_look;

/* Only its material, with none of its lanes. */
static inline wbm_look wbm_look_of(const wbm_slot *slot) { return (wbm_look){slot, {WBM_OFF_LANES, WBM_OFF_LANES}}; }

typedef struct wbm_edge {
    const wbm_slot *slot;
    wbm_uh tangents[2];    /* Of the shaded surface at its two ends, at length 1. */
    double u[2];           /* Of its two ends, in the section's data. */
    wbm_look look;         /* With a slot: it shows this in place of its own, though its lanes are still its own. */
    const wbm_slot *blend; /* Not NULL: this shows through its look, by the share. */
    double blend_share;
} wbm_edge;

static inline wbm_look wbm_edge_look(const wbm_edge *edge) {
    return edge->look.slot ? edge->look : (wbm_look){edge->slot, {edge->u[0], edge->u[1]}};
}

/* What is extruded faces to the left of the way that its line runs. A closed line ends on its first point. */
typedef struct wbm_line {
    wbm_uh *points;
    double *across; /* The texture coordinate at each point. */
    wbm_edge *edges;
    size_t count; /* Of points, at least 1; there is one edge fewer. */
    bool closed;
} wbm_line;

/* A section's share of the ground: its points from `first` to `last`. */
typedef struct wbm_strip {
    const wbm_slot *slot;
    size_t first, last;
    int side;
} wbm_strip;

/* How a shape with no partner goes down: over `ramp` metres, heights above `foot` shrink to `scale`, less `drop`. */
typedef struct wbm_sinking {
    double foot, scale, drop, ramp;
} wbm_sinking;

/* What shapes, stripes and repeats share: where they are built, and how they end at a gap. */
typedef struct wbm_fitting {
    const wbm_conditions *when; /* NULL for none. A road turns it into gaps. */
    const wbm_presence *presence;
    wbm_sinking ending; /* Of a shape, or of the shape that a repeat stands on or holds up. */
} wbm_fitting;

/* In the morph of a junction's corner, each thing below is `absent` from the end that lacks it, and stands there as the
 * ground would carry it. It is built only from its own end to halfway. */
typedef struct wbm_shape {
    size_t strip;
    bool absent;
    wbm_line line;
    wbm_sinking sinking; /* Of an absent one. */
    wbm_fitting fitting;
    const wbm_repeat *terminal; /* May be NULL. */
    double facing;              /* As a repeat's. */
} wbm_shape;

/* Metres: wider paint is an area, and narrows with its strip. */
#define WBM_BROAD_PAINT 0.4

typedef struct wbm_stripe {
    size_t strip;
    bool absent;
    const wbm_slot *slot;
    const wbm_marking *marking;
    double offset, width;
    unsigned coats_below; /* Of other paint. */
    wbm_fitting fitting;
} wbm_stripe;

typedef struct wbm_placed_repeat {
    size_t strip;
    const wbm_slot *slot;
    const wbm_repeat *repeat;
    uint64_t seed; /* The same in every profile that has such a row of copies on that side. */
    wbm_uh at;
    double facing; /* 1 where its section's `u` rises to the right, else -1. */
    wbm_fitting fitting;
    const wbm_presence *anchored; /* Of a wire that it carries: one more copy stands at each free end of that. */
    bool backward;                /* Its own road runs against this cross-section's. */
    bool is_post;                 /* It holds up the shape that it ends with, and is no taller. */
    bool absent;
    /* These are of an absent one. */
    bool is_shy;    /* Its strip closes, and it keeps to where most of that is left. */
    size_t carrier; /* The shape that it goes down with, counting from 1; 0 for none. */
} wbm_placed_repeat;

typedef struct wbm_cross_section {
    wbm_line ground;
    WBM_ARRAY(wbm_strip) strips;
    WBM_ARRAY(wbm_shape) shapes;
    WBM_ARRAY(wbm_stripe) stripes;
    WBM_ARRAY(wbm_placed_repeat) repeats;
    uint64_t hash;
} wbm_cross_section;

wbm_line wbm_line_new(wbm_arena *arena, size_t count, bool closed);
/* The line seen from the road's other end. */
wbm_line wbm_line_turned(wbm_arena *arena, const wbm_line *line);

/* These fill in `across`. The ground's counts from the centreline, so that a texture stays put while the edges move. */
void wbm_line_measure(wbm_line *line);
void wbm_line_measure_from_centre(wbm_line *ground);

typedef struct wbm_extent {
    wbm_uh low, high;
} wbm_extent;

WBM_INTERNAL_API wbm_extent wbm_line_extent(const wbm_line *line);

static inline double wbm_line_middle(const wbm_line *line) {
    const wbm_extent extent = wbm_line_extent(line);
    return (extent.low.u + extent.high.u) / 2;
}

/* Makes ground points fit to extrude: those nearer than the finest detail become one, and a wall with no thickness
 * goes. Across the left and the right side, that detail is coarser by the given shares. */
void wbm_ground_weld(wbm_uh *points, size_t count, const double coarsening[2]);

/* The height at an offset: at a step the higher one, and beyond the ends theirs. */
WBM_INTERNAL_API double wbm_ground_height(const wbm_uh *points, size_t count, double offset);

static inline double wbm_cross_section_left(const wbm_cross_section *cross_section) {
    return cross_section->ground.points[0].u;
}
static inline double wbm_cross_section_right(const wbm_cross_section *cross_section) {
    return cross_section->ground.points[cross_section->ground.count - 1].u;
}

static inline double wbm_cross_section_strip_width(const wbm_cross_section *cross_section, size_t strip) {
    return cross_section->ground.points[cross_section->strips.items[strip].last].u -
           cross_section->ground.points[cross_section->strips.items[strip].first].u;
}

/* How far its ground and shapes reach to the left and to the right of the centreline, and above or below it. */
typedef struct wbm_reach {
    double side[2], height;
} wbm_reach;

wbm_reach wbm_cross_section_reach(const wbm_cross_section *cross_section);

/* The cross-section seen from the road's other end. */
wbm_cross_section wbm_cross_section_turned(wbm_arena *arena, const wbm_cross_section *cross_section);

/* A copy whose lists can be altered, with room for one more strip. It shares the ground. */
wbm_cross_section wbm_cross_section_copy(wbm_arena *arena, const wbm_cross_section *cross_section);

/* With only the shapes, stripes and repeats that are present at `s`, and those with no gaps. */
wbm_cross_section wbm_cross_section_resolved(wbm_arena *arena, const wbm_cross_section *cross_section, double s);

/* Its shapes, stripes and repeats, counted in that order. */
static inline size_t wbm_fitting_count(const wbm_cross_section *cross_section) {
    return cross_section->shapes.count + cross_section->stripes.count + cross_section->repeats.count;
}

typedef struct wbm_fitting_place {
    wbm_fitting *fitting;
    const wbm_slot *slot;
    size_t strip;
} wbm_fitting_place;

wbm_fitting_place wbm_fitting_at(const wbm_cross_section *cross_section, size_t index);

/* The strips from `first` up to, but without, `end`. */
typedef struct wbm_strips {
    size_t first, end;
} wbm_strips;

static inline bool wbm_strips_hold(wbm_strips strips, size_t strip) {
    return strip >= strips.first && strip < strips.end;
}

/* The ground point at which a strip starts; for one past the last strip, the last point. */
static inline size_t wbm_cross_section_border(const wbm_cross_section *cross_section, size_t strip) {
    return strip < cross_section->strips.count ? cross_section->strips.items[strip].first
                                               : cross_section->ground.count - 1;
}
