/* The ground of one tile on its way into a file. It lives in an arena. */
#pragma once

#include "base/arena.h"
#include "io/export_area.h"

typedef struct wbm_ground_vertex {
    float position[3]; /* From the tile's origin. */
    float normal[3];
    uint8_t weights[WBM_MAX_TERRAIN_MATERIALS];
} wbm_ground_vertex;

typedef struct wbm_ground_mesh {
    const wbm_tile_data *tile;
    WBM_ARRAY(wbm_ground_vertex) vertices; /* The tile's own, of which it may use few, and then those of the cuts. */
    WBM_ARRAY(uint32_t) indices;
} wbm_ground_mesh;

/* The tile's vertices, and no triangles yet. */
wbm_ground_mesh wbm_ground_vertices(wbm_arena *arena, const wbm_tile_data *tile);
/* Every triangle of the tile, but for its holes. */
wbm_ground_mesh wbm_ground_grid(wbm_arena *arena, const wbm_tile_data *tile);

/* Mends the normals, and keeps what lies in a range of the tile's cells. Call it once. */
void wbm_ground_finish(wbm_arena *arena, wbm_ground_mesh *mesh, wbm_grid_range range);

/* How far above the tile's own triangles the mesh lies under each scattered copy. */
const double *wbm_ground_lifts(wbm_arena *arena, const wbm_ground_mesh *mesh);
