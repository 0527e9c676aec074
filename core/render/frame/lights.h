/* Clustered lighting: the view is cut into boxes, and each lists the lights that reach it. */
#pragma once

#include "render/frame/viewpoint.h"
#include "render/gpu/heap.h"

/* As shaders/lights.glsl reads it. */
typedef struct wbm_gpu_light {
    float position[3], range;
    float candela[3], cone_edge;       /* The cosine at which a spot ends. */
    float direction[3], cone_softness; /* One over the cosines through which it fades. */
} wbm_gpu_light;

/* A light that stays on the GPU. Its position counts from a corner, whose coordinates are exact as floats. */
typedef struct wbm_gpu_far_light {
    wbm_gpu_light light;
    float corner[3], unused;
} wbm_gpu_far_light;

/* What does not change from frame to frame. All that it lights is in a ball, `ahead` along its direction. */
typedef struct wbm_bounded_light {
    wbm_vec3 position;
    wbm_gpu_light packed;
    float ahead, radius;
} wbm_bounded_light;

/* The first and last clusters, each way, of a block that a light reaches. */
typedef struct wbm_light_span {
    uint32_t light;
    uint8_t x[2], y[2], z[2];
} wbm_light_span;

/* Of a lamp, as shaders/glow.vert makes them. */
enum { WBM_GLOW_VERTICES = 12 };

/* A zeroed one is empty. */
typedef struct wbm_lights {
    WBM_ARRAY(wbm_gpu_light) list;
    WBM_ARRAY(wbm_light_span) spans;
    size_t entries;               /* Of all clusters' lists. */
    WBM_ARRAY(uint32_t) clusters; /* Where each one's list starts, where the last ends, and then the lists. */
    WBM_ARRAY(GLint) far_firsts;  /* The vertices of each run of far lights that is in sight. */
    WBM_ARRAY(GLsizei) far_counts;
    size_t far_count; /* Of lights in all those. */
    wbm_stream_buffer list_stream, cluster_stream;
} wbm_lights;

wbm_bounded_light wbm_bound_light(const wbm_light *light);

void wbm_lights_clear(wbm_lights *lights);
/* Unless it is out of sight. */
void wbm_lights_add(wbm_gpu *gpu, wbm_lights *lights, const wbm_viewpoint *view, const wbm_bounded_light *lamp);
/* A piece's lights as glows alone, at a cost that does not depend on their number. The first call fills `range`. */
void wbm_lights_add_far(wbm_gpu *gpu, wbm_lights *lights, wbm_heap *heap, const wbm_piece *piece,
                        wbm_heap_range *range);
void wbm_lights_sort_into_clusters(wbm_gpu *gpu, wbm_lights *lights);
void wbm_lights_bind(wbm_gpu *gpu, wbm_lights *lights);
void wbm_lights_free(wbm_gpu *gpu, wbm_lights *lights);
