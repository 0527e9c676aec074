/* The far level of detail of a large world: coarse roads, and what they ask of coarse tiles. All of it is a pure
 * function of the plan, so looking at the horizon settles no node and builds no road's mesh. Any thread. */
#pragma once

#include "terrain/landscape.h"
#include "wayberm/road_view.h"
#include "world/piece.h"

/* Metres of road past which a world is large. */
#define WBM_LARGE_WORLD 200e3

/* Cells are squares of 256 m * 2^level, placed as tiles are. */
#define WBM_FAR_CELL WBM_ROAD_CELL_SIZE
#define WBM_MAX_FAR_LEVEL 8

static inline wbm_area wbm_far_cell_area(wbm_tile_place cell) {
    return wbm_tile_area(WBM_FAR_CELL / WBM_TILE_CELLS, cell);
}

/* 0 only for an empty cell. Equal versions have equal pieces, in any world. It builds nothing. */
wbm_status wbm_far_version(const wbm_snapshot *snapshot, wbm_tile_place cell, uint64_t *version, wbm_error *error);

/* Builds a cell's piece, unless it is empty, and lends it to `visit`. It is made to be seen from further away than the
 * cell is wide. Its mesh is cut at the cell's border, where it meets that of a neighbour of any level, and its
 * instances and lights are those that stand in the cell. */
wbm_status wbm_far_visit_pieces(const wbm_snapshot *snapshot, wbm_tile_place cell,
                                bool (*visit)(void *user, const wbm_bound_piece *piece), void *user, wbm_error *error);

/* A hash of all that the far footprints which reach into an area, for tiles of one spacing, are made from, or 0 if
 * there are none. It builds nothing. */
wbm_status wbm_far_footprints_key(const wbm_snapshot *snapshot, wbm_area area, double spacing, uint64_t *key,
                                  wbm_error *error);

/* Inside wbm_arena_run: lists at least those footprints, for tiles of one spacing. Each has the same bits whichever
 * area it is asked for. They live in the arena, as the list does, and are not counted. The world has a terrain. */
wbm_status wbm_far_gather_footprints(const wbm_snapshot *snapshot, wbm_area area, double spacing, wbm_arena *arena,
                                     wbm_footprint_list *footprints, wbm_error *error);

/* For its landscape: those two, or NULL unless it is large. */
const wbm_far_source *wbm_far_source_of(const wbm_snapshot *snapshot);

/* Tells of each tile of a far level whose footprints differ between two large worlds on one terrain. With
 * `has_new_palette` their palettes differ too. */
wbm_status wbm_far_visit_tile_changes(const wbm_snapshot *before, const wbm_snapshot *after, int level,
                                      bool has_new_palette, void (*visit)(void *user, wbm_area area), void *user,
                                      wbm_error *error);
