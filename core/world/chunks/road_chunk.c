/* The road layer of a chunk: the pieces of roads and junctions, their structures, and their footprints.
 *
 * It finds all ground whose slopes could reach the chunk, keeps what really does, and then finds the neighbours of
 * that. The chunk holds those neighbours too, since the chunks beside it will need them. */
#include "base/assert.h"
#include "base/error.h"
#include "world/land/sites.h"

#include "geometry/triangle.h"
#include "world/chunks/chunk.h"
#include "world/chunks/stages.h"
#include "world/chunks/walks.h"
#include "world/snapshot.h"

typedef struct chunk_job {
    wbm_chunk *chunk;
    wbm_ground_search search;
    WBM_ARRAY(size_t) touching; /* Of the search's grounds, and once those are listed, of the chunk's. */
    wbm_area near;              /* Holds the chunk, and the neighbourhoods of those. */
    const void **placed;
} chunk_job;

static bool may_touch(const wbm_chunk *chunk, const wbm_ground *ground) {
    const wbm_area area = wbm_area_grown(wbm_chunk_area(chunk->place), WBM_RIM_TOLERANCE);
    return wbm_areas_touch(ground->area, area) ||
           (ground->site && wbm_areas_touch(wbm_site_influence(ground->site), area)) ||
           wbm_is_same_chunk(wbm_chunk_at(ground->piece->binding.anchor), chunk->place);
}

static wbm_status find_grounds(chunk_job *job, wbm_error *error) {
    wbm_ground_search *search = &job->search;
    const wbm_land *land = &search->snapshot->land;
    wbm_area *read = &job->chunk->summary->read;
    *read = wbm_area_grown(*read, wbm_land_influence(land));
    WBM_TRY(wbm_find_grounds(search, *read, error));
    for (size_t i = 0; i < search->grounds.count; i++) {
        if (may_touch(job->chunk, &search->grounds.items[i])) WBM_APPEND(search->scratch, &job->touching, i);
    }
    job->near = wbm_chunk_area(job->chunk->place);
    for (;;) {
        const wbm_area known = *read;
        for (size_t i = 0; i < job->touching.count; i++) {
            const wbm_ground *all = search->grounds.items;
            job->near = wbm_area_union(
                job->near, wbm_ground_neighbourhood(land, &all[job->touching.items[i]], all, search->grounds.count));
        }
        *read = wbm_area_union(*read, job->near);
        if (read->x0 == known.x0 && read->z0 == known.z0 && read->x1 == known.x1 && read->z1 == known.z1) return WBM_OK;
        WBM_TRY(wbm_find_grounds(search, *read, error));
    }
}

/* Lists the touching grounds and their neighbours, in the order found. Most of what was found is neither, and each
 * ground's works look through the whole list. */
static void list_neighbours(chunk_job *job) {
    wbm_chunk *chunk = job->chunk;
    const wbm_ground_search *search = &job->search;
    size_t count = 0;
    for (size_t i = 0; i < search->grounds.count; i++)
        count += wbm_areas_touch(search->grounds.items[i].area, job->near);
    WBM_ARENA_RESERVE(&chunk->arena, &chunk->grounds, count);
    for (size_t i = 0, next = 0; i < search->grounds.count; i++) {
        const bool is_touching = next < job->touching.count && job->touching.items[next] == i;
        if (is_touching) job->touching.items[next++] = chunk->grounds.count;
        if (is_touching || wbm_areas_touch(search->grounds.items[i].area, job->near))
            WBM_APPEND(&chunk->arena, &chunk->grounds, search->grounds.items[i]);
    }
}

static wbm_status place_task(void *user, size_t index, wbm_effort effort, bool *is_done, wbm_error *error) {
    const chunk_job *job = user;
    const wbm_ground *all = job->chunk->grounds.items;
    WBM_TRY(wbm_place_works(job->search.snapshot, &all[job->touching.items[index]], all, job->chunk->grounds.count,
                            effort, &job->placed[index], error));
    *is_done = job->placed[index] != NULL;
    return WBM_OK;
}

static void list_surroundings(const chunk_job *job) {
    wbm_chunk *chunk = job->chunk;
    const wbm_ground_search *search = &job->search;
    wbm_area *plots = &chunk->summary->plots_read;
    *plots = chunk->summary->read;
    for (size_t i = 0; i < search->grounds.count; i++) {
        const wbm_ground *ground = &search->grounds.items[i];
        if (wbm_areas_touch(ground->area, chunk->summary->read)) *plots = wbm_area_union(*plots, ground->area);
    }
    for (size_t i = 0; i < search->nodes.count; i++) {
        if (wbm_is_same_chunk(wbm_chunk_at(search->nodes.items[i]->binding.anchor), chunk->place))
            WBM_APPEND(&chunk->arena, &chunk->nodes, search->nodes.items[i]);
    }
}

static wbm_status fill(void *user, wbm_error *error) {
    chunk_job *job = user;
    wbm_chunk *chunk = job->chunk;
    job->search.scratch = wbm_arena_scratch(&chunk->arena);
    WBM_TRY(find_grounds(job, error));
    list_neighbours(job);
    job->placed = wbm_arena_slots(&chunk->arena, job->touching.count);
    WBM_TRY(wbm_run_stage(job->search.snapshot->context->pool, job->search.scratch, job->touching.count, place_task,
                          job, error));
    WBM_ARENA_RESERVE(&chunk->arena, &chunk->placed, job->touching.count);
    for (size_t i = 0; i < job->touching.count; i++) {
        const wbm_placed_works *placed = job->placed[i];
        WBM_APPEND(&chunk->arena, &chunk->placed, placed);
        wbm_chunk_add(chunk, placed->piece, placed->piece->binding.anchor);
        if (placed->structures) wbm_chunk_add(chunk, placed->structures, placed->piece->binding.anchor);
        chunk->has_tunnel |= placed->works && placed->works->footprint.has_tunnel;
    }
    list_surroundings(job);
    return WBM_OK;
}

wbm_status wbm_fill_road_chunk(const wbm_snapshot *snapshot, wbm_chunk *chunk, wbm_error *error) {
    chunk_job job = {chunk, {snapshot, &chunk->arena}};
    const wbm_status status = wbm_arena_run_child(&chunk->summary->arena, &chunk->arena, fill, &job, error);
    wbm_map_free(&job.search.listed, chunk->arena.allocator);
    return status;
}

wbm_status wbm_placed_works_of(const wbm_snapshot *snapshot, const wbm_patch_binding *binding,
                               const wbm_placed_works **placed, wbm_error *error) {
    wbm_chunk_slot *slot = wbm_chunk_slot_at(snapshot, WBM_ROAD_LAYER, wbm_chunk_at(binding->anchor));
    const wbm_chunk *chunk = NULL;
    WBM_TRY(wbm_chunk_enter(snapshot, slot, &chunk, error));
    size_t i = 0;
    while (i + 1 < chunk->placed.count && chunk->placed.items[i]->piece->binding.id != binding->id) i++;
    *placed = wbm_hold(chunk->placed.items[i]);
    WBM_ASSERT((*placed)->piece->binding.id == binding->id);
    wbm_chunk_leave(slot);
    return WBM_OK;
}

typedef struct footprint_search {
    wbm_area area;
    const atomic_bool *cancelled;
    wbm_footprint_list *found;
} footprint_search;

static wbm_status list_footprints(void *user, const wbm_chunk *chunk, wbm_error *error) {
    const footprint_search *search = user;
    if (!WBM_RESERVE(chunk->arena.allocator, search->found, chunk->placed.count)) return wbm_fail_memory(error);
    for (size_t i = 0; i < chunk->placed.count; i++) {
        const wbm_works *works = chunk->placed.items[i]->works;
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
    WBM_TRY(wbm_visit_chunks_in(snapshot, WBM_ROAD_LAYER, area, list_footprints,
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
