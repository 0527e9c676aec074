/* The geometry of a short length of road, or of a junction. It holds no material or model, only their slots, so equal
 * inputs share one patch across worlds and reloads. Counted, and never changes. */
#pragma once

#include "base/arena.h"
#include "base/counted.h"
#include "wayberm/resources.h"

/* Where a vertex lies on its road. */
typedef struct wbm_vertex_place {
    float s; /* Past the patch's `from`. */
    float offset;
    float u; /* In its section, for wbm_section_lane_at. */
} wbm_vertex_place;

/* The road's frame and edges at one station. The ground between two rings is ruled. */
typedef struct wbm_ring {
    double s;
    wbm_vec3 centre, forward, up, right;
    wbm_vec3 left_edge, right_edge; /* The ground's outermost vertices, to the bit. */
    double lowest;                  /* Of its ground, along `up` from the centre. */
    double bridge, tunnel;          /* The road's thresholds from here to the next ring. */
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
} wbm_placement;

typedef struct wbm_patch {
    wbm_counted counted;
    struct wbm_patch_cache *cache;
    wbm_arena arena;
    uint64_t key; /* A hash of all that it was built from. */

    wbm_mesh mesh;
    const wbm_vertex_place *places; /* One per vertex of the mesh. */
    double from, to;                /* Its range of `s`; both 0 in a junction. */
    const wbm_ring *rings;          /* From `from` to `to`; none in a junction. */
    size_t ring_count;
    double bridge, tunnel; /* A junction's thresholds. */
    const wbm_rim_edge *rim;
    size_t rim_count;
    const wbm_placement *placements;
    size_t placement_count;
} wbm_patch;
