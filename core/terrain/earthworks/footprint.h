/* What a length of road or a junction asks of the terrain. Footprints combine by min and max, so their order never
 * matters. Counted, and never changes. */
#pragma once

#include "base/containers/grid.h"
#include "registry/design.h"

/* Metres by which the terrain stays under a road's ground. */
#define WBM_ROAD_CLEARANCE 0.05

/* Metres past the verge: no bay's slopes have a shorter reach. */
#define WBM_LEAST_REACH 10.0

typedef enum wbm_bay_role {
    WBM_BAY_CUTS = 1,     /* The ground may rise from it no faster than a cut does. */
    WBM_BAY_FILLS = 2,    /* Nor fall faster than a fill, unless another bay cuts it. */
    WBM_BAY_COVERS = 4,   /* The ground over it is as high, whatever cuts it: a tunnel's roof. */
    WBM_BAY_CAPS = 8,     /* No triangle of any level is above it, less its sag. */
    WBM_BAY_RESTS = 16,   /* No triangle of a coarse level is far below its sides. */
    WBM_BAY_OPENS = 32,   /* Cells that lie wholly within such bays are holes. */
    WBM_BAY_PAVES = 64,   /* It counts for the distance to a road. */
    WBM_BAY_CLEARS = 128, /* The same, but only for scatter, as it is larger than what it stands for. */
    WBM_BAY_WALLED = 256, /* A retaining wall stands in it, and hides a step in the ground. */
    /* A wall stands in place of that slope, on that side. */
    WBM_BAY_HOLDS_LEFT_CUT = 512,
    WBM_BAY_HOLDS_RIGHT_CUT = WBM_BAY_HOLDS_LEFT_CUT << 1,
    WBM_BAY_HOLDS_LEFT_FILL = 2048,
    WBM_BAY_HOLDS_RIGHT_FILL = WBM_BAY_HOLDS_LEFT_FILL << 1,
    WBM_BAY_BORED = 8192, /* Cells of the finest level that pass between it and its sag are holes. */
} wbm_bay_role;

/* A rectangle seen from above, a few metres long. Each pair is of its start and its end. */
typedef struct wbm_bay {
    float x, z;             /* The middle of its start, from the footprint's origin. */
    float along_x, along_z; /* Of length 1. */
    float length, half_width;
    float y[2];     /* Down its middle. */
    float tilt[2];  /* Metres up per metre to the right. */
    float reach[2]; /* Its slopes steepen so as to end within this, past the verge. */
    float sag;      /* How far the road's lowest ground lies below it. */
    uint32_t roles;
    float shear; /* How much lower still it may lie where a junction has sheared the road's frame. */
} wbm_bay;

/* A quad between a road's edge and the face of a wall. No triangle of any level is above it. */
typedef struct wbm_verge_quad {
    wbm_vec3 corners[4];
} wbm_verge_quad;

typedef struct wbm_footprint {
    wbm_located located; /* As far as its slopes reach. */
    uint64_t hash;
    wbm_xz origin; /* In whole metres. */
    wbm_area paved;
    const wbm_bay *bays;
    size_t bay_count;
    /* At the finest level, and at those no coarser than `mesh_spacing`, its surfaces cap the terrain in place of the
     * bays. May be NULL. */
    const wbm_mesh_data *mesh;
    const wbm_vec3 *rim; /* Both ends of each edge that has no ground beyond it. */
    size_t rim_count;
    double mesh_spacing;
    bool fills_under_mesh;
    bool has_tunnel;
    double skirt;                 /* The least depth of its skirts. */
    const wbm_verge_quad *verges; /* It has some just if it has walls. */
    size_t verge_count;
    wbm_slopes slopes;
    uint64_t earth; /* A hash of the material of its cuts and fills, or 0 for the terrain's. */
} wbm_footprint;

/* Works out its two areas from its bays and its slopes. */
void wbm_footprint_measure(wbm_footprint *footprint);

/* A place within a bay: `t` from 0 to 1 along it, and `offset` metres to the right. */
static inline wbm_vec3 wbm_bay_point(const wbm_bay *bay, wbm_xz origin, double t, double offset) {
    const double along = t * bay->length;
    return (wbm_vec3){origin.x + bay->x + along * bay->along_x - offset * bay->along_z,
                      wbm_lerp(bay->y[0], bay->y[1], t) + offset * wbm_lerp(bay->tilt[0], bay->tilt[1], t),
                      origin.z + bay->z + along * bay->along_z + offset * bay->along_x};
}

/* In order round it, from the left of its start to the right of it. */
static inline void wbm_bay_corners(const wbm_bay *bay, wbm_xz origin, wbm_vec3 corners[4]) {
    for (int k = 0; k < 4; k++)
        corners[k] = wbm_bay_point(bay, origin, k == 1 || k == 2, k < 2 ? -bay->half_width : bay->half_width);
}

static inline wbm_area wbm_bay_area(const wbm_bay *bay, wbm_xz origin) {
    const double half = bay->length / 2.0, dx = fabsf(bay->along_x), dz = fabsf(bay->along_z);
    const wbm_xz middle = {origin.x + bay->x + half * bay->along_x, origin.z + bay->z + half * bay->along_z};
    const wbm_xz reach = {half * dx + bay->half_width * dz, half * dz + bay->half_width * dx};
    return (wbm_area){middle.x - reach.x, middle.z - reach.z, middle.x + reach.x, middle.z + reach.z};
}

/* Whether a place lies in a bay, once that is grown by `margin`. */
static inline bool wbm_bay_holds(const wbm_bay *bay, wbm_xz origin, wbm_xz place, double margin) {
    const wbm_xz from = wbm_xz_sub(wbm_xz_sub(place, origin), (wbm_xz){bay->x, bay->z}),
                 along = {bay->along_x, bay->along_z};
    return fabs(wbm_xz_dot(from, along) - bay->length / 2) <= bay->length / 2 + margin &&
           fabs(wbm_xz_cross(along, from)) <= bay->half_width + margin;
}

/* What a slope is multiplied by at a distance past the verge, as in earthworks_kernels.c. Infinite past its reach. */
static inline double wbm_slope_run(double distance, double reach) {
    const double share = wbm_max(distance, 0) / reach;
    return share < 1 ? share * reach / (1 - share * share * (share * share)) : INFINITY;
}

/* Whether two bays share ground, seen from above, once the first is grown by `margin`. */
bool wbm_bays_overlap(const wbm_bay *a, wbm_xz a_origin, const wbm_bay *b, wbm_xz b_origin, double margin);

/* Calls `each` with the corners of every triangle of a road's ground. */
void wbm_visit_ground(const wbm_mesh_data *mesh, void (*each)(void *user, const wbm_vec3 corners[3]), void *user);
