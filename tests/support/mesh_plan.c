#include "support/mesh_plan.h"

#include "base/hash.h"
#include "base/maths/vector.h"

#include <stdlib.h>

/* Metres by which bounds are grown, so that an edge is found from beside it. */
#define MARGIN 0.01

void *mesh_memory(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) abort();
    return memory;
}

static wbm_area area_of(const mesh_triangle *triangle) {
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (int i = 0; i < 3; i++) bounds = wbm_bounds_with(bounds, triangle->corners[i]);
    return wbm_area_grown(wbm_area_of(bounds), MARGIN);
}

static int64_t cell_of(const mesh_plan *plan, double coordinate) { return (int64_t)floor(coordinate / plan->cell); }

static size_t bucket_of(const mesh_plan *plan, int64_t i, int64_t j) {
    return (size_t)wbm_hash_u64((uint64_t)i, (uint64_t)j) & plan->mask;
}

/* Counts each bucket's members, or once there is room, files them from the back. */
static void file_all(const mesh_plan *plan, const mesh_triangles *triangles) {
    const mesh_triangle **latest = mesh_memory(plan->mask + 1, sizeof(const mesh_triangle *));
    for (size_t k = 0; k < triangles->count; k++) {
        const mesh_triangle *triangle = &triangles->items[k];
        const wbm_area area = area_of(triangle);
        for (int64_t i = cell_of(plan, area.x0); i <= cell_of(plan, area.x1); i++) {
            for (int64_t j = cell_of(plan, area.z0); j <= cell_of(plan, area.z1); j++) {
                const size_t bucket = bucket_of(plan, i, j);
                if (latest[bucket] == triangle) continue;
                latest[bucket] = triangle;
                if (plan->members) {
                    plan->members[--plan->starts[bucket]] = triangle;
                } else {
                    plan->starts[bucket]++;
                }
            }
        }
    }
    free((void *)latest);
}

mesh_plan mesh_plan_make(const mesh_triangles *triangles) {
    double covered = 1;
    for (size_t k = 0; k < triangles->count; k++) {
        const wbm_area area = area_of(&triangles->items[k]);
        const double side = (area.x1 - area.x0 + area.z1 - area.z0) / 2;
        covered += side * side;
    }
    mesh_plan plan = {.cell = sqrt(covered / (double)(triangles->count + 1)) / 2, .mask = 15};
    while (plan.mask < 2 * triangles->count) plan.mask = plan.mask * 2 + 1;
    plan.starts = mesh_memory(plan.mask + 2, sizeof *plan.starts);
    file_all(&plan, triangles);
    for (size_t i = 0; i <= plan.mask; i++) plan.starts[i + 1] += plan.starts[i];
    plan.members = mesh_memory(plan.starts[plan.mask + 1], sizeof(const mesh_triangle *));
    file_all(&plan, triangles);
    return plan;
}

void mesh_plan_free(mesh_plan *plan) {
    free(plan->starts);
    free((void *)plan->members);
}

mesh_plan_run mesh_plan_near(const mesh_plan *plan, wbm_vec3 place) {
    const size_t bucket = bucket_of(plan, cell_of(plan, place.x), cell_of(plan, place.z));
    return (mesh_plan_run){plan->members + plan->starts[bucket], plan->starts[bucket + 1] - plan->starts[bucket]};
}
