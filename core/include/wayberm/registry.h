/* Counted handles to resources, and the sweep that frees the unused ones.
 *
 * A handle is an index and a generation; zero is null. Whoever creates or retains one owes a release. A count of zero
 * is final, so a handle kept without a count is a weak one: retaining it either works or says WBM_ERROR_STALE. */
#ifndef WAYBERM_REGISTRY_H
#define WAYBERM_REGISTRY_H

#include "wayberm/context.h"

WBM_BEGIN_DECLS

typedef enum wbm_resource_type {
    WBM_RESOURCE_MESH,
    WBM_RESOURCE_MATERIAL,
    WBM_RESOURCE_TEXTURE,
    WBM_RESOURCE_MODEL,
    WBM_RESOURCE_TILE,
    WBM_RESOURCE_TYPE_COUNT,
} wbm_resource_type;

typedef struct wbm_mesh {
    uint64_t id;
} wbm_mesh;

typedef struct wbm_material {
    uint64_t id;
} wbm_material;

typedef struct wbm_texture {
    uint64_t id;
} wbm_texture;

typedef struct wbm_model {
    uint64_t id;
} wbm_model;

typedef struct wbm_tile {
    uint64_t id;
} wbm_tile;

/** Whoever may outlive the context holds a count on the registry, which keeps handles safe to release. Any thread. */
WBM_API wbm_registry *wbm_registry_retain(wbm_registry *registry);
WBM_API void wbm_registry_release(wbm_registry *registry);

/** Take the `id` of a handle of any type. Null is fine, and does nothing. They fail with WBM_ERROR_STALE,
 * or a retain with WBM_ERROR_LIMIT if the count is full. Any thread; they never block or allocate. */
WBM_API wbm_status wbm_resource_retain(wbm_registry *registry, uint64_t id);
WBM_API wbm_status wbm_resource_release(wbm_registry *registry, uint64_t id);

/** A small number that no two living resources share, to index a listener's own table. */
WBM_API uint32_t wbm_resource_index(uint64_t id);

typedef struct wbm_resource_info {
    wbm_resource_type type;
    uint64_t id;
    const char *name; /**< Valid during the call that gives it. */
    size_t bytes;
    uint32_t count;
} wbm_resource_info;

typedef void wbm_resource_visitor(void *user, const wbm_resource_info *resource);

/** Hears of each newly unused resource once, on the thread that sweeps. It may release, but not sweep or listen. */
typedef struct wbm_sweep_listener {
    wbm_resource_visitor *unused;
    void *user;
    /** Set by a renderer: from now on only the thread that added this listener sweeps. */
    bool claims_sweep;
} wbm_sweep_listener;

/** Any thread. Fails if it claims the sweep while another thread holds the claim. */
WBM_API wbm_status wbm_registry_listen(wbm_registry *registry, wbm_sweep_listener listener, wbm_error *error);
WBM_API void wbm_registry_unlisten(wbm_registry *registry, wbm_sweep_listener listener);

/** Frees what is unused, and what that leaves unused in turn; returns how many. Any thread may ask, but while another
 * has claimed the sweep this does nothing. */
WBM_API size_t wbm_registry_sweep(wbm_registry *registry);

typedef struct wbm_resource_counts {
    size_t meshes, materials, textures, models, tiles;
    size_t bytes;
} wbm_resource_counts;

/** What has been created and not yet swept. Any thread. */
WBM_API wbm_resource_counts wbm_registry_counts(const wbm_registry *registry);

/** The leak report: visits each resource that someone still holds. Any thread. */
WBM_API void wbm_registry_visit(wbm_registry *registry, wbm_resource_visitor *visit, void *user);

WBM_API const char *wbm_resource_type_name(wbm_resource_type type);

WBM_END_DECLS
#endif
