/* Where a road's or a junction's piece lies in the terrain, and what is built there. Each stage reads only the earlier:
 *
 *   site:  the piece, cut into bays, against the bare ground
 *   plan:  which bays are bridge or tunnel, given the sites around; and from those plans, where walls stand
 *   works: the footprint that shapes the terrain, and the mesh of skirts, decks, piers, linings and walls
 *
 * Sites and works are keyed by content and name no material, so a reloaded world finds those of the old one. */
#pragma once

#include "road/sweep/patch.h"
#include "terrain/landscape.h"

/* A bay is a short length of road, which is judged and built as a whole. Metres: the longest. */
#define WBM_BAY_LENGTH 4.0
/* Metres from a tunnel's roof to the top of the block round its mouth. */
#define WBM_PORTAL_ROOF 1.2
/* Metres from there down to the bays that open the terrain, and cap it. */
#define WBM_PORTAL_LIP 0.35

/* The reach of the slopes at a tunnel's roof, in metres. */
#define WBM_ROOF_REACH 24.0f

/* Metres: a road that is so far under another passes beneath it. */
#define WBM_LEVELS_APART 1.5
/* Metres: two tunnels that overlap open into each other where their ground differs by less. */
#define WBM_TWIN_STEP 0.5

typedef enum wbm_support { WBM_ON_GROUND, WBM_ON_BRIDGE, WBM_IN_TUNNEL } wbm_support;

typedef struct wbm_site_bay {
    wbm_bay shape;   /* With no roles yet. */
    double from, to; /* Its range of `s`; in a junction, of the distance along its strips. */
    float ground;    /* The lowest under it. */
    float top;       /* Of its own highest ground. */
    float flood;     /* The depth of the water over its middle, or 0. */
    uint8_t wanted;  /* The wbm_support that the thresholds ask for. */
    bool is_wet;
    bool is_in_river; /* Some of it lies over a river's bed. */
} wbm_site_bay;

/* Where a stream passes under the edge of a road or a junction. */
typedef struct wbm_culvert_mouth {
    size_t bay;
    wbm_vec3 edge;
    wbm_vec3 along;   /* The edge, for a metre seen from above. The stream comes out on its right. */
    wbm_vec3 outward; /* The stream's surface, for a metre away from the edge. */
    double level, depth;
    double half_span; /* Of the water, along the edge. */
} wbm_culvert_mouth;

/* Whether the edge between two points has one. */
bool wbm_find_culvert_mouth(const wbm_plot_index *waters, wbm_vec3 from, wbm_vec3 to, wbm_culvert_mouth *mouth);

/* Counted, and never changes. */
typedef struct wbm_site {
    wbm_located located;
    wbm_context *context;
    wbm_weak_map *cache;
    uint64_t key;
    const wbm_patch *patch;
    const wbm_mesh_data *mesh;
    const wbm_design *design; /* The terrain's, with the road's style laid over it. */
    uint64_t earth;           /* As in wbm_footprint. */
    /* Then its bays are strips that cover it, all wanting one support, and one for each edge of its rim follows. */
    bool is_junction;
    wbm_xz origin;
    bool is_deep;  /* A bay wants a tunnel. */
    double reach;  /* Of any of its slopes. */
    double lowest; /* Of its bays. */
    double roof;   /* Of its tunnels. A low threshold flattens the lining, so that it keeps under the ground. */
    wbm_culvert_mouth *mouths; /* Each is built if its bay lies on the ground. */
    size_t mouth_count;
    size_t bay_count, rim_count;
    wbm_site_bay bays[];
} wbm_site;

/* Metres: no bay is shorter. */
#define WBM_SHORTEST_BAY 0.001

/* One that only steps up or down has none. */
static inline bool wbm_rim_edge_has_bay(const wbm_rim_edge *edge) {
    return wbm_xz_length(wbm_xz_of(wbm_sub(edge->to, edge->from))) >= WBM_SHORTEST_BAY;
}

typedef WBM_ARRAY(const wbm_site *) wbm_site_list;

/* All that a site's plan may read. */
typedef struct wbm_site_map {
    const wbm_landscape *landscape;
    wbm_site_list sites; /* All within wbm_site_plan_reach of it, itself too, and of any junction among those. */
} wbm_site_map;

/* Metres past the verge: no slope reaches further. */
#define WBM_GREATEST_REACH 256.0

/* The reach of a slope that would meet level ground after `run` metres. */
double wbm_slope_reach(double run);

/* Holds the footprint and the structures of any works that a site may get. */
wbm_area wbm_site_influence(const wbm_site *site);

/* NULL if the patch has no ground. `style` may be NULL. */
wbm_status wbm_site_survey(const wbm_landscape *landscape, const wbm_patch *patch, const wbm_road_style *style,
                           const wbm_site **site, wbm_error *error);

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

/* How far the higher of a ring's edges lies over this one. */
static inline double wbm_ring_step(const wbm_ring *ring, wbm_vec3 edge) {
    return wbm_max(wbm_dot(wbm_sub(ring->left_edge, edge), ring->up),
                   wbm_dot(wbm_sub(ring->right_edge, edge), ring->up));
}

/* The bay round the ground between two rings, once that is widened to the left and the right, and lifted. */
wbm_bay wbm_bay_between(const wbm_ring *from, const wbm_ring *to, const double widening[2], double lift, wbm_xz origin);

/* Where the solid block round a tunnel's mouth ends. It hides the hole in the terrain, so it grows with the cell. */
typedef struct wbm_portal_size {
    double length, margin; /* Into the hill, and outward from the road's edge. */
} wbm_portal_size;

wbm_portal_size wbm_portal_size_of(const wbm_design *design);

/* What lies past one end of a bay. */
typedef enum wbm_beyond {
    WBM_BEYOND_SAME,
    WBM_BEYOND_OTHER,    /* Road that is carried in another way. */
    WBM_BEYOND_RESHAPED, /* The same way in another shape: a junction, or a tunnel with another lining. */
    WBM_BEYOND_NOTHING,
} wbm_beyond;

/* Has no padding, so it can be hashed. */
typedef struct wbm_planned_bay {
    uint8_t support;
    uint8_t is_portal;
    uint8_t beyond[2];
    float skirt;           /* Its depth. */
    float room[2];         /* How far its portal may reach out from the left and the right edge. */
    float pier;            /* How far down a pier in its middle reaches, or 0 if it has none. */
    float other_lining[2]; /* How far out and up the lining reaches that it is reshaped into. */
} wbm_planned_bay;

/* How far away a site can change the plan of another, unless through a junction that it lies under. */
double wbm_site_plan_reach(const wbm_design *design);

/* One for each of the site's bays. Inside wbm_arena_run. */
wbm_planned_bay *wbm_site_plan(wbm_arena *arena, const wbm_site_map *map, const wbm_site *site);

/* A road's are the left and the right of each bay; a junction's are those of its patch's rim. */
static inline size_t wbm_site_edge_count(const wbm_site *site) {
    return site->is_junction ? site->patch->rim_count : 2 * site->bay_count;
}

/* By edge, whether its wall would stand on another road's ground; NULL if none would. Inside wbm_arena_run. */
const bool *wbm_site_shared_edges(wbm_arena *arena, const wbm_site_map *map, const wbm_site *site,
                                  const wbm_planned_bay *plan);

typedef struct wbm_walls {
    const struct wbm_wall_panel *panels;
    size_t count;
} wbm_walls;

/* Counted through its footprint, and never changes. */
typedef struct wbm_works {
    wbm_footprint footprint;
    const wbm_site *site;
    uint64_t key;
    const wbm_planned_bay *plan;
    const bool *is_shared; /* By edge. May be NULL. */
    bool is_grounded;      /* It has no bridge and no tunnel. */
    wbm_walls walls;
    wbm_mesh mesh; /* Of the structures. May be null. */
    const wbm_light *lights;
    size_t light_count;
} wbm_works;

/* The two halves of the works. They run inside wbm_arena_run, and leave their lists in the arena. */
wbm_footprint wbm_site_footprint(wbm_arena *arena, const wbm_site *site, const wbm_planned_bay *plan, wbm_walls walls);
wbm_status wbm_site_structures(wbm_arena *arena, wbm_works *works, wbm_error *error);

/* Plans a site, and gives a count on the living works of that plan, or else builds them. */
wbm_status wbm_site_works(const wbm_site_map *map, const wbm_site *site, const wbm_works **works, wbm_error *error);

/* False for a copy on the works' own road that would break through a parapet or a lining. They are not grounded. */
bool wbm_works_have_room(const wbm_works *works, const wbm_prop *prop);
