/* Reads one road of a snapshot: its frame at a place, and its props. */
#include "network/nearest.h"
#include "world/query/ground_index.h"
#include "world/snapshot.h"

wbm_status wbm_snapshot_built_road(const wbm_snapshot *snapshot, wbm_road road, const wbm_built_road **built,
                                   wbm_error *error) {
    *built = wbm_table_get(&snapshot->network.roads, road.id);
    return *built ? WBM_OK : wbm_fail(error, WBM_ERROR_STALE, "", "the road was removed, or is of another world");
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

wbm_status wbm_snapshot_road_at(const wbm_snapshot *snapshot, wbm_road road, double s, double offset,
                                wbm_road_sample *sample, wbm_error *error) {
    const wbm_built_road *built = NULL;
    WBM_TRY(wbm_snapshot_built_road(snapshot, road, &built, error));
    WBM_TRY(wbm_check_finite(s, "s", error));
    WBM_TRY(wbm_check_magnitude(offset, WBM_MAX_COORDINATE, "offset", error));
    *sample = wbm_built_road_sample(built, s, offset);
    const wbm_incidence *incidence = NULL;
    if (!built->incidences.count || wbm_built_road_find(built, s, &incidence)) return WBM_OK;
    const wbm_bound_piece *piece = wbm_snapshot_bound_piece(snapshot, incidence->node->binding.id);
    if (!piece) return WBM_OK;
    const wbm_ground_index *index = wbm_ground_index_of(piece);
    if (!index) return wbm_fail_memory(error);
    if (settle(index, sample)) return WBM_OK;
    /* Off the junction's ground, it rises as the centreline does. */
    wbm_road_sample centre = wbm_built_road_sample(built, s, 0);
    const double aligned = centre.position.y;
    if (settle(index, &centre)) sample->position.y += centre.position.y - aligned;
    return WBM_OK;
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
    const wbm_built_road *built = NULL;
    WBM_TRY(wbm_snapshot_built_road(snapshot, road, &built, error));
    WBM_TRY(wbm_check_finite(s, "s", error));
    const wbm_alignment *alignment = built->aligned->alignment;
    s = wbm_alignment_wrap(alignment, s);
    const wbm_incidence *incidence = NULL;
    const wbm_road_link *link = wbm_built_road_find(built, s, &incidence);
    const wbm_zone *zone =
        link ? &wbm_corridor_zone_at(link->mesh->corridor, s)->zone : wbm_zone_at(&alignment->zones, s);
    layout_job job = {{snapshot->context->allocator}, zone, s, places, capacity, count};
    const wbm_status status = wbm_arena_run(&job.arena, list_layout, &job, error);
    wbm_arena_free(&job.arena);
    return status;
}

/* A prop, and its place among those of equal `s`. */
typedef struct listed {
    const wbm_prop *prop;
    size_t order;
} listed;

typedef struct listing {
    const wbm_snapshot *snapshot;
    const wbm_built_road *road;
    wbm_arena arena;
    WBM_ARRAY(listed) props;
} listing;

/* Of a junction's members, the one that a prop stands beside at its own `s`. */
static const wbm_member *member_beside(const wbm_road_node *node, const wbm_prop *prop) {
    const wbm_member *best = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < node->members.count; i++) {
        const wbm_member *member = &node->members.items[i];
        const wbm_alignment *alignment = member->road->alignment;
        const double s = wbm_on_lap_of(alignment, member->range, prop->s);
        const double outside = wbm_max(0, wbm_max(member->range.from - s, s - member->range.to));
        const wbm_path_point point = wbm_path_at(&alignment->path, wbm_alignment_wrap(alignment, s));
        const wbm_xz away = wbm_xz_of(wbm_sub(prop->transform.position, point.position));
        const double misfit = outside + fabs(wbm_xz_dot(away, point.direction)) + 0.1 * wbm_xz_length(away);
        if (misfit >= least) continue;
        least = misfit;
        best = member;
    }
    return best;
}

static void list_piece(listing *work, uint64_t binding, const wbm_incidence *incidence) {
    const wbm_bound_piece *piece = wbm_snapshot_bound_piece(work->snapshot, binding);
    for (size_t i = 0; piece && i < piece->prop_count; i++) {
        if (incidence && member_beside(incidence->node, &piece->props[i]) != incidence->member) continue;
        WBM_APPEND(&work->arena, &work->props, (listed){&piece->props[i], work->props.count});
    }
}

static wbm_status list_props(void *user, wbm_error *error) {
    (void)error;
    listing *work = user;
    const wbm_built_road *road = work->road;
    for (size_t i = 0; i < road->links.count; i++) {
        const wbm_corridor_mesh *bound = road->links.items[i].mesh;
        for (size_t k = 0; k < bound->count; k++) list_piece(work, bound->bindings[k].id, NULL);
    }
    for (size_t i = 0; i < road->incidences.count; i++)
        list_piece(work, road->incidences.items[i].node->binding.id, &road->incidences.items[i]);
    return WBM_OK;
}

static int compare_props(const void *a, const void *b) {
    const listed *first = a, *second = b;
    return first->prop->s != second->prop->s ? WBM_COMPARE(first->prop->s, second->prop->s)
                                             : WBM_COMPARE(first->order, second->order);
}

wbm_status wbm_snapshot_visit_props(const wbm_snapshot *snapshot, wbm_road road,
                                    void (*visit)(void *user, const wbm_prop *prop), void *user, wbm_error *error) {
    listing work = {.snapshot = snapshot, .arena.allocator = snapshot->context->allocator};
    WBM_TRY(wbm_snapshot_built_road(snapshot, road, &work.road, error));
    const wbm_status status = wbm_arena_run(&work.arena, list_props, &work, error);
    if (status == WBM_OK) {
        wbm_sort(work.props.items, work.props.count, sizeof(listed), compare_props);
        for (size_t i = 0; i < work.props.count; i++) visit(user, work.props.items[i].prop);
    }
    wbm_arena_free(&work.arena);
    return status;
}

wbm_status wbm_snapshot_nearest(const wbm_snapshot *snapshot, wbm_road road, wbm_position position,
                                wbm_nearest *nearest, wbm_error *error) {
    return wbm_network_nearest(&snapshot->network, road, position, nearest, error);
}
