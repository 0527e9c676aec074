/* The decor layer of a chunk: the placed models that touch it, and a batch of paint for each ground that has its home
 * there. A paint that lies on the ground of several chunks is laid out by each. */
#include "world/chunks/chunk.h"

#include "base/hash.h"
#include "network/contacts/contact.h"
#include "world/chunks/grounds.h"
#include "world/chunks/walks.h"
#include "world/decor/approaches.h"
#include "world/decor/batch.h"

typedef struct arm {
    const wbm_member *member;
    int end;
} arm;

typedef struct chunk_job {
    const wbm_snapshot *snapshot;
    wbm_chunk *chunk;
    const wbm_chunk *roads; /* The other layer. May be NULL. */
    wbm_arena *scratch;
    WBM_ARRAY(wbm_ground) grounds; /* Its own. */
    WBM_ARRAY(const wbm_planned_decor *) planned;
    WBM_ARRAY(arm) arms; /* Whose approaches are painted. */
    wbm_layout_list paints;
    wbm_map serials; /* Of the models. */
} chunk_job;

static bool is_home(const chunk_job *job, wbm_xz anchor) {
    return wbm_is_same_chunk(wbm_chunk_at(anchor), job->chunk->place);
}

static void list_grounds(chunk_job *job) {
    const wbm_chunk *roads = job->roads;
    for (size_t i = 0; i < roads->grounds.count; i++) {
        const wbm_ground *ground = &roads->grounds.items[i];
        if (!is_home(job, ground->piece->binding.anchor) || !ground->piece->mesh->index_count) continue;
        WBM_APPEND(job->scratch, &job->grounds, *ground);
        job->chunk->summary->read = wbm_area_union(job->chunk->summary->read, ground->area);
    }
}

static bool is_wanted(const chunk_job *job, const wbm_planned_decor *planned) {
    if (planned->spec->kind == WBM_DECOR_MODEL)
        return wbm_areas_touch(planned->located.area, wbm_chunk_area(job->chunk->place));
    for (size_t i = 0; i < job->grounds.count; i++) {
        if (wbm_areas_touch(planned->located.area, job->grounds.items[i].area)) return true;
    }
    return is_home(job, planned->anchor);
}

static bool list_planned(void *user, void *planned) {
    chunk_job *job = user;
    if (is_wanted(job, planned)) WBM_APPEND(job->scratch, &job->planned, planned);
    return true;
}

static int compare_planned(const void *a, const void *b) {
    return WBM_COMPARE((*(const wbm_planned_decor *const *)a)->spec->id,
                       (*(const wbm_planned_decor *const *)b)->spec->id);
}

/* Models that are alike lie in the same chunks, so each of those numbers them alike. */
static void add_model(chunk_job *job, wbm_bound_piece *piece, wbm_xz anchor) {
    while (wbm_map_get(&job->serials, piece->piece.serial)) piece->piece.serial = wbm_mix(piece->piece.serial) | 1;
    wbm_arena_require(job->scratch, wbm_map_put(&job->serials, job->scratch->allocator, piece->piece.serial, job));
    wbm_chunk_add(job->chunk, wbm_arena_keep(&job->chunk->arena, wbm_hold(piece)), anchor);
}

static wbm_status lay_out(chunk_job *job, const wbm_planned_decor *planned, wbm_error *error) {
    const wbm_decor_layout *layout = NULL;
    WBM_TRY(wbm_decor_lay_out(job->snapshot, planned->spec, &layout, error));
    wbm_arena_keep(job->scratch, layout);
    wbm_chunk_summary *summary = job->chunk->summary;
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

static wbm_status paint_arm(chunk_job *job, const wbm_road_node *node, const wbm_member *member, int end,
                            wbm_error *error) {
    for (size_t i = 0; i < job->arms.count; i++) {
        if (job->arms.items[i].member == member && job->arms.items[i].end == end) return WBM_OK;
    }
    WBM_APPEND(job->scratch, &job->arms, (arm){member, end});
    return wbm_paint_approach(job->scratch, job->snapshot, node, member, end, &job->paints, error);
}

static wbm_status paint_approaches(chunk_job *job, const wbm_ground *ground, wbm_error *error) {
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

static wbm_status add_batch(chunk_job *job, const wbm_bound_piece *ground, wbm_error *error) {
    const wbm_paint_batch *batch = NULL;
    WBM_TRY(wbm_paint_batch_create(job->paints, ground, &batch, error));
    if (!batch) return WBM_OK;
    wbm_arena_keep(job->scratch, batch);
    wbm_chunk_add(job->chunk, wbm_arena_keep(&job->chunk->arena, wbm_hold(batch->piece)), ground->binding.anchor);
    wbm_chunk_summary *summary = job->chunk->summary;
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->shares[i].id) WBM_APPEND(&summary->arena, &summary->shares, batch->shares[i]);
    }
    return WBM_OK;
}

static wbm_status fill(void *user, wbm_error *error) {
    chunk_job *job = user;
    job->scratch = wbm_arena_scratch(&job->chunk->arena);
    if (job->roads) list_grounds(job);
    wbm_grid_visit(&job->snapshot->decor.grid, job->chunk->summary->read, list_planned, job);
    wbm_sort((void *)job->planned.items, job->planned.count, sizeof *job->planned.items, compare_planned);
    for (size_t i = 0; i < job->planned.count; i++) WBM_TRY(lay_out(job, job->planned.items[i], error));
    for (size_t i = 0; i < job->grounds.count; i++) WBM_TRY(paint_approaches(job, &job->grounds.items[i], error));
    for (size_t i = 0; job->paints.count && i < job->grounds.count; i++)
        WBM_TRY(add_batch(job, job->grounds.items[i].piece, error));
    return WBM_OK;
}

static wbm_status fill_on(void *user, const wbm_chunk *roads, wbm_error *error) {
    chunk_job *job = user;
    job->roads = roads;
    const wbm_status status = wbm_arena_run_child(&job->chunk->summary->arena, &job->chunk->arena, fill, job, error);
    wbm_map_free(&job->serials, job->chunk->arena.allocator);
    return status;
}

wbm_status wbm_fill_decor_chunk(const wbm_snapshot *snapshot, wbm_chunk *chunk, wbm_error *error) {
    chunk_job job = {snapshot, chunk};
    wbm_chunk_slot *roads = wbm_chunk_slot_at(snapshot, WBM_ROAD_LAYER, chunk->place);
    return roads ? wbm_visit_chunk(snapshot, roads, fill_on, &job, error) : fill_on(&job, NULL, error);
}
