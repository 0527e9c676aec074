/* A world, and the snapshots through which it is read.
 *
 * One thread at a time owns a world and makes every call that takes it, wbm_world_acquire aside. An edit only checks
 * and marks; a commit settles the plan of what changed into a snapshot, which never changes and which any thread may
 * read. Meshes are built from that plan when a call first needs them, and are evicted past the context's `road_budget`.
 */
#ifndef WAYBERM_WORLD_H
#define WAYBERM_WORLD_H

#include "wayberm/resources.h"

WBM_BEGIN_DECLS

typedef struct wbm_world wbm_world;
typedef struct wbm_snapshot wbm_snapshot;
typedef struct wbm_junction_style wbm_junction_style; /**< See wayberm/junction_style.h. */

/** Names a road of one world. Zero is null, and no id is used twice. */
typedef struct wbm_road {
    uint64_t id;
} wbm_road;

/** Names a junction, through any edit that leaves it in being, and in any world that is built alike. Zero is null. */
typedef struct wbm_junction {
    uint64_t id;
} wbm_junction;

/** Names a paint, a placed model or a row of lots of one world. Zero is null, and no id is used twice. */
typedef struct wbm_decor {
    uint64_t id;
} wbm_decor;

typedef enum wbm_side { WBM_SIDE_RIGHT, WBM_SIDE_LEFT } wbm_side;

typedef struct wbm_world_desc {
    uint64_t seed;
    wbm_area area; /**< What wait, hash and export cover. Default: roads and placed models, with a margin. */
    wbm_side drive_on;
    wbm_junction_style *style; /**< Of its junctions. Retained. Default: plain lines, and no signs. */
    /** Put the origin on the Earth, with a transverse Mercator projection that is true to scale there. Give both or
     * neither. See wayberm/earth.h. */
    wbm_optional latitude, longitude;
} wbm_world_desc;

/** `desc` may be NULL. The context must outlive the world and its snapshots. */
WBM_API wbm_status wbm_world_create(wbm_context *context, const wbm_world_desc *desc, wbm_world **world,
                                    wbm_error *error);
WBM_API void wbm_world_destroy(wbm_world *world);
WBM_API wbm_context *wbm_world_context(const wbm_world *world);

/** Plans what the edits changed; costs nothing when there are none. The snapshot is borrowed until the next commit
 * or the world's end, and `snapshot` may be NULL. After a failure the last snapshot stands and the edits still wait. */
WBM_API wbm_status wbm_world_commit(wbm_world *world, wbm_snapshot **snapshot, wbm_error *error);

/** The last committed snapshot, which the caller releases. Any thread. */
WBM_API wbm_snapshot *wbm_world_acquire(wbm_world *world);

/** Commits, builds the roads of the world's area and the terrain of its coverage (see wayberm/tiles.h), and sweeps the
 * registry. */
WBM_API wbm_status wbm_world_wait(wbm_world *world, wbm_error *error);

/** Any thread, as is everything that takes a snapshot. What a snapshot lends stays valid while it is held. */
WBM_API wbm_snapshot *wbm_snapshot_retain(wbm_snapshot *snapshot);
WBM_API void wbm_snapshot_release(wbm_snapshot *snapshot);
WBM_API wbm_context *wbm_snapshot_context(const wbm_snapshot *snapshot);

/** No two snapshots of one context have the same serial. */
WBM_API uint64_t wbm_snapshot_serial(const wbm_snapshot *snapshot);
WBM_API wbm_area wbm_snapshot_area(const wbm_snapshot *snapshot);

/** Part of a road or of a junction, the paint on such a part, or a placed model, ready to draw. An edit replaces only
 * those that it changes. */
typedef struct wbm_piece {
    uint64_t serial; /**< No two pieces of one snapshot have the same. It outlasts eviction, and a reload that changes
                        nothing. */
    const char *name;
    wbm_road road;
    wbm_junction junction;
    wbm_bounds bounds;             /**< Of the mesh and the instances. */
    wbm_mesh mesh;                 /**< Null for a placed model. Equal ground shares one, in any world. */
    const wbm_material *materials; /**< By the mesh's slots. One that no part uses may be null. */
    size_t material_count;
    const wbm_instance *instances;
    size_t instance_count;
    const wbm_light *lights; /**< In world space, those of the instances' models included. */
    size_t light_count;
} wbm_piece;

/** Keeps a piece, with all that it names, past the call or the snapshot that lent it. Both take NULL. Any thread. The
 * context must outlive it. */
WBM_API const wbm_piece *wbm_piece_retain(const wbm_piece *piece);
WBM_API void wbm_piece_release(const wbm_piece *piece);

/** Calls `visit` for each piece, in no particular order, until it returns false. It builds them all, and the snapshot
 * then keeps them whatever the budget. If memory runs out, it logs an error and stops. */
WBM_API void wbm_snapshot_visit_pieces(const wbm_snapshot *snapshot, bool (*visit)(void *user, const wbm_piece *piece),
                                       void *user);

/** The same for each piece whose bounds touch an area, seen from above, but within the budget: it builds only that
 * neighbourhood, and a piece is lent only until `visit` returns. */
WBM_API wbm_status wbm_snapshot_visit_pieces_in(const wbm_snapshot *snapshot, wbm_area area,
                                                bool (*visit)(void *user, const wbm_piece *piece), void *user,
                                                wbm_error *error);

/** Something that could not be built as asked, and what was built instead. */
typedef struct wbm_problem {
    const char *code; /**< A fixed word, such as "tight_bend". */
    const char *message;
    wbm_vec3 position;
    wbm_road road;   /**< Null where no road is at fault. */
    wbm_decor decor; /**< The paint or placed model at fault, or null. */
} wbm_problem;

/** Calls `visit` for each problem, those of the roads in the order of adding. It may keep no pointer. The first call
 * streams through all the world's meshes, and a later one only through those near an edit. */
WBM_API wbm_status wbm_snapshot_visit_problems(const wbm_snapshot *snapshot,
                                               void (*visit)(void *user, const wbm_problem *problem), void *user,
                                               wbm_error *error);

/** The same without the terrain's own. It builds no tiles but those under placed models. */
WBM_API wbm_status wbm_snapshot_visit_road_problems(const wbm_snapshot *snapshot,
                                                    void (*visit)(void *user, const wbm_problem *problem), void *user,
                                                    wbm_error *error);

typedef struct wbm_stats {
    size_t roads, junctions, pieces, props, lights; /**< Scattered copies are no props: they are in the tiles. */
    size_t road_triangles;
    double road_metres;
    size_t tiles, terrain_triangles; /**< At the finest level, over the world's area. */
    size_t pieces_built;             /**< Since the world began: those that no cache had. */
    double road_seconds;             /**< Spent in commits since the world began. */
} wbm_stats;

/** Streams through the meshes that have not been counted yet. */
WBM_API wbm_status wbm_snapshot_count_stats(const wbm_snapshot *snapshot, wbm_stats *stats, wbm_error *error);
/** The same. If memory runs out, it logs an error and leaves some pieces out. */
WBM_API wbm_stats wbm_snapshot_stats(const wbm_snapshot *snapshot);
/** Builds nothing, and so gives 0 for `pieces`, `props`, `lights` and `road_triangles`. */
WBM_API wbm_stats wbm_snapshot_plan_stats(const wbm_snapshot *snapshot);

/** Told now and then, on the calling thread, how far a long call has come. Returning false cancels it. */
typedef struct wbm_progress {
    bool (*report)(void *user, size_t done, size_t total);
    void *user;
} wbm_progress;

/** A digest of all geometry in the area, the same on any thread count and CPU. `progress` may be NULL. */
WBM_API wbm_status wbm_snapshot_hash(const wbm_snapshot *snapshot, const wbm_progress *progress, uint64_t *hash,
                                     wbm_error *error);

WBM_END_DECLS
#endif
