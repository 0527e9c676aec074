/* The works of a site: found among the living, or built and packed into one allocation. */
#include "base/error.h"
#include "base/hash.h"
#include "registry/context.h"
#include "structures/wall.h"

typedef struct works_request {
    const wbm_site_map *map;
    const wbm_site *site;
    wbm_arena arena;
    const wbm_works *works;
} works_request;

static void destroy_works(void *object) {
    wbm_works *works = object;
    const wbm_context *context = works->site->context;
    wbm_weak_map_forget(works->site->cache, works->key, works);
    wbm_resource_release(context->registry, works->mesh.id);
    wbm_drop(works->site);
    wbm_free(context->allocator, works);
}

static wbm_works *pack(wbm_packer *packer, wbm_works draft) {
    wbm_works *works = wbm_pack(packer, NULL, 1, sizeof *works);
    draft.footprint.bays = wbm_pack(packer, draft.footprint.bays, draft.footprint.bay_count, sizeof(wbm_bay));
    draft.footprint.verges =
        wbm_pack(packer, draft.footprint.verges, draft.footprint.verge_count, sizeof(wbm_verge_quad));
    draft.walls.panels = wbm_pack(packer, draft.walls.panels, draft.walls.count, sizeof(wbm_wall_panel));
    draft.plan = wbm_pack(packer, draft.plan, draft.site->bay_count, sizeof *draft.plan);
    if (draft.is_shared)
        draft.is_shared = wbm_pack(packer, draft.is_shared, wbm_site_edge_count(draft.site), sizeof(bool));
    draft.lights = wbm_pack(packer, draft.lights, draft.light_count, sizeof(wbm_light));
    if (works) *works = draft;
    return works;
}

static wbm_status find_or_build(void *user, wbm_error *error) {
    works_request *build = user;
    const wbm_site *site = build->site;
    const wbm_planned_bay *plan = wbm_site_plan(&build->arena, build->map, site);
    const bool *is_shared = wbm_site_shared_edges(&build->arena, build->map, site, plan);
    wbm_walls walls;
    WBM_TRY(wbm_site_walls(&build->arena, build->map, site, plan, &walls, error));
    uint64_t key = wbm_hash_bytes(site->key, plan, site->bay_count * sizeof *plan);
    if (is_shared) key = wbm_hash_bytes(key, is_shared, wbm_site_edge_count(site) * sizeof *is_shared);
    if (walls.count) key = wbm_hash_bytes(key, walls.panels, walls.count * sizeof *walls.panels);
    build->works = wbm_weak_map_find(site->cache, key);
    if (build->works) return WBM_OK;

    wbm_works draft = {wbm_site_footprint(&build->arena, site, plan, walls), site, key, plan, is_shared, true, walls};
    for (size_t i = 0; i < site->bay_count; i++) draft.is_grounded &= plan[i].support == WBM_ON_GROUND;
    WBM_TRY(wbm_site_structures(&build->arena, &draft, error));
    wbm_packer packer = {0};
    pack(&packer, draft);
    if (!wbm_packer_allocate(&packer, build->arena.allocator)) {
        wbm_resource_release(site->context->registry, draft.mesh.id);
        return wbm_fail_memory(error);
    }
    wbm_works *made = pack(&packer, draft);
    wbm_counted_init(&made->footprint.located.counted, destroy_works);
    wbm_hold(site);
    build->works = made;
    return wbm_weak_map_put(site->cache, key, made) ? WBM_OK : wbm_fail_memory(error);
}

wbm_status wbm_site_works(const wbm_site_map *map, const wbm_site *site, const wbm_works **works, wbm_error *error) {
    works_request build = {map, site, {site->context->allocator}};
    const wbm_status status = wbm_arena_run(&build.arena, find_or_build, &build, error);
    wbm_arena_free(&build.arena);
    if (status != WBM_OK) wbm_drop(build.works);
    *works = status == WBM_OK ? build.works : NULL;
    return status;
}
