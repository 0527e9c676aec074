/* Reads one road of a snapshot: its frame and its sections at a place, and its finished pieces. */
#include "world/query/road_reads.h"

#include "network/nearest.h"
#include "world/query/ground_index.h"
#include "world/snapshot.h"

wbm_status wbm_snapshot_planned_road(const wbm_snapshot *snapshot, wbm_road road, const wbm_planned_road **planned,
                                     wbm_error *error) {
    *planned = wbm_network_road(&snapshot->network, road);
    return *planned ? WBM_OK : wbm_fail(error, WBM_ERROR_STALE, "", "the road was removed, or is of another world");
}

/* A reader that keeps needs no closing. */
static wbm_status read_at(const wbm_snapshot *snapshot, wbm_road road, double s, wbm_road_reader *reader,
                          wbm_error *error) {
    *reader = (wbm_road_reader){&snapshot->network, .keeps = true};
    WBM_TRY(wbm_snapshot_planned_road(snapshot, road, &reader->road, error));
    WBM_TRY(wbm_check_finite(s, "s", error));
    return wbm_reader_seek(reader, s) ? WBM_OK : wbm_fail_memory(error);
}

/* Moves a sample up or down onto a junction's ground, and tips it to match. False where there is none. */
static bool settle(const wbm_ground_index *index, wbm_road_sample *sample) {
    wbm_mesh_point point;
    const double height = wbm_ground_index_find(index, wbm_xz_of(sample->position), INFINITY, &point);
    if (!isfinite(height)) return false;
    const wbm_vec3 normal = point.normal;
    sample->position.y = height;
    if (normal.y < 0.5) return true;
    wbm_vec3 *forward = &sample->forward;
    *forward = wbm_unit_or(
        (wbm_vec3){forward->x, -(normal.x * forward->x + normal.z * forward->z) / normal.y, forward->z}, *forward);
    sample->right = wbm_unit_or(wbm_along(sample->right, *forward, -wbm_dot(sample->right, *forward)), sample->right);
    sample->up = wbm_cross(sample->right, *forward);
    return true;
}

wbm_status wbm_settle_sample(const wbm_snapshot *snapshot, const wbm_road_reader *reader, wbm_road_sample *sample,
                             wbm_error *error) {
    if (!reader->node || !reader->node->binding.patch_key) return WBM_OK;
    const wbm_bound_piece *piece = NULL;
    WBM_TRY(wbm_node_piece(snapshot, reader->node, &piece, error));
    const wbm_ground_index *index = wbm_ground_index_of(piece);
    if (index && !settle(index, sample)) {
        /* Off the junction's ground, it rises as the centreline does. */
        wbm_road_sample centre = wbm_reader_sample(reader, 0);
        const double aligned = centre.position.y;
        if (settle(index, &centre)) sample->position.y += centre.position.y - aligned;
    }
    wbm_drop(piece);
    return index ? WBM_OK : wbm_fail_memory(error);
}

wbm_status wbm_snapshot_road_at(const wbm_snapshot *snapshot, wbm_road road, double s, double offset,
                                wbm_road_sample *sample, wbm_error *error) {
    wbm_road_reader reader;
    WBM_TRY(read_at(snapshot, road, s, &reader, error));
    WBM_TRY(wbm_check_magnitude(offset, WBM_MAX_COORDINATE, "offset", error));
    *sample = wbm_reader_sample(&reader, offset);
    return wbm_settle_sample(snapshot, &reader, sample, error);
}

typedef struct layout_job {
    wbm_arena arena;
    const wbm_zone *zone;
    double s;
    wbm_section_place *places;
    size_t capacity, *count;
} layout_job;

static wbm_status list_layout(void *user, wbm_error *error) {
    (void)error;
    layout_job *job = user;
    *job->count = wbm_zone_layout(&job->arena, job->zone, job->s, job->places, job->capacity);
    return WBM_OK;
}

wbm_status wbm_snapshot_road_layout(const wbm_snapshot *snapshot, wbm_road road, double s, wbm_section_place *places,
                                    size_t capacity, size_t *count, wbm_error *error) {
    wbm_road_reader reader;
    WBM_TRY(read_at(snapshot, road, s, &reader, error));
    layout_job job = {{snapshot->context->allocator}, wbm_reader_zone(&reader), reader.s, places, capacity, count};
    const wbm_status status = wbm_arena_run(&job.arena, list_layout, &job, error);
    wbm_arena_free(&job.arena);
    return status;
}

typedef struct works_walk {
    const wbm_snapshot *snapshot;
    const void **held; /* The piece in hand. */
    wbm_works_visitor *visit;
    void *user;
} works_walk;

static wbm_status visit_works(const works_walk *walk, const wbm_patch_binding *binding, const wbm_incidence *incidence,
                              wbm_error *error) {
    const wbm_placed_works *placed = NULL;
    WBM_TRY(wbm_placed_works_of(walk->snapshot, binding, &placed, error));
    wbm_drop(*walk->held);
    *walk->held = placed;
    return walk->visit(walk->user, placed, incidence, error);
}

wbm_status wbm_visit_road_works(wbm_arena *arena, const wbm_snapshot *snapshot, const wbm_planned_road *road,
                                wbm_works_visitor *visit, void *user, wbm_error *error) {
    const works_walk walk = {snapshot, wbm_arena_slots(arena, 1), visit, user};
    for (size_t gap = 0; gap <= road->count; gap++) {
        const wbm_link *link = NULL;
        WBM_TRY(wbm_link_to_mesh(snapshot, road, gap, WBM_MAKE_OR_WAIT, &link, error));
        wbm_arena_keep(arena, link);
        for (size_t i = 0; i < link->count; i++) WBM_TRY(visit_works(&walk, &link->bindings[i], NULL, error));
        const wbm_road_node *node = link->road.nodes[1];
        if (gap < road->count && node->binding.patch_key)
            WBM_TRY(visit_works(&walk, &node->binding, &(wbm_incidence){node, link->members[1]}, error));
    }
    return WBM_OK;
}

wbm_status wbm_snapshot_nearest(const wbm_snapshot *snapshot, wbm_road road, wbm_position position,
                                wbm_nearest *nearest, wbm_error *error) {
    return wbm_network_nearest(&snapshot->network, road, position, nearest, error);
}
