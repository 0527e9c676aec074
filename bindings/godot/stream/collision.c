/* Tiles are keyed by their handles and pieces by their serials, so an edit or a reload replaces only the bodies that it
 * changes. */
#include "stream/collision.h"

#include "stream/bodies.h"
#include "stream/objects.h"
#include "support/geometry.h"

/* The ground is looked at again once a centre has moved by this share of the radius. */
#define SLACK 0.125
/* With very small cells, a coarser level keeps the tiles round a centre to about the square of this. */
#define MOST_TILES_ACROSS 24
/* An object whose scale has changed by one part in this many gets new shapes. */
#define SCALE_STEPS 64

bool neighbourhood_has(const neighbourhood *near, wbm_vec3 place, double share) {
    for (size_t i = 0; i < near->count; i++) {
        if (ground_distance(place, near->centres[i]) <= share * near->radius) return true;
    }
    return false;
}

typedef struct ground_walk {
    collision_set *set;
    recorder *to;
    const wbm_snapshot *snapshot;
    wbm_terrain_palette palette;
    uint64_t scatter_key;
} ground_walk;

static bool mark_piece(void *user, const wbm_piece *piece) {
    const ground_walk *walk = user;
    bool is_new;
    group *owner = groups_mark(&walk->set->ground, piece->serial, &is_new);
    if (!is_new) return true;
    const wbm_mesh_data *mesh = wbm_mesh_get(walk->to->registry, piece->mesh);
    body_builder build = {walk->to, owner, translation(mesh ? mesh->origin : piece->bounds.low)};
    if (mesh) bodies_add_mesh(&build, mesh, NULL);
    for (size_t i = 0; i < piece->instance_count; i++)
        bodies_add_model(&build, piece->instances[i].model, &piece->instances[i].transform);
    bodies_finish(&build);
    return true;
}

static wbm_status mark_tile(const ground_walk *walk, wbm_tile_place place, wbm_error *error) {
    wbm_tile held;
    const wbm_status status = wbm_snapshot_tile(walk->snapshot, place, &held, error);
    if (status != WBM_OK) return status;
    bool is_new;
    group *owner = groups_mark(&walk->set->ground, hash_word(walk->scatter_key, held.id), &is_new);
    if (is_new) {
        /* While it is held, the same tile keeps its handle. */
        group_hold(walk->to, owner, held.id);
        const wbm_tile_data *tile = wbm_tile_get(walk->to->registry, held);
        body_builder build = {walk->to, owner, translation((wbm_vec3){tile->origin.x, 0, tile->origin.z})};
        bodies_add_tile(&build, tile);
        for (const wbm_tile_copy *copy = tile->copies; copy && copy < tile->copies + tile->copy_count; copy++) {
            const wbm_transform transform = wbm_tile_copy_transform(tile, copy);
            bodies_add_model(&build, walk->palette.models[copy->slot].model, &transform);
        }
        bodies_finish(&build);
    }
    wbm_resource_release(walk->to->registry, held.id);
    return WBM_OK;
}

static wbm_status mark_tiles(const ground_walk *walk, wbm_area area, wbm_error *error) {
    int32_t level = 0;
    double width = walk->palette.cell * WBM_TILE_CELLS;
    for (; width * MOST_TILES_ACROSS < area.x1 - area.x0; width *= 2) level++;
    wbm_status status = WBM_OK;
    for (int32_t j = (int32_t)floor(area.z0 / width); j * width <= area.z1; j++) {
        for (int32_t i = (int32_t)floor(area.x0 / width); status == WBM_OK && i * width <= area.x1; i++)
            status = mark_tile(walk, (wbm_tile_place){level, i, j}, error);
    }
    return status;
}

static wbm_status mark_ground(collision_set *set, recorder *to, const wbm_snapshot *snapshot, wbm_error *error) {
    ground_walk walk = {set, to, snapshot, wbm_snapshot_palette(snapshot)};
    for (size_t i = 0; i < walk.palette.model_count; i++)
        walk.scatter_key = hash_word(walk.scatter_key, wbm_model_get(to->registry, walk.palette.models[i].model)->hash);
    const double radius = set->covered.radius;
    wbm_status status = WBM_OK;
    for (size_t i = 0; status == WBM_OK && radius > 0 && i < set->covered.count; i++) {
        const wbm_vec3 at = set->covered.centres[i];
        const wbm_area area = {at.x - radius, at.z - radius, at.x + radius, at.z + radius};
        status = wbm_snapshot_visit_pieces_in(snapshot, area, mark_piece, &walk, error);
        if (status == WBM_OK && walk.palette.cell > 0) status = mark_tiles(&walk, area, error);
    }
    return status;
}

static void mark_object(collision_set *set, recorder *to, const shown_object *object) {
    const wbm_transform *transform = &object->state.instance.transform;
    const double reach = reach_of(object->model->collision_bounds) * largest_scale(transform);
    if (!neighbourhood_has(&set->covered, transform->position, 1 + reach / set->covered.radius)) return;
    const double shape[] = {round(SCALE_STEPS * length_of(transform->x)), round(SCALE_STEPS * length_of(transform->y)),
                            round(SCALE_STEPS * length_of(transform->z)), is_reflected(transform), object->is_moving};
    const uint64_t key =
        hash_bytes(hash_word(object->state.object.id, object->state.instance.model.id), shape, sizeof shape);
    bool is_new;
    group *owner = groups_mark(&set->objects, key, &is_new);
    if (is_new) {
        body_builder build = {to, owner, rigid_part(transform)};
        bodies_add_model(&build, object->state.instance.model, transform);
        bodies_finish(&build);
        if (object->is_moving) bodies_make_kinematic(to, owner);
    } else if (object->has_moved) {
        group_move(to, owner, rigid_part(transform));
    }
}

static bool is_still_covered(const neighbourhood *covered, const neighbourhood *wanted) {
    if (covered->radius != wanted->radius || covered->count != wanted->count) return false;
    for (size_t i = 0; i < wanted->count; i++) {
        if (ground_distance(wanted->centres[i], covered->centres[i]) > SLACK * wanted->radius) return false;
    }
    return true;
}

wbm_status collision_update(collision_set *set, recorder *to, const wbm_snapshot *snapshot, const table *objects,
                            const neighbourhood *wanted, wbm_error *error) {
    wbm_status status = WBM_OK;
    if (set->serial != wbm_snapshot_serial(snapshot) || !is_still_covered(&set->covered, wanted)) {
        set->serial = wbm_snapshot_serial(snapshot);
        set->covered = *wanted;
        status = mark_ground(set, to, snapshot, error);
        groups_sweep(to, &set->ground);
    }
    for (size_t i = 0; wanted->radius > 0 && i < objects->entries.count; i++) {
        const shown_object *object = objects->entries.items[i].value;
        if (object->model && object->model->collides) mark_object(set, to, object);
    }
    groups_sweep(to, &set->objects);
    return status;
}

void collision_clear(collision_set *set, recorder *to) {
    groups_sweep(to, &set->ground);
    groups_sweep(to, &set->objects);
}
