/* The geometry of a short length of road, or of a junction. It holds no material or model, only their slots, so equal
 * inputs share one patch across worlds and reloads. Counted, and never changes. */
#pragma once

#include "road/section/profile.h"

/* What a slot of a patch's mesh stands for: a profile of the palette, and a slot of that. */
typedef struct wbm_slot_name {
    uint32_t profile, slot;
} wbm_slot_name;

/* Where a vertex lies on its road. */
typedef struct wbm_vertex_place {
    float s; /* Past the patch's `from`. In a junction, past its span's origin, or below 0 on no road. */
    float offset;
    float u; /* In its section, for wbm_section_lane_at. */
} wbm_vertex_place;

/* A length of one road within a junction's patch. */
typedef struct wbm_patch_span {
    double first;    /* The least `s` of a wbm_vertex_place that lies in it. */
    double origin;   /* The road's `s` from which those count. */
    double length;   /* Of the whole road. */
    uint32_t member; /* Of the node. */
    bool is_closed;
    bool is_road;        /* Its ground is that road's, */
    bool is_junction[2]; /* and to the left and the right of the centreline, the junction's. It may be both. */
} wbm_patch_span;

/* The road's frame and edges at one station. The ground between two rings is ruled. */
typedef struct wbm_ring {
    double s;
    wbm_vec3 centre, forward, up, right;
    wbm_vec3 left_edge, right_edge; /* The ground's outermost vertices, to the bit. */
    double lowest;                  /* Of its ground, along `up` from the centre. */
} wbm_ring;

/* An edge of the ground that has no ground beyond it. Seen from above, the ground lies to its left. */
typedef struct wbm_rim_edge {
    wbm_vec3 from, to;
} wbm_rim_edge;

/* A copy of a repeat. */
typedef struct wbm_placement {
    uint32_t slot;   /* Any slot of its section. */
    uint16_t repeat; /* In that section. */
    uint16_t model;  /* In that repeat. */
    double s;
    wbm_transform transform;
    wbm_vec3 from, to; /* A panel's ends. */
    uint32_t tag;      /* 0, but for what belongs to a junction and to no road: then its maker's own. */
} wbm_placement;

/* Where its maker had to depart from the plain way, so that whoever finds the patch in the cache can tell of it too. */
typedef struct wbm_patch_note {
    int kind; /* The maker's own. */
    wbm_vec3 position;
} wbm_patch_note;

typedef WBM_ARRAY(wbm_patch_note) wbm_patch_notes;

typedef struct wbm_patch {
    wbm_counted counted;
    wbm_registry *registry;
    struct wbm_weak_map *cache;
    uint64_t key; /* A hash of all that it was built from. */

    wbm_mesh mesh; /* Of a part's two slots, `slot` never shows less than `blend_slot`. May have no triangles. */
    const wbm_slot_name *slots;
    size_t slot_count;
    size_t roadway_slots;           /* In a junction: the first so many are those of the sheet between its kerbs. */
    const wbm_vertex_place *places; /* One per vertex of the mesh. */
    double from, to;                /* Its range of `s`; both 0 in a junction. */
    const wbm_ring *rings;          /* From `from` to `to`; none in a junction. */
    size_t ring_count;
    const wbm_patch_span *spans; /* By rising `first`; only in a junction. */
    size_t span_count;
    double bridge, tunnel; /* Its thresholds. */
    const wbm_rim_edge *rim;
    size_t rim_count;
    const wbm_rim_edge *open_ends; /* Across the roads that run out within a junction: no parapet stands there. */
    size_t open_end_count;
    const wbm_placement *placements; /* By rising `s`. */
    size_t placement_count;
    const wbm_patch_note *notes;
    size_t note_count;
} wbm_patch;

/* Binds a slot: gives its material (null where only placements use it), section and side. */
static inline const wbm_slot *wbm_patch_slot(const wbm_patch *patch, wbm_palette palette, size_t slot) {
    return &palette.profiles[patch->slots[slot].profile]->slots[patch->slots[slot].slot];
}

/* Binds a placement. The model is borrowed from the palette. */
wbm_prop wbm_patch_prop(const wbm_patch *patch, wbm_palette palette, size_t placement);

/* A patch's key is a hash of all that it is built from, folded with its palette by this. */
uint64_t wbm_patch_key(uint64_t inputs, wbm_palette palette);

/* Gives a count on the living patch with that key, or NULL. Any thread. */
wbm_status wbm_patch_find(wbm_context *context, uint64_t key, const wbm_patch **patch, wbm_error *error);

struct wbm_builder;

/* Packs what a builder has collected, and lets others find it. Any thread. */
wbm_status wbm_patch_create(wbm_context *context, uint64_t key, struct wbm_builder *builder, const wbm_patch **patch,
                            wbm_error *error);
