/* The decor layer of a region: the placed models that touch it, and a batch of paint for each ground that has its home
 * there. A paint that lies on the ground of several regions is laid out by each. */
#include "world/regions/region.h"

#include "base/hash.h"
#include "network/contact.h"
#include "world/decor/approaches.h"
#include "world/decor/batch.h"
#include "world/regions/grounds.h"
#include "world/regions/walks.h"

typedef struct arm {
    const wbm_member *member;
    int end;
} arm;

typedef struct region_job {
    const wbm_snapshot *snapshot;
    wbm_region *region;
    const wbm_region *roads; /* The other layer. May be NULL. */
    wbm_arena *scratch;
    WBM_ARRAY(wbm_ground) grounds; /* Its own. */
    WBM_ARRAY(const wbm_planned_decor *) planned;
    WBM_ARRAY(arm) arms; /* Whose approaches are painted. */
    wbm_layout_list paints;
    wbm_map serials; /* Of the models. */
} region_job;

static bool is_home(const region_job *job, wbm_xz anchor) {
    return wbm_is_same_region(wbm_region_at(anchor), job->region->place);
}

static void list_grounds(region_job *job) {
    const wbm_region *roads = job->roads;
    for (size_t i = 0; i < roads->grounds.count; i++) {
        const wbm_ground *ground = &roads->grounds.items[i];
        if (!is_home(job, ground->piece->binding.anchor) || !ground->piece->mesh->index_count) continue;
        WBM_APPEND(job->scratch, &job->grounds, *ground);
        job->region->summary->read = wbm_area_union(job->region->summary->read, ground->area);
    }
}

static bool is_wanted(const region_job *job, const wbm_planned_decor *planned) {
    if (planned->spec->kind == WBM_DECOR_MODEL)
        return wbm_areas_touch(planned->located.area, wbm_region_area(job->region->place));
    for (size_t i = 0; i < job->grounds.count; i++) {
        if (wbm_areas_touch(planned->located.area, job->grounds.items[i].area)) return true;
    }
    return is_home(job, planned->anchor);
}

static bool list_planned(void *user, void *planned) {
    region_job *job = user;
    if (is_wanted(job, planned)) WBM_APPEND(job->scratch, &job->planned, planned);
    return true;
}

static int compare_planned(const void *a, const void *b) {
    return WBM_COMPARE((*(const wbm_planned_decor *const *)a)->spec->id,
                       (*(const wbm_planned_decor *const *)b)->spec->id);
}

/* Models that are alike lie in the same regions, so each of those numbers them alike. */
static void add_model(region_job *job, wbm_bound_piece *piece, wbm_xz anchor) {
    while (wbm_map_get(&job->serials, piece->piece.serial)) piece->piece.serial = wbm_mix(piece->piece.serial) | 1;
    wbm_arena_require(job->scratch, wbm_map_put(&job->serials, job->scratch->allocator, piece->piece.serial, job));
    wbm_region_add(job->region, wbm_arena_keep(&job->region->arena, wbm_hold(piece)), anchor);
}

static wbm_status lay_out(region_job *job, const wbm_planned_decor *planned, wbm_error *error) {
    const wbm_decor_layout *layout = NULL;
    WBM_TRY(wbm_decor_lay_out(job->snapshot, planned->spec, &layout, error));
    wbm_arena_keep(job->scratch, layout);
    wbm_region_summary *summary = job->region->summary;
    summary->read = wbm_area_union(summary->read, planned->located.area);
    if (is_home(job, planned->anchor) && (!layout->piece || layout->fault))
        WBM_APPEND(&summary->arena, &summary->notes,
                   (wbm_decor_note){planned->spec->id, layout->fault, layout->position, layout->area});
    if (layout->piece) {
        add_model(job, layout->piece, planned->anchor);
    } else {
        WBM_APPEND(job->scratch, &job->paints, layout);
    }
    return WBM_OK;
}

static wbm_status paint_arm(region_job *job, const wbm_road_node *node, const wbm_member *member, int end,
                            wbm_error *error) {
    for (size_t i = 0; i < job->arms.count; i++) {
        if (job->arms.items[i].member == member && job->arms.items[i].end == end) return WBM_OK;
    }
    WBM_APPEND(job->scratch, &job->arms, (arm){member, end});
    return wbm_paint_approach(job->scratch, job->snapshot, node, member, end, &job->paints, error);
}

static wbm_status paint_approaches(region_job *job, const wbm_ground *ground, wbm_error *error) {
    for (size_t i = 0; ground->node && i < 2 * ground->node->members.count; i++)
        WBM_TRY(paint_arm(job, ground->node, &ground->node->members.items[i / 2], (int)(i % 2), error));
    const wbm_range own = {ground->piece->patch->from, ground->piece->patch->to};
    for (int end = 0; ground->link && end < 2; end++) {
        const wbm_member *member = ground->link->members[end];
        const double mouth = wbm_range_end(ground->link->road.range, end);
        if (member && wbm_ranges_touch(member->road->alignment, own, (wbm_range){mouth, mouth}, WBM_LONGEST_APPROACH))
            WBM_TRY(paint_arm(job, ground->link->road.nodes[end], member, !end, error));
    }
    return WBM_OK;
}

static wbm_status add_batch(region_job *job, const wbm_bound_piece *ground, wbm_error *error) {
    const wbm_paint_batch *batch = NULL;
    WBM_TRY(wbm_paint_batch_create(job->paints, ground, &batch, error));
    if (!batch) return WBM_OK;
    wbm_arena_keep(job->scratch, batch);
    wbm_region_add(job->region, wbm_arena_keep(&job->region->arena, wbm_hold(batch->piece)), ground->binding.anchor);
    wbm_region_summary *summary = job->region->summary;
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->shares[i].id) WBM_APPEND(&summary->arena, &summary->shares, batch->shares[i]);
    }
    return WBM_OK;
}

static wbm_status fill(void *user, wbm_error *error) {
    region_job *job = user;
    job->scratch = wbm_arena_scratch(&job->region->arena);
    if (job->roads) list_grounds(job);
    wbm_grid_visit(&job->snapshot->decor.grid, job->region->summary->read, list_planned, job);
    wbm_sort((void *)job->planned.items, job->planned.count, sizeof *job->planned.items, compare_planned);
    for (size_t i = 0; i < job->planned.count; i++) WBM_TRY(lay_out(job, job->planned.items[i], error));
    for (size_t i = 0; i < job->grounds.count; i++) WBM_TRY(paint_approaches(job, &job->grounds.items[i], error));
    for (size_t i = 0; job->paints.count && i < job->grounds.count; i++)
        WBM_TRY(add_batch(job, job->grounds.items[i].piece, error));
    return WBM_OK;
}

static wbm_status fill_on(void *user, const wbm_region *roads, wbm_error *error) {
    region_job *job = user;
    job->roads = roads;
    const wbm_status status = wbm_arena_run_child(&job->region->summary->arena, &job->region->arena, fill, job, error);
    wbm_map_free(&job->serials, job->region->arena.allocator);
    return status;
}

wbm_status wbm_fill_decor_region(const wbm_snapshot *snapshot, wbm_region *region, wbm_error *error) {
    region_job job = {snapshot, region};
    wbm_region_slot *roads = wbm_region_slot_at(snapshot, WBM_ROAD_LAYER, region->place);
    return roads ? wbm_visit_region(snapshot, roads, fill_on, &job, error) : fill_on(&job, NULL, error);
}
