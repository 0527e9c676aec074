/* The GPU's copies of the registry's resources. Each is uploaded when it is first drawn, and freed by the sweep. */
#pragma once

#include "base/maths/vector.h"
#include "render/frame/lights.h"
#include "render/gpu/heap.h"
#include "render/gpu/material.h"
#include "render/gpu/patterns.h"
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
    uint32_t absorbed; /* One less its tint, in 8 bits a channel: so zero is no tint. */
} wbm_gpu_instance;

/* How a submesh is drawn: one style, one way of facing, and any of the flags. Passes draw in this order. */
typedef enum wbm_pipeline {
    WBM_PIPELINE_TEXTURED = 1,
    WBM_PIPELINE_BLEND = 2,
    WBM_PIPELINE_REFLECTED = 4,
    WBM_PIPELINE_TWO_SIDED = 8,
    WBM_PIPELINE_OPAQUE = 0,
    WBM_PIPELINE_PANES = 16,
    WBM_PIPELINE_CUTOUT = 32,     /* By a texture. */
    WBM_PIPELINE_LEAF_CARDS = 48, /* Cut out by a pattern. */
    WBM_PIPELINE_MARKING = 64,
    WBM_PIPELINE_DECAL = 80, /* Paint that has a layer: over the markings, and in the order of its mesh. */
    WBM_PIPELINE_TRANSLUCENT = 96,
    WBM_PIPELINE_STYLE = 112,
} wbm_pipeline;

typedef struct wbm_gpu_part {
    wbm_mesh_part part; /* It counts indices from the heap's start. */
    float centre[3];    /* Of its bounds, from the mesh's origin. */
} wbm_gpu_part;

typedef struct wbm_gpu_mesh {
    wbm_heap_range vertices, indices;
    wbm_bounds roof; /* Of its structures' faces that look down. Inside out if there are none. */
    size_t part_count;
    wbm_gpu_part parts[]; /* By kind, so that submeshes are long. */
} wbm_gpu_mesh;

enum { WBM_CASTS_NO_SHADOW = UINT8_MAX };

/* Parts that lie together and are drawn alike. A translucent one is a single part, so that it can be sorted. */
typedef struct wbm_submesh {
    uint32_t first_index, index_count, first_vertex;
    uint8_t pipeline;
    uint8_t caster;   /* The pipeline that draws it into shadow maps, or WBM_CASTS_NO_SHADOW. */
    bool has_prepass; /* It is translucent, but solid in places. */
    const float *centre;
} wbm_submesh;

/* A mesh with a list of materials: a model, or a piece of road. */
typedef struct wbm_drawable {
    wbm_gpu_mesh *mesh;
    wbm_heap_range materials;
    const wbm_model_data *model;   /* This and the next two are a model's alone. */
    float radius;                  /* From its origin to its furthest corner. */
    float coverage;                /* How large it looks, as a share of that: little, for a lamp post. */
    struct wbm_drawable *next_lod; /* Which has only submeshes and a mesh, of its own, and `cells`. */
    float cells;                   /* How many of its smallest details make up the radius. */
    uint32_t latest_batch;         /* Counting from 1, in the list that was last added to. */
    bool is_translucent;           /* In some submesh. */
    size_t submesh_count;
    wbm_submesh submeshes[];
} wbm_drawable;

/* Instances of one model that lie together in the heap of instances. */
typedef struct wbm_instance_batch {
    const wbm_drawable *drawable;
    wbm_heap_range instances;
    float radius, range; /* Of the largest copy. */
    unsigned group;
    bool reflected;
    uint32_t earlier;             /* The drawable's batch before this one, counting from 1. */
    const wbm_gpu_instance *kept; /* Its instances, if the drawable is translucent. */
} wbm_instance_batch;

typedef struct wbm_instance_batches {
    wbm_heap_range instances;
    WBM_ARRAY(wbm_instance_batch) list;
    WBM_ARRAY(wbm_gpu_instance) kept; /* Those that each frame must sort. */
} wbm_instance_batches;

/* Nearer than this many of its own cells a tile is whole, and at each doubling of that it has a simpler mesh. */
enum { WBM_WHOLE_TILE_CELLS = 18, WBM_SIMPLIFICATIONS = 4 };

typedef struct wbm_gpu_tile {
    wbm_heap_range planes; /* Heights, normals, and `weight_planes` of four weights each. */
    uint32_t weight_planes;
    wbm_heap_range simplified[WBM_SIMPLIFICATIONS]; /* Indices, with a skirt. */
    wbm_heap_range holed; /* For a tile with holes, which is never simplified: indices, the skirt last. */
    uint32_t holed_without_skirt;
    wbm_instance_batches scatter;
    uint64_t scatter_key; /* Of the models that `scatter` was made for. */
} wbm_gpu_tile;

typedef struct wbm_gpu_cache_entry {
    uint64_t id;
    wbm_resource_type type;
    void *copy;
} wbm_gpu_cache_entry;

/* A copy that waits to be sorted into a batch. */
typedef struct wbm_pending_instance {
    uint32_t batch;
    wbm_gpu_instance instance;
} wbm_pending_instance;

typedef struct wbm_gpu_cache {
    wbm_gpu *gpu;
    wbm_heap vertices, indices, instances, materials, tile_planes, tile_indices, far_lights;
    wbm_textures textures;
    wbm_patterns patterns;
    WBM_ARRAY(wbm_gpu_cache_entry) by_index; /* By wbm_resource_index. */
    WBM_ARRAY(wbm_pending_instance) pending;
    WBM_ARRAY(wbm_gpu_instance) sorted;
    wbm_heap_range whole_tile; /* The indices that tiles share: WBM_TILE_INDICES, and then a skirt. */
} wbm_gpu_cache;

/* Claims the registry's sweep for this thread. */
wbm_status wbm_gpu_cache_open(wbm_gpu_cache *cache, wbm_gpu *gpu, wbm_error *error);
void wbm_gpu_cache_close(wbm_gpu_cache *cache);

/* Where a resource's copy is kept, until the next call. Like all below, NULL after a failure, which is noted. */
wbm_gpu_cache_entry *wbm_gpu_cache_find(wbm_gpu_cache *cache, uint64_t id, wbm_resource_type type);

/* The caller holds a count on each resource that it names. */
wbm_gpu_mesh *wbm_gpu_cache_mesh(wbm_gpu_cache *cache, wbm_mesh mesh);
wbm_gpu_tile *wbm_gpu_cache_tile(wbm_gpu_cache *cache, wbm_tile tile);
wbm_gpu_material wbm_gpu_cache_material(wbm_gpu_cache *cache, wbm_material material);
bool wbm_gpu_cache_whole_tile(wbm_gpu_cache *cache);

/* This one needs no count, and is NULL for a stale model too. */
wbm_drawable *wbm_gpu_cache_model(wbm_gpu_cache *cache, wbm_model model);

/* `tinted` is as in wbm_model_data, or NULL. */
wbm_drawable *wbm_drawable_create(wbm_gpu_cache *cache, wbm_mesh mesh, const wbm_material *materials,
                                  const bool *tinted, size_t count);
void wbm_drawable_destroy(wbm_gpu_cache *cache, wbm_drawable *drawable);

static inline float wbm_radius_of(const wbm_drawable *drawable, const wbm_transform *transform) {
    const double x = wbm_dot(transform->x, transform->x), y = wbm_dot(transform->y, transform->y);
    const double z = wbm_dot(transform->z, transform->z);
    return isnan(x + y + z) ? NAN : drawable->radius * sqrtf((float)wbm_max(wbm_max(x, y), z));
}

typedef struct wbm_batch_item {
    wbm_drawable *drawable; /* May be NULL, and then nothing is added. */
    const wbm_transform *transform;
    double range;   /* Default: endless. */
    unsigned group; /* Only copies of one group share a batch. */
    uint32_t seed;  /* What the green of its leaves and its lit windows depend on. Default: its place. */
    wbm_optional_color tint;
} wbm_batch_item;

/* One set of batches at a time is cleared, added to, and uploaded, into its old room where that is enough. */
void wbm_instance_batches_clear(wbm_gpu_cache *cache, wbm_instance_batches *batches);
void wbm_instance_batches_add(wbm_gpu_cache *cache, wbm_instance_batches *batches, const wbm_batch_item *copy);
bool wbm_instance_batches_upload(wbm_gpu_cache *cache, wbm_instance_batches *batches);
void wbm_instance_batches_free(wbm_gpu_cache *cache, wbm_instance_batches *batches);

wbm_gpu_mesh *wbm_gpu_mesh_create(wbm_gpu_cache *cache, const wbm_mesh_data *mesh);
void wbm_gpu_mesh_destroy(wbm_gpu_cache *cache, wbm_gpu_mesh *mesh);
void wbm_gpu_tile_destroy(wbm_gpu_cache *cache, wbm_gpu_tile *tile);
