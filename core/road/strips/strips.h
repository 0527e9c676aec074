/* A length of road as a list of strips in lateral order, each with a width, a height and a look that are functions of
 * `s`. Profiles, transitions, widths and side edits are all ways to write this list, and wbm_strips_assemble reads it.
 *
 * Whatever alters a strip only adds a factor or a range to it, which is of no effect outside its own range. So they
 * stack in any number, and no width is ever negative. */
#pragma once

#include "geometry/spline.h"
#include "road/section/strip_traits.h"
#include "road/section/zone.h"

/* Rises from 0 to 1 as a smoothstep. Its ends may be infinite. */
static inline double wbm_ramp_at(wbm_range ramp, double s) {
    return s <= ramp.from ? 0 : s >= ramp.to ? 1 : wbm_ease((s - ramp.from) / (ramp.to - ramp.from));
}

#define WBM_LONG_BEFORE ((wbm_range){-INFINITY, -INFINITY})
#define WBM_LONG_AFTER ((wbm_range){INFINITY, INFINITY})

typedef enum wbm_scaled {
    WBM_SCALED_WIDTH,  /* Towards `target` times its own width. Kerbs keep their height, and crossfalls their slope. */
    WBM_SCALED_SIZE,   /* Towards nothing, in width and height. */
    WBM_SCALED_RELIEF, /* Towards flat ground. */
    WBM_SCALED_FALL,   /* Its right edge rises by `target` metres more. */
} wbm_scaled;

/* It comes into force over one ramp, and goes over the other. */
typedef struct wbm_scaling {
    wbm_scaled what;
    double target;
    wbm_range rise, fall;
    const struct wbm_scaling *earlier;
} wbm_scaling;

/* The size that a lane section gives one of its sections. A spline with no knots leaves that as it is. */
typedef struct wbm_section_shaping {
    wbm_spline width;
    wbm_spline rise; /* What its right edge rises by, beyond its own. */
} wbm_section_shaping;

/* A lane section, by `s`. It sets the sizes that scalings start from. */
typedef struct wbm_shaping {
    wbm_range range;
    const wbm_profile *profile;
    const wbm_section_shaping *sections; /* For each of the profile's, from left to right. */
    wbm_spline offset;
    double height;
} wbm_shaping;

/* A range over which a strip's ground passes for something else. */
typedef struct wbm_cover {
    wbm_range range;
    wbm_look look;  /* With no slot: as it would be without this. */
    bool is_infill; /* It only keeps the room, and has none of its lanes. */
    const wbm_slot *hatching;
    wbm_wedge wedge;
    const struct wbm_cover *earlier;
} wbm_cover;

/* Where a lane starts to narrow for the traffic that goes one way. */
typedef struct wbm_merge {
    wbm_range taper;
    int way;
    const struct wbm_merge *earlier;
} wbm_merge;

typedef enum wbm_fitting_kind { WBM_STANDING, WBM_SOLID_LINES, WBM_LANE_LINES, WBM_FITTING_KINDS } wbm_fitting_kind;

#define WBM_NO_NUMBER (-1)

/* One section in a strip. */
typedef struct wbm_strip_part {
    const wbm_slot *slot;
    int side, number; /* As selectors have them. */
    bool is_at[2];    /* The start and the end of the list's length. */
    wbm_strip_traits traits;
    wbm_line own;
    wbm_line matched;        /* With the same points as the other part's. */
    const size_t *originals; /* As a morph's, for those points, less `first`. */
    size_t first;

    const wbm_section_shaping *shaping; /* May be NULL. */
    const wbm_scaling *scalings;
    const wbm_cover *covers;
    const wbm_merge *merges;
    const wbm_presence *gaps[WBM_FITTING_KINDS];
} wbm_strip_part;

typedef enum wbm_strip_kind {
    WBM_STRIP_SECTION,
    WBM_STRIP_INFILL,    /* The room in which a section's nose opens. Selectors take it for that section. */
    WBM_STRIP_EDGE_LINE, /* No ground: it keeps a line in its place, whatever opens or closes beside it. */
    WBM_STRIP_SPINE,     /* No ground: where the two sides of a profile part. */
} wbm_strip_kind;

typedef struct wbm_road_strip {
    wbm_strip_kind kind;
    int side;
    wbm_strip_part parts[2]; /* With two, the first becomes the second over the list's shift. */
    size_t part_count;
    double joint;                  /* Where the second's looks take over. */
    wbm_cross_section fittings[2]; /* Each part's shapes, stripes and repeats, pair by pair. */
    size_t edit;                   /* Of the side edit that made it, counting from 1; else 0. */
} wbm_road_strip;

/* What stands in for a section that is not there. A slot may be NULL. */
typedef struct wbm_infill {
    const wbm_slot *verge, *paint, *spare_paint; /* The last is for hatching that is asked for by name. */
    wbm_look surfaces[2][2];                     /* Of the carriageway: on each side, before and after the joint. */
    double joint;
} wbm_infill;

/* The stages of a change, as a road engineer draws it. Barriers end, kerbs and islands close, the road's edges move,
 * kerbs and islands open, and barriers start. These are the places between, and they may also fall. */
typedef struct wbm_stages {
    double marks[6];
} wbm_stages;

/* An edge that moved more metres sideways than this for each along would be drawn out to a needle. */
#define WBM_STEEPEST_SHIFT 8.0

/* The length that each stage would like. */
typedef struct wbm_stage_needs {
    double terminals[2], noses[2];
    wbm_uh travel; /* The furthest that any ground moves. */
    double swerve; /* The furthest that the carriageway's edge or an outer lane does. */
} wbm_stage_needs;

/* Adds what a section needs that is only at one end (0 or 1) of a change. */
void wbm_stage_needs_add(wbm_stage_needs *needs, const wbm_strip_traits *traits, int end);
double wbm_stages_needed_length(const wbm_stage_needs *needs);
/* The same, but never so short as to look abrupt. */
double wbm_stages_default_length(const wbm_stage_needs *needs);
double wbm_stages_least_length(const wbm_stage_needs *needs);
wbm_stages wbm_stages_between(const wbm_stage_needs *needs, double from, double to);

static inline wbm_range wbm_range_between(double a, double b) { return (wbm_range){wbm_min(a, b), wbm_max(a, b)}; }
static inline wbm_range wbm_stages_shift(const wbm_stages *stages) {
    return wbm_range_between(stages->marks[2], stages->marks[3]);
}

/* The places at which one section goes, from where it is whole. Read the other way, they are where it comes. */
typedef struct wbm_fade {
    double whole; /* Its barriers start to ramp down. */
    double bare;  /* They are gone, and its nose starts to close. */
    double room;  /* Only its room is left, or it starts to taper. */
    double gone;
} wbm_fade;

static inline wbm_fade wbm_fade_at(double s) { return (wbm_fade){s, s, s, s}; }

/* Of a section that is only at one end of a change. */
static inline wbm_fade wbm_fade_of(const wbm_stages *stages, int end) {
    const double *marks = stages->marks;
    return end ? (wbm_fade){marks[5], marks[4], marks[3], marks[2]}
               : (wbm_fade){marks[0], marks[1], marks[2], marks[3]};
}

typedef struct wbm_strip_list {
    wbm_arena *arena;   /* For what zones go on pointing to. */
    wbm_arena *scratch; /* For the rest. */
    WBM_ARRAY(wbm_road_strip) strips;
    wbm_stages stages; /* Of its transition. With none they all lie long after. */
    double travel;     /* The furthest that its transition moves any ground sideways. */
    wbm_infill infill;
    const wbm_shaping *shapings[2]; /* At its two ends. Each may be NULL. */
} wbm_strip_list;

/* The list of one cross-section all along. `stand_ins` lends the looks that it lacks, and may be NULL. */
wbm_strip_list wbm_strips_of(wbm_arena *arena, wbm_arena *scratch, const wbm_cross_section *cross_section,
                             const wbm_profile *stand_ins);

/* Gives the list's sections the sizes of the lane sections at its two ends. Either may be NULL. */
void wbm_strips_shape(wbm_strip_list *list, const wbm_shaping *const shapings[2]);

static inline bool wbm_strips_are_shaped(const wbm_strip_list *list) { return list->shapings[0] || list->shapings[1]; }

/* A profile of plain grass and white paint. */
wbm_status wbm_stand_ins_create(wbm_registry *registry, wbm_profile **profile, wbm_error *error);

/* The rest is for those who write the list. */

wbm_infill wbm_infill_of(const wbm_cross_section *const cross_sections[2], const wbm_profile *stand_ins);

/* One strip of a cross-section with a halved centre. */
wbm_strip_part wbm_strip_part_of(const wbm_cross_section *cross_section, size_t strip);
wbm_road_strip wbm_road_strip_of(wbm_arena *scratch, const wbm_cross_section *cross_section, size_t strip);
wbm_road_strip wbm_spine_of(const wbm_cross_section *cross_section, int end);

/* The shapes, stripes and repeats on one strip, in lists of their own. */
wbm_cross_section wbm_fittings_on(wbm_arena *scratch, const wbm_cross_section *cross_section, size_t strip);

/* Gives the strip in its new place. */
wbm_road_strip *wbm_strips_insert(wbm_strip_list *list, size_t index, const wbm_road_strip *strip);

static inline bool wbm_strip_is_at(const wbm_road_strip *strip, int end) {
    return strip->parts[0].is_at[end] || strip->parts[1].is_at[end];
}

static inline bool wbm_part_has_lane(const wbm_strip_part *part, wbm_lane_use use) {
    return wbm_section_has_lane(part->slot->section, use);
}

/* NULL if it has no ground. */
static inline const wbm_edge *wbm_part_widest_edge(const wbm_strip_part *part) {
    return wbm_widest_edge(&(wbm_cross_section){part->own}, &(wbm_strip){.last = part->own.count - 1});
}

void wbm_part_scale(const wbm_strip_list *list, wbm_strip_part *part, wbm_scaling scaling);
void wbm_part_cover(const wbm_strip_list *list, wbm_strip_part *part, wbm_cover cover);
void wbm_part_add_gap(const wbm_strip_list *list, wbm_strip_part *part, wbm_fitting_kind kind, wbm_gap gap);

/* Whether the room that is kept for the strip at `index` is paved: if it lies between lanes, or inside paving or a kerb
 * that the road has at that end of the list. */
bool wbm_room_is_paved(const wbm_strip_list *list, size_t index, int end);

/* Covers a range with verge, or with hatched road. */
void wbm_part_fill_in(const wbm_strip_list *list, wbm_strip_part *part, wbm_range range, bool is_paved);

/* Takes a section out between two fades, in the way that its ending asks. A fade may lie at infinity. */
void wbm_part_leave_out(const wbm_strip_list *list, wbm_strip_part *part, wbm_fade closing, wbm_fade opening,
                        bool is_paved);

/* The strip that keeps the room for the nose of a part that is to be left out between two fades. It has no look yet. */
wbm_road_strip wbm_infill_strip(const wbm_strip_list *list, const wbm_strip_part *owner, int side, wbm_fade closing,
                                wbm_fade opening);
