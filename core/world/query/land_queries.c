/* Asking the land what lies at a place, or along a ray. */
#include "base/error.h"
#include "structures/builder.h"
#include "terrain/cache.h"
#include "world/chunks/walks.h"
#include "world/land/sites.h"
#include "world/query/hit.h"

/* Tiles end this far out, where the positions of their samples would lose their last bits. */
#define TILE_REACH (1.5 * WBM_MAX_COORDINATE)

wbm_status wbm_snapshot_tile(const wbm_snapshot *snapshot, wbm_tile_place place, wbm_tile *tile, wbm_error *error) {
    const wbm_landscape *landscape = &snapshot->land.landscape;
    if (!landscape->terrain) return wbm_fail(error, WBM_ERROR_INVALID, "", "the world has no terrain");
    WBM_TRY(wbm_check_range(place.level, 0, WBM_MAX_TILE_LEVEL, "level", error));
    const wbm_area world = {-TILE_REACH, -TILE_REACH, TILE_REACH, TILE_REACH};
    if (!wbm_areas_touch(wbm_tile_area(landscape->terrain->cell, place), world))
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "tile {%d, %d} lies beyond the world's limit", place.i, place.j);
    wbm_tile_cache_sweep(landscape->terrain->cache);
    return wbm_landscape_tile(landscape, place, NULL, tile, error);
}

static int32_t tile_index(double coordinate, double width) {
    return (int32_t)floor(wbm_clamp(coordinate, -TILE_REACH, TILE_REACH) / width);
}

wbm_tile_place wbm_land_finest_tile(const wbm_terrain *terrain, wbm_xz place) {
    const double width = wbm_tile_width(terrain->cell, 0);
    return (wbm_tile_place){0, tile_index(place.x, width), tile_index(place.z, width)};
}

/* The caller owes a release. */
static wbm_status tile_at(const wbm_snapshot *snapshot, wbm_xz place, wbm_tile *tile, wbm_error *error) {
    const wbm_landscape *landscape = &snapshot->land.landscape;
    wbm_tile_cache_sweep(landscape->terrain->cache);
    return wbm_landscape_tile(landscape, wbm_land_finest_tile(landscape->terrain, place), NULL, tile, error);
}

wbm_status wbm_snapshot_height(const wbm_snapshot *snapshot, wbm_xz place, double *height, wbm_error *error) {
    WBM_TRY(wbm_check_position((wbm_position){place.x, place.z}, "", error));
    *height = 0;
    if (!snapshot->land.landscape.terrain) return WBM_OK;
    wbm_tile tile = {0};
    WBM_TRY(tile_at(snapshot, place, &tile, error));
    *height = wbm_tile_point_at(wbm_tile_get(snapshot->context->registry, tile), place).height;
    WBM_TRY(wbm_resource_release(snapshot->context->registry, tile.id));
    if (snapshot->land.reach.walls == 0) return WBM_OK;
    wbm_hit hit = {.position = wbm_xz_at(place, *height)};
    WBM_TRY(wbm_land_probe_walls(snapshot, &hit, error));
    *height = hit.position.y;
    return WBM_OK;
}

bool wbm_tunnel_is_near(const wbm_chunk *chunk, wbm_xz place) {
    for (size_t i = 0; i < chunk->placed.count; i++) {
        const wbm_works *works = chunk->placed.items[i]->works;
        if (works && works->footprint.has_tunnel &&
            wbm_areas_touch(works->footprint.located.area, wbm_area_around(place, 0)))
            return true;
    }
    return false;
}

static double depth_at(const wbm_snapshot *snapshot, wbm_vec3 position) {
    const wbm_xz place = wbm_xz_of(position);
    double level = -INFINITY;
    /* One place against a compiled outline allocates nothing, so this cannot fail. */
    const wbm_plots *plots = snapshot->land.landscape.plots;
    if (plots) (void)wbm_water_levels(&plots->waters, &place, 1, &level, NULL);
    return wbm_max(level - position.y, 0);
}

typedef struct place_query {
    const wbm_snapshot *snapshot;
    wbm_xz place;
    wbm_hit *hit;
} place_query;

static wbm_status drain_tunnel(void *user, const wbm_chunk *chunk, wbm_error *error) {
    const place_query *query = user;
    if (!wbm_tunnel_is_near(chunk, query->place)) return WBM_OK;
    double ground = 0;
    WBM_TRY(wbm_snapshot_height(query->snapshot, query->place, &ground, error));
    if (ground > query->hit->position.y) query->hit->water_depth = 0;
    return WBM_OK;
}

wbm_status wbm_land_flood(const wbm_snapshot *snapshot, wbm_hit *hit, wbm_error *error) {
    hit->water_depth = depth_at(snapshot, hit->position);
    if (hit->water_depth == 0) return WBM_OK;
    place_query query = {snapshot, wbm_xz_of(hit->position), hit};
    return wbm_visit_chunks_in(snapshot, WBM_ROAD_LAYER, wbm_area_around(query.place, 0), drain_tunnel, &query, error);
}

static wbm_hit hit_at(const wbm_snapshot *snapshot, const wbm_tile_data *tile, const wbm_tile_point *spot,
                      wbm_xz place) {
    const wbm_material material = snapshot->land.landscape.palette.materials[wbm_tile_point_slot(tile, spot)];
    const wbm_vec3 position = wbm_xz_at(place, spot->height);
    return (wbm_hit){.found = true,
                     .position = position,
                     .normal = wbm_tile_point_normal(tile, spot),
                     .material = material,
                     .grip = wbm_material_get(snapshot->context->registry, material)->grip,
                     .water_depth = depth_at(snapshot, position)};
}

/* Over a hole, the ground is the top of the portal's block that hides it, or else of the tunnel. */
static wbm_status hit_portal(void *user, const wbm_chunk *chunk, wbm_error *error) {
    (void)error;
    const place_query *query = user;
    const wbm_xz place = query->place;
    wbm_hit hit = {.position = wbm_xz_at(place, -INFINITY), .normal = WBM_UP, .found = true};
    const wbm_placed_works *owner = NULL;
    for (size_t i = 0; i < chunk->placed.count; i++) {
        if (!chunk->placed.items[i]->works) continue;
        const wbm_footprint *footprint = &chunk->placed.items[i]->works->footprint;
        for (const wbm_bay *bay = footprint->bays; bay < footprint->bays + footprint->bay_count; bay++) {
            const wbm_xz from = wbm_xz_sub(wbm_xz_sub(place, footprint->origin), (wbm_xz){bay->x, bay->z}),
                         along = {bay->along_x, bay->along_z};
            const double t = wbm_xz_dot(from, along) / bay->length, offset = wbm_xz_cross(along, from);
            if (!(bay->roles & (WBM_BAY_OPENS | WBM_BAY_BORED)) || t < -1e-3 || t > 1 + 1e-3 ||
                fabs(offset) > bay->half_width)
                continue;
            const double top = wbm_bay_point(bay, footprint->origin, t, offset).y + WBM_PORTAL_LIP;
            if (top < hit.position.y ||
                (owner && top == hit.position.y && owner->works->footprint.hash < footprint->hash))
                continue;
            hit.position.y = top;
            owner = chunk->placed.items[i];
        }
    }
    if (!owner) return WBM_OK;
    wbm_hit_set_material(&hit, query->snapshot->context->registry, owner->structures->piece.materials[WBM_SLOT_PORTAL]);
    *query->hit = hit;
    return WBM_OK;
}

wbm_status wbm_land_probe(const wbm_snapshot *snapshot, wbm_xz place, wbm_hit *hit, wbm_error *error) {
    *hit = (wbm_hit){0};
    if (!snapshot->land.landscape.terrain) return WBM_OK;
    wbm_tile tile = {0};
    WBM_TRY(tile_at(snapshot, place, &tile, error));
    const wbm_tile_data *data = wbm_tile_get(snapshot->context->registry, tile);
    const wbm_tile_point spot = wbm_tile_point_at(data, place);
    const bool is_hole = data->holes && data->holes[spot.cell];
    if (!is_hole) *hit = hit_at(snapshot, data, &spot, place);
    WBM_TRY(wbm_resource_release(snapshot->context->registry, tile.id));
    if (is_hole)
        WBM_TRY(wbm_visit_chunks_in(snapshot, WBM_ROAD_LAYER, wbm_area_around(place, 0), hit_portal,
                                    &(place_query){snapshot, place, hit}, error));
    if (snapshot->land.reach.walls == 0 || !hit->found) return WBM_OK;
    WBM_TRY(wbm_land_probe_walls(snapshot, hit, error));
    hit->water_depth = depth_at(snapshot, hit->position);
    return WBM_OK;
}

typedef struct ray {
    const wbm_snapshot *snapshot;
    wbm_vec3 from, direction;
    double range; /* To the nearest hit so far. */
    wbm_hit *hit;
} ray;

static wbm_status hit_ground(ray *cast, double near, double far, wbm_error *error) {
    wbm_registry *registry = cast->snapshot->context->registry;
    wbm_tile tile = {0};
    WBM_TRY(tile_at(cast->snapshot, wbm_xz_of(wbm_along(cast->from, cast->direction, (near + far) / 2)), &tile, error));
    const wbm_tile_data *data = wbm_tile_get(registry, tile);
    const double distance = wbm_tile_raycast(data, cast->from, cast->direction, near, far);
    if (distance <= cast->range) {
        const wbm_xz place = wbm_xz_of(wbm_along(cast->from, cast->direction, distance));
        const wbm_tile_point spot = wbm_tile_point_at(data, place);
        *cast->hit = hit_at(cast->snapshot, data, &spot, place);
        cast->hit->distance = cast->range = distance;
    }
    return wbm_resource_release(registry, tile.id);
}

static wbm_status hit_copies(ray *cast, const wbm_tile_data *tile, wbm_error *error) {
    const wbm_registry *registry = cast->snapshot->context->registry;
    const wbm_terrain *terrain = cast->snapshot->land.landscape.terrain;
    for (size_t i = 0; i < tile->copy_count; i++) {
        const wbm_tile_copy *copy = &tile->copies[i];
        const wbm_vec3 to =
            wbm_sub((wbm_vec3){tile->origin.x + copy->x, copy->y, tile->origin.z + copy->z}, cast->from);
        const wbm_vec3 miss = wbm_along(to, cast->direction, -wbm_clamp(wbm_dot(to, cast->direction), 0, cast->range));
        if (wbm_dot(miss, miss) > terrain->solid_reach * terrain->solid_reach) continue;
        const wbm_instance instance = {terrain->models[copy->slot].model, wbm_tile_copy_transform(tile, copy)};
        if (!wbm_model_get(registry, instance.model)->solid) continue;
        wbm_hit hit = {0};
        WBM_TRY(wbm_model_raycast(registry, &instance, cast->from, cast->direction, cast->range, &hit, error));
        if (!hit.found) continue;
        *cast->hit = hit;
        cast->range = hit.distance;
    }
    return WBM_OK;
}

/* A copy may reach out of its own tile, but counts for no more than a tile's width. */
static wbm_status hit_scatter(ray *cast, double near, double far, wbm_error *error) {
    const wbm_snapshot *snapshot = cast->snapshot;
    const wbm_terrain *terrain = snapshot->land.landscape.terrain;
    const wbm_vec3 a = wbm_along(cast->from, cast->direction, near), b = wbm_along(cast->from, cast->direction, far);
    const wbm_area area = wbm_area_grown(wbm_area_of(wbm_bounds_with((wbm_bounds){a, a}, b)),
                                         wbm_min(terrain->solid_reach, wbm_tile_width(terrain->cell, 0)));
    const wbm_tile_place first = wbm_land_finest_tile(terrain, (wbm_xz){area.x0, area.z0});
    const wbm_tile_place last = wbm_land_finest_tile(terrain, (wbm_xz){area.x1, area.z1});
    for (int32_t j = first.j; j <= last.j; j++) {
        for (int32_t i = first.i; i <= last.i; i++) {
            wbm_tile tile = {0};
            WBM_TRY(wbm_snapshot_tile(snapshot, (wbm_tile_place){0, i, j}, &tile, error));
            const wbm_status status = hit_copies(cast, wbm_tile_get(snapshot->context->registry, tile), error);
            wbm_resource_release(snapshot->context->registry, tile.id);
            WBM_TRY(status);
        }
    }
    return WBM_OK;
}

wbm_status wbm_land_raycast(const wbm_snapshot *snapshot, wbm_vec3 from, wbm_vec3 direction, double range, wbm_hit *hit,
                            wbm_error *error) {
    const wbm_terrain *terrain = snapshot->land.landscape.terrain;
    *hit = (wbm_hit){0};
    if (!terrain) return WBM_OK;
    const double across = WBM_MAX_RAY_CELLS * terrain->cell / wbm_max(wbm_xz_length(wbm_xz_of(direction)), 1e-100);
    ray cast = {snapshot, from, direction, wbm_min(wbm_min(range, across), 4 * WBM_MAX_COORDINATE), hit};
    const double per_tile = 1 / wbm_tile_width(terrain->cell, 0);
    wbm_line_crossings edges[2] = {wbm_line_crossings_from(from.x * per_tile, direction.x * per_tile, 0),
                                   wbm_line_crossings_from(from.z * per_tile, direction.z * per_tile, 0)};
    double near = 0;
    do {
        const double far = wbm_pass_line(edges, 2, cast.range);
        WBM_TRY(hit_ground(&cast, near, far, error));
        if (terrain->solid_reach > 0) WBM_TRY(hit_scatter(&cast, near, wbm_min(far, cast.range), error));
        near = far;
    } while (near < cast.range);
    return WBM_OK;
}
