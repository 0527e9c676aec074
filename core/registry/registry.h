/* The registry from the inside: how a room turns its plain data into a counted resource. */
#pragma once

#include "base/internal_api.h"
#include "wayberm/resources.h"

typedef struct wbm_resource_desc {
    wbm_resource_type type;
    void *data; /* One allocation from the registry's allocator, which the sweep frees. */
    size_t bytes;
    const char *name;                                    /* Lives as long as `data`. */
    void (*dispose)(wbm_registry *registry, void *data); /* Releases what the data holds. May be NULL. */
} wbm_resource_desc;

/* It keeps up to `spare_bytes` of swept tiles, for wbm_registry_alloc_tile. */
wbm_status wbm_registry_create(wbm_allocator allocator, size_t spare_bytes, wbm_registry **registry, wbm_error *error);

/* The context's last call: drops the listeners, sweeps, logs what leaked if nobody else holds it, and releases it. */
void wbm_registry_close(wbm_registry *registry, wbm_log log);

/* Valid while the registry is held. */
const wbm_allocator *wbm_registry_allocator(const wbm_registry *registry);

/* As wbm_alloc, for a tile's data. */
void *wbm_registry_alloc_tile(wbm_registry *registry, size_t bytes);

/* Gives an id with one count. It takes the data either way: on failure it disposes of it and frees it. */
wbm_status wbm_registry_add(wbm_registry *registry, const wbm_resource_desc *desc, uint64_t *id, wbm_error *error);

/* NULL for a null, stale or mistyped id. */
const void *wbm_registry_get(const wbm_registry *registry, uint64_t id, wbm_resource_type type);

/* Fails, with a message for the user, unless the id is null or a living resource of that type. */
wbm_status wbm_registry_check(const wbm_registry *registry, uint64_t id, wbm_resource_type type, const char *path,
                              wbm_error *error);

/* A new count on `material`, or a new plain material if that is null. */
wbm_status wbm_material_or_default(wbm_registry *registry, wbm_material material, wbm_material *held, wbm_error *error);

WBM_INTERNAL_API uint64_t wbm_light_hash(uint64_t hash, const wbm_light *light);
/* Of its geometry: neither its name nor its slots count. */
WBM_INTERNAL_API uint64_t wbm_mesh_hash(const wbm_mesh_data *mesh);

WBM_INTERNAL_API double wbm_mesh_surface_area(const wbm_mesh_data *mesh);
/* Where a room may publish one counted object made from the mesh: its tree for rays. The mesh drops it. */
_Atomic(void *) *wbm_mesh_tree_slot(const wbm_mesh_data *mesh);
wbm_status wbm_color_check(wbm_color color, const char *path, wbm_error *error);
