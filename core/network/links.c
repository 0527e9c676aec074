/* Works out the link in a gap between two nodes. Its ends are as those have set them, and its corridor is cut into
 * lengths that are a patch each. No patch is built. */
#include "network/links.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "registry/context.h"

typedef struct link_job {
    const wbm_network *network;
    const wbm_planned_road *road;
    size_t gap;
    unsigned caps;
    wbm_link draft; /* Holds its nodes and its corridor. */
    wbm_arena arena;
} link_job;

const wbm_planned_incidence *wbm_gap_end(const wbm_planned_road *road, size_t gap, int end) {
    WBM_ASSERT(gap <= road->count);
    if (!end) return gap ? &road->incidences[gap - 1] : NULL;
    return gap < road->count                                ? &road->incidences[gap]
           : gap && wbm_aligned_desc(road->aligned)->closed ? road->incidences
                                                            : NULL;
}

static void drop_parts(const wbm_link *link) {
    wbm_drop(link->road.corridor);
    for (int end = 0; end < 2; end++) wbm_drop(link->road.nodes[end]);
}

static void destroy_link(void *object) {
    wbm_link *link = object;
    wbm_weak_map_forget(link->cache, link->key, link);
    drop_parts(link);
    wbm_free(link->allocator, link);
}

static wbm_status lay_corridor(void *user, wbm_error *error) {
    link_job *job = user;
    const wbm_member *const *members = job->draft.members;
    const wbm_alignment *alignment = job->road->aligned->alignment;
    const bool closed = alignment->spec->desc.closed;
    if ((members[0] && !members[0]->has_arm[1]) || (members[1] && !members[1]->has_arm[0])) return WBM_OK;
    if (closed && members[1] && !members[0]) return WBM_OK;
    const wbm_world_desc *settings = &job->network->world.settings;
    wbm_corridor_desc desc = {alignment, .seed = settings->seed, .drives_on_left = settings->drive_on == WBM_SIDE_LEFT};
    for (int end = 0; end < 2; end++) {
        desc.ends[end] = members[end] ? members[end]->ends[!end]
                                      : (wbm_corridor_end){end * alignment->path.length, .beyond.is_free = !closed};
        desc.ends[end].beyond.is_free |= job->caps >> end & 1;
    }
    if (closed && desc.ends[1].s <= desc.ends[0].s) desc.ends[1].s += alignment->path.length;
    for (int end = 0; end < 2; end++) {
        if (!members[end]) continue;
        const double lap = desc.ends[end].s - wbm_range_end(members[end]->range, !end);
        wbm_regrade_append(&job->arena, &desc.regrade, &members[end]->regrade, lap);
    }
    WBM_ASSERT(desc.ends[0].s < desc.ends[1].s);
    wbm_corridor *corridor = NULL;
    WBM_TRY(wbm_corridor_create(&desc, &corridor, error));
    job->draft.road.range = (wbm_range){desc.ends[0].s, desc.ends[1].s};
    job->draft.road.corridor = corridor;
    job->draft.count = corridor->lengths.count;
    return WBM_OK;
}

static wbm_status draft_link(link_job *job, wbm_error *error) {
    for (int end = 0; end < 2; end++) {
        const wbm_planned_incidence *at = wbm_gap_end(job->road, job->gap, end);
        const wbm_road_node **node = &job->draft.road.nodes[end];
        if (at) WBM_TRY(wbm_node_obtain(at->node, &job->network->world, WBM_MAKE_OR_WAIT, node, NULL, error));
        if (at) job->draft.members[end] = &(*node)->members.items[at->member];
    }
    const wbm_status status = wbm_arena_run(&job->arena, lay_corridor, job, error);
    wbm_arena_free(&job->arena);
    return status;
}

static wbm_patch_binding bind_length(const wbm_aligned_road *road, const wbm_corridor *corridor, size_t index) {
    const wbm_corridor_length *length = &corridor->lengths.items[index];
    const double middle = (length->from + length->to) / 2;
    wbm_patch_binding binding = {.patch_key = wbm_corridor_patch_key(corridor, index),
                                 .identity = road->identity,
                                 .anchor = wbm_xz_of(wbm_path_at(&road->alignment->path, middle).position),
                                 .palette = wbm_corridor_palette(corridor, index),
                                 .name = wbm_aligned_desc(road)->name,
                                 .road = road->id,
                                 .style = wbm_alignment_style(road->alignment, middle)};
    binding.id = wbm_patch_binding_id(&binding);
    return binding;
}

static wbm_status make_link(void *user, const void **made, wbm_error *error) {
    link_job *job = user;
    const wbm_status status = draft_link(job, error);
    wbm_link *link = status == WBM_OK
                         ? wbm_alloc(job->draft.allocator, 1, sizeof *link + job->draft.count * sizeof *link->bindings)
                         : NULL;
    if (!link) {
        drop_parts(&job->draft);
        return status == WBM_OK ? wbm_fail_memory(error) : status;
    }
    *link = job->draft;
    wbm_counted_init(&link->counted, destroy_link);
    link->bindings = (wbm_patch_binding *)(link + 1);
    for (size_t i = 0; i < link->count; i++)
        link->bindings[i] = bind_length(job->road->aligned, link->road.corridor, i);
    *made = link;
    return WBM_OK;
}

wbm_status wbm_link_obtain(const wbm_network *network, const wbm_planned_road *road, size_t gap, wbm_effort effort,
                           const wbm_link **link, wbm_error *error) {
    *link = wbm_hold(atomic_load_explicit(&road->links[gap], memory_order_acquire));
    return *link ? WBM_OK : wbm_link_obtain_capped(network, road, gap, 0, effort, link, error);
}

wbm_status wbm_link_obtain_capped(const wbm_network *network, const wbm_planned_road *road, size_t gap, unsigned caps,
                                  wbm_effort effort, const wbm_link **link, wbm_error *error) {
    wbm_weak_map *cache = wbm_context_weak_cache(network->world.context, WBM_CACHE_LINKS);
    if (!cache) return wbm_fail_memory(error);
    uint64_t key = wbm_hash_u64(road->aligned->serial, caps);
    for (int end = 0; end < 2; end++) {
        const wbm_planned_incidence *at = wbm_gap_end(road, gap, end);
        key = wbm_hash_u64(key, at ? at->node->key + at->member : 0);
    }
    link_job job = {network,          road, gap, caps, {.allocator = road->allocator, .cache = cache, .key = key},
                    {road->allocator}};
    const void *found = NULL;
    const wbm_status status = wbm_weak_map_obtain(cache, key, effort, make_link, &job, &found, error);
    *link = found;
    return status;
}

const wbm_road_node *wbm_network_node(const wbm_network *network, const wbm_planned_node *node) {
    _Atomic(void *) *slot = &((wbm_planned_node *)node)->kept;
    const wbm_road_node *found = atomic_load_explicit(slot, memory_order_acquire);
    if (found || wbm_node_obtain(node, &network->world, WBM_MAKE_OR_WAIT, &found, NULL, NULL) != WBM_OK) return found;
    return wbm_publish(slot, (void *)found);
}

const wbm_link *wbm_network_link(const wbm_network *network, const wbm_planned_road *road, size_t gap) {
    const wbm_link *found = atomic_load_explicit(&road->links[gap], memory_order_acquire);
    if (found) return found;
    for (int end = 0; end < 2; end++) {
        const wbm_planned_incidence *at = wbm_gap_end(road, gap, end);
        if (at && !wbm_network_node(network, at->node)) return NULL;
    }
    if (wbm_link_obtain(network, road, gap, WBM_MAKE_OR_WAIT, &found, NULL) != WBM_OK) return NULL;
    return wbm_publish(&road->links[gap], (void *)found);
}
