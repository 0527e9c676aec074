/* Roads at levels of detail: all the pieces of an area, or streamed round a camera.
 *
 * The ground is cut into square cells, which are WBM_ROAD_CELL_SIZE * 2^level wide. Level 0 has the world's own pieces.
 * At the other levels a piece stands for many, and so names no road or junction. Its mesh is within about a thousandth
 * of the cell's width of theirs, it has those of their instances that are at least as large, and it has their lights.
 */
#ifndef WAYBERM_ROAD_VIEW_H
#define WAYBERM_ROAD_VIEW_H

#include "wayberm/tiles.h"
#include "wayberm/world.h"

WBM_BEGIN_DECLS

#define WBM_ROAD_CELL_SIZE 256.0
#define WBM_MAX_ROAD_LEVEL 6

/** Whether it has over 200 km of roads. Calls that speak of all its pieces, such as those for its problems, then take
 * seconds. It builds nothing. Any thread. */
WBM_API bool wbm_snapshot_is_large(const wbm_snapshot *snapshot);

/** Calls `visit` for the pieces of a level that show an area, until it returns false. A piece is lent for the call.
 *
 * Pieces of any levels meet with no crack. The exception is a large world, whose levels from 2 on are
 * made from its plan: they cost a small part of the real pieces, end at the edges of their cells, and have fewer
 * and brighter lights as they grow. An area may have at most WBM_MAX_AREA_TILES such cells. Any thread. */
WBM_API wbm_status wbm_snapshot_visit_pieces_at(const wbm_snapshot *snapshot, wbm_area area, int level,
                                                bool (*visit)(void *user, const wbm_piece *piece), void *user,
                                                wbm_error *error);

/** The roads, junctions, structures, paint and placed models around one camera. One thread at a time uses a view. */
typedef struct wbm_road_view wbm_road_view;

/** It stays in place, and its piece is valid, from its arrival to its departure. */
typedef struct wbm_view_piece {
    const wbm_piece *piece;
    void *user; /**< The host's own, such as its scene node. NULL at first. */
} wbm_view_piece;

/** Called on the thread that updates or destroys the view. Either may be NULL. A piece arrives before it is first in a
 * frame, or in the same update. It does not arrive again while it stays the same, through edits and reloads. */
typedef struct wbm_view_listener {
    /** A failure fails the update, and the piece is offered again in the next. */
    wbm_status (*arrived)(void *user, wbm_view_piece *piece, wbm_error *error);
    /** It is in no frame any more, from this update's on. */
    void (*departed)(void *user, wbm_view_piece *piece);
    void *user;
} wbm_view_listener;

typedef struct wbm_road_view_desc {
    double range; /**< Metres that are covered each way, at least; up to 128000. Default: 16000. */
    /** How many of its own widths away a cell gives way to the next level, from 2.25 to 16. Default: 2.5. */
    double detail;
    /** An update hands over no more pieces once they have this many vertices, instances and lights. Default: 150000. */
    size_t arrivals;
    wbm_view_listener listener;
    /** If set, the view has the terrain's tiles too, and the two always show the same snapshot. */
    const wbm_terrain_view_desc *terrain;
} wbm_road_view_desc;

/** Its north-west corner lies at {place.i, place.j} times its width. Its pieces may reach past its square. */
typedef struct wbm_view_cell {
    wbm_tile_place place;
    wbm_bounds bounds; /**< Holds those of its pieces, for culling them all at once. */
    wbm_view_piece *const *pieces;
    size_t piece_count;
} wbm_view_cell;

/** Borrowed from the view until its next update. */
typedef struct wbm_road_view_frame {
    /** What it shows. An older snapshot stays until a newer one is ready; at first it may be NULL. */
    wbm_snapshot *snapshot;
    const wbm_view_cell *cells; /**< Those with pieces, all round the camera, nearest first. */
    size_t cell_count;
    size_t pending;            /**< Cells that are wanted and have not arrived. */
    bool settled;              /**< Nothing will change until the camera or the snapshot does. */
    wbm_terrain_frame terrain; /**< All zero unless the view has the terrain. */
} wbm_road_view_frame;

/** `desc` may be NULL. The context must outlive the view. */
WBM_API wbm_status wbm_road_view_create(wbm_context *context, const wbm_road_view_desc *desc, wbm_road_view **view,
                                        wbm_error *error);
/** Cancels what is pending. Every piece departs. */
WBM_API void wbm_road_view_destroy(wbm_road_view *view);

/** Takes in what the workers have built, and tells them what is wanted now. It never waits for them; in a context with
 * no workers it builds a few cells itself. Retains the snapshot. The host sweeps the registry now and then. After a
 * failure the last frame is no longer valid. */
WBM_API wbm_status wbm_road_view_update(wbm_road_view *view, wbm_snapshot *snapshot, wbm_vec3 camera,
                                        wbm_road_view_frame *frame, wbm_error *error);

/** The same, but it helps the workers until the frame is settled, and sets no limit to the arrivals. The cells then
 * depend on the snapshot and the camera alone. */
WBM_API wbm_status wbm_road_view_finish(wbm_road_view *view, wbm_snapshot *snapshot, wbm_vec3 camera,
                                        wbm_road_view_frame *frame, wbm_error *error);

WBM_END_DECLS
#endif
