/* A road's description, checked and copied. Counted, and never changes. */
#pragma once

#include "base/arena.h"
#include "base/counted.h"
#include "registry/road_style.h"
#include "road/exact/plan.h"
#include "road/strips/side_edit.h"
#include "wayberm/road.h"

/* Metres, seen from above: points nearer than this are one. */
#define WBM_SAME_POINT 0.05

typedef struct wbm_road_spec {
    wbm_counted counted;
    wbm_arena arena;
    wbm_road_desc desc; /* Its name is never NULL. */
    uint64_t hash;      /* Of all that shapes its own patches: not its name, styles, rules or `after`. */
    WBM_ARRAY(const wbm_road_style *) styles; /* Those that `desc` points into, the road's own first. */
    bool has_edits;                           /* Side edits or widths. */
    bool has_changes;                         /* Of profile. */
    unsigned reads;                           /* Of the conditions of all its sections. */
    wbm_standalone_sections standalone;       /* Holds their profiles. */
    WBM_ARRAY(wbm_section *) sections;        /* Holds those that its selectors name. */
    /* How many of its points were given, and in a ramp as it is laid, how many more lead up to those. */
    size_t lead_in, given_count;
    wbm_traced_plan plan; /* Of its segments, if it has any. Its points are then the ends of this. */
    double rough_length;  /* By which limits are judged before it is laid: of that plan, or from point to point. */
} wbm_road_spec;

/* The number by which a message names a point: that of the nearest that was given, from 1. */
static inline size_t wbm_spec_point_number(const wbm_road_spec *spec, size_t index) {
    const size_t number = index < spec->lead_in ? 1 : index - spec->lead_in + 1;
    return number > spec->given_count && spec->given_count ? spec->given_count : number;
}

/* Where a ramp leaves a road (0) or joins one (1). */
static inline const wbm_ramp_terminal *wbm_terminal_of(const wbm_road_desc *desc, int end) {
    return end ? &desc->joins : &desc->leaves;
}

static inline const char *wbm_terminal_key(int end) { return end ? "joins" : "leaves"; }
static inline bool wbm_is_ramp(const wbm_road_desc *desc) { return desc->leaves.road.id || desc->joins.road.id; }

/* A stretch's side edits, counted in the order in which they stack. */
enum { WBM_STRETCH_EDITS = 3 };

static inline const wbm_side_edit *wbm_stretch_edit(const wbm_stretch_desc *stretch, size_t index) {
    return index == 0 ? &stretch->both : index == 1 ? &stretch->left : &stretch->right;
}

static inline bool wbm_side_edit_is_empty(const wbm_side_edit *edit) {
    return !edit->insert && !wbm_selector_is_set(&edit->remove) && !edit->replace_count && !edit->widths.count;
}

uint64_t wbm_side_edit_hash(uint64_t hash, const wbm_side_edit *edit);

/* `start` is where the road that it continues ends, or NULL. */
wbm_status wbm_spec_create(const wbm_allocator *allocator, const wbm_road_desc *given, const wbm_vec3 *start,
                           wbm_road_spec **spec, wbm_error *error);

/* Parts of making and destroying one. The first runs inside its arena's work, on its own copy of the stretches. */
wbm_status wbm_spec_take_styles(wbm_road_spec *spec, wbm_stretch_desc *stretches, wbm_error *error);
void wbm_spec_drop_styles(wbm_road_spec *spec);

/* The same for widths and side edits. */
wbm_status wbm_check_point_widths(const wbm_road_point *point, wbm_error *error);
wbm_status wbm_check_stretch_edits(const wbm_stretch_desc *stretch, wbm_error *error);
wbm_status wbm_spec_take_edits(wbm_road_spec *spec, wbm_road_point *points, wbm_stretch_desc *stretches,
                               wbm_error *error);
uint64_t wbm_spec_hash_edits(uint64_t hash, const wbm_road_desc *desc);
void wbm_spec_drop_edits(wbm_road_spec *spec);

/* The same for its rules. */
wbm_status wbm_check_road_rules(const wbm_road_desc *desc, wbm_error *error);
void wbm_spec_take_rules(wbm_road_spec *spec);

/* Whether a point leaves its height to the terrain, or a condition asks about that. */
bool wbm_spec_follows_terrain(const wbm_road_spec *spec);
