/* Casts a ray through a snapshot: its pieces, their solid models and its terrain.
 *
 * The ray is followed in intervals of growing length, and each interval asks the grid for the pieces under it. A
 * piece is tested once, in the interval in which the ray enters its bounds. Each hit shortens the range, so the
 * search ends with the interval that holds the nearest. */
#include "base/error.h"
#include "world/query/hit.h"
#include "world/query/ray_tree.h"

/* Metres: no two things lie further apart. */
#define LONGEST_RANGE (8 * WBM_MAX_COORDINATE)
/* Each interval of a ray is this much longer than the last, so that a ray into the sky takes few. */
#define INTERVAL_GROWTH 1.25

typedef struct ray_query {
    const wbm_snapshot *snapshot;
    wbm_ray ray;
    double interval[2]; /* A piece is tested in the interval in which the ray enters its bounds. */
    double range;       /* Shrinks to each hit. */
    const wbm_bound_piece *piece;
    wbm_hit *hit;
} ray_query;

static wbm_status check_ray(wbm_vec3 from, wbm_vec3 *direction, double *range, wbm_error *error) {
    WBM_TRY(wbm_check_vec3(from, WBM_MAX_COORDINATE, "from", error));
    WBM_TRY(wbm_check_vec3(*direction, 1e100, "direction", error));
    *direction = wbm_unit_or(*direction, (wbm_vec3){0});
    if (wbm_length(*direction) == 0) return wbm_fail(error, WBM_ERROR_INVALID, "direction", "has no length");
    if (!(*range >= 0)) return wbm_fail(error, WBM_ERROR_INVALID, "range", "must be 0 or more, got %.10g", *range);
    *range = wbm_min(*range, LONGEST_RANGE);
    return WBM_OK;
}

/* Overwrites the hit if the copy is within range. False when out of memory. */
static bool cast_copy(const wbm_registry *registry, const wbm_model_data *model, const wbm_instance *copy,
                      const wbm_ray *ray, double *range, wbm_hit *hit) {
    const wbm_transform *to_world = &copy->transform;
    if (wbm_ray_enter(ray, wbm_transform_bounds(to_world, model->bounds), *range) > *range) return true;
    const wbm_vec3 rows[3] = {wbm_cross(to_world->y, to_world->z), wbm_cross(to_world->z, to_world->x),
                              wbm_cross(to_world->x, to_world->y)};
    const double volume = wbm_dot(to_world->x, rows[0]);
    if (fabs(volume) < 1e-100) return true;
    wbm_vec3 local[2] = {wbm_sub(ray->from, to_world->position), ray->direction};
    for (int i = 0; i < 2; i++) {
        local[i] = wbm_scale(
            (wbm_vec3){wbm_dot(rows[0], local[i]), wbm_dot(rows[1], local[i]), wbm_dot(rows[2], local[i])}, 1 / volume);
    }
    const wbm_ray within = wbm_ray_make(local[0], local[1]);
    const wbm_mesh_data *mesh = wbm_mesh_get(registry, model->mesh);
    wbm_ray_hit ray_hit;
    if (!wbm_ray_cast_mesh(wbm_registry_allocator(registry), &within, mesh, range, &ray_hit)) return false;
    if (!ray_hit.part) return true;
    const wbm_vec3 normal = wbm_ray_hit_normal(mesh, &ray_hit, to_world);
    *hit = (wbm_hit){.found = true,
                     .position = wbm_along(ray->from, ray->direction, *range),
                     .normal = wbm_scale(normal, wbm_dot(normal, ray->direction) > 0 ? -1 : 1),
                     .distance = *range,
                     .model = copy->model};
    wbm_hit_set_material(hit, registry, model->materials[ray_hit.part->slot]);
    return true;
}

wbm_status wbm_model_raycast(const wbm_registry *registry, const wbm_instance *copy, wbm_vec3 from, wbm_vec3 direction,
                             double range, wbm_hit *hit, wbm_error *error) {
    *hit = (wbm_hit){0};
    WBM_TRY(check_ray(from, &direction, &range, error));
    const wbm_model_data *model = wbm_model_get(registry, copy->model);
    if (!model) return wbm_registry_check(registry, copy->model.id, WBM_RESOURCE_MODEL, "model", error);
    const wbm_ray ray = wbm_ray_make(from, direction);
    return cast_copy(registry, model, copy, &ray, &range, hit) ? WBM_OK : wbm_fail_memory(error);
}

static bool cast_copies(ray_query *cast, const wbm_bound_piece *piece) {
    const wbm_registry *registry = cast->snapshot->context->registry;
    for (size_t i = 0; i < piece->piece.instance_count; i++) {
        const wbm_instance *copy = &piece->piece.instances[i];
        const wbm_model_data *model = wbm_model_get(registry, copy->model);
        if (model && model->solid && !cast_copy(registry, model, copy, &cast->ray, &cast->range, cast->hit))
            return false;
    }
    return true;
}

static wbm_mesh_point point_hit(const wbm_bound_piece *piece, const wbm_ray_hit *ray_hit) {
    wbm_vec3 normals[3];
    wbm_vertex_place places[3] = {0};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        normals[i] = wbm_from_floats(piece->mesh->vertices[ray_hit->corners[i]].normal);
        if (piece->patch) places[i] = piece->patch->places[ray_hit->corners[i]];
    }
    return wbm_mesh_point_between(ray_hit->part->slot, normals, places, ray_hit->weights);
}

static bool cast_piece(void *user, void *object) {
    ray_query *cast = user;
    const wbm_bound_piece *piece = object;
    const double entry = wbm_ray_enter(&cast->ray, piece->piece.bounds, cast->range);
    if (entry < cast->interval[0] || entry >= cast->interval[1]) return true;
    if (!cast_copies(cast, piece)) return false;
    if (!piece->mesh || wbm_ray_enter(&cast->ray, piece->mesh->bounds, cast->range) > cast->range) return true;
    double reached = cast->range;
    wbm_ray_hit ray_hit;
    if (!wbm_ray_cast_mesh(cast->snapshot->context->allocator, &cast->ray, piece->mesh, &reached, &ray_hit))
        return false;
    if (!ray_hit.part || (reached == cast->range && cast->piece && !wbm_piece_precedes(piece, cast->piece)))
        return true;
    cast->range = reached;
    cast->piece = piece;
    const wbm_mesh_point point = point_hit(piece, &ray_hit);
    wbm_hit_piece(cast->hit, cast->snapshot, piece, &point, wbm_along(cast->ray.from, cast->ray.direction, reached));
    if (ray_hit.part->kind != WBM_MESH_SURFACE) cast->hit->lane = NULL;
    cast->hit->distance = reached;
    const wbm_vec3 face = wbm_ray_hit_normal(piece->mesh, &ray_hit, NULL);
    if (wbm_dot(face, cast->ray.direction) > 0) cast->hit->normal = wbm_scale(cast->hit->normal, -1);
    return true;
}

static bool cast_pieces(ray_query *cast) {
    const wbm_table *grid = &cast->snapshot->pieces;
    const wbm_ray *ray = &cast->ray;
    const double pace = wbm_max(wbm_xz_length(wbm_xz_of(ray->direction)), 1 / LONGEST_RANGE);
    double cells = 1;
    while (cast->interval[1] <= cast->range) {
        /* Once an interval would cover more cells than there are, one walk of the grid serves for all the rest. */
        cast->interval[0] = cast->interval[1];
        cast->interval[1] =
            cells * cells > (double)grid->count ? INFINITY : cast->interval[0] + cells * WBM_GRID_CELL / pace;
        cells *= INTERVAL_GROWTH;
        wbm_bounds crossed = WBM_NO_BOUNDS;
        for (int end = 0; end < 2; end++)
            crossed = wbm_bounds_with(crossed,
                                      wbm_along(ray->from, ray->direction, wbm_min(cast->interval[end], cast->range)));
        if (!wbm_grid_visit(grid, wbm_area_grown(wbm_area_of(crossed), 2 * WBM_ON_SURFACE), cast_piece, cast))
            return false;
    }
    return true;
}

wbm_status wbm_snapshot_raycast(const wbm_snapshot *snapshot, wbm_vec3 from, wbm_vec3 direction, double range,
                                wbm_hit *hit, wbm_error *error) {
    *hit = (wbm_hit){0};
    WBM_TRY(check_ray(from, &direction, &range, error));
    ray_query cast = {snapshot, wbm_ray_make(from, direction), .range = range, .hit = hit};
    if (!cast_pieces(&cast)) return wbm_fail_memory(error);
    wbm_hit land;
    WBM_TRY(wbm_land_raycast(snapshot, from, direction, cast.range, &land, error));
    if (land.found && (!hit->found || land.distance < hit->distance - WBM_ON_SURFACE)) {
        *hit = land;
    } else if (hit->found) {
        hit->water_depth = wbm_land_water_depth(snapshot, hit->position);
    }
    return WBM_OK;
}
