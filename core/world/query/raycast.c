/* Casts a ray through a snapshot: its pieces, their solid models and its terrain.
 *
 * The ray is followed from chunk to chunk, and each hit shortens its range, so it builds only the chunks that it
 * passes. A long ray meets the terrain before it goes on past the nearest, or it would go on under the ground. */
#include "base/error.h"
#include "world/chunks/walks.h"
#include "world/query/hit.h"
#include "world/query/ray_tree.h"

/* Metres: no two things lie further apart. */
#define LONGEST_RANGE (8 * WBM_MAX_COORDINATE)

typedef struct ray_query {
    const wbm_snapshot *snapshot;
    wbm_ray ray;
    double range;                 /* Shrinks to each hit. */
    const wbm_bound_piece *piece; /* Held. */
    wbm_line_crossings edges[2];  /* Of the chunks. */
    double passed;                /* All that lies nearer has been tried. */
    size_t steps;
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

static wbm_status cast_piece(void *user, const wbm_bound_piece *piece, wbm_error *error) {
    ray_query *cast = user;
    if (wbm_ray_enter(&cast->ray, piece->piece.bounds, cast->range) > cast->range) return WBM_OK;
    if (!cast_copies(cast, piece)) return wbm_fail_memory(error);
    if (!piece->mesh || wbm_ray_enter(&cast->ray, piece->mesh->bounds, cast->range) > cast->range) return WBM_OK;
    double reached = cast->range;
    wbm_ray_hit ray_hit;
    if (!wbm_ray_cast_mesh(cast->snapshot->context->allocator, &cast->ray, piece->mesh, &reached, &ray_hit))
        return wbm_fail_memory(error);
    if (!ray_hit.part || (reached == cast->range && cast->piece && !wbm_piece_precedes(piece, cast->piece)))
        return WBM_OK;
    cast->range = reached;
    wbm_drop(cast->piece);
    cast->piece = wbm_hold(piece);
    const wbm_mesh_point point = point_hit(piece, &ray_hit);
    wbm_hit_piece(cast->hit, cast->snapshot, piece, &point, wbm_along(cast->ray.from, cast->ray.direction, reached));
    if (ray_hit.part->kind != WBM_MESH_SURFACE) cast->hit->lane = NULL;
    cast->hit->distance = reached;
    const wbm_vec3 face = wbm_ray_hit_normal(piece->mesh, &ray_hit, NULL);
    if (wbm_dot(face, cast->ray.direction) > 0) cast->hit->normal = wbm_scale(cast->hit->normal, -1);
    return WBM_OK;
}

static wbm_status cast_between(ray_query *cast, double near, double far, wbm_error *error) {
    const wbm_ray *ray = &cast->ray;
    const wbm_area crossed = wbm_area_grown(wbm_area_between(wbm_xz_of(wbm_along(ray->from, ray->direction, near)),
                                                             wbm_xz_of(wbm_along(ray->from, ray->direction, far))),
                                            2 * WBM_ON_SURFACE);
    /* The middle tells which chunk it is: the ends lie on edges. */
    const wbm_chunk_place place = wbm_chunk_at(wbm_xz_of(wbm_along(ray->from, ray->direction, (near + far) / 2)));
    const wbm_chunk_layer last = cast->snapshot->decor.models.count ? WBM_DECOR_LAYER : WBM_ROAD_LAYER;
    for (wbm_chunk_layer layer = WBM_ROAD_LAYER; layer <= last; layer++) {
        wbm_chunk_slot *slot = wbm_chunk_slot_at(cast->snapshot, layer, place);
        if (!slot) continue;
        const wbm_chunk *chunk = NULL;
        WBM_TRY(wbm_chunk_enter(cast->snapshot, slot, &chunk, error));
        const wbm_status status = wbm_visit_chunk_pieces(chunk, crossed, cast_piece, cast, error);
        wbm_chunk_leave(slot);
        WBM_TRY(status);
    }
    return WBM_OK;
}

/* How far along the ray it first touches a chunk that has a slot and that it has not passed, or infinity. */
static double next_chunk(const ray_query *cast) {
    double nearest = INFINITY;
    wbm_table_cursor cursor = {0};
    const wbm_ray rest =
        wbm_ray_make(wbm_along(cast->ray.from, cast->ray.direction, cast->passed), cast->ray.direction);
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&cast->snapshot->chunks[WBM_DECOR_LAYER], &cursor));) {
        const wbm_area area = wbm_chunk_area(((const wbm_chunk_slot *)entry->object)->place);
        const wbm_bounds box = {{area.x0, -LONGEST_RANGE, area.z0}, {area.x1, LONGEST_RANGE, area.z1}};
        nearest = wbm_min(nearest, wbm_ray_enter(&rest, box, cast->range));
    }
    return cast->passed + nearest;
}

static void start_at(ray_query *cast, double distance) {
    const wbm_vec3 from = wbm_scale(cast->ray.from, 1 / WBM_CHUNK_SIZE),
                   rate = wbm_scale(cast->ray.direction, 1 / WBM_CHUNK_SIZE);
    cast->edges[0] = wbm_line_crossings_from(from.x, rate.x, distance);
    cast->edges[1] = wbm_line_crossings_from(from.z, rate.z, distance);
    cast->passed = distance;
    cast->steps = 0;
}

/* Through each chunk that it enters within `limit`. */
static wbm_status cast_pieces(ray_query *cast, double limit, wbm_error *error) {
    do {
        const double near = cast->passed;
        cast->passed = wbm_pass_line(cast->edges, 2, cast->range);
        WBM_TRY(cast_between(cast, near, cast->passed, error));
        /* Once it has taken more steps than there are chunks, one walk of those skips the empty ones. */
        if (++cast->steps <= cast->snapshot->chunks[WBM_DECOR_LAYER].count + 8) continue;
        const double next = next_chunk(cast);
        start_at(cast, wbm_clamp(next - WBM_CHUNK_SIZE, cast->passed, wbm_max(cast->range, cast->passed)));
    } while (cast->passed < wbm_min(cast->range, limit));
    return WBM_OK;
}

static wbm_status cast_all(ray_query *cast, wbm_error *error) {
    start_at(cast, 0);
    WBM_TRY(cast_pieces(cast, WBM_CHUNK_SIZE, error));
    wbm_hit land, *hit = cast->hit;
    WBM_TRY(wbm_land_raycast(cast->snapshot, cast->ray.from, cast->ray.direction, cast->range, &land, error));
    if (land.found) cast->range = wbm_min(cast->range, land.distance + WBM_ON_SURFACE);
    if (cast->passed < cast->range) WBM_TRY(cast_pieces(cast, INFINITY, error));
    if (!land.found || (hit->found && land.distance >= hit->distance - WBM_ON_SURFACE))
        return hit->found ? wbm_land_flood(cast->snapshot, hit, error) : WBM_OK;
    *hit = land;
    return WBM_OK;
}

wbm_status wbm_snapshot_raycast(const wbm_snapshot *snapshot, wbm_vec3 from, wbm_vec3 direction, double range,
                                wbm_hit *hit, wbm_error *error) {
    *hit = (wbm_hit){0};
    WBM_TRY(check_ray(from, &direction, &range, error));
    ray_query cast = {snapshot, wbm_ray_make(from, direction), .range = range, .hit = hit};
    const wbm_status status = cast_all(&cast, error);
    wbm_drop(cast.piece);
    return status;
}
