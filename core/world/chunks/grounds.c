/* Finds the ground in an area from the plan, in three stages: nodes, links, and the lengths of those links.
 *
 * The proxies in the area give ranges of roads, and those give nodes and gaps. The nodes at both ends of a gap are
 * built with their meshes, as its link needs their plans and a neighbouring chunk will soon need the rest. */
#include "world/chunks/grounds.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "network/contacts/contact.h"
#include "registry/sweeps.h"
#include "world/chunks/stages.h"
#include "world/snapshot.h"

/* What a task gets, in slots of the search's arena. */
enum { SOURCE, PIECE, SITE, SLOTS };

typedef struct road_range {
    const wbm_aligned_road *road;
    wbm_range range;
} road_range;

typedef struct gap_task {
    const wbm_planned_road *road;
    size_t gap;
    wbm_range range; /* That is wanted of it. */
} gap_task;

typedef struct length_task {
    const wbm_link *link;
    size_t length;
} length_task;

typedef struct gathering {
    wbm_ground_search *search;
    WBM_ARRAY(road_range) ranges;
    WBM_ARRAY(const wbm_planned_node *) nodes;
    WBM_ARRAY(gap_task) gaps;
    WBM_ARRAY(length_task) lengths;
    const void **slots; /* Of the stage in hand. */
} gathering;

typedef struct piece_job {
    const wbm_network *network;
    const wbm_patch_binding *binding;
    length_task length;     /* With no link for a node. */
    uint64_t node;          /* Its id. */
    const wbm_patch *patch; /* Held. May be NULL. */
    bool is_new;
} piece_job;

static wbm_status find_patch(piece_job *job, wbm_error *error) {
    const wbm_node_environment *world = &job->network->world;
    if (job->node) {
        WBM_TRY(wbm_patch_find(world->context, job->binding->patch_key, &job->patch, error));
        return job->patch
                   ? WBM_OK
                   : wbm_node_build_patch(wbm_table_get(&job->network->nodes, job->node), world, &job->patch, error);
    }
    bool was_built = false;
    WBM_TRY(wbm_corridor_patch(world->context, job->length.link->road.corridor, job->length.length, &job->patch,
                               &was_built, error));
    atomic_fetch_add_explicit(world->built, was_built, memory_order_relaxed);
    return WBM_OK;
}

static wbm_status make_piece(void *user, const void **made, wbm_error *error) {
    piece_job *job = user;
    if (!job->patch) WBM_TRY(find_patch(job, error));
    wbm_bound_piece *piece = NULL;
    WBM_TRY(wbm_piece_bind(job->network->world.context, job->binding, job->patch, NULL, &piece, error));
    piece->key = job->binding->id;
    job->is_new = true;
    *made = piece;
    return WBM_OK;
}

static wbm_status obtain_piece(piece_job *job, wbm_effort effort, const void **piece, wbm_error *error) {
    wbm_weak_map *cache = wbm_context_weak_cache(job->network->world.context, WBM_CACHE_PIECES);
    if (!cache) return wbm_fail_memory(error);
    return wbm_weak_map_obtain(cache, job->binding->id, effort, make_piece, job, piece, error);
}

static wbm_status obtain_ground(const gathering *work, piece_job *job, wbm_effort effort, const void **slots,
                                bool *is_done, wbm_error *error) {
    WBM_TRY(obtain_piece(job, effort, &slots[PIECE], error));
    const wbm_bound_piece *piece = slots[PIECE];
    const wbm_landscape *landscape = &work->search->snapshot->land.landscape;
    *is_done = piece != NULL;
    if (!piece || !landscape->terrain) return WBM_OK;
    const wbm_site *site = NULL;
    WBM_TRY(wbm_site_survey(landscape, piece->patch, piece->binding.style, &site, error));
    slots[SITE] = site;
    if (site && job->is_new) wbm_piece_charge(piece, site->bay_count * (sizeof(wbm_site_bay) + sizeof(wbm_bay)));
    return WBM_OK;
}

static wbm_status node_task(void *user, size_t index, wbm_effort effort, bool *is_done, wbm_error *error) {
    const gathering *work = user;
    const void **slots = &work->slots[SLOTS * index];
    const wbm_planned_node *planned = work->nodes.items[index];
    piece_job job = {&work->search->snapshot->network, .node = planned->id};
    const wbm_road_node *node = slots[SOURCE];
    wbm_status status = node ? WBM_OK : wbm_node_obtain(planned, &job.network->world, effort, &node, &job.patch, error);
    slots[SOURCE] = node;
    *is_done = node && !node->binding.patch_key;
    if (node && !*is_done) {
        job.binding = &node->binding;
        status = obtain_ground(work, &job, job.patch ? WBM_MAKE_OR_WAIT : effort, slots, is_done, error);
    }
    wbm_drop(job.patch);
    return status;
}

static wbm_status link_task(void *user, size_t index, wbm_effort effort, bool *is_done, wbm_error *error) {
    const gathering *work = user;
    const gap_task *task = &work->gaps.items[index];
    const wbm_link *link = NULL;
    WBM_TRY(wbm_link_to_mesh(work->search->snapshot, task->road, task->gap, effort, &link, error));
    work->slots[index] = link;
    *is_done = link != NULL;
    return WBM_OK;
}

static wbm_status patch_task(void *user, size_t index, wbm_effort effort, bool *is_done, wbm_error *error) {
    const gathering *work = user;
    const length_task task = work->lengths.items[index];
    piece_job job = {&work->search->snapshot->network, &task.link->bindings[task.length], task};
    const wbm_status status = obtain_ground(work, &job, effort, &work->slots[SLOTS * index], is_done, error);
    wbm_drop(job.patch);
    return status;
}

/* False if the search has had that key before. */
static bool is_new(wbm_ground_search *search, uint64_t key) {
    if (wbm_map_get(&search->listed, key)) return false;
    wbm_arena_require(search->arena, wbm_map_put(&search->listed, search->arena->allocator, key, search));
    return true;
}

static bool list_proxy(void *user, void *object) {
    gathering *work = user;
    const wbm_proxy *proxy = object;
    WBM_APPEND(work->search->scratch, &work->ranges,
               (road_range){proxy->road, {proxy->points[0].s, proxy->points[proxy->count - 1].s}});
    return true;
}

static int compare_ranges(const void *first, const void *second) {
    const road_range *a = first, *b = second;
    return a->road != b->road ? WBM_COMPARE(a->road->id.id, b->road->id.id) : WBM_COMPARE(a->range.from, b->range.from);
}

static void list_gap(gathering *work, const wbm_planned_road *road, size_t gap, wbm_range range) {
    WBM_APPEND(work->search->scratch, &work->gaps, (gap_task){road, gap, range});
    for (int end = 0; end < 2; end++) {
        const wbm_planned_incidence *at = wbm_gap_end(road, gap, end);
        if (at && is_new(work->search, at->node->key)) WBM_APPEND(work->search->scratch, &work->nodes, at->node);
    }
}

/* A gap counts from the start of one claim to the start of the next, so each node in the range is at the end of one. */
static void list_gaps(gathering *work, road_range wanted) {
    const wbm_planned_road *road = wbm_network_road(&work->search->snapshot->network, wanted.road->id);
    size_t gaps[2] = {0, 0};
    for (int end = 0; road->count && end < 2; end++) {
        const double s = wbm_range_end(wanted.range, end);
        gaps[end] = wbm_last_at_or_below(road->incidences, road->count, sizeof *road->incidences, s);
        /* The link of a joint starts within its claim. */
        gaps[end] += s >= (end ? road->incidences[gaps[end]].claim.from : road->incidences[gaps[end]].claim.to);
    }
    for (size_t gap = gaps[0]; gap <= gaps[1]; gap++) list_gap(work, road, gap, wanted.range);
    if (gaps[0] == 0 && gaps[1] < road->count && wbm_aligned_desc(wanted.road)->closed)
        list_gap(work, road, road->count, wanted.range);
}

static void list_plan(gathering *work, wbm_area area) {
    wbm_grid_visit(&work->search->snapshot->network.proxies, area, list_proxy, work);
    const road_range *ranges = work->ranges.items;
    wbm_sort(work->ranges.items, work->ranges.count, sizeof *ranges, compare_ranges);
    for (size_t i = 0; i < work->ranges.count;) {
        road_range whole = ranges[i++];
        for (; i < work->ranges.count && ranges[i].road == whole.road && ranges[i].range.from <= whole.range.to; i++)
            whole.range.to = ranges[i].range.to;
        list_gaps(work, whole);
    }
}

static void list_lengths(gathering *work, const wbm_link *link, wbm_range range) {
    if (!link->count) return;
    const wbm_corridor_length *lengths = link->road.corridor->lengths.items;
    /* Over the seam of a closed road, `s` starts again. */
    const bool is_sorted = lengths->from < lengths[link->count - 1].from;
    size_t first = is_sorted ? wbm_last_at_or_below(lengths, link->count, sizeof *lengths, range.from) : 0;
    while (first > 0 && lengths[first - 1].to >= range.from) first--;
    for (size_t i = first; i < link->count && (!is_sorted || lengths[i].from <= range.to); i++) {
        WBM_ASSERT(!is_sorted || i == 0 || lengths[i - 1].from <= lengths[i].from);
        if (lengths[i].from <= range.to && range.from <= lengths[i].to && is_new(work->search, link->bindings[i].id))
            WBM_APPEND(work->search->scratch, &work->lengths, (length_task){link, i});
    }
}

static wbm_status run_stage(gathering *work, size_t count, size_t slots, wbm_stage_task *task, wbm_error *error) {
    const wbm_ground_search *search = work->search;
    work->slots = wbm_arena_slots(search->arena, slots * count);
    return wbm_run_stage(search->snapshot->context->pool, search->scratch, count, task, work, error);
}

static void add_ground(wbm_ground_search *search, const void *const *slots, const wbm_link *link) {
    wbm_ground ground = {.piece = slots[PIECE], slots[SITE], slots[SOURCE], link};
    if (!ground.piece) return;
    ground.area = ground.piece->located.area;
    if (ground.site) ground.area = wbm_area_union(ground.area, ground.site->located.area);
    WBM_APPEND(search->scratch, &search->grounds, ground);
}

wbm_status wbm_find_grounds(wbm_ground_search *search, wbm_area area, wbm_error *error) {
    gathering work = {search};
    list_plan(&work, area);
    WBM_TRY(run_stage(&work, work.nodes.count, SLOTS, node_task, error));
    for (size_t i = 0; i < work.nodes.count; i++) {
        WBM_APPEND(search->scratch, &search->nodes, work.slots[SLOTS * i + SOURCE]);
        add_ground(search, &work.slots[SLOTS * i], NULL);
    }
    WBM_TRY(run_stage(&work, work.gaps.count, 1, link_task, error));
    for (size_t i = 0; i < work.gaps.count; i++) list_lengths(&work, work.slots[i], work.gaps.items[i].range);
    WBM_TRY(run_stage(&work, work.lengths.count, SLOTS, patch_task, error));
    for (size_t i = 0; i < work.lengths.count; i++)
        add_ground(search, &work.slots[SLOTS * i], work.lengths.items[i].link);
    return WBM_OK;
}

wbm_status wbm_node_piece(const wbm_snapshot *snapshot, const wbm_road_node *node, const wbm_bound_piece **piece,
                          wbm_error *error) {
    WBM_ASSERT(node->binding.patch_key);
    piece_job job = {&snapshot->network, &node->binding, .node = node->id};
    const void *found = NULL;
    const wbm_status status = obtain_piece(&job, WBM_MAKE_OR_WAIT, &found, error);
    wbm_drop(job.patch);
    *piece = found;
    if (status != WBM_OK || !job.is_new) return status;
    wbm_snapshot *own = (wbm_snapshot *)snapshot;
    const size_t turn =
        atomic_fetch_add_explicit(&own->recent_count, 1, memory_order_relaxed) % WBM_COUNT_OF(own->recent);
    wbm_drop(atomic_exchange(&own->recent[turn], wbm_hold(found)));
    if (!turn && wbm_may_sweep(snapshot->context)) wbm_registry_sweep(snapshot->context->registry);
    return WBM_OK;
}

/* Whether a node, which may be NULL, was to have ground and has come out with none. */
static wbm_status find_if_empty(const wbm_snapshot *snapshot, const wbm_road_node *node, bool *is_empty,
                                wbm_error *error) {
    if (!node || !node->binding.patch_key || atomic_load_explicit(&node->has_triangles, memory_order_relaxed))
        return WBM_OK;
    const wbm_bound_piece *piece = NULL;
    WBM_TRY(wbm_node_piece(snapshot, node, &piece, error));
    *is_empty = !piece->mesh->index_count;
    atomic_store_explicit(&((wbm_road_node *)node)->has_triangles, !*is_empty, memory_order_relaxed);
    wbm_drop(piece);
    return WBM_OK;
}

wbm_status wbm_link_to_mesh(const wbm_snapshot *snapshot, const wbm_planned_road *road, size_t gap, wbm_effort effort,
                            const wbm_link **link, wbm_error *error) {
    WBM_TRY(wbm_link_obtain(&snapshot->network, road, gap, effort, link, error));
    unsigned caps = 0;
    wbm_status status = WBM_OK;
    for (int end = 0; *link && status == WBM_OK && end < 2; end++) {
        bool is_empty = false;
        status = find_if_empty(snapshot, (*link)->road.nodes[end], &is_empty, error);
        caps |= (unsigned)is_empty << end;
    }
    if (status == WBM_OK && !caps) return WBM_OK;
    wbm_drop(*link);
    *link = NULL;
    return status == WBM_OK ? wbm_link_obtain_capped(&snapshot->network, road, gap, caps, effort, link, error) : status;
}
