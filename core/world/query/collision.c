/* Finds what a moving box touches in a snapshot, and the tops of its models.
 *
 * Everything is a convex hull in the end: a collider, or one triangle of a mesh or of the terrain. The grid of pieces,
 * each mesh's tree of boxes and the tiles' cells narrow those to the few that lie within the bounds of the box's way.
 */
#include "world/query/collision.h"

#include "base/error.h"
#include "geometry/hull.h"
#include "world/chunks/walks.h"
#include "world/query/hit.h"
#include "world/query/ray_tree.h"

/* Two touches lie in one plane if they differ by less than 2 degrees, and by less than this many metres. */
#define SAME_PLANE_COSINE 0.9994
#define SAME_PLANE_GAP 0.03

wbm_status wbm_boxcast_begin(wbm_boxcast *cast, const wbm_registry *registry, const wbm_boxcast_desc *desc,
                             wbm_box_contact *contact, wbm_error *error) {
    WBM_TRY(wbm_check_vec3(desc->position, WBM_MAX_COORDINATE, "position", error));
    WBM_TRY(wbm_check_vec3(desc->rotation, WBM_MAX_COORDINATE, "rotation", error));
    WBM_TRY(wbm_check_vec3(desc->size, WBM_MAX_BOXCAST, "size", error));
    WBM_TRY(
        wbm_check_positive(wbm_min(desc->size.x, wbm_min(desc->size.y, desc->size.z)), WBM_MAX_BOXCAST, "size", error));
    WBM_TRY(wbm_check_vec3(desc->motion, WBM_MAX_BOXCAST, "motion", error));
    WBM_TRY(wbm_check_range(desc->min_slope, 0, 90, "min_slope", error));
    wbm_transform box = wbm_transform_make(desc->position, desc->rotation, wbm_scale(desc->size, 0.5));
    box.position = wbm_add(box.position, box.y);
    const wbm_bounds start = wbm_transform_bounds(&box, (wbm_bounds){{-1, -1, -1}, {1, 1, 1}});
    const wbm_bounds end = {wbm_add(start.low, desc->motion), wbm_add(start.high, desc->motion)};
    const double most_upward = desc->min_slope > 0 ? wbm_sincos_of_degrees(desc->min_slope).cos : 2;
    *cast = (wbm_boxcast){registry,
                          box,
                          desc->motion,
                          wbm_bounds_join(start, end),
                          most_upward,
                          .contact = contact,
                          .patch = {contact->position, contact->position}};
    return WBM_OK;
}

/* How many metres before another contact a touch comes. */
static double lead_over(const wbm_boxcast *cast, const wbm_hull_touch *touch, const wbm_box_contact *other) {
    return touch->depth - other->depth + (touch->share - other->share) * wbm_dot(cast->motion, other->normal);
}

/* Touches in one plane, as on both sides of a seam in a wall, have one position: or a head-on crash would spin a car.
 */
static void cast_at_hull(wbm_boxcast *cast, const wbm_hull *hull) {
    wbm_hull_touch touch;
    wbm_box_contact *contact = cast->contact;
    if (!wbm_hull_sweep(hull, &cast->box, cast->motion, &touch) || fabs(touch.normal.y) > cast->most_upward) return;
    const bool joins = contact->found && wbm_dot(touch.normal, contact->normal) > SAME_PLANE_COSINE &&
                       fabs(lead_over(cast, &touch, contact)) < SAME_PLANE_GAP;
    const bool leads = !contact->found ||
                       (touch.depth != contact->depth ? touch.depth > contact->depth : touch.share < contact->share);
    if (!joins && !leads) return;
    if (leads) {
        *contact = cast->subject;
        contact->found = true;
        contact->share = touch.share;
        contact->depth = touch.depth;
        contact->normal = touch.normal;
    }
    cast->patch = joins ? wbm_bounds_join(cast->patch, touch.patch) : touch.patch;
    contact->position = wbm_between(cast->patch.low, cast->patch.high, 0.5);
}

/* A floor is left out whole, or its edges would catch a box that has sunk into it. */
static void cast_at_triangle(void *user, const wbm_vec3 corners[3]) {
    wbm_boxcast *cast = user;
    const wbm_vec3 normal = wbm_cross(wbm_sub(corners[1], corners[0]), wbm_sub(corners[2], corners[0]));
    if (normal.y * normal.y > cast->most_upward * cast->most_upward * wbm_dot(normal, normal)) return;
    const wbm_bounds bounds =
        wbm_bounds_with(wbm_bounds_with((wbm_bounds){corners[0], corners[0]}, corners[1]), corners[2]);
    if (!wbm_bounds_touch(bounds, cast->bounds)) return;
    cast_at_hull(cast, &(wbm_hull){WBM_HULL_TRIANGLE, .corners = {corners[0], corners[1], corners[2]}});
}

typedef struct copy_cast {
    wbm_boxcast *cast;
    const wbm_transform *transform;
} copy_cast;

static void cast_at_copy_triangle(void *user, const wbm_vec3 corners[3]) {
    const copy_cast *work = user;
    wbm_vec3 placed[3];
    for (int i = 0; i < 3; i++) placed[i] = wbm_transform_point(work->transform, corners[i]);
    cast_at_triangle(work->cast, placed);
}

static wbm_hull hull_of(const wbm_instance *copy, const wbm_collider *collider) {
    return (wbm_hull){collider->shape == WBM_PART_BOX ? WBM_HULL_BOX : WBM_HULL_CYLINDER,
                      .frame = wbm_transform_compose(&copy->transform, &collider->transform)};
}

wbm_status wbm_boxcast_copy(wbm_boxcast *cast, const wbm_instance *copy, wbm_error *error) {
    const wbm_model_data *model = wbm_model_get(cast->registry, copy->model);
    const wbm_transform *transform = &copy->transform;
    if (!model->collides || !wbm_bounds_touch(wbm_transform_bounds(transform, model->collision_bounds), cast->bounds))
        return WBM_OK;
    cast->subject.model = copy->model;
    for (size_t i = 0; i < model->collider_count; i++) {
        const wbm_hull hull = hull_of(copy, &model->colliders[i]);
        cast_at_hull(cast, &hull);
    }
    wbm_vec3 rows[3];
    if (!model->solid || !wbm_transform_inverse_rows(transform, rows)) return WBM_OK;
    const wbm_transform inverse = {
        {rows[0].x, rows[1].x, rows[2].x}, {rows[0].y, rows[1].y, rows[2].y}, {rows[0].z, rows[1].z, rows[2].z}};
    const wbm_bounds offsets = {wbm_sub(cast->bounds.low, transform->position),
                                wbm_sub(cast->bounds.high, transform->position)};
    return wbm_visit_triangles(wbm_registry_allocator(cast->registry), wbm_mesh_get(cast->registry, model->mesh),
                               wbm_transform_bounds(&inverse, offsets), cast_at_copy_triangle,
                               &(copy_cast){cast, transform})
               ? WBM_OK
               : wbm_fail_memory(error);
}

static void raise_hit(wbm_hit *hit, const wbm_hit *other) {
    if (other->found && (!hit->found || other->position.y > hit->position.y)) *hit = *other;
}

wbm_status wbm_copy_top(const wbm_registry *registry, const wbm_instance *copy, wbm_vec3 position, wbm_hit *hit,
                        wbm_error *error) {
    const wbm_model_data *model = wbm_model_get(registry, copy->model);
    if (!model->collides) return WBM_OK;
    const wbm_bounds bounds = wbm_transform_bounds(&copy->transform, model->collision_bounds);
    if (!wbm_bounds_touch(bounds, (wbm_bounds){{position.x, -INFINITY, position.z}, position})) return WBM_OK;
    for (size_t i = 0; i < model->collider_count; i++) {
        const wbm_hull hull = hull_of(copy, &model->colliders[i]);
        wbm_hit top = {.position = position, .grip = model->colliders[i].grip, .model = copy->model};
        top.found = wbm_hull_top(&hull, wbm_xz_of(position), &top.position.y, &top.normal) &&
                    top.position.y <= position.y + WBM_ON_SURFACE;
        raise_hit(hit, &top);
    }
    if (!model->solid) return WBM_OK;
    wbm_hit face;
    WBM_TRY(wbm_model_raycast(registry, copy, position, (wbm_vec3){0, -1, 0}, INFINITY, &face, error));
    raise_hit(hit, &face);
    return WBM_OK;
}

/* A walk over what lies in an area, for a cast or else for a top. */
typedef struct search {
    const wbm_snapshot *snapshot;
    wbm_area area;
    wbm_boxcast *cast;
    wbm_vec3 position;
    wbm_hit *top;
    wbm_error *error;
} search;

static bool holds(wbm_area area, double x, double z) { return wbm_areas_touch(area, (wbm_area){x, z, x, z}); }

static wbm_status visit_copy(const search *work, const wbm_instance *copy) {
    return work->cast ? wbm_boxcast_copy(work->cast, copy, work->error)
                      : wbm_copy_top(work->snapshot->context->registry, copy, work->position, work->top, work->error);
}

static wbm_status search_piece(void *user, const wbm_bound_piece *piece, wbm_error *error) {
    const search *work = user;
    wbm_boxcast *cast = work->cast;
    if (cast) cast->subject = (wbm_box_contact){.road = piece->piece.road};
    if (cast && piece->mesh && wbm_bounds_touch(piece->mesh->bounds, cast->bounds) &&
        !wbm_visit_triangles(work->snapshot->context->allocator, piece->mesh, cast->bounds, cast_at_triangle, cast)) {
        return wbm_fail_memory(error);
    }
    const wbm_area near = wbm_area_grown(work->area, piece->collision_reach);
    for (size_t i = 0; piece->collision_reach > 0 && i < piece->piece.instance_count; i++) {
        const wbm_instance *copy = &piece->piece.instances[i];
        if (holds(near, copy->transform.position.x, copy->transform.position.z)) WBM_TRY(visit_copy(work, copy));
    }
    return WBM_OK;
}

static int cell_of(double offset, double spacing) { return (int)wbm_clamp(offset / spacing, 0, WBM_TILE_CELLS - 1); }

static void cast_at_terrain(wbm_boxcast *cast, const wbm_tile_data *tile) {
    const wbm_bounds bounds = cast->bounds;
    if (bounds.low.y > tile->high || bounds.high.y < tile->low) return;
    const wbm_xz low = wbm_xz_sub(wbm_xz_of(bounds.low), tile->origin),
                 high = wbm_xz_sub(wbm_xz_of(bounds.high), tile->origin);
    const double step = tile->spacing;
    const int first_column = cell_of(low.x, step), last_column = cell_of(high.x, step),
              last_row = cell_of(high.z, step);
    for (int b = cell_of(low.z, step); b <= last_row; b++) {
        for (int a = first_column; a <= last_column; a++) {
            const float *north = &tile->heights[b * WBM_TILE_SIDE + a], *south = north + WBM_TILE_SIDE;
            if (wbm_max(wbm_max(north[0], north[1]), wbm_max(south[0], south[1])) < bounds.low.y) continue;
            if (tile->holes && tile->holes[b * WBM_TILE_CELLS + a]) continue;
            const double x = tile->origin.x + a * step, z = tile->origin.z + b * step;
            const wbm_vec3 first = {x, north[0], z}, last = {x + step, south[1], z + step};
            cast_at_triangle(cast, (wbm_vec3[]){first, {x, south[0], z + step}, last});
            cast_at_triangle(cast, (wbm_vec3[]){first, last, {x + step, north[1], z}});
        }
    }
}

/* A tile's copies are sorted by slot, so those of one model, such as thousands of tufts, are passed by bisection. */
static size_t end_of_slot(const wbm_tile_data *tile, size_t first) {
    size_t low = first, high = tile->copy_count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(tile->copies[middle].slot == tile->copies[first].slot ? &low : &high) = middle;
    }
    return high;
}

static wbm_status search_tile(const search *work, const wbm_tile_data *tile) {
    const wbm_terrain *terrain = work->snapshot->land.landscape.terrain;
    if (work->cast) {
        work->cast->subject = (wbm_box_contact){0};
        cast_at_terrain(work->cast, tile);
    }
    const wbm_area near = wbm_area_grown(work->area, terrain->collision_reach);
    for (size_t first = 0, end; terrain->collision_reach > 0 && first < tile->copy_count; first = end) {
        const wbm_model model = terrain->models[tile->copies[first].slot].model;
        end = end_of_slot(tile, first);
        if (!wbm_model_get(work->snapshot->context->registry, model)->collides) continue;
        for (const wbm_tile_copy *copy = &tile->copies[first]; copy < tile->copies + end; copy++) {
            if (!holds(near, tile->origin.x + copy->x, tile->origin.z + copy->z)) continue;
            WBM_TRY(visit_copy(work, &(wbm_instance){model, wbm_tile_copy_transform(tile, copy)}));
        }
    }
    return WBM_OK;
}

/* A scattered copy may reach out of its own tile, but counts for no more than a tile's width. */
static wbm_status search_snapshot(search *work) {
    const wbm_snapshot *snapshot = work->snapshot;
    const wbm_terrain *terrain = snapshot->land.landscape.terrain;
    WBM_TRY(wbm_visit_pieces_near(snapshot, WBM_ROAD_LAYER, work->area, search_piece, work, work->error));
    if (snapshot->decor.models.count)
        WBM_TRY(wbm_visit_pieces_near(snapshot, WBM_DECOR_LAYER, work->area, search_piece, work, work->error));
    if (!terrain || (!work->cast && terrain->collision_reach == 0)) return WBM_OK;
    const double width = wbm_tile_width(terrain->cell, 0);
    const wbm_area area = wbm_area_grown(work->area, wbm_min(terrain->collision_reach, width));
    const wbm_tile_place first = wbm_land_finest_tile(terrain, (wbm_xz){area.x0, area.z0});
    const wbm_tile_place last = wbm_land_finest_tile(terrain, (wbm_xz){area.x1, area.z1});
    for (wbm_tile_place place = first; place.j <= last.j; place.j++) {
        for (place.i = first.i; place.i <= last.i; place.i++) {
            wbm_tile tile = {0};
            WBM_TRY(wbm_snapshot_tile(snapshot, place, &tile, work->error));
            const wbm_status status = search_tile(work, wbm_tile_get(snapshot->context->registry, tile));
            wbm_resource_release(snapshot->context->registry, tile.id);
            WBM_TRY(status);
        }
    }
    return WBM_OK;
}

wbm_status wbm_snapshot_boxcast(const wbm_snapshot *snapshot, const wbm_boxcast_desc *cast, wbm_box_contact *contact,
                                wbm_error *error) {
    wbm_boxcast begun;
    *contact = (wbm_box_contact){0};
    WBM_TRY(wbm_boxcast_begin(&begun, snapshot->context->registry, cast, contact, error));
    return search_snapshot(&(search){snapshot, wbm_area_of(begun.bounds), &begun, .error = error});
}

wbm_status wbm_snapshot_model_top(const wbm_snapshot *snapshot, wbm_vec3 position, wbm_hit *hit, wbm_error *error) {
    *hit = (wbm_hit){0};
    WBM_TRY(wbm_check_vec3(position, WBM_MAX_COORDINATE, "position", error));
    return search_snapshot(
        &(search){snapshot, wbm_area_around(wbm_xz_of(position), 0), NULL, position, hit, .error = error});
}
