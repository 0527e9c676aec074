/* The terrain's part of a world: what commits, queries and digests ask of it. */
#pragma once

#include "network/network.h"
#include "structures/site.h"
#include "wayberm/query.h"
#include "world/piece.h"
#include "world/rivers/rivers.h"

/* Metres of air under the deck of a road that follows the terrain over water. */
#define WBM_FREEBOARD 1.5

/* How many pads and strokes have a material. */
typedef struct wbm_material_use {
    wbm_material material;
    size_t count;
} wbm_material_use;

/* The terrain, landforms, pads and water as edited so far. A zeroed one is a world with no terrain. */
typedef struct wbm_land_plan {
    wbm_context *context; /* From the first edit on. */
    const wbm_terrain *terrain;
    wbm_plot_index pads, landforms, waters;
    wbm_river_plan rivers;
    wbm_material_use materials[WBM_MAX_TERRAIN_MATERIALS]; /* In no order. One with no uses is free. */
    uint64_t revision;                                     /* Rises with each edit. */
} wbm_land_plan;

/* Metres. Of all the designs that there have been on one terrain, the greatest: */
typedef struct wbm_land_reach {
    double plan, walls; /* how far a site's plan reads, and its walls, */
    double twins;       /* how far apart two roads share a tunnel, */
    double works;       /* and how far works lie past a site, but for their slopes. */
} wbm_land_reach;

/* The same as committed. A zeroed one is empty. */
typedef struct wbm_land {
    wbm_landscape landscape;
    wbm_table own_earths; /* By the id of each road, its styles that have a material for cuts and fills. */
    wbm_land_reach reach;
} wbm_land;

/* Cells: a place's height comes from the corners of its triangle, and those from what lies within their own reach. */
#define WBM_HEIGHT_REACH (3 * WBM_TRIANGLE_REACH)

/* Metres: nothing that is built for a road lies further from it. */
static inline double wbm_land_influence(const wbm_land *land) { return WBM_GREATEST_REACH + land->reach.works; }

void wbm_land_plan_free(wbm_land_plan *plan);
/* Shares everything, so it cannot fail. */
wbm_land wbm_land_copy(const wbm_land *land);
void wbm_land_free(wbm_land *land);

/* A hash of the terrain under wbm_land_sample; 0 for dry, level ground at height 0, whatever its landforms. */
uint64_t wbm_land_sampler_key(const wbm_land_plan *plan);

/* The depth of the deepest deck that a road may have. With no spec, that of the terrain's own. */
double wbm_land_deck_depth(const wbm_land_plan *plan, const wbm_road_spec *spec);

/* For roads that follow the terrain: its natural height at each place, and the height that a road must keep above
 * to clear water there, or minus infinity. It folds the heights that landforms have changed into `*local_key`,
 * unless that is NULL. Any thread, while the owner waits. */
wbm_status wbm_land_sample(const wbm_land_plan *plan, double deck_depth, const wbm_xz *places, size_t count,
                           double *heights, double *floors, uint64_t *local_key, wbm_error *error);

struct wbm_dirty_areas;

/* A commit's stage after the network: takes over the plan and the styles of the changed roads, and marks where that
 * changes the land. It runs on the arena of `dirty`. */
wbm_status wbm_land_commit(const wbm_land_plan *plan, const wbm_snapshot *last, const wbm_road_change *changes,
                           size_t count, struct wbm_dirty_areas *dirty, wbm_error *error);
/* After that: takes a pad of a lot out of the draft and puts one in, and marks where. Either may be NULL. */
void wbm_land_replace_lot_pad(struct wbm_dirty_areas *dirty, const wbm_plot *old, const wbm_plot *made);
/* Part of wbm_land_commit. */
void wbm_land_fill_palette(wbm_land *land);

/* Builds the finest tiles of the snapshot's coverage on the workers, and waits. */
wbm_status wbm_land_wait(const wbm_snapshot *snapshot, wbm_error *error);
wbm_status wbm_land_hash(const wbm_snapshot *snapshot, const wbm_progress *progress, uint64_t *hash, wbm_error *error);
void wbm_land_add_stats(const wbm_snapshot *snapshot, wbm_stats *stats);
/* Of the terrain itself, or of the lack of one. */
wbm_status wbm_land_visit_faults(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                 void *user, wbm_error *error);

/* Sets the depth of the water over a hit on a piece. It is 0 in a tunnel. */
wbm_status wbm_land_flood(const wbm_snapshot *snapshot, wbm_hit *hit, wbm_error *error);

/* Moves a hit on the terrain up to the top of a retaining wall, if one covers it. */
wbm_status wbm_land_probe_walls(const wbm_snapshot *snapshot, wbm_hit *hit, wbm_error *error);

wbm_tile_place wbm_land_finest_tile(const wbm_terrain *terrain, wbm_xz place);

/* The finest terrain, with for probes its walls and for rays its solid scatter. These overwrite `hit`, with `found`
 * false where there is none. `direction` has length 1. */
wbm_status wbm_land_probe(const wbm_snapshot *snapshot, wbm_xz place, wbm_hit *hit, wbm_error *error);
wbm_status wbm_land_raycast(const wbm_snapshot *snapshot, wbm_vec3 from, wbm_vec3 direction, double range, wbm_hit *hit,
                            wbm_error *error);
