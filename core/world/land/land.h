/* The terrain's part of a world: what commits, queries and digests ask of it. */
#pragma once

#include "terrain/landscape.h"
#include "wayberm/query.h"
#include "world/piece.h"

/* Metres of air under the deck of a road that follows the terrain over water. */
#define WBM_FREEBOARD 1.5

/* How many pads have a material. */
typedef struct wbm_material_use {
    wbm_material material;
    size_t count;
} wbm_material_use;

/* The terrain, pads and water as edited so far. A zeroed one is a world with no terrain. */
typedef struct wbm_land_plan {
    wbm_context *context; /* From the first edit on. */
    const wbm_terrain *terrain;
    wbm_plot_index pads, waters;
    wbm_material_use pad_materials[WBM_MAX_TERRAIN_MATERIALS]; /* In no order. One with no pads is free. */
    uint64_t revision;                                         /* Rises with each edit. */

} wbm_land_plan;

/* The same as committed, with the footprints of the roads. A zeroed one is empty. */
typedef struct wbm_land {
    wbm_landscape landscape;
    wbm_table sites;      /* A grid of wbm_site: one for each road's or junction's piece, if there is a terrain. */
    wbm_table placements; /* The works that are placed on each of them, by the key of its patch. */
    wbm_table own_earths; /* The same, of those whose style has a material for its cuts and fills. */
    size_t tunnel_count;  /* Of the footprints. */
    /* No plan, and no wall, of a site that there has been on this terrain reads further. */
    double plan_reach, wall_reach;
} wbm_land;

void wbm_land_plan_free(wbm_land_plan *plan);
/* Shares everything, so it cannot fail. */
wbm_land wbm_land_copy(const wbm_land *land);
void wbm_land_free(wbm_land *land);

/* Changes whenever wbm_land_sample would give other heights. A hash of content; 0 for dry, level ground at height 0. */
uint64_t wbm_land_sampler_key(const wbm_land_plan *plan);

/* The depth of the deepest deck that a road may have. With no spec, that of the terrain's own. */
double wbm_land_deck_depth(const wbm_land_plan *plan, const wbm_road_spec *spec);

/* For roads that follow the terrain: its raw, finite height at each place, and the height that a road must keep above
 * to clear water there, or minus infinity. Any thread, while the owner waits. */
wbm_status wbm_land_sample(const wbm_land_plan *plan, double deck_depth, const wbm_xz *places, size_t count,
                           double *heights, double *floors, wbm_error *error);

/* The road and junction pieces that a commit has put into the draft and taken out of it. */
typedef struct wbm_piece_changes {
    const wbm_bound_piece *const *added, *const *removed;
    size_t added_count, removed_count;
    /* Told of each piece on which a bridge or a tunnel comes, goes or changes, any number of times. */
    wbm_status (*tell)(void *user, const wbm_bound_piece *piece, wbm_error *error);
    void *user;
} wbm_piece_changes;

/* A commit's stage after the roads: takes over the plan, and brings the draft's structures and footprints up to date.
 */
wbm_status wbm_land_commit(wbm_snapshot *draft, const wbm_land_plan *plan, wbm_piece_changes changes, wbm_error *error);

/* Tells of areas, some more than once, outside which the finest terrain has the same heights in both. */
void wbm_land_visit_changes(const wbm_land *before, const wbm_land *after, void (*visit)(void *user, wbm_area area),
                            void *user);

/* Builds the finest tiles of the snapshot's coverage on the workers, and waits. */
wbm_status wbm_land_wait(const wbm_snapshot *snapshot, wbm_error *error);
wbm_status wbm_land_hash(const wbm_snapshot *snapshot, const wbm_progress *progress, uint64_t *hash, wbm_error *error);
void wbm_land_add_stats(const wbm_snapshot *snapshot, wbm_stats *stats);
wbm_status wbm_land_visit_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                   void *user, wbm_error *error);

/* Builds no tile. Where it is false, the terrain lies under that point of a road's ground. */
bool wbm_land_may_cover(const wbm_snapshot *snapshot, wbm_vec3 on_road);
/* 0 where the road is dry, as it is in a tunnel. */
double wbm_land_water_depth(const wbm_snapshot *snapshot, wbm_vec3 on_road);

/* Moves a hit on the terrain up to the top of a retaining wall, if one covers it. */
wbm_status wbm_land_probe_walls(const wbm_snapshot *snapshot, wbm_hit *hit, wbm_error *error);

wbm_tile_place wbm_land_finest_tile(const wbm_terrain *terrain, wbm_xz place);

/* The finest terrain, with for probes its walls and for rays its solid scatter. These overwrite `hit`, with `found`
 * false where there is none. `direction` has length 1. */
wbm_status wbm_land_probe(const wbm_snapshot *snapshot, wbm_xz place, wbm_hit *hit, wbm_error *error);
wbm_status wbm_land_raycast(const wbm_snapshot *snapshot, wbm_vec3 from, wbm_vec3 direction, double range, wbm_hit *hit,
                            wbm_error *error);
