/* The GPU's copies of the registry's resources. Each is uploaded when it is first drawn, and freed by the sweep. */
#pragma once

#include "base/vector.h"
#include "render/heap.h"
#include "render/patterns.h"
#include "render/textures.h"
#include "wayberm/tiles.h"

/* As shaders/mesh.vert reads it. */
typedef struct wbm_gpu_vertex {
    float position[3];
    uint32_t normal, tangent; /* Ten bits an axis. In a marking, `tangent` points away from the line's middle. */
    float uv[2];
    uint16_t slot, blend_slot;
    uint16_t amount; /* The blend; in a marking, the millimetres to the line's middle. */
    uint16_t kind;
} wbm_gpu_vertex;

/* Whole metres and the rest, so that the shader can take away the camera's position exactly, however far out. */
typedef struct wbm_gpu_instance {
    float axes[3][3];
    int32_t whole[3];
    float rest[3];
    float range; /* It shrinks away as it nears this distance. */
    uint32_t first_material, seed;
} wbm_gpu_instance;

/* As shaders/material.glsl unpacks it. */
typedef struct wbm_gpu_material {
    uint32_t color_and_opacity, glow_and_roughness, pattern_metal_and_layers;
    float repeats_per_metre;
} wbm_gpu_material;

enum { WBM_LAYERS_SHIFT = 10 };

/* How a run of triangles is drawn: one style, one way of facing, and any of the flags. Passes draw in this order. */
typedef enum wbm_pipeline {
    WBM_PIPELINE_TEXTURED = 1,
    WBM_PIPELINE_BLEND = 2,
    WBM_PIPELINE_REFLECTED = 4,
    WBM_PIPELINE_TWO_SIDED = 8,
    WBM_PIPELINE_OPAQUE = 0,
    WBM_PIPELINE_PANES = 16,
    WBM_PIPELINE_CUTOUT = 32, /* By a texture. */
    WBM_PIPELINE_TWIGS = 48,  /* Cut out by a pattern. */
    WBM_PIPELINE_MARKING = 64,
    WBM_PIPELINE_TRANSLUCENT = 80,
    WBM_PIPELINE_COUNT = 96,
    WBM_PIPELINE_STYLE = 112,
} wbm_pipeline;

typedef struct wbm_stored_mesh {
    wbm_range vertices, indices;
    wbm_bounds roof; /* Of its structures' faces that look down. Inside out if there are none. */
    size_t part_count;
    wbm_mesh_part parts[]; /* By kind, so that runs are long. They count indices from the heap's start. */
} wbm_stored_mesh;

typedef struct wbm_run {
    uint32_t first_index, index_count, first_vertex;
    unsigned pipeline;
} wbm_run;

/* A mesh with a list of materials: a model, or a piece of road. */
typedef struct wbm_drawable {
    wbm_stored_mesh *mesh;
    wbm_range materials;
    const wbm_model_data *model;  /* This and the next two are a model's alone. */
    float reach;                  /* From its origin to its furthest corner. */
    float bulk;                   /* How large it looks, as a share of that: little, for a lamp post. */
    struct wbm_drawable *coarser; /* Which has only runs and a mesh, of its own, and `cells`. */
    float cells;                  /* How many of its smallest details make up the reach. */
    uint32_t latest_flock;        /* Counting from 1, in the list that was last added to. */
    size_t run_count;
    wbm_run runs[];
} wbm_drawable;

/* Copies of one model that lie together in the heap of instances. */
typedef struct wbm_flock {
    const wbm_drawable *drawable;
    wbm_range instances;
    float reach, range; /* Of the largest copy. */
    unsigned group;
    bool reflected;
    uint32_t earlier; /* The drawable's flock before this one, counting from 1. */
} wbm_flock;

typedef struct wbm_flocks {
    wbm_range instances;
    WBM_ARRAY(wbm_flock) list;
} wbm_flocks;

/* Nearer than this many of its own cells a tile is whole, and at each doubling of that it has a simpler mesh. */
enum { WBM_WHOLE_TILE_CELLS = 18, WBM_SIMPLIFICATIONS = 4 };

typedef struct wbm_stored_tile {
    wbm_range planes; /* Heights, normals, and `weight_planes` of four weights each. */
    uint32_t weight_planes;
    wbm_range simplified[WBM_SIMPLIFICATIONS]; /* Indices, with a skirt. */
    wbm_range holed; /* For a tile with holes, which is never simplified: indices, the skirt last. */
    uint32_t holed_without_skirt;
    wbm_flocks scatter;
    uint64_t scatter_key; /* Of the models that `scatter` was made for. */
} wbm_stored_tile;

typedef struct wbm_stored {
    uint64_t id;
    wbm_resource_type type;
    void *copy;
} wbm_stored;

/* A copy that waits to be sorted into a flock. */
typedef struct wbm_pending_copy {
    uint32_t flock;
    wbm_gpu_instance instance;
} wbm_pending_copy;

typedef struct wbm_store {
    wbm_gpu *gpu;
    wbm_heap vertices, indices, instances, materials, tile_planes, tile_indices;
    wbm_textures textures;
    wbm_patterns patterns;
    WBM_ARRAY(wbm_stored) by_index; /* By wbm_resource_index. */
    WBM_ARRAY(wbm_pending_copy) pending;
    WBM_ARRAY(wbm_gpu_instance) sorted;
    wbm_range whole_tile; /* The indices that tiles share: WBM_TILE_INDICES, and then a skirt. */
} wbm_store;

/* Claims the registry's sweep for this thread. */
wbm_status wbm_store_open(wbm_store *store, wbm_gpu *gpu, wbm_error *error);
void wbm_store_close(wbm_store *store);

/* Where a resource's copy is kept. It moves with the next call. Like all below, NULL after a failure, which is noted.
 */
wbm_stored *wbm_store_entry(wbm_store *store, uint64_t id, wbm_resource_type type);

/* The caller holds a count on each resource that it names. */
wbm_stored_mesh *wbm_store_mesh(wbm_store *store, wbm_mesh mesh);
wbm_stored_tile *wbm_store_tile(wbm_store *store, wbm_tile tile);
wbm_gpu_material wbm_store_material(wbm_store *store, wbm_material material);
bool wbm_store_whole_tile(wbm_store *store);

/* This one needs no count, and is NULL for a stale model too. */
wbm_drawable *wbm_store_model(wbm_store *store, wbm_model model);

wbm_drawable *wbm_drawable_create(wbm_store *store, wbm_mesh mesh, const wbm_material *materials, size_t count);
void wbm_drawable_destroy(wbm_store *store, wbm_drawable *drawable);

static inline float wbm_reach_of(const wbm_drawable *drawable, const wbm_transform *transform) {
    const double x = wbm_dot(transform->x, transform->x), y = wbm_dot(transform->y, transform->y);
    const double z = wbm_dot(transform->z, transform->z);
    return isnan(x + y + z) ? NAN : drawable->reach * sqrtf((float)wbm_max(wbm_max(x, y), z));
}

typedef struct wbm_copy {
    wbm_drawable *drawable; /* May be NULL, and then nothing is added. */
    const wbm_transform *transform;
    double range;   /* Default: endless. */
    unsigned group; /* Only copies of one group share a flock. */
    uint32_t seed;  /* What its tint and its lit windows depend on. Default: its place. */
} wbm_copy;

/* One set of flocks at a time is cleared, added to, and uploaded, into its old room where that is enough. */
void wbm_flocks_clear(wbm_store *store, wbm_flocks *flocks);
void wbm_flocks_add(wbm_store *store, wbm_flocks *flocks, const wbm_copy *copy);
bool wbm_flocks_upload(wbm_store *store, wbm_flocks *flocks);
void wbm_flocks_free(wbm_store *store, wbm_flocks *flocks);

wbm_stored_mesh *wbm_stored_mesh_create(wbm_store *store, const wbm_mesh_data *mesh);
void wbm_stored_mesh_destroy(wbm_store *store, wbm_stored_mesh *mesh);
void wbm_stored_tile_destroy(wbm_store *store, wbm_stored_tile *tile);
