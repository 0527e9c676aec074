/* Rays and boxes against one mesh, through a tree of boxes that the first of them builds and the mesh keeps. */
#pragma once

#include "base/memory.h"
#include "geometry/triangle.h"
#include "wayberm/resources.h"

/* Where a ray met a mesh. */
typedef struct wbm_ray_hit {
    const wbm_mesh_part *part;
    uint32_t corners[3];
    double weights[3];
} wbm_ray_hit;

/* Its points are `from + t * direction`. */
typedef struct wbm_ray {
    wbm_vec3 from, direction;
    wbm_vec3 inverse;    /* Of each part of the direction; huge for 0. */
    wbm_transform frame; /* Unit axes, of which Y looks back along the ray. */
    double speed;        /* The length of the direction. */
} wbm_ray;

wbm_ray wbm_ray_make(wbm_vec3 from, wbm_vec3 direction);

/* The `t` at which it enters a box, or 0 if it starts there. Infinity if it does not by `limit`. */
double wbm_ray_enter(const wbm_ray *ray, wbm_bounds box, double limit);

/* Lowers `*t` to the first triangle that is not paint, if the ray meets one by then; else `ray_hit->part` is NULL.
 * False when out of memory. Any thread. */
bool wbm_ray_cast_mesh(const wbm_allocator *allocator, const wbm_ray *ray, const wbm_mesh_data *mesh, double *t,
                       wbm_ray_hit *ray_hit);

/* Gets a triangle's corners with the mesh's origin added. */
typedef void wbm_triangle_visitor(void *user, const wbm_vec3 corners[3]);

/* Visits at least the triangles that touch `bounds` and are not paint. False when out of memory. Any thread. */
bool wbm_visit_triangles(const wbm_allocator *allocator, const wbm_mesh_data *mesh, wbm_bounds bounds,
                         wbm_triangle_visitor *visit, void *user);

static inline bool wbm_bounds_touch(wbm_bounds a, wbm_bounds b) {
    return wbm_areas_touch(wbm_area_of(a), wbm_area_of(b)) && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

/* Of the triangle that was hit. Without a transform, in the mesh's own frame. */
static inline wbm_vec3 wbm_ray_hit_normal(const wbm_mesh_data *mesh, const wbm_ray_hit *ray_hit,
                                          const wbm_transform *transform) {
    wbm_vec3 corners[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        corners[i] = wbm_from_floats(mesh->vertices[ray_hit->corners[i]].position);
        if (transform) corners[i] = wbm_transform_direction(transform, corners[i]);
    }
    return wbm_unit_or(wbm_cross(wbm_sub(corners[1], corners[0]), wbm_sub(corners[2], corners[0])), WBM_UP);
}
