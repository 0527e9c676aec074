/* The terrain as square tiles at levels of detail: one at a time, all those of an area, or streamed round a camera. */
#ifndef WAYBERM_TILES_H
#define WAYBERM_TILES_H

#include "wayberm/terrain.h"

WBM_BEGIN_DECLS

#define WBM_TILE_CELLS 64
#define WBM_TILE_SIDE 65 /**< Vertices. Those on an edge have the same bits in both tiles. */
#define WBM_TILE_VERTICES 4225
#define WBM_TILE_INDICES 24576
#define WBM_MAX_TILE_LEVEL 20
#define WBM_MAX_AREA_TILES 4194304 /**< That a wait, a hash or a visit covers. */

/** A tile's cells are `cell` * 2^level wide, and its north-west corner lies at {i, j} * WBM_TILE_CELLS of them. */
typedef struct wbm_tile_place {
    int32_t level, i, j;
} wbm_tile_place;

/** One copy of a scattered model. */
typedef struct wbm_tile_copy {
    float x, y, z;  /**< From the tile's origin. */
    float cos, sin; /**< Of its yaw: its own +X points along {cos, 0, -sin}. */
    float scale;
    uint32_t slot; /**< In the palette's models. */
} wbm_tile_copy;

/** Planes of WBM_TILE_VERTICES values, row by row from the north-west. Vertex {a, b} lies at `origin` + {a, b} *
 * `spacing`, and that offset is exact as a float. Equal tiles are one resource, in any world. */
typedef struct wbm_tile_data {
    wbm_tile_place place;
    wbm_xz origin;
    double spacing;
    float low, high; /**< Of its heights. */
    const float *heights;
    const int16_t *normals; /**< X and Z of each, with 32767 for 1. Y is what is left, and never negative. */
    /** By the palette's materials; NULL for one that the tile lacks. A vertex's weights add up to 255. */
    const uint8_t *weights[WBM_MAX_TERRAIN_MATERIALS];
    const uint8_t *holes;        /**< One per cell, not 0 where a tunnel opens it. NULL if there is none. */
    const wbm_tile_copy *copies; /**< By rising slot. Coarse levels leave out what is not drawn so far away. */
    size_t copy_count;
    size_t fault_count; /**< Samples at which a field left the finite numbers or the limit. */
    wbm_xz fault_position;
} wbm_tile_data;

/** Valid while the caller holds a count. Any thread, as is everything here but a view. */
WBM_API const wbm_tile_data *wbm_tile_get(const wbm_registry *registry, wbm_tile tile);

/** Writes the triangles that every tile has, six indices a cell, row by row. A cell's diagonal runs from its
 * north-west corner to its south-east. */
WBM_API void wbm_tile_indices(uint16_t indices[WBM_TILE_INDICES]);

/** A vertex's normal, of length 1. */
WBM_API wbm_vec3 wbm_tile_normal(const wbm_tile_data *tile, size_t vertex);
WBM_API wbm_transform wbm_tile_copy_transform(const wbm_tile_data *tile, const wbm_tile_copy *copy);

typedef struct wbm_scatter_model {
    wbm_model model;
    double range; /**< How far away it is still drawn. */
} wbm_scatter_model;

/** What the slots of one snapshot's tiles stand for. Borrowed from the snapshot; all zero if it has no terrain. */
typedef struct wbm_terrain_palette {
    double cell;
    const wbm_material *materials; /**< Of the layers, the earthworks, the pads and strokes, and roads' styles. */
    size_t material_count;
    const wbm_scatter_model *models;
    size_t model_count;
} wbm_terrain_palette;

WBM_API wbm_terrain_palette wbm_snapshot_palette(const wbm_snapshot *snapshot);

/** Finds a tile in the context's cache, or builds it on this thread. The caller owes a release. */
WBM_API wbm_status wbm_snapshot_tile(const wbm_snapshot *snapshot, wbm_tile_place place, wbm_tile *tile,
                                     wbm_error *error);

typedef wbm_status wbm_tile_visitor(void *user, const wbm_tile_data *tile, wbm_error *error);

/** Calls `visit` on this thread for each tile of a level that covers part of `area`, row by row from the north-west,
 * until it fails. Workers build a few tiles ahead, so memory stays flat. `visit` and `progress` may be NULL. */
WBM_API wbm_status wbm_snapshot_visit_tiles(const wbm_snapshot *snapshot, wbm_area area, int level,
                                            wbm_tile_visitor *visit, void *user, const wbm_progress *progress,
                                            wbm_error *error);

/** A digest of all that those tiles are built from, so that the same key means the same tiles in this version of the
 * engine. It builds none of them. The palette is no part of it. */
WBM_API wbm_status wbm_snapshot_tiles_key(const wbm_snapshot *snapshot, wbm_area area, int level, uint64_t *key,
                                          wbm_error *error);

/** A world's coverage is what a wait and a hash build: its area, or if it is sparse, only the surroundings of its
 * roads, placed models and pads. A sparse world has no area of its own, and those take at most a quarter of a default
 * area that is past both 64 square kilometres and 16384 tiles.
 *
 * Calls `visit` with areas that make it up and do not overlap, until it fails. It builds nothing. */
WBM_API wbm_status wbm_snapshot_visit_coverage(const wbm_snapshot *snapshot,
                                               wbm_status (*visit)(void *user, wbm_area area, wbm_error *error),
                                               void *user, wbm_error *error);

typedef struct wbm_coverage {
    size_t tiles;   /**< At the finest level. */
    size_t scatter; /**< Copies. */
} wbm_coverage;

/** Builds the coverage's tiles for that, if there is scatter. */
WBM_API wbm_status wbm_snapshot_count_coverage(const wbm_snapshot *snapshot, wbm_coverage *coverage, wbm_error *error);

/** The tiles around one camera. One thread at a time uses a view. */
typedef struct wbm_terrain_view wbm_terrain_view;

typedef struct wbm_terrain_view_desc {
    double range; /**< Metres that are covered each way, at least. Default: 16000. */
    /** How many of its own widths away a tile gives way to the next level, from 2.25 to 16. Default: 2.5. */
    double detail;
    size_t arrivals; /**< The most tiles that one update hands over for uploading. Default: 48. */
} wbm_terrain_view_desc;

typedef enum wbm_tile_edge {
    WBM_EDGE_WEST = 1,
    WBM_EDGE_EAST = 2,
    WBM_EDGE_NORTH = 4,
    WBM_EDGE_SOUTH = 8
} wbm_tile_edge;

/** A tile to draw. To draw its vertex {a, b} with no crack and no popping:
 *
 * 1. On one of the `coarser_edges`, round the index that runs along the edge down to an even one.
 * 2. With A = a + 64 * (place.i & 1) and B = b + 64 * (place.j & 1), the parent's value there is the mean of its
 *    vertices {A / 2, B / 2} and {(A + 1) / 2, (B + 1) / 2}, rounding down.
 * 3. Mix the height, normal and weights towards the parent's by `morph`, taken bilinearly at {a, b} / 64. */
typedef struct wbm_view_tile {
    wbm_tile tile, parent; /**< The coarsest tiles are their own parents, with a `morph` of 0. */
    const wbm_tile_data *data, *parent_data;
    float morph[4]; /**< At the north-west, north-east, south-west and south-east corners. */
    unsigned coarser_edges;
} wbm_view_tile;

/** Where those steps put a vertex. */
WBM_API wbm_vec3 wbm_view_tile_vertex(const wbm_view_tile *tile, int a, int b);

/** Borrowed from the view until its next update. */
typedef struct wbm_terrain_frame {
    /** What the tiles show, and whose palette they use. An older snapshot stays until a newer one's tiles are there. */
    wbm_snapshot *snapshot;
    const wbm_view_tile *tiles; /**< All round the camera, nearest first. */
    size_t tile_count;
    const wbm_tile *arrivals; /**< Every tile is listed here before it is drawn or is a parent, or as it first is. */
    size_t arrival_count;
    size_t pending; /**< Tiles that are wanted and have not arrived. */
    bool settled;   /**< Nothing will change until the camera or the snapshot does. */
} wbm_terrain_frame;

/** `desc` may be NULL. The context must outlive the view. */
WBM_API wbm_status wbm_terrain_view_create(wbm_context *context, const wbm_terrain_view_desc *desc,
                                           wbm_terrain_view **view, wbm_error *error);
/** Cancels what is pending. */
WBM_API void wbm_terrain_view_destroy(wbm_terrain_view *view);

/** Takes in what the workers have built, and tells them what is wanted now. It never waits for them; in a context
 * with no workers it builds a few tiles itself. Retains the snapshot. The host sweeps the registry now and then. */
WBM_API wbm_status wbm_terrain_view_update(wbm_terrain_view *view, wbm_snapshot *snapshot, wbm_vec3 camera,
                                           wbm_terrain_frame *frame, wbm_error *error);

/** The same, but it helps the workers until the frame is settled, and sets no limit to the arrivals. */
WBM_API wbm_status wbm_terrain_view_finish(wbm_terrain_view *view, wbm_snapshot *snapshot, wbm_vec3 camera,
                                           wbm_terrain_frame *frame, wbm_error *error);

WBM_END_DECLS
#endif
