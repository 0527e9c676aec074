/* Finishes a ground among its neighbours: plans its site, builds its structures, and leaves out the props that are in
 * the way. The result is keyed by all that it reads, so an edit plans again only the grounds near it. */
#include "world/land/sites.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "structures/style.h"
#include "world/obstacles.h"
#include "world/snapshot.h"

typedef struct works_job {
    const wbm_snapshot *snapshot;
    const wbm_ground *ground, *all;
    size_t count;
    wbm_area near;
    wbm_material materials[WBM_SLOT_COUNT];
    uint64_t key;
    wbm_arena arena;
    wbm_placed_works *made;
} works_job;

static void destroy_works(void *object) {
    wbm_placed_works *dead = object;
    wbm_weak_map_forget(atomic_load(&dead->context->caches[WBM_CACHE_PIECES]), dead->key, dead);
    wbm_drop(dead->structures);
    wbm_drop(dead->works);
    wbm_drop(dead->piece);
    wbm_free(dead->context->allocator, dead);
}

wbm_area wbm_ground_neighbourhood(const wbm_land *land, const wbm_ground *ground, const wbm_ground *all, size_t count) {
    if (!ground->site) return ground->area;
    const wbm_area near = wbm_area_grown(ground->area, land->reach.plan + land->reach.walls);
    wbm_area whole = near;
    /* How a junction is carried depends on all that lies under it, and its arms follow. */
    for (const wbm_ground *other = all; other < all + count; other++) {
        if (other->node && wbm_areas_touch(other->area, near))
            whole = wbm_area_union(whole, wbm_area_grown(other->area, land->reach.twins));
    }
    return whole;
}

static wbm_status show_works(const works_job *job, wbm_error *error) {
    const wbm_works *works = job->made->works;
    if (!works->mesh.id) return WBM_OK;
    const wbm_bound_piece *ground = job->ground->piece;
    const wbm_piece shown = {.serial = wbm_hash_u64(ground->binding.identity, works->key),
                             .name = ground->piece.name,
                             .road = ground->piece.road,
                             .junction = ground->piece.junction,
                             .mesh = works->mesh,
                             .materials = job->materials,
                             .material_count = WBM_SLOT_COUNT,
                             .lights = works->lights,
                             .light_count = works->light_count};
    return wbm_piece_create(ground->context, &shown, &job->made->structures, error);
}

static wbm_status finish(void *user, wbm_error *error) {
    works_job *job = user;
    const wbm_bound_piece *own = job->ground->piece;
    wbm_site_map map = {&job->snapshot->land.landscape};
    wbm_piece_list touching = {0};
    for (const wbm_ground *other = job->all; other < job->all + job->count; other++) {
        if (!wbm_areas_touch(other->area, job->near)) continue;
        if (other->site) WBM_APPEND(&job->arena, &map.sites, other->site);
        if (wbm_areas_touch(other->area, own->located.area)) WBM_APPEND(&job->arena, &touching, other->piece);
    }
    if (job->ground->site) {
        WBM_TRY(wbm_site_works(&map, job->ground->site, &job->made->works, error));
        WBM_TRY(show_works(job, error));
    }
    const bool *left_out = wbm_find_obstacles(&job->arena, own, job->made->works, touching);
    wbm_bound_piece *culled = NULL;
    if (left_out) WBM_TRY(wbm_piece_bind(own->context, &own->binding, own->patch, left_out, &culled, error));
    job->made->piece = culled ? culled : wbm_hold(own);
    return WBM_OK;
}

static wbm_status make_works(void *user, const void **made, wbm_error *error) {
    works_job *job = user;
    wbm_context *context = job->snapshot->context;
    job->made = WBM_NEW(context->allocator, wbm_placed_works);
    if (!job->made) return wbm_fail_memory(error);
    *job->made = (wbm_placed_works){.context = context, .key = job->key};
    wbm_counted_init(&job->made->counted, destroy_works);
    *made = job->made;
    const wbm_status status = wbm_arena_run(&job->arena, finish, job, error);
    wbm_arena_free(&job->arena);
    return status;
}

static wbm_status find_key(works_job *job, wbm_error *error) {
    uint64_t sum = 0, reshaping = 0;
    for (const wbm_ground *other = job->all; other < job->all + job->count; other++) {
        if (wbm_areas_touch(other->area, job->near))
            sum += wbm_hash_u64(other->piece->binding.id, other->site ? other->site->key : 0);
    }
    const wbm_land *land = &job->snapshot->land;
    const wbm_patch_binding *binding = &job->ground->piece->binding;
    if (job->ground->site) wbm_style_materials(land->landscape.terrain, binding->style, job->materials);
    /* Walls read the ground beyond their sites. */
    if (job->ground->site && land->reach.walls > 0)
        WBM_TRY(wbm_reshaping_hash(&land->landscape, job->near, &reshaping, error));
    job->key =
        wbm_hash_bytes(wbm_hash_u64(wbm_hash_u64(binding->id, sum), reshaping), job->materials, sizeof job->materials);
    return WBM_OK;
}

wbm_status wbm_place_works(const wbm_snapshot *snapshot, const wbm_ground *ground, const wbm_ground *all, size_t count,
                           wbm_effort effort, const void **placed, wbm_error *error) {
    works_job job = {snapshot,
                     ground,
                     all,
                     count,
                     wbm_ground_neighbourhood(&snapshot->land, ground, all, count),
                     .arena.allocator = snapshot->context->allocator};
    WBM_TRY(find_key(&job, error));
    return wbm_weak_map_obtain(wbm_context_weak_cache(snapshot->context, WBM_CACHE_PIECES), job.key, effort, make_works,
                               &job, placed, error);
}
