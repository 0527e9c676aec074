/* Where a road's or a junction's piece lies in the terrain, and what is built there. Each stage reads only the earlier:
 *
 *   site:  the piece, cut into bays, against the bare ground
 *   plan:  which bays are bridge or tunnel, given the sites around
 *   works: the footprint that shapes the terrain, and the piece that holds skirts, decks, piers and linings */
#pragma once

#include "world/land.h"

/* Metres: the longest bay. */
#define WBM_BAY_LENGTH 4.0

typedef enum wbm_carriage { WBM_ON_GROUND, WBM_ON_BRIDGE, WBM_IN_TUNNEL } wbm_carriage;

typedef struct wbm_site_bay {
    wbm_bay shape;   /* With no roles yet. */
    double from, to; /* Its range of `s`; in a junction, of the distance along its strips. */
    float ground;    /* The lowest under it. */
    float top;       /* Of its own highest ground. */
    uint8_t wish;    /* The wbm_carriage that the thresholds ask for. */
    bool is_wet;
} wbm_site_bay;

/* Counted, and never changes. */
typedef struct wbm_site {
    wbm_located located;
    const wbm_bound_piece *piece;
    bool is_junction; /* Then its bays are strips that cover it, all with one wish, and one for each edge of its rim
                         follows. */
    wbm_xz origin;
    double lowest, highest; /* Of its bays. */
    size_t bay_count, rim_count;
    wbm_site_bay bays[];
} wbm_site;

/* NULL if the piece has no ground. */
wbm_status wbm_site_survey(const wbm_landscape *landscape, const wbm_bound_piece *piece, const wbm_site **site,
                           wbm_error *error);

/* A ring anywhere on a road's patch. */
wbm_ring wbm_patch_ring_at(const wbm_patch *patch, double s);
/* The ring as it would be if the road ran straight on for `distance`. */
static inline wbm_ring wbm_ring_moved(wbm_ring ring, double distance) {
    ring.s += distance;
    ring.centre = wbm_along(ring.centre, ring.forward, distance);
    ring.left_edge = wbm_along(ring.left_edge, ring.forward, distance);
    ring.right_edge = wbm_along(ring.right_edge, ring.forward, distance);
    return ring;
}

/* At right angles to a ring's plane, which is plumb on any grade. */
static inline wbm_vec3 wbm_ring_facing(const wbm_ring *ring) { return wbm_cross(ring->up, ring->right); }

/* How far a ring's lowest ground lies under one of its edges. */
static inline double wbm_ring_sag(const wbm_ring *ring, wbm_vec3 edge) {
    return wbm_max(wbm_dot(wbm_sub(edge, ring->centre), ring->up) - ring->lowest, 0);
}

/* How far under an edge the verge lies. No grid can follow the crest of a berm or a ditch's outer bank without notches,
 * so there the verge keeps level with the lowest ground, and the skirt leans out to be the bank's other side. */
static inline double wbm_ring_dip(const wbm_ring *ring, wbm_vec3 edge) {
    const double sag = wbm_ring_sag(ring, edge), kerb = 0.25, bank = 0.5;
    return sag * wbm_ease((sag - kerb) / (bank - kerb));
}

/* The bay round the ground between two rings, once that is widened to each side and lifted. */
wbm_bay wbm_bay_between(const wbm_ring *from, const wbm_ring *to, double widening, double lift, wbm_xz origin);

/* Where the solid block round a tunnel's mouth ends. It hides the hole in the terrain, so it grows with the cell. */
typedef struct wbm_portal_size {
    double length, margin; /* Into the hill, and outward from the road's edge. */
    double top;            /* Over the road's edge. */
} wbm_portal_size;

wbm_portal_size wbm_portal_size_of(const wbm_terrain *terrain);

/* What lies past one end of a bay. */
typedef enum wbm_beyond {
    WBM_BEYOND_SAME,
    WBM_BEYOND_OTHER,    /* Road that is carried in another way. */
    WBM_BEYOND_JUNCTION, /* One that is carried in the same way. */
    WBM_BEYOND_NOTHING,
} wbm_beyond;

/* Has no padding, so it can be hashed. */
typedef struct wbm_planned_bay {
    uint8_t carriage;
    uint8_t is_portal;
    uint8_t beyond[2];
    float skirt; /* Its depth. */
    float pier;  /* How far down a pier in its middle reaches, or 0 if it has none. */
} wbm_planned_bay;

/* How far away a site can change the plan of another, unless through a junction that it lies under. */
double wbm_plan_reach(const wbm_terrain *terrain);

/* One for each of the site's bays. Inside wbm_arena_run. */
wbm_planned_bay *wbm_site_plan(wbm_arena *arena, const wbm_land *land, const wbm_site *site);

/* The footprint holds the site. */
wbm_status wbm_site_footprint(const wbm_terrain *terrain, const wbm_site *site, const wbm_planned_bay *plan,
                              wbm_arena *arena, const wbm_footprint **footprint, wbm_error *error);

/* NULL if there is nothing to build. Inside wbm_arena_run. */
wbm_status wbm_site_structures(const wbm_terrain *terrain, const wbm_site *site, const wbm_planned_bay *plan,
                               wbm_arena *arena, wbm_bound_piece **piece, wbm_error *error);

/* Brings the draft's sites, footprints and structures up to date. `earlier` has the plots that the sites were surveyed
 * with, or is NULL if the terrain is another one. */
wbm_status wbm_works_update(wbm_snapshot *draft, const wbm_plots *earlier, wbm_piece_changes changes, wbm_error *error);
