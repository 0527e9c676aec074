/* The road layer of a region: the pieces of roads and junctions, their structures, and their footprints.
 *
 * It finds all ground whose slopes could reach the region, keeps what really does, and then finds the neighbours of
 * that. The region holds those neighbours too, since the regions beside it will need them. */
#include "base/assert.h"
#include "base/error.h"
#include "world/land/sites.h"

#include "geometry/triangle.h"
#include "world/regions/region.h"
#include "world/regions/stages.h"
#include "world/regions/walks.h"
#include "world/snapshot.h"

typedef struct region_job {
    wbm_region *region;
    wbm_ground_search search;
    WBM_ARRAY(size_t) touching; /* Of the grounds. */
    const void **placed;
} region_job;

static bool may_touch(const wbm_region *region, const wbm_ground *ground) {
    const wbm_area area = wbm_area_grown(wbm_region_area(region->place), WBM_RIM_TOLERANCE);
    return wbm_areas_touch(ground->area, area) ||
           (ground->site && wbm_areas_touch(wbm_site_influence(ground->site), area)) ||
           wbm_is_same_region(wbm_region_at(ground->piece->binding.anchor), region->place);
}

static wbm_status find_grounds(region_job *job, wbm_error *error) {
    wbm_ground_search *search = &job->search;
    const wbm_land *land = &search->snapshot->land;
    wbm_area *read = &job->region->summary->read;
    *read = wbm_area_grown(*read, wbm_land_influence(land));
    WBM_TRY(wbm_find_grounds(search, *read, error));
    for (size_t i = 0; i < search->grounds.count; i++) {
        if (may_touch(job->region, &search->grounds.items[i])) WBM_APPEND(search->scratch, &job->touching, i);
    }
    for (;;) {
        const wbm_area known = *read;
        for (size_t i = 0; i < job->touching.count; i++) {
            const wbm_ground *all = search->grounds.items;
            *read = wbm_area_union(
                *read, wbm_ground_neighbourhood(land, &all[job->touching.items[i]], all, search->grounds.count));
        }
        if (read->x0 == known.x0 && read->z0 == known.z0 && read->x1 == known.x1 && read->z1 == known.z1) return WBM_OK;
        WBM_TRY(wbm_find_grounds(search, *read, error));
    }
}

static wbm_status place_task(void *user, size_t index, wbm_effort effort, bool *is_done, wbm_error *error) {
    const region_job *job = user;
    const wbm_ground *all = job->search.grounds.items;
    WBM_TRY(wbm_place_works(job->search.snapshot, &all[job->touching.items[index]], all, job->search.grounds.count,
                            effort, &job->placed[index], error));
    *is_done = job->placed[index] != NULL;
    return WBM_OK;
}

static void list_surroundings(const region_job *job) {
    wbm_region *region = job->region;
    const wbm_ground_search *search = &job->search;
    region->grounds.count = search->grounds.count;
    region->grounds.items =
        wbm_arena_copy(&region->arena, search->grounds.items, search->grounds.count, sizeof(wbm_ground));
    wbm_area *plots = &region->summary->plots_read;
    *plots = region->summary->read;
    for (size_t i = 0; i < search->grounds.count; i++) {
        const wbm_ground *ground = &search->grounds.items[i];
        if (wbm_areas_touch(ground->area, region->summary->read)) *plots = wbm_area_union(*plots, ground->area);
    }
    for (size_t i = 0; i < search->nodes.count; i++) {
        if (wbm_is_same_region(wbm_region_at(search->nodes.items[i]->binding.anchor), region->place))
            WBM_APPEND(&region->arena, &region->nodes, search->nodes.items[i]);
    }
}

static wbm_status fill(void *user, wbm_error *error) {
    region_job *job = user;
    wbm_region *region = job->region;
    job->search.scratch = wbm_arena_scratch(&region->arena);
    WBM_TRY(find_grounds(job, error));
    job->placed = wbm_arena_slots(&region->arena, job->touching.count);
    WBM_TRY(wbm_run_stage(job->search.snapshot->context->pool, job->search.scratch, job->touching.count, place_task,
                          job, error));
    WBM_ARENA_RESERVE(&region->arena, &region->placed, job->touching.count);
    for (size_t i = 0; i < job->touching.count; i++) {
        const wbm_placed_works *placed = job->placed[i];
        WBM_APPEND(&region->arena, &region->placed, placed);
        wbm_region_add(region, placed->piece, placed->piece->binding.anchor);
        if (placed->structures) wbm_region_add(region, placed->structures, placed->piece->binding.anchor);
        region->has_tunnel |= placed->works && placed->works->footprint.has_tunnel;
    }
    list_surroundings(job);
    return WBM_OK;
}

wbm_status wbm_fill_road_region(const wbm_snapshot *snapshot, wbm_region *region, wbm_error *error) {
    region_job job = {region, {snapshot, &region->arena}};
    const wbm_status status = wbm_arena_run_child(&region->summary->arena, &region->arena, fill, &job, error);
    wbm_map_free(&job.search.listed, region->arena.allocator);
    return status;
}

wbm_status wbm_placed_works_of(const wbm_snapshot *snapshot, const wbm_patch_binding *binding,
                               const wbm_placed_works **placed, wbm_error *error) {
    wbm_region_slot *slot = wbm_region_slot_at(snapshot, WBM_ROAD_LAYER, wbm_region_at(binding->anchor));
    const wbm_region *region = NULL;
    WBM_TRY(wbm_region_enter(snapshot, slot, &region, error));
    size_t i = 0;
    while (i + 1 < region->placed.count && region->placed.items[i]->piece->binding.id != binding->id) i++;
    *placed = wbm_hold(region->placed.items[i]);
    WBM_ASSERT((*placed)->piece->binding.id == binding->id);
    wbm_region_leave(slot);
    return WBM_OK;
}

typedef struct footprint_search {
    wbm_area area;
    const atomic_bool *cancelled;
    wbm_footprint_list *found;
} footprint_search;

static wbm_status list_footprints(void *user, const wbm_region *region, wbm_error *error) {
    const footprint_search *search = user;
    if (!WBM_RESERVE(region->arena.allocator, search->found, region->placed.count)) return wbm_fail_memory(error);
    for (size_t i = 0; i < region->placed.count; i++) {
        const wbm_works *works = region->placed.items[i]->works;
        if (works && wbm_areas_touch(works->footprint.located.area, search->area))
            search->found->items[search->found->count++] = wbm_hold(&works->footprint);
    }
    if (!search->cancelled || !atomic_load_explicit(search->cancelled, memory_order_relaxed)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_CANCELLED, "", "the tile is no longer wanted");
}

static int compare_footprints(const void *a, const void *b) {
    return WBM_COMPARE((*(const wbm_works *const *)a)->key, (*(const wbm_works *const *)b)->key);
}

wbm_status wbm_gather_footprints(const void *snapshot, wbm_area area, const atomic_bool *cancelled,
                                 wbm_footprint_list *footprints, wbm_error *error) {
    WBM_TRY(wbm_visit_regions_in(snapshot, WBM_ROAD_LAYER, area, list_footprints,
                                 &(footprint_search){area, cancelled, footprints}, error));
    const wbm_footprint **items = footprints->items;
    wbm_sort((void *)items, footprints->count, sizeof *items, compare_footprints);
    size_t kept = 0;
    for (size_t i = 0; i < footprints->count; i++) {
        if (kept && compare_footprints(&items[kept - 1], &items[i]) == 0) {
            wbm_drop(items[i]);
        } else {
            items[kept++] = items[i];
        }
    }
    footprints->count = kept;
    return WBM_OK;
}
