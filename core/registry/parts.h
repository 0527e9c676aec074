/* The triangles of a model's parts: boxes, cylinders, cones, spheres and given ones. */
#pragma once

#include "base/arena.h"
#include "wayberm/resources.h"

#define WBM_MAX_PART_SIZE 1e5

typedef struct wbm_part_mesh {
    wbm_arena *arena;
    WBM_ARRAY(wbm_vertex) vertices;
    WBM_ARRAY(uint32_t) indices;
} wbm_part_mesh;

/* Takes no prism: see prism.h. */
wbm_status wbm_part_check(const wbm_part_desc *part, wbm_error *error);

/* Adds a checked part. Triangles with no area are left out. */
void wbm_part_add(wbm_part_mesh *mesh, const wbm_part_desc *part);
