/* The last stage: lays the links of each road whose nodes have changed, and meshes those that are new.
 *
 * A road's incidences, sorted by `s`, leave gaps, and each gap is a link, whose ends are as the two nodes have set
 * them. A link with the same alignment and ends as before keeps its mesh. The others are cut into lengths, which
 * workers sweep or find in the cache. */
#include "base/assert.h"
#include "base/hash.h"
#include "network/update.h"

/* One length of a new corridor, which a worker meshes. */
typedef struct task {
    wbm_corridor_mesh *mesh;
    size_t length;
    wbm_road road;
} task;

typedef struct link_update {
    wbm_update *update;
    WBM_ARRAY(task) tasks;
} link_update;

static void destroy_corridor_mesh(void *object) {
    wbm_corridor_mesh *mesh = object;
    for (size_t i = 0; i < mesh->count; i++) wbm_drop(mesh->bindings[i].patch);
    wbm_drop(mesh->corridor);
    wbm_free(mesh->allocator, mesh);
}

static void destroy_built_road(void *object) {
    wbm_built_road *road = object;
    for (size_t i = 0; i < road->links.count; i++) wbm_drop(road->links.items[i].mesh);
    for (size_t i = 0; i < road->incidences.count; i++) wbm_drop(road->incidences.items[i].node);
    wbm_drop(atomic_load(&road->lanes));
    wbm_drop(road->aligned);
    wbm_arena_free(&road->arena);
    wbm_free(road->arena.allocator, road);
}

static int compare_incidences(const void *a, const void *b) {
    const wbm_member *first = ((const wbm_incidence *)a)->member, *second = ((const wbm_incidence *)b)->member;
    return WBM_COMPARE(first->claim.from, second->claim.from);
}

static int compare_links(const void *a, const void *b) {
    return WBM_COMPARE(((const wbm_road_link *)a)->range.from, ((const wbm_road_link *)b)->range.from);
}

static const wbm_road_link *link_from(const wbm_built_road *road, double s) {
    if (!road || !road->links.count) return NULL;
    return &road->links.items[wbm_last_at_or_below(road->links.items, road->links.count, sizeof(wbm_road_link), s)];
}

static wbm_status start_corridor(link_update *work, const wbm_corridor_desc *desc, wbm_road_link *link, wbm_road road,
                                 wbm_error *error) {
    wbm_corridor *corridor = NULL;
    WBM_TRY(wbm_corridor_create(desc, &corridor, error));
    const size_t count = corridor->lengths.count;
    wbm_corridor_mesh *mesh =
        wbm_alloc_zeroed(work->update->allocator, 1, sizeof *mesh + count * sizeof(wbm_patch_binding));
    if (!mesh) {
        wbm_drop(corridor);
        return wbm_fail_memory(error);
    }
    wbm_counted_init(&mesh->counted, destroy_corridor_mesh);
    mesh->allocator = work->update->allocator;
    mesh->corridor = corridor;
    mesh->key = wbm_corridor_key(desc);
    mesh->count = count;
    link->mesh = mesh;
    for (size_t i = 0; i < count; i++) WBM_APPEND(&work->update->arena, &work->tasks, (task){mesh, i, road});
    return WBM_OK;
}

static bool is_same_corridor(const wbm_corridor_mesh *mesh, const wbm_corridor_desc *desc) {
    const wbm_corridor_desc *old = &mesh->corridor->desc;
    return old->alignment == desc->alignment && old->ends[0].becomes == desc->ends[0].becomes &&
           old->ends[1].becomes == desc->ends[1].becomes && mesh->key == wbm_corridor_key(desc);
}

/* Adds the link between two incidences, of which either may be NULL for the road's own end. */
static wbm_status add_link(link_update *work, wbm_built_road *road, const wbm_built_road *old,
                           const wbm_incidence *before, const wbm_incidence *after, wbm_error *error) {
    if ((before && !before->member->has_arm[1]) || (after && !after->member->has_arm[0])) return WBM_OK;
    const wbm_alignment *alignment = road->aligned->alignment;
    const bool closed = alignment->spec->desc.closed;
    wbm_corridor_desc desc = {.alignment = alignment,
                              .seed = work->update->edit->settings.seed,
                              .drives_on_left = work->update->edit->settings.drive_on == WBM_SIDE_LEFT};
    desc.ends[0] = before ? before->member->ends[1] : (wbm_corridor_end){.beyond.is_free = !closed};
    desc.ends[1] =
        after ? after->member->ends[0] : (wbm_corridor_end){.s = alignment->path.length, .beyond.is_free = !closed};
    if (closed && desc.ends[1].s <= desc.ends[0].s) desc.ends[1].s += alignment->path.length;
    for (int end = 0; end < 2; end++) {
        const wbm_incidence *at = end ? after : before;
        if (!at) continue;
        const double lap = desc.ends[end].s - wbm_range_end(at->member->range, !end);
        wbm_regrade_append(&work->update->arena, &desc.regrade, &at->member->regrade, lap);
    }
    WBM_ASSERT(desc.ends[0].s < desc.ends[1].s && road->links.count <= road->incidences.count);
    wbm_road_link *link = &road->links.items[road->links.count++];
    *link = (wbm_road_link){.range = {desc.ends[0].s, desc.ends[1].s},
                            .nodes = {before ? before->node : NULL, after ? after->node : NULL}};
    const wbm_road_link *twin = link_from(old, link->range.from);
    if (!twin || !is_same_corridor(twin->mesh, &desc))
        return start_corridor(work, &desc, link, road->aligned->id, error);
    link->mesh = wbm_hold(twin->mesh);
    return WBM_OK;
}

typedef struct road_job {
    link_update *work;
    const wbm_road_work *source;
    wbm_built_road *road;
} road_job;

static wbm_status list_links(void *user, wbm_error *error) {
    const road_job *job = user;
    const wbm_road_work *source = job->source;
    wbm_built_road *road = job->road;
    const size_t count = source->incidences.count;
    road->links.items = WBM_ARENA_NEW(&road->arena, wbm_road_link, count + 1);
    wbm_incidence *incidences = road->incidences.items =
        wbm_arena_copy(&road->arena, source->incidences.items, count, sizeof *incidences);
    for (; road->incidences.count < count; road->incidences.count++) wbm_hold(incidences[road->incidences.count].node);
    wbm_sort(incidences, count, sizeof *incidences, compare_incidences);
    for (size_t i = 0; i < count; i++) {
        WBM_ASSERT(incidences[i].member->road == road->aligned);
        WBM_ASSERT(i == 0 || incidences[i - 1].member->range.to < incidences[i].member->range.from);
    }

    const bool wraps = count && wbm_aligned_desc(road->aligned)->closed;
    for (size_t i = wraps; i <= count; i++) {
        const wbm_incidence *after = i < count ? &incidences[i] : wraps ? incidences : NULL;
        WBM_TRY(add_link(job->work, road, source->old, i > 0 ? &incidences[i - 1] : NULL, after, error));
    }
    wbm_sort(road->links.items, road->links.count, sizeof(wbm_road_link), compare_links);
    return WBM_OK;
}

static wbm_status lay_links(link_update *work, const wbm_road_work *source, const void **made, wbm_error *error) {
    wbm_built_road *road = WBM_NEW(work->update->allocator, wbm_built_road);
    if (!road) return wbm_fail_memory(error);
    wbm_counted_init(&road->counted, destroy_built_road);
    *made = road;
    road->arena.allocator = work->update->allocator;
    road->aligned = wbm_hold(source->aligned);
    return wbm_arena_run_child(&work->update->arena, &road->arena, list_links, &(road_job){work, source, road}, error);
}

static wbm_status mesh_length(void *user, size_t index, wbm_error *error) {
    link_update *work = user;
    const task job = work->tasks.items[index];
    const wbm_corridor *corridor = job.mesh->corridor;
    wbm_patch_binding *binding = &job.mesh->bindings[job.length];
    bool was_built = false;
    WBM_TRY(wbm_corridor_patch(work->update->edit->context, corridor, job.length, &binding->patch, &was_built, error));
    atomic_fetch_add_explicit(&work->update->built, was_built, memory_order_relaxed);
    binding->palette = wbm_corridor_palette(corridor, job.length);
    binding->name = corridor->desc.alignment->spec->desc.name;
    binding->road = job.road;
    binding->style = wbm_alignment_style(corridor->desc.alignment, (binding->patch->from + binding->patch->to) / 2);
    binding->id = wbm_patch_binding_id(binding);
    return WBM_OK;
}

/* Tells of the bindings that `road` has and `other` lacks. */
static wbm_status tell_extra(const wbm_network_edit *edit, const wbm_built_road *road, const wbm_built_road *other,
                             int change, wbm_error *error) {
    for (size_t i = 0; road && i < road->links.count; i++) {
        const wbm_road_link *link = &road->links.items[i], *twin = link_from(other, link->range.from);
        if (twin && twin->mesh == link->mesh) continue;
        for (size_t k = 0; k < link->mesh->count; k++)
            WBM_TRY(edit->tell(edit->user, &link->mesh->bindings[k], change, error));
    }
    return WBM_OK;
}

wbm_status wbm_update_links(wbm_update *update, wbm_error *error) {
    link_update work = {.update = update};
    const void **built = wbm_update_hold(update, update->roads.count);
    for (size_t i = 0; i < update->roads.count; i++) {
        const wbm_road_work *road = update->roads.items[i];
        if (road->is_stale && road->aligned) WBM_TRY(lay_links(&work, road, &built[i], error));
    }
    WBM_TRY(wbm_update_in_parallel(update, work.tasks.count, mesh_length, &work, error));
    for (size_t i = 0; i < update->roads.count; i++) {
        const wbm_road_work *road = update->roads.items[i];
        if (!road->is_stale) continue;
        WBM_TRY(tell_extra(update->edit, road->old, built[i], -1, error));
        WBM_TRY(tell_extra(update->edit, built[i], road->old, 1, error));
        if (road->old) wbm_update_take(update, &update->network->roads, road->id.id, road->old);
        if (built[i]) wbm_update_put(update, &update->network->roads, road->id.id, built[i]);
    }
    return WBM_OK;
}

static bool holds(const wbm_alignment *alignment, wbm_range range, double s) {
    s = wbm_on_lap_of(alignment, range, s);
    return s >= range.from && s <= range.to;
}

const wbm_road_link *wbm_built_road_find(const wbm_built_road *road, double s, const wbm_incidence **incidence) {
    const wbm_alignment *alignment = road->aligned->alignment;
    s = wbm_alignment_wrap(alignment, s);
    const wbm_road_link *link = link_from(road, s);
    if (link && s < link->range.from) link = &road->links.items[road->links.count - 1];
    if (link && holds(alignment, link->range, s)) return link;
    *incidence = road->incidences.items;
    while (*incidence + 1 < road->incidences.items + road->incidences.count &&
           !holds(alignment, (*incidence)->member->range, s))
        ++*incidence;
    return NULL;
}

static wbm_station station_within(const wbm_member *member, double s) {
    const wbm_alignment *alignment = member->road->alignment;
    const wbm_regrade regrades[] = {member->regrade, member->fit};
    return wbm_regraded_station(alignment, regrades, WBM_COUNT_OF(regrades),
                                wbm_on_lap_of(alignment, member->range, s));
}

wbm_road_sample wbm_built_road_sample(const wbm_built_road *road, double s, double offset) {
    const wbm_incidence *incidence = NULL;
    const wbm_road_link *link = wbm_built_road_find(road, s, &incidence);
    s = wbm_alignment_wrap(road->aligned->alignment, s);
    if (link) return wbm_corridor_sample(link->mesh->corridor, s, offset);
    const wbm_station station = station_within(incidence->member, s);
    return wbm_station_sample(road->aligned->alignment, &station, offset);
}

wbm_station wbm_built_road_station(const wbm_built_road *road, double s) {
    const wbm_incidence *incidence = NULL;
    const wbm_road_link *link = wbm_built_road_find(road, s, &incidence);
    s = wbm_alignment_wrap(road->aligned->alignment, s);
    return link ? wbm_corridor_station(link->mesh->corridor, s) : station_within(incidence->member, s);
}
