/* A section from the inside: one copy of its data, and the two ways round that it can be used. */
#pragma once

#include "base/arena.h"
#include "base/counted.h"
#include "wayberm/profile.h"

/* A part's `when`, copied. */
typedef struct wbm_conditions {
    const wbm_condition *items;
    size_t count;
    uint64_t hash; /* 0 with none. */
} wbm_conditions;

/* What conditions ask about, beyond the road's own line. */
enum { WBM_READS_TERRAIN = 1, WBM_READS_STRUCTURES = 2, WBM_HAS_CONDITIONS = 4 };

/* A line of points that is extruded: a surface or a shape. No two neighbours are equal. */
typedef struct wbm_section_line {
    const wbm_uh *points; /* A closed one runs clockwise, as the ground does over what lies beneath it. */
    size_t count;
    bool closed, smooth;
    wbm_material material;
    bool has_own_uv;                   /* Of a surface: WBM_UV_SECTION. */
    const struct wbm_repeat *terminal; /* Of a shape. It stands in the section's list, after the true repeats. */
    wbm_conditions when;
} wbm_section_line;

typedef struct wbm_marking {
    wbm_material material;
    double at, width, paint, gap;
    wbm_conditions when;
} wbm_marking;

typedef struct wbm_repeat {
    const wbm_model *models;
    size_t model_count;
    bool has_light;
    wbm_light light;
    double every, start, chance;
    wbm_uh at;
    bool on_ground, upright, reflects, span;
    wbm_transform pose; /* Its own rotation and scale. */
    wbm_jitter jitter;
    double height; /* Of its tallest model. */
    uint64_t look; /* A hash of its models and light. */
    double length; /* Of its longest model, along the road. */
    wbm_conditions when;
} wbm_repeat;

/* Who a lane is for, as far as geometry cares. A set of them is their bits together. */
typedef enum wbm_lane_use {
    WBM_USE_CAR = 1,
    WBM_USE_TRAM = 2,
    WBM_USE_BICYCLE = 4,
    WBM_USE_FOOT = 8,
    WBM_USE_OTHER = 16, /* A kind of the modder's own. */
    WBM_USE_ANY = 31,
} wbm_lane_use;

/* The kind of a lane that names none. */
#define WBM_DEFAULT_LANE_KIND "car"

/* The one place where the name of a kind is given a meaning. */
wbm_lane_use wbm_lane_use_of(const char *kind);

typedef struct wbm_section_lane {
    wbm_lane_desc desc; /* Its kind is never NULL. */
    wbm_lane_use use;
} wbm_section_lane;

struct wbm_section {
    struct wbm_section_data *data;
    bool mirrored;
};

typedef struct wbm_section_data {
    wbm_counted counted;
    wbm_registry *registry;
    wbm_arena arena;
    wbm_section views[2]; /* As drawn, and mirrored. */
    const char *name, *role;
    unsigned uses;                      /* Of all its lanes. */
    bool is_parking, is_kerb, is_verge; /* By its role. */
    wbm_section_ends ends;              /* Never WBM_ENDS_AUTO. */
    unsigned reads;                     /* Of all its parts' conditions. */
    double width, rise, min_width;
    uint64_t hash;
    wbm_section_line *surfaces, *shapes;
    wbm_marking *markings;
    wbm_repeat *repeats;
    wbm_section_lane *lanes;
    size_t surface_count, shape_count, marking_count, repeat_count, terminal_count, lane_count;
} wbm_section_data;

/* Of its content, which its name is no part of. */
uint64_t wbm_section_hash(const wbm_section *section);

static inline bool wbm_section_has_lane(const wbm_section *section, wbm_lane_use use) {
    return section->data->uses & use;
}

/* As a `u`: ground that only borrows a section's look, and has none of its lanes. */
#define WBM_OFF_LANES (-1.0)

/* The lane at `u`, which is measured in the section's data, before any mirroring. NULL if there is none. */
WBM_INTERNAL_API const wbm_section_lane *wbm_section_lane_at(const wbm_section *section, double u);

/* Which way a lane runs on the left or the right of a road. Never WBM_DIRECTION_BY_SIDE. */
static inline wbm_direction wbm_lane_direction(const wbm_lane_desc *lane, bool on_left, bool drive_on_left) {
    if (lane->direction != WBM_DIRECTION_BY_SIDE) return lane->direction;
    return on_left == drive_on_left ? WBM_DIRECTION_FORWARD : WBM_DIRECTION_BACKWARD;
}
