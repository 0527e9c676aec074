/* For the mesh checker: finds the triangles whose bounds, seen from above, may hold a place. */
#pragma once

#include "support/mesh_check.h"

typedef struct mesh_plan {
    double cell;
    size_t mask;      /* Cells share so many buckets, less one. */
    uint32_t *starts; /* Of each bucket's members, and one more. */
    const mesh_triangle **members;
} mesh_plan;

typedef struct mesh_plan_run {
    const mesh_triangle *const *items;
    size_t count;
} mesh_plan_run;

mesh_plan mesh_plan_make(const mesh_triangles *triangles);
void mesh_plan_free(mesh_plan *plan);

/* Each at most once. */
mesh_plan_run mesh_plan_near(const mesh_plan *plan, wbm_vec3 place);

/* Zeroed memory for free(), or the end of the test. */
void *mesh_memory(size_t count, size_t size);
