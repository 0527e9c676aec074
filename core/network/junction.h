/* The making of a junction, shared by its steps.
 *
 * The members' carriageways are fitted to one another in height, and united exactly on the vertex grid. The union's
 * outline is cut at the arms' mouths into kerbs, whose corners are rounded. The middle is triangulated within them, so
 * it is one sheet whatever the roads do, and each kerb's verge is swept along it as wide as there is room for. */
#pragma once

#include "network/ribbon.h"
#include "network/triangulation.h"

/* The road's edge that a side of the outline runs along. */
typedef struct wbm_edge_source {
    const wbm_ribbon *ribbon;
    const wbm_layout *layout;
    int side;
    double s[2];   /* At the side's start and end. */
    bool is_loose; /* It only lies near there: a corner's curve, a taper, a road's end. */
} wbm_edge_source;

/* About how wide the verge is there. */
double wbm_source_verge(const wbm_edge_source *source);
/* Whether it has a certain kind of section there. */
bool wbm_source_has(const wbm_edge_source *source, bool (*is_wanted)(const wbm_section *section));

/* Metres before a corner over which a parking strip closes. */
#define WBM_PARKING_TAPER 6.0

bool wbm_is_parking(const wbm_section *section);
bool wbm_morph_has_parking(const wbm_morph *morph);

typedef struct wbm_kerb_point {
    wbm_xz place;
    wbm_edge_source source; /* Of the side that starts here. */
    uint32_t vertex;        /* Of the middle. */
} wbm_kerb_point;

typedef WBM_ARRAY(wbm_kerb_point) wbm_kerb_points;

/* Where an arm's collar meets the middle. */
typedef struct wbm_mouth {
    const wbm_ribbon *ribbon;
    int end;
    wbm_xz corners[2]; /* On the road's left and right. */
    bool is_open;      /* Else other ground covers it. */
    bool is_whole;
    uint32_t *vertices; /* Of the middle, for each of the carriageway's points. */
} wbm_mouth;

static inline const wbm_rung *wbm_mouth_rung(const wbm_mouth *mouth, bool is_arms) {
    const wbm_ribbon *ribbon = mouth->ribbon;
    return &ribbon->rungs.items[!is_arms ? ribbon->inner[mouth->end] : mouth->end ? ribbon->rungs.count - 1 : 0];
}

/* The outline from one mouth to the next, or round an island. The middle lies to its left. */
typedef struct wbm_kerb {
    wbm_kerb_points points;     /* A closed one ends on its first. */
    wbm_kerb_points raw;        /* As the union gave them: these cross nothing. */
    const wbm_mouth *mouths[2]; /* NULL in a closed one. */
} wbm_kerb;

/* A length of a divider that runs into or through the junction, within one layout. */
typedef struct wbm_island {
    const wbm_ribbon *ribbon;
    const wbm_layout *layout;
    wbm_strips strips;
    WBM_ARRAY(wbm_station) stations;
} wbm_island;

/* A triangle of the middle or of a collar, and the edge of a ribbon's ground that lends it its look. */
typedef struct wbm_paver {
    uint32_t corners[3];
    const wbm_ribbon *ribbon;
    const wbm_rung *rung;
    size_t edge;
} wbm_paver;

/* The ground by which a road widens into the one that carries on from it. */
typedef struct wbm_taper {
    const wbm_ribbon *ribbon;
    const wbm_xz *corners; /* Convex, and ending on the first. */
    size_t count;
} wbm_taper;

/* Where two edges of the patch's rim run against each other. */
typedef struct wbm_slit {
    wbm_xz place;
    size_t edges[2];
} wbm_slit;

#define WBM_NO_VERTEX UINT32_MAX
#define WBM_MOST_FOOTINGS 12

/* On the nearest ribbons, one each, the nearest first. */
typedef struct wbm_footings {
    wbm_footing items[WBM_MOST_FOOTINGS];
    size_t count;
} wbm_footings;

typedef struct wbm_junction_work {
    wbm_arena *arena;
    wbm_meeting *meeting;
    const wbm_surroundings *world;
    wbm_xz origin;
    wbm_ribbon *ribbons; /* One for each member. */
    size_t ribbon_count;
    wbm_ribbon **ranked;
    const wbm_ribbon *host; /* The road that all others merge with, or NULL. */
    wbm_footing *steps;     /* Each ribbon's rungs but the last, */
    wbm_buckets near_steps; /* and what lies near them. */

    wbm_mouth *mouths; /* Two for each ribbon; those with no arm are never open. */
    WBM_ARRAY(wbm_kerb) kerbs;
    WBM_ARRAY(wbm_taper) tapers;
    WBM_ARRAY(wbm_island) islands;
    WBM_ARRAY(wbm_vec3) vertices;
    wbm_vec3 *normals;
    WBM_ARRAY(wbm_paver) pavers;
    WBM_ARRAY(wbm_slit) slits; /* Of all tries so far: verges keep back from them. */
} wbm_junction_work;

static inline wbm_xz wbm_xz_snapped(wbm_xz place) { return wbm_xz_of(wbm_snapped(wbm_xz_at(place, 0))); }

/* Which of a tie's two members a ribbon is; the first, where it is both. */
static inline int wbm_tie_side(const wbm_junction_work *work, const wbm_tie *tie, const wbm_ribbon *ribbon) {
    return &work->ribbons[tie->members[0]] != ribbon;
}

/* Reading the ribbons. */
void wbm_junction_index_ribbons(wbm_junction_work *work);
void wbm_junction_footings(const wbm_junction_work *work, wbm_xz place, wbm_footings *found);
/* The same, of only those that the ground's height and look there depend on. */
void wbm_junction_close_footings(const wbm_junction_work *work, wbm_xz place, wbm_footings *found);
wbm_footing wbm_junction_footing_on(const wbm_junction_work *work, const wbm_ribbon *ribbon, wbm_xz place);
/* The nearest but `own`, with an infinite distance if there is none near.  */
wbm_footing wbm_junction_other(const wbm_junction_work *work, const wbm_ribbon *own, wbm_xz place);
/* Whether a ribbon that outranks `own` lies within a margin of a place. */
bool wbm_junction_covers(const wbm_junction_work *work, const wbm_ribbon *own, wbm_xz place, double margin);
/* Of the ground that the ranked ribbons make together. */
double wbm_junction_height(const wbm_junction_work *work, wbm_xz place);

/* The sine of the least angle at which a road crosses another, and does not run along with it. */
#define WBM_LEAST_CROSSING 0.45

typedef WBM_ARRAY(wbm_range) wbm_ranges;

/* The lengths of a ribbon over which something that is known at each rung is below 0. */
wbm_ranges wbm_where_negative(wbm_arena *arena, const wbm_ribbon *ribbon, const double *values);
bool wbm_ribbons_merge(const wbm_junction_work *work, const wbm_ribbon *a, const wbm_ribbon *b);
bool wbm_ribbon_has_dividers(const wbm_ribbon *ribbon);

/* The steps, in their order. Those that give a bool may find nothing sound. */
void wbm_junction_fit_heights(wbm_junction_work *work);
void wbm_junction_report_grades(const wbm_junction_work *work);
bool wbm_junction_outline(wbm_junction_work *work);
void wbm_kerb_round(const wbm_junction_work *work, wbm_kerb *kerb);
void wbm_junction_find_boxes(wbm_junction_work *work);
void wbm_junction_lay_islands(wbm_junction_work *work);
bool wbm_junction_fill(wbm_junction_work *work);

/* These add to the patch. Verges that `run_out` do so within the collars. */
void wbm_junction_pave(wbm_junction_work *work, wbm_builder *builder);
void wbm_junction_sweep_islands(const wbm_junction_work *work, wbm_builder *builder);
void wbm_junction_sweep_verges(const wbm_junction_work *work, wbm_builder *builder, bool run_out);
void wbm_junction_paint(const wbm_junction_work *work, wbm_builder *builder);

/* Whether a finished patch's ground has no edge twice, and none open but its rim and its arms' rings. */
bool wbm_junction_is_watertight(const wbm_junction_work *work, const wbm_builder *builder);

/* Adds the patch's slits to the list, and gives their number. */
size_t wbm_junction_find_slits(wbm_junction_work *work, const wbm_builder *builder);
/* Closes those of the last `count` whose two edges meet. */
void wbm_junction_stitch_slits(const wbm_junction_work *work, wbm_builder *builder, size_t count);

/* Whether islands run out through a mouth. */
bool wbm_mouth_has_islands(const wbm_junction_work *work, const wbm_mouth *mouth);

/* The vertices of an island's left and right edge at one of its stations. */
void wbm_island_edges(wbm_arena *arena, const wbm_island *island, size_t station, wbm_vec3 edges[2]);

/* Runs a sweep of a part of a ribbon, or with NULL of a corner. Where a station is squeezed too thin for shapes and
 * repeats it goes without them. */
void wbm_junction_sweep(const wbm_junction_work *work, wbm_builder *builder, const wbm_ribbon *ribbon, wbm_sweep sweep);

/* A frame in which a cut's point `anchor` lies on `place`, and the rest `width` and `height` times as far from it. */
wbm_frame wbm_frame_shrunk(wbm_frame frame, wbm_uh anchor, wbm_vec3 place, double width, double height);
