/* Adds, changes and removes a world's roads, and solves their alignments lazily.
 *
 * A road that continues another, by `after`, is its child, and starts where its parent ends. The roads so form a
 * forest, as a description that would close a cycle is refused. An edit invalidates the road's subtree, and a road is
 * solved after its ancestors. So a road that has an alignment always has a parent with one, or no parent. */
#include "world/world.h"

#include "base/assert.h"
#include "base/hash.h"

/* The land, as one road has to clear its water. */
typedef struct land_under_road {
    const wbm_world *world;
    double deck_depth;
} land_under_road;

static wbm_status sample_land(void *user, const wbm_xz *places, size_t count, double *heights, double *floors,
                              wbm_error *error) {
    const land_under_road *land = user;
    return wbm_land_sample(&land->world->land, land->deck_depth, places, count, heights, floors, error);
}

static void mark(wbm_world *world, wbm_road_entry *entry) {
    wbm_drop(entry->alignment);
    entry->alignment = NULL;
    WBM_ASSERT(entry->is_edited || world->edited.count < world->edited.capacity);
    if (!entry->is_edited) world->edited.items[world->edited.count++] = entry;
    entry->is_edited = world->is_edited = true;
}

/* Marks a road's subtree, depth first and with no stack. Below a road that has no alignment, none has one. */
static void invalidate(wbm_world *world, wbm_road_entry *root) {
    for (wbm_road_entry *entry = root;;) {
        const bool was_solved = entry->alignment != NULL;
        mark(world, entry);
        if (was_solved && entry->first_child) {
            entry = entry->first_child;
            continue;
        }
        while (entry != root && !entry->next_sibling) entry = entry->parent;
        if (entry == root) return;
        entry = entry->next_sibling;
    }
}

static void invalidate_for_land(wbm_world *world) {
    const uint64_t key = wbm_land_sampler_key(&world->land);
    if (key == world->sampler_key) return;
    world->sampler_key = key;
    for (wbm_road_entry *entry = world->first; entry; entry = entry->next) {
        if (entry->alignment && (wbm_spec_follows_terrain(entry->spec) || entry->alignment->reads & WBM_READS_TERRAIN))
            invalidate(world, entry);
    }
}

static void set_anchor(wbm_road_entry *entry, wbm_anchor anchor) {
    wbm_hold(anchor.profile);
    wbm_drop(entry->anchor.profile);
    entry->anchor = anchor;
}

static wbm_status lay(const wbm_world *world, const wbm_road_entry *entry, const wbm_road_spec *spec,
                      const wbm_anchor *anchor, wbm_alignment **alignment, wbm_error *error) {
    land_under_road land = {world, wbm_land_deck_depth(&world->land, spec)};
    const wbm_terrain_sampler sampler = {wbm_land_sampler_key(&world->land) ? sample_land : NULL, &land,
                                         wbm_land_sampler_key_for(&world->land, land.deck_depth)};
    const wbm_surroundings surroundings = {sampler, world->stand_ins, entry->structures.items, entry->structures.count};
    return wbm_alignment_create(spec, anchor, &surroundings, alignment, error);
}

/* Any thread, while the owner waits. */
static wbm_status solve_one(wbm_world *world, wbm_road_entry *entry, wbm_error *error) {
    WBM_ASSERT(entry->spec && !entry->alignment && (!entry->parent || entry->parent->alignment));
    if (entry->parent) set_anchor(entry, wbm_alignment_end(entry->parent->alignment));
    wbm_alignment *alignment = NULL;
    WBM_TRY(lay(world, entry, entry->spec, &entry->anchor, &alignment, error));
    entry->alignment = alignment;
    return WBM_OK;
}

static wbm_status solve(wbm_world *world, wbm_road_entry *entry, wbm_error *error) {
    invalidate_for_land(world);
    WBM_ARRAY(wbm_road_entry *) chain = {0};
    wbm_status status = WBM_OK;
    for (; entry && !entry->alignment && status == WBM_OK; entry = entry->parent) {
        if (!WBM_PUSH(world->context->allocator, &chain, entry)) status = wbm_fail_memory(error);
    }
    while (chain.count && status == WBM_OK) status = solve_one(world, chain.items[--chain.count], error);
    WBM_ARRAY_FREE(world->context->allocator, &chain);
    return status;
}

static wbm_status solve_root(void *user, size_t index, wbm_error *error) {
    wbm_world *world = user;
    wbm_road_entry *entry = world->edited.items[index];
    return entry->spec && !entry->alignment && !entry->parent ? solve_one(world, entry, error) : WBM_OK;
}

wbm_status wbm_world_solve_alignments(wbm_world *world, wbm_error *error) {
    invalidate_for_land(world);
    WBM_TRY(wbm_pool_for(world->context->pool, world->edited.count, solve_root, world, error));
    for (size_t i = 0; i < world->edited.count; i++) {
        wbm_road_entry *entry = world->edited.items[i];
        if (entry->spec && !entry->alignment) WBM_TRY(solve(world, entry, error));
    }
    return WBM_OK;
}

wbm_status wbm_world_road_entry(const wbm_world *world, wbm_road road, const char *path, wbm_road_entry **entry,
                                wbm_error *error) {
    *entry = wbm_map_get(&world->entries, road.id);
    return *entry ? WBM_OK : wbm_fail(error, WBM_ERROR_STALE, path, "the road was removed, or is of another world");
}

static void set_parent(wbm_road_entry *entry, wbm_road_entry *parent) {
    if (entry->parent) {
        wbm_road_entry **link = &entry->parent->first_child;
        while (*link != entry) link = &(*link)->next_sibling;
        *link = entry->next_sibling;
    }
    entry->parent = parent;
    entry->next_sibling = parent ? parent->first_child : NULL;
    if (parent) parent->first_child = entry;
}

/* Finds where a description starts, if it continues a road. */
static wbm_status find_start(wbm_world *world, const wbm_road_entry *entry, wbm_road after, wbm_road_entry **parent,
                             wbm_anchor *anchor, wbm_error *error) {
    if (!after.id) return WBM_OK;
    if (entry->spec && !entry->parent && entry->spec->desc.after.id == after.id) {
        *anchor = entry->anchor;
        return WBM_OK;
    }
    WBM_TRY(wbm_world_road_entry(world, after, "after", parent, error));
    if ((*parent)->spec->desc.closed)
        return wbm_fail(error, WBM_ERROR_INVALID, "after", "a closed road has no end to continue");
    for (const wbm_road_entry *ancestor = *parent; entry->spec && ancestor; ancestor = ancestor->parent) {
        if (ancestor == entry) return wbm_fail(error, WBM_ERROR_INVALID, "after", "the road would continue itself");
    }
    WBM_TRY(solve(world, *parent, error));
    *anchor = wbm_alignment_end((*parent)->alignment);
    return WBM_OK;
}

/* What a selector names depends on where the profiles fall along the road, so that is laid on trial. */
static wbm_status try_spec(wbm_world *world, const wbm_road_entry *entry, const wbm_road_spec *spec,
                           const wbm_anchor *anchor, wbm_error *error) {
    const bool has_company = world->first && world->first != entry;
    if (!world->stand_ins && (spec->has_changes || spec->has_edits || has_company))
        WBM_TRY(wbm_stand_ins_create(world->context->registry, &world->stand_ins, error));
    world->reads_structures |= spec->reads & WBM_READS_STRUCTURES;
    if (!spec->has_edits) return WBM_OK;
    wbm_alignment *trial = NULL;
    WBM_TRY(lay(world, entry, spec, anchor, &trial, error));
    const wbm_status status = trial->bad_selector ? trial->bad_selector->status : WBM_OK;
    if (status != WBM_OK && error) *error = *trial->bad_selector;
    wbm_drop(trial);
    return status;
}

/* After a failure the entry is as it was. */
static wbm_status set_spec(wbm_world *world, wbm_road_entry *entry, const wbm_road_desc *desc, wbm_error *error) {
    wbm_road_entry *parent = NULL;
    wbm_anchor anchor = {0};
    WBM_TRY(find_start(world, entry, desc->after, &parent, &anchor, error));
    wbm_road_spec *spec = NULL;
    WBM_TRY(
        wbm_spec_create(world->context->allocator, desc, anchor.profile ? &anchor.point.position : NULL, &spec, error));
    const wbm_status status = try_spec(world, entry, spec, &anchor, error);
    wbm_drop(status == WBM_OK ? entry->spec : spec);
    WBM_TRY(status);
    entry->spec = spec;
    set_anchor(entry, anchor);
    set_parent(entry, parent);
    return WBM_OK;
}

static void free_entry(const wbm_world *world, wbm_road_entry *entry) {
    wbm_drop(entry->spec);
    wbm_drop(entry->alignment);
    wbm_drop(entry->anchor.profile);
    WBM_ARRAY_FREE(world->context->allocator, &entry->structures);
    wbm_free(world->context->allocator, entry);
}

/* Of its name and of how many had that before it, so that a script may gain other roads and keep it. */
static bool give_identity(wbm_world *world, wbm_road_entry *entry) {
    const uint64_t name = wbm_hash_text(0, entry->spec->desc.name);
    const uintptr_t count = (uintptr_t)wbm_map_get(&world->name_counts, name) + 1;
    entry->identity = wbm_hash_u64(name, count);
    return wbm_map_put(&world->name_counts, world->context->allocator, name, (void *)count);
}

wbm_status wbm_world_add_road(wbm_world *world, const wbm_road_desc *desc, wbm_road *road, wbm_error *error) {
    const wbm_allocator *allocator = world->context->allocator;
    const size_t room = world->entries.count + world->removed_count + 1 - world->edited.count;
    wbm_road_entry *entry = WBM_RESERVE(allocator, &world->edited, room) ? WBM_NEW(allocator, wbm_road_entry) : NULL;
    if (!entry) return wbm_fail_memory(error);
    entry->id.id = wbm_context_serial(world->context);
    wbm_status status = set_spec(world, entry, desc, error);
    if (status == WBM_OK &&
        !(give_identity(world, entry) && wbm_map_put(&world->entries, allocator, entry->id.id, entry)))
        status = wbm_fail_memory(error);
    if (status != WBM_OK) {
        set_parent(entry, NULL);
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
    WBM_TRY(wbm_world_road_entry(world, road, "", &entry, error));
    WBM_TRY(set_spec(world, entry, desc, error));
    invalidate(world, entry);
    return WBM_OK;
}

wbm_status wbm_world_remove_road(wbm_world *world, wbm_road road, wbm_error *error) {
    wbm_road_entry *entry = NULL;
    WBM_TRY(wbm_world_road_entry(world, road, "", &entry, error));
    /* Its children stay where it ends. If it cannot be solved at all, they stay where it last ended. */
    if (entry->first_child && solve(world, entry, NULL) == WBM_ERROR_MEMORY) return wbm_fail_memory(error);
    while (entry->first_child) {
        if (entry->alignment) set_anchor(entry->first_child, wbm_alignment_end(entry->alignment));
        set_parent(entry->first_child, NULL);
    }
    set_parent(entry, NULL);
    *(entry->previous ? &entry->previous->next : &world->first) = entry->next;
    *(entry->next ? &entry->next->previous : &world->last) = entry->previous;
    wbm_map_remove(&world->entries, road.id);
    wbm_decor_plan_remove_all(&world->decor, &entry->decor);
    wbm_drop(entry->spec);
    entry->spec = NULL;
    set_anchor(entry, (wbm_anchor){0});
    world->removed_count++;
    mark(world, entry);
    return WBM_OK;
}

typedef struct structure_notes {
    const wbm_allocator *allocator;
    wbm_road_entry *entry;
    bool is_whole;
} structure_notes;

static void note_structure(void *user, const wbm_structure *structure) {
    structure_notes *notes = user;
    if (structure->kind != WBM_STRUCTURE_BRIDGE && structure->kind != WBM_STRUCTURE_TUNNEL) return;
    notes->is_whole &= WBM_PUSH(notes->allocator, &notes->entry->structures, *structure);
}

wbm_status wbm_world_note_structures(wbm_world *world, const wbm_snapshot *draft, bool *has_changed, wbm_error *error) {
    for (wbm_road_entry *entry = world->reads_structures ? world->first : NULL; entry; entry = entry->next) {
        if (!entry->alignment || !(entry->alignment->reads & WBM_READS_STRUCTURES)) continue;
        structure_notes notes = {world->context->allocator, entry, true};
        entry->structures.count = 0;
        WBM_TRY(wbm_snapshot_visit_structures(draft, entry->id, note_structure, &notes, error));
        if (!notes.is_whole) return wbm_fail_memory(error);
        if (wbm_structures_hash(entry->structures.items, entry->structures.count) == entry->alignment->structures)
            continue;
        /* They move no end, so the roads that continue this one stay as they are. */
        wbm_alignment *alignment = NULL;
        WBM_TRY(lay(world, entry, entry->spec, &entry->anchor, &alignment, error));
        mark(world, entry);
        entry->alignment = alignment;
        *has_changed = true;
    }
    return WBM_OK;
}

void wbm_world_forget_edits(wbm_world *world) {
    for (size_t i = 0; i < world->edited.count; i++) {
        wbm_road_entry *entry = world->edited.items[i];
        WBM_ASSERT(entry->is_edited);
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
    wbm_map_free(&world->name_counts, world->context->allocator);
    WBM_ARRAY_FREE(world->context->allocator, &world->edited);
    wbm_drop(world->stand_ins);
}

size_t wbm_world_roads(const wbm_world *world, wbm_road *roads, size_t capacity) {
    const wbm_road_entry *entry = world->first;
    for (size_t i = 0; entry && i < capacity; i++, entry = entry->next) roads[i] = entry->id;
    return world->entries.count;
}

wbm_status wbm_world_road_length(wbm_world *world, wbm_road road, double *length, wbm_error *error) {
    wbm_road_entry *entry = NULL;
    WBM_TRY(wbm_world_road_entry(world, road, "", &entry, error));
    WBM_TRY(solve(world, entry, error));
    *length = entry->alignment->path.length;
    return WBM_OK;
}

wbm_status wbm_world_road_s_of(wbm_world *world, wbm_road road, size_t point, double *s, wbm_error *error) {
    wbm_road_entry *entry = NULL;
    WBM_TRY(wbm_world_road_entry(world, road, "", &entry, error));
    const size_t count = entry->spec->desc.point_count;
    if (point >= count)
        return wbm_fail(error, WBM_ERROR_INVALID, "", "the road has %zu points, so no point %zu", count, point + 1);
    WBM_TRY(solve(world, entry, error));
    *s = entry->alignment->point_s[point];
    return WBM_OK;
}
