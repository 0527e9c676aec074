/* The top of a retaining wall, of its backfill or of its verge, which is the ground where it hides the terrain. */
#include "base/error.h"
#include "structures/builder.h"
#include "world/chunks/walks.h"
#include "world/land/sites.h"
#include "world/query/hit.h"
#include "world/query/ray_tree.h"

/* Faces of a deck or a portal in the same mesh that a probe passes on its way down, at most. */
enum { MOST_PASSED = 16 };

static bool has_wall_at(const wbm_footprint *footprint, wbm_xz place) {
    if (!footprint->verge_count || !wbm_areas_touch(footprint->paved, wbm_area_around(place, 0))) return false;
    for (const wbm_bay *bay = footprint->bays; bay < footprint->bays + footprint->bay_count; bay++) {
        if (bay->roles & WBM_BAY_WALLED && wbm_bay_holds(bay, footprint->origin, place, WBM_ON_SURFACE)) return true;
    }
    return false;
}

/* False when out of memory. */
static bool probe_structures(const wbm_bound_piece *piece, wbm_xz place, wbm_hit *hit) {
    wbm_vec3 from = wbm_xz_at(place, piece->mesh->bounds.high.y + 1);
    for (int passed = 0; passed < MOST_PASSED && from.y > hit->position.y; passed++) {
        const wbm_ray ray = wbm_ray_make(from, (wbm_vec3){0, -1, 0});
        double depth = from.y - hit->position.y;
        wbm_ray_hit ray_hit;
        if (!wbm_ray_cast_mesh(piece->context->allocator, &ray, piece->mesh, &depth, &ray_hit)) return false;
        if (!ray_hit.part) break;
        from.y -= depth;
        if (ray_hit.part->slot == WBM_SLOT_WALL || ray_hit.part->slot == WBM_SLOT_BACKFILL) {
            *hit =
                (wbm_hit){.found = true, .position = from, .normal = wbm_ray_hit_normal(piece->mesh, &ray_hit, NULL)};
            wbm_hit_set_material(hit, piece->context->registry, piece->piece.materials[ray_hit.part->slot]);
            break;
        }
        from.y -= 2 * WBM_ON_SURFACE;
    }
    return true;
}

static wbm_status probe_chunk(void *user, const wbm_chunk *chunk, wbm_error *error) {
    wbm_hit *hit = user;
    const wbm_xz place = wbm_xz_of(hit->position);
    for (size_t i = 0; i < chunk->placed.count; i++) {
        const wbm_placed_works *placed = chunk->placed.items[i];
        if (placed->works && has_wall_at(&placed->works->footprint, place) &&
            !probe_structures(placed->structures, place, hit))
            return wbm_fail_memory(error);
    }
    return WBM_OK;
}

wbm_status wbm_land_probe_walls(const wbm_snapshot *snapshot, wbm_hit *hit, wbm_error *error) {
    return wbm_visit_chunks_in(snapshot, WBM_ROAD_LAYER, wbm_area_around(wbm_xz_of(hit->position), 0), probe_chunk, hit,
                               error);
}
