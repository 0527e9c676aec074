/* Adds, changes and removes a world's roads, and lays their alignments when something asks. */
#include "world/world.h"

static wbm_status sample_land(void *user, const wbm_xz *places, size_t count, double *heights, double *floors,
                              wbm_error *error) {
    const wbm_world *world = user;
    return wbm_land_sample(world->context, &world->land, places, count, heights, floors, error);
}

static void mark(wbm_world *world, wbm_road_entry *entry) {
    wbm_drop(entry->alignment);
    entry->alignment = NULL;
    if (!entry->is_edited) world->edited.items[world->edited.count++] = entry;
    entry->is_edited = world->is_edited = true;
}

/* Marks a road and all that continue it. One with no alignment has no follower with an alignment. */
static void unlay(wbm_world *world, wbm_road_entry *root) {
    for (wbm_road_entry *entry = root;;) {
        const bool was_laid = entry->alignment != NULL;
        mark(world, entry);
        if (was_laid && entry->first_follower) {
            entry = entry->first_follower;
            continue;
        }
        while (entry != root && !entry->next_follower) entry = entry->leader;
        if (entry == root) return;
        entry = entry->next_follower;
    }
}

static void follow_land(wbm_world *world) {
    const uint64_t key = wbm_land_sampler_key(&world->land);
    if (key == world->sampler_key) return;
    world->sampler_key = key;
    for (wbm_road_entry *entry = world->first; entry; entry = entry->next) {
        if (entry->alignment && wbm_spec_follows_terrain(entry->spec)) unlay(world, entry);
    }
}

static void set_anchor(wbm_road_entry *entry, wbm_anchor anchor) {
    wbm_hold(anchor.profile);
    wbm_drop(entry->anchor.profile);
    entry->anchor = anchor;
}

/* Its leader is laid. Any thread, while the owner waits. */
static wbm_status lay_one(wbm_world *world, wbm_road_entry *entry, wbm_error *error) {
    if (entry->leader) set_anchor(entry, wbm_alignment_end(entry->leader->alignment));
    const wbm_terrain_sampler sampler = {world->sampler_key ? sample_land : NULL, world, world->sampler_key};
    wbm_alignment *alignment = NULL;
    WBM_TRY(wbm_alignment_create(entry->spec, &entry->anchor, &sampler, &alignment, error));
    entry->alignment = alignment;
    return WBM_OK;
}

static wbm_status lay(wbm_world *world, wbm_road_entry *entry, wbm_error *error) {
    follow_land(world);
    WBM_ARRAY(wbm_road_entry *) chain = {0};
    wbm_status status = WBM_OK;
    for (; entry && !entry->alignment && status == WBM_OK; entry = entry->leader) {
        if (!WBM_PUSH(world->context->allocator, &chain, entry)) status = wbm_fail_memory(error);
    }
    while (chain.count && status == WBM_OK) status = lay_one(world, chain.items[--chain.count], error);
    WBM_ARRAY_FREE(world->context->allocator, &chain);
    return status;
}

static wbm_status lay_leaderless(void *user, size_t index, wbm_error *error) {
    wbm_world *world = user;
    wbm_road_entry *entry = world->edited.items[index];
    return entry->spec && !entry->alignment && !entry->leader ? lay_one(world, entry, error) : WBM_OK;
}

wbm_status wbm_world_lay_alignments(wbm_world *world, wbm_error *error) {
    follow_land(world);
    WBM_TRY(wbm_pool_for(world->context->pool, world->edited.count, lay_leaderless, world, error));
    for (size_t i = 0; i < world->edited.count; i++) {
        wbm_road_entry *entry = world->edited.items[i];
        if (entry->spec && !entry->alignment) WBM_TRY(lay(world, entry, error));
    }
    return WBM_OK;
}

static wbm_status find_entry(const wbm_world *world, wbm_road road, const char *path, wbm_road_entry **entry,
                             wbm_error *error) {
    *entry = wbm_map_get(&world->entries, road.id);
    return *entry ? WBM_OK : wbm_fail(error, WBM_ERROR_STALE, path, "the road was removed, or is of another world");
}

static void set_leader(wbm_road_entry *entry, wbm_road_entry *leader) {
    if (entry->leader) {
        wbm_road_entry **link = &entry->leader->first_follower;
        while (*link != entry) link = &(*link)->next_follower;
        *link = entry->next_follower;
    }
    entry->leader = leader;
    entry->next_follower = leader ? leader->first_follower : NULL;
    if (leader) leader->first_follower = entry;
}

/* Finds where a description starts, if it continues a road. */
static wbm_status find_start(wbm_world *world, const wbm_road_entry *entry, wbm_road after, wbm_road_entry **leader,
                             wbm_anchor *anchor, wbm_error *error) {
    if (!after.id) return WBM_OK;
    if (entry->spec && !entry->leader && entry->spec->desc.after.id == after.id) {
        *anchor = entry->anchor;
        return WBM_OK;
    }
    WBM_TRY(find_entry(world, after, "after", leader, error));
    if ((*leader)->spec->desc.closed)
        return wbm_fail(error, WBM_ERROR_INVALID, "after", "a closed road has no end to continue");
    for (const wbm_road_entry *ahead = *leader; entry->spec && ahead; ahead = ahead->leader) {
        if (ahead == entry) return wbm_fail(error, WBM_ERROR_INVALID, "after", "the road would continue itself");
    }
    WBM_TRY(lay(world, *leader, error));
    *anchor = wbm_alignment_end((*leader)->alignment);
    return WBM_OK;
}

/* After a failure the entry is as it was. */
static wbm_status describe(wbm_world *world, wbm_road_entry *entry, const wbm_road_desc *desc, wbm_error *error) {
    wbm_road_entry *leader = NULL;
    wbm_anchor anchor = {0};
    WBM_TRY(find_start(world, entry, desc->after, &leader, &anchor, error));
    wbm_road_spec *spec = NULL;
    WBM_TRY(
        wbm_spec_create(world->context->allocator, desc, anchor.profile ? &anchor.point.position : NULL, &spec, error));
    wbm_drop(entry->spec);
    entry->spec = spec;
    set_anchor(entry, anchor);
    set_leader(entry, leader);
    return WBM_OK;
}

static void free_entry(const wbm_world *world, wbm_road_entry *entry) {
    wbm_drop(entry->spec);
    wbm_drop(entry->alignment);
    wbm_drop(entry->anchor.profile);
    wbm_free(world->context->allocator, entry);
}

wbm_status wbm_world_add_road(wbm_world *world, const wbm_road_desc *desc, wbm_road *road, wbm_error *error) {
    const wbm_allocator *allocator = world->context->allocator;
    const size_t room = world->entries.count + world->removed_count + 1 - world->edited.count;
    wbm_road_entry *entry = WBM_RESERVE(allocator, &world->edited, room) ? WBM_NEW(allocator, wbm_road_entry) : NULL;
    if (!entry) return wbm_fail_memory(error);
    entry->id.id = wbm_context_serial(world->context);
    wbm_status status = describe(world, entry, desc, error);
    if (status == WBM_OK && !wbm_map_put(&world->entries, allocator, entry->id.id, entry))
        status = wbm_fail_memory(error);
    if (status != WBM_OK) {
        set_leader(entry, NULL);
        free_entry(world, entry);
        return status;
    }
    entry->previous = world->last;
    *(world->last ? &world->last->next : &world->first) = entry;
    world->last = entry;
    mark(world, entry);
    if (road) *road = entry->id;
    return WBM_OK;
}

wbm_status wbm_world_update_road(wbm_world *world, wbm_road road, const wbm_road_desc *desc, wbm_error *error) {
    wbm_road_entry *entry = NULL;
    WBM_TRY(find_entry(world, road, "", &entry, error));
    WBM_TRY(describe(world, entry, desc, error));
    unlay(world, entry);
    return WBM_OK;
}

wbm_status wbm_world_remove_road(wbm_world *world, wbm_road road, wbm_error *error) {
    wbm_road_entry *entry = NULL;
    WBM_TRY(find_entry(world, road, "", &entry, error));
    /* Its followers stay where it ends. If it cannot be laid at all, they stay where it last ended. */
    if (entry->first_follower && lay(world, entry, NULL) == WBM_ERROR_MEMORY) return wbm_fail_memory(error);
    while (entry->first_follower) {
        if (entry->alignment) set_anchor(entry->first_follower, wbm_alignment_end(entry->alignment));
        set_leader(entry->first_follower, NULL);
    }
    set_leader(entry, NULL);
    *(entry->previous ? &entry->previous->next : &world->first) = entry->next;
    *(entry->next ? &entry->next->previous : &world->last) = entry->previous;
    wbm_map_remove(&world->entries, road.id);
    wbm_drop(entry->spec);
    entry->spec = NULL;
    set_anchor(entry, (wbm_anchor){0});
    world->removed_count++;
    mark(world, entry);
    return WBM_OK;
}

void wbm_world_forget_edits(wbm_world *world) {
    for (size_t i = 0; i < world->edited.count; i++) {
        wbm_road_entry *entry = world->edited.items[i];
        entry->is_edited = false;
        if (!entry->spec) free_entry(world, entry);
    }
    world->edited.count = world->removed_count = 0;
}

void wbm_world_free_roads(wbm_world *world) {
    wbm_world_forget_edits(world);
    for (wbm_road_entry *entry = world->first, *next = NULL; entry; entry = next) {
        next = entry->next;
        free_entry(world, entry);
    }
    wbm_map_free(&world->entries, world->context->allocator);
    WBM_ARRAY_FREE(world->context->allocator, &world->edited);
}

size_t wbm_world_roads(const wbm_world *world, wbm_road *roads, size_t capacity) {
    const wbm_road_entry *entry = world->first;
    for (size_t i = 0; entry && i < capacity; i++, entry = entry->next) roads[i] = entry->id;
    return world->entries.count;
}

wbm_status wbm_world_road_length(wbm_world *world, wbm_road road, double *length, wbm_error *error) {
    wbm_road_entry *entry = NULL;
    WBM_TRY(find_entry(world, road, "", &entry, error));
    WBM_TRY(lay(world, entry, error));
    *length = entry->alignment->path.length;
    return WBM_OK;
}

wbm_status wbm_world_road_s_of(wbm_world *world, wbm_road road, size_t point, double *s, wbm_error *error) {
    wbm_road_entry *entry = NULL;
    WBM_TRY(find_entry(world, road, "", &entry, error));
    const size_t count = entry->spec->desc.point_count;
    if (point >= count)
        return wbm_fail(error, WBM_ERROR_INVALID, "", "the road has %zu points, so no point %zu", count, point + 1);
    WBM_TRY(lay(world, entry, error));
    *s = entry->alignment->point_s[point];
    return WBM_OK;
}
