/* The renderer from the inside. A frame has two halves: gathering decides what each pass draws and uploads what that
 * needs, and submitting hands it to GL. */
#pragma once

#include "render/frame/atmosphere.h"
#include "render/frame/draw_lists.h"
#include "render/frame/lights.h"
#include "render/frame/overlay.h"
#include "render/gpu/targets.h"
#include "wayberm/road_view.h"

typedef struct wbm_streaming {
    wbm_road_view *view; /* NULL while there is no snapshot. */
    double range, detail;
} wbm_streaming;

/* The renderer's own part of a piece that has arrived. */
typedef struct wbm_piece_proxy {
    wbm_bounds bounds;
    float light_range; /* How far outside `bounds` its lights reach. */
    bool is_uploaded, has_roof;
    wbm_drawable *drawable;       /* NULL if it has no mesh. */
    wbm_instance_batches batches; /* Its mesh as a batch of one, and its instances. */
    size_t light_count;
    wbm_bounded_light *lamps;  /* One for each of its lights, once they have been needed nearby. */
    wbm_heap_range far_lights; /* The same, once they have been needed far off. */
} wbm_piece_proxy;

typedef struct wbm_roads {
    float light_range;           /* The most of any piece so far. */
    WBM_ARRAY(wbm_bounds) roofs; /* Those near the eye. */
} wbm_roads;

/* As shaders/terrain.vert reads it. */
typedef struct wbm_tile_draw {
    int32_t corner[2];  /* In the finest cells, from the eye's. */
    uint32_t planes[2]; /* Where its own begin, and its parent's. */
    uint8_t level, edges_and_quarter, weight_planes[2];
    float morph[4];
} wbm_tile_draw;

typedef struct wbm_ground_pass {
    wbm_terrain_palette palette;
    wbm_xz eye_cell; /* Whole finest cells. */
    wbm_gpu_material materials[WBM_MAX_TERRAIN_MATERIALS];
    bool is_textured;
    WBM_ARRAY(wbm_view_aabb) boxes; /* Room for one to each of the frame's tiles. */
    WBM_ARRAY(wbm_tile_draw) draws;
    wbm_stream_buffer stream;
    GLuint vertex_array;
} wbm_ground_pass;

typedef struct wbm_water_vertex {
    float position[3];
    wbm_gpu_material material;
    float current[3]; /* Along X and Z, and the foam. */
} wbm_water_vertex;

typedef struct wbm_waters {
    WBM_ARRAY(wbm_water_vertex) vertices;
    wbm_stream_buffer stream;
    GLuint vertex_array;
} wbm_waters;

/* An instance of the frame in hand. */
typedef struct wbm_object_proxy {
    const wbm_instance *instance;
    wbm_drawable *drawable;
    wbm_view_aabb box;
    float distance;
    uint32_t seed;
} wbm_object_proxy;

typedef struct wbm_dynamic_objects {
    WBM_ARRAY(wbm_instance) lamps; /* Those that are lit, of the signals near the camera. */
    WBM_ARRAY(wbm_object_proxy) list;
    wbm_instance_batches batches; /* A group is a set of passes, and above those bits a level of detail. */
} wbm_dynamic_objects;

struct wbm_renderer {
    wbm_gpu gpu;
    wbm_gpu_cache cache;
    wbm_shader_variants programs;

    /* The frame in hand. */
    const wbm_frame *frame;
    bool is_blocking; /* It waits for all tiles and cells. */
    wbm_preset preset;
    wbm_atmosphere atmosphere;
    wbm_road_view_frame shown; /* Its snapshot may be older than the frame's. */
    wbm_viewpoint view;
    wbm_draw_lists draws;
    wbm_lights lights;

    wbm_streaming streaming;
    wbm_ground_pass ground;
    wbm_roads roads;
    wbm_waters waters;
    wbm_dynamic_objects objects;
    wbm_overlay overlay;

    wbm_stream_buffer uniforms;
    GLuint mesh_vertex_array;
    wbm_shadow_maps shadows;
    wbm_target scene, resolved, occlusion, bloom, captured;

    /* For drawing only the overlay: the size of the last draw, or 0 after anything else, and its finished picture. */
    int drawn_width, drawn_height;
    wbm_target backdrop;
    bool has_backdrop;
};

/* streaming.c. The update sets `shown`. */
void wbm_streaming_update(wbm_renderer *renderer);
void wbm_streaming_close(wbm_renderer *renderer);

/* ground.c. Measuring gives the distance to the nearest tile in sight. */
void wbm_ground_update(wbm_renderer *renderer);
float wbm_ground_measure(wbm_renderer *renderer);
void wbm_ground_gather(wbm_renderer *renderer);
void wbm_ground_upload(wbm_renderer *renderer);
void wbm_ground_free(wbm_renderer *renderer);

/* roads.c. Measuring finds the roofs, and gives the distance to the nearest piece in sight. */
wbm_view_listener wbm_roads_listener(wbm_renderer *renderer);
float wbm_roads_measure(wbm_renderer *renderer);
void wbm_roads_gather(wbm_renderer *renderer);
void wbm_roads_free(wbm_renderer *renderer);

/* objects.c. Measuring gives the distance to the nearest in sight. */
float wbm_dynamic_objects_measure(wbm_renderer *renderer);
void wbm_dynamic_objects_gather(wbm_renderer *renderer);
void wbm_dynamic_objects_free(wbm_renderer *renderer);

/* water.c */
void wbm_waters_gather(wbm_renderer *renderer);
void wbm_waters_draw(wbm_renderer *renderer);
void wbm_waters_free(wbm_renderer *renderer);

/* gather.c */
void wbm_gather_frame(wbm_renderer *renderer);
/* The passes in which a copy of some size is large enough to matter. */
unsigned wbm_passes_for(const wbm_renderer *renderer, float size, float distance);
/* How many steps coarser than the drawable it may be, if it may lose details up to `max_error` metres. */
unsigned wbm_select_lod(const wbm_drawable *drawable, float radius, float max_error);
void wbm_gather_lod(wbm_renderer *renderer, const wbm_instance_batch *batch, unsigned passes, unsigned level);
/* All three, within the batch's range. */
void wbm_gather_batch(wbm_renderer *renderer, const wbm_instance_batch *batch, unsigned passes, float distance);
void wbm_gather_light(wbm_renderer *renderer, const wbm_bounded_light *lamp);

static inline float wbm_lod_error_at(const wbm_renderer *renderer, float distance) {
    return distance * renderer->view.pixel * renderer->preset.lod_error;
}

/* uniforms.c */
void wbm_uniforms_bind(wbm_renderer *renderer);

/* submit.c */
void wbm_submit_frame(wbm_renderer *renderer, GLuint framebuffer);
void wbm_submit_overlay(wbm_renderer *renderer, GLuint framebuffer);

/* post_process.c. Resolving makes the scene so far readable by shaders, with one sample to a pixel. */
bool wbm_resolve_scene(wbm_renderer *renderer, bool color, bool depth);
/* False after a failure. It leaves `framebuffer` bound, for the overlay. */
bool wbm_post_process(wbm_renderer *renderer, GLuint framebuffer);
