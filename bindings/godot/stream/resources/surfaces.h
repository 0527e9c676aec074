/* Builds a surface of one of Godot's meshes, in the very bytes that go to the graphics card. That leaves the main
 * thread nothing to convert. */
#pragma once

#include "stream/groups.h"
#include "wayberm/terrain.h"

typedef enum surface_kind {
    SURFACE_PLAIN,   /* A tangent, COLOR, UV in metres, and UV2 in the world's plan. */
    SURFACE_TERRAIN, /* UV in the world's plan, four layers' weights in COLOR, and any others in CUSTOM0. */
} surface_kind;

typedef struct surface_lod {
    size_t first_index;
    double error;
} surface_lod;

/* Set the first two or three fields, and zero the rest. */
typedef struct surface {
    surface_kind kind;
    wbm_vec3 origin;
    size_t layer_count; /* Of terrain. */
    size_t vertex_count;
    wbm_bounds bounds;
    LIST(float) positions;
    LIST(uint32_t) directions, attributes, indices;
    LIST(surface_lod) lods;
} surface;

/* These give the vertex's index. Positions count from the origin. */
uint32_t surface_add_vertex(surface *made, const wbm_vertex *vertex);
uint32_t surface_add_ground(surface *made, wbm_vec3 position, wbm_vec3 normal,
                            const uint8_t weights[WBM_MAX_TERRAIN_MATERIALS]);

/* Counter-clockwise, as in the core. */
void surface_add_triangle(surface *made, uint32_t a, uint32_t b, uint32_t c);
void surface_add_part(surface *made, const wbm_mesh_data *mesh, const wbm_mesh_part *part);

/* The triangles from here on are a coarser level, which is so many metres off. There must be some before. */
void surface_begin_lod(surface *made, double error);

/* Adds it to a mesh, and frees it. It must have triangles. */
void surface_finish(surface *made, recorder *to, handle *mesh);

/* An empty one. */
handle *mesh_create(recorder *to);
/* Godot's limit for one mesh. */
enum { MOST_SURFACES = 256 };
