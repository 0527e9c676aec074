/* Adds, changes and removes a world's roads. Each is checked at once, and linked to those that it depends on: the one
 * that it continues, and those that a ramp leaves and joins. road_solving.c lays them later. */
#include "world/road_solving.h"

#include "base/assert.h"
#include "base/hash.h"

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

static void set_terminal(wbm_world *world, wbm_road_entry *ramp, int end, wbm_road_entry *road) {
    wbm_terminal_link *own = &ramp->terminals[end];
    if (own->road) {
        wbm_terminal_link **link = &own->road->first_terminal;
        while (*link != own) link = &(*link)->next;
        *link = own->next;
        own->road->terminal_count--;
        wbm_world_mark_road(world, own->road);
    }
    *own = (wbm_terminal_link){ramp, road, road ? road->first_terminal : NULL};
    if (!road) return;
    road->first_terminal = own;
    road->terminal_count++;
    wbm_world_mark_road(world, road);
}

/* The roads that a description depends on, and what it takes from them. */
typedef struct dependencies {
    wbm_road_entry *parent, *roads[2];
    wbm_road_basis basis;
} dependencies;

static void set_dependencies(wbm_world *world, wbm_road_entry *entry, const dependencies *found) {
    wbm_road_basis_assign(&entry->basis, &found->basis);
    set_parent(entry, found->parent);
    for (int end = 0; end < 2; end++) set_terminal(world, entry, end, found->roads[end]);
}

/* Finds where a description starts, if it continues a road. */
static wbm_status find_start(wbm_world *world, wbm_road_entry *entry, wbm_road after, dependencies *found,
                             wbm_error *error) {
    if (!after.id) return WBM_OK;
    if (entry->spec && !entry->parent && entry->spec->desc.after.id == after.id) {
        found->basis.anchor = entry->basis.anchor;
        return WBM_OK;
    }
    WBM_TRY(wbm_world_road_entry(world, after, "after", &found->parent, error));
    if (found->parent->spec->desc.closed)
        return wbm_fail(error, WBM_ERROR_INVALID, "after", "a closed road has no end to continue");
    if (found->parent != entry->parent && wbm_road_depends_on(world, found->parent, entry))
        return wbm_fail(error, WBM_ERROR_INVALID, "after", "the road would continue itself");
    WBM_TRY(wbm_world_solve_road(world, found->parent, error));
    found->basis.anchor = wbm_alignment_end(found->parent->own);
    return WBM_OK;
}

/* Finds the road that a description leaves (0) or joins (1), if it is a ramp's. */
static wbm_status find_terminal(wbm_world *world, wbm_road_entry *entry, const wbm_road_desc *desc, int end,
                                dependencies *found, wbm_error *error) {
    const wbm_road id = wbm_terminal_of(desc, end)->road;
    if (!id.id) return WBM_OK;
    if (entry->spec && !entry->terminals[end].road && wbm_terminal_of(&entry->spec->desc, end)->road.id == id.id) {
        found->basis.roads[end] = entry->basis.roads[end];
        return WBM_OK;
    }
    WBM_TRY(wbm_world_road_entry(world, id, "road", &found->roads[end], error));
    wbm_road_entry *road = found->roads[end];
    const size_t others =
        road->terminal_count - (entry->terminals[0].road == road) - (entry->terminals[1].road == road);
    if (others + (end && found->roads[0] == road) >= WBM_MAX_ROAD_RAMPS)
        return wbm_fail(error, WBM_ERROR_LIMIT, "road", "is at the limit of %d exits and entries", WBM_MAX_ROAD_RAMPS);
    if (wbm_road_depends_on(world, road, entry))
        return wbm_fail(error, WBM_ERROR_INVALID, "road",
                        "is this ramp, or follows it, so each would wait for the other");
    WBM_TRY(wbm_world_solve_road(world, road, error));
    found->basis.roads[end] = road->own;
    return WBM_OK;
}

/* What a selector names depends on where the profiles fall along the road, and whether a ramp fits on the road that it
 * meets. So those are laid on trial. */
static wbm_status try_spec(wbm_world *world, const wbm_road_entry *entry, const wbm_road_spec *spec,
                           const wbm_road_basis *basis, wbm_error *error) {
    const bool has_company = world->first && world->first != entry, is_ramp = wbm_is_ramp(&spec->desc);
    if (!world->stand_ins && (spec->has_changes || spec->has_edits || has_company))
        WBM_TRY(wbm_stand_ins_create(world->context->registry, &world->stand_ins, error));
    world->reads_structures |= spec->reads & WBM_READS_STRUCTURES;
    for (size_t i = 0; i < spec->desc.point_count; i++)
        world->longest_shift = wbm_max(world->longest_shift, wbm_xz_length(spec->desc.points[i].terrain_shift));
    for (int end = 0; end < 2; end++) {
        const wbm_section *section = wbm_terminal_of(&spec->desc, end)->section;
        world->reads_structures |= section && section->data->reads & WBM_READS_STRUCTURES;
    }
    if (!spec->has_edits && !is_ramp) return WBM_OK;
    wbm_alignment *trial = NULL;
    wbm_error misfit;
    wbm_status status = wbm_world_lay_road(world, entry, spec, basis, &trial, &misfit, error);
    const wbm_error *fault = misfit.status ? &misfit : trial ? trial->bad_selector : NULL;
    if (fault) status = fault->status;
    if (fault && error) *error = *fault;
    wbm_drop(trial);
    return status;
}

/* After a failure the entry is as it was. */
static wbm_status set_spec(wbm_world *world, wbm_road_entry *entry, const wbm_road_desc *desc, wbm_error *error) {
    dependencies found = {0};
    WBM_TRY(find_start(world, entry, desc->after, &found, error));
    for (int end = 0; end < 2; end++) {
        const wbm_status status = find_terminal(world, entry, desc, end, &found, error);
        WBM_TRY(wbm_within(status, error, wbm_terminal_key(end), WBM_NO_INDEX));
    }
    const wbm_anchor *anchor = &found.basis.anchor;
    wbm_road_spec *spec = NULL;
    WBM_TRY(wbm_spec_create(world->context->allocator, desc, anchor->profile ? &anchor->point.position : NULL, &spec,
                            error));
    wbm_status status = try_spec(world, entry, spec, &found.basis, error);
    if (status == WBM_OK) status = wbm_decor_plan_recount(&world->decor, entry->decor, spec->rough_length, error);
    wbm_drop(status == WBM_OK ? entry->spec : spec);
    WBM_TRY(status);
    entry->spec = spec;
    set_dependencies(world, entry, &found);
    return WBM_OK;
}

static void free_entry(const wbm_world *world, wbm_road_entry *entry) {
    wbm_drop(entry->spec);
    wbm_drop(entry->alignment);
    wbm_drop(entry->own);
    wbm_road_basis_assign(&entry->basis, &(wbm_road_basis){0});
    WBM_ARRAY_FREE(world->context->allocator, &entry->structures);
    wbm_free(world->context->allocator, entry);
}

/* Of its name and of how many had that before it, so that a script may gain other roads and keep it. */
static bool give_identity(wbm_world *world, wbm_road_entry *entry) {
    const uint64_t name = wbm_hash_text(0, entry->spec->desc.name);
    uint64_t *count = wbm_map_get(&world->name_counts, name);
    if (!count) {
        count = WBM_NEW(world->context->allocator, uint64_t);
        if (!count || !wbm_map_put(&world->name_counts, world->context->allocator, name, count)) {
            wbm_free(world->context->allocator, count);
            return false;
        }
    }
    entry->identity = wbm_hash_u64(name, ++*count);
    return true;
}

/* NULL for lack of memory. */
static wbm_road_entry *new_entry(wbm_world *world, uint64_t id) {
    const wbm_allocator *allocator = world->context->allocator;
    const size_t room = world->entries.count + world->removed_count + 1 - world->edited.count;
    wbm_road_entry *entry = WBM_RESERVE(allocator, &world->edited, room) ? WBM_NEW(allocator, wbm_road_entry) : NULL;
    if (entry) entry->id.id = id;
    return entry;
}

/* With NULL it goes first. */
static void list_after(wbm_world *world, wbm_road_entry *entry, wbm_road_entry *previous) {
    wbm_road_entry **link = previous ? &previous->next : &world->first;
    entry->previous = previous;
    entry->next = *link;
    *link = entry;
    *(entry->next ? &entry->next->previous : &world->last) = entry;
}

/* A road as it was before an edit. Other roads are named by their ids, or by 0 for none. */
typedef struct road_state {
    wbm_counted counted;
    const wbm_allocator *allocator;
    const wbm_road_spec *spec; /* Held, as is what the basis has. */
    wbm_road_basis basis;
    uint64_t identity, previous, parent, terminals[2];
    /* The entry of a removed road is not freed while the world still has the snapshot with this serial. */
    wbm_road_entry *entry;
    uint64_t snapshot;
} road_state;

static void destroy_state(void *object) {
    road_state *state = object;
    wbm_drop(state->spec);
    wbm_road_basis_assign(&state->basis, &(wbm_road_basis){0});
    wbm_free(state->allocator, state);
}

static uint64_t id_of(const wbm_road_entry *entry) { return entry ? entry->id.id : 0; }

static wbm_road_entry *entry_of(const wbm_world *world, uint64_t id) {
    return id ? wbm_map_get(&world->entries, id) : NULL;
}

/* Lists a removed road again, with no spec yet. NULL for lack of memory. */
static wbm_road_entry *bring_back(wbm_world *world, uint64_t id, const road_state *state) {
    const bool is_kept = state->snapshot == world->snapshot->serial;
    wbm_road_entry *entry = is_kept ? state->entry : new_entry(world, id);
    if (!entry || !wbm_map_put(&world->entries, world->context->allocator, id, entry)) {
        if (!is_kept) wbm_free(world->context->allocator, entry);
        return NULL;
    }
    world->removed_count -= is_kept;
    entry->identity = state->identity;
    list_after(world, entry, entry_of(world, state->previous));
    return entry;
}

static wbm_status undo_change(wbm_world *world, uint64_t id, const void *old, wbm_error *error) {
    const road_state *state = old;
    wbm_road_entry *entry = entry_of(world, id);
    if (!entry) entry = bring_back(world, id, state);
    if (!entry) return wbm_fail_memory(error);
    WBM_TRY(wbm_decor_plan_recount(&world->decor, entry->decor, state->spec->rough_length, error));
    wbm_drop(entry->spec);
    entry->spec = wbm_hold(state->spec);
    set_dependencies(world, entry,
                     &(dependencies){entry_of(world, state->parent),
                                     {entry_of(world, state->terminals[0]), entry_of(world, state->terminals[1])},
                                     state->basis});
    wbm_world_invalidate_road(world, entry);
    return WBM_OK;
}

/* The road is the newest of its name, and gives back its number among those. */
static wbm_status undo_addition(wbm_world *world, uint64_t id, const void *old, wbm_error *error) {
    (void)old;
    const wbm_road_entry *entry = entry_of(world, id);
    if (!entry) return WBM_OK;
    uint64_t *count = wbm_map_get(&world->name_counts, wbm_hash_text(0, entry->spec->desc.name));
    WBM_TRY(wbm_world_remove_road(world, entry->id, error));
    --*count;
    return WBM_OK;
}

static wbm_status note_state(wbm_world *world, wbm_road_entry *entry, wbm_error *error) {
    if (!world->undo.savepoints) return WBM_OK;
    road_state *state = WBM_NEW(world->context->allocator, road_state);
    if (!state) return wbm_fail_memory(error);
    *state = (road_state){.allocator = world->context->allocator,
                          .spec = wbm_hold(entry->spec),
                          .identity = entry->identity,
                          .previous = id_of(entry->previous),
                          .parent = id_of(entry->parent),
                          .terminals = {id_of(entry->terminals[0].road), id_of(entry->terminals[1].road)},
                          .entry = entry,
                          .snapshot = world->snapshot->serial};
    wbm_counted_init(&state->counted, destroy_state);
    wbm_road_basis_assign(&state->basis, &entry->basis);
    const wbm_status status = wbm_world_note_undo(world, undo_change, entry->id.id, state, error);
    wbm_drop(state);
    return status;
}

/* The road comes last, so that it is back before all that hangs on it. */
static wbm_status note_removal(wbm_world *world, wbm_road_entry *entry, wbm_error *error) {
    for (wbm_road_entry *child = entry->first_child; child; child = child->next_sibling)
        WBM_TRY(note_state(world, child, error));
    for (const wbm_terminal_link *link = entry->first_terminal; link; link = link->next)
        WBM_TRY(note_state(world, link->ramp, error));
    WBM_TRY(wbm_world_note_decor_undo(world, entry->decor, error));
    return note_state(world, entry, error);
}

wbm_status wbm_world_add_road(wbm_world *world, const wbm_road_desc *desc, wbm_road *road, wbm_error *error) {
    const uint64_t id = wbm_context_serial(world->context);
    WBM_TRY(wbm_world_note_undo(world, undo_addition, id, NULL, error));
    wbm_road_entry *entry = new_entry(world, id);
    if (!entry) return wbm_fail_memory(error);
    wbm_status status = set_spec(world, entry, desc, error);
    if (status == WBM_OK &&
        !(give_identity(world, entry) && wbm_map_put(&world->entries, world->context->allocator, id, entry)))
        status = wbm_fail_memory(error);
    if (status != WBM_OK) {
        set_dependencies(world, entry, &(dependencies){0});
        free_entry(world, entry);
        return status;
    }
    list_after(world, entry, world->last);
    wbm_world_mark_road(world, entry);
    if (road) *road = entry->id;
    return WBM_OK;
}

wbm_status wbm_world_update_road(wbm_world *world, wbm_road road, const wbm_road_desc *desc, wbm_error *error) {
    wbm_road_entry *entry = NULL;
    WBM_TRY(wbm_world_road_entry(world, road, "", &entry, error));
    WBM_TRY(note_state(world, entry, error));
    WBM_TRY(set_spec(world, entry, desc, error));
    wbm_world_invalidate_road(world, entry);
    return WBM_OK;
}

static void release_dependents(wbm_world *world, wbm_road_entry *entry) {
    for (wbm_road_entry *child; (child = entry->first_child);) {
        wbm_road_basis basis = child->basis;
        if (entry->own) basis.anchor = wbm_alignment_end(entry->own);
        wbm_road_basis_assign(&child->basis, &basis);
        set_parent(child, NULL);
    }
    for (const wbm_terminal_link *link; (link = entry->first_terminal);) {
        const int end = (int)(link - link->ramp->terminals);
        wbm_road_basis basis = link->ramp->basis;
        if (entry->own) basis.roads[end] = entry->own;
        wbm_road_basis_assign(&link->ramp->basis, &basis);
        set_terminal(world, link->ramp, end, NULL);
    }
}

wbm_status wbm_world_remove_road(wbm_world *world, wbm_road road, wbm_error *error) {
    wbm_road_entry *entry = NULL;
    WBM_TRY(wbm_world_road_entry(world, road, "", &entry, error));
    /* What depends on it stays where it is. If it cannot be solved at all, that is where it last was. */
    if ((entry->first_child || entry->first_terminal) && wbm_world_solve_road(world, entry, NULL) == WBM_ERROR_MEMORY)
        return wbm_fail_memory(error);
    WBM_TRY(note_removal(world, entry, error));
    release_dependents(world, entry);
    set_dependencies(world, entry, &(dependencies){0});
    *(entry->previous ? &entry->previous->next : &world->first) = entry->next;
    *(entry->next ? &entry->next->previous : &world->last) = entry->previous;
    wbm_map_remove(&world->entries, road.id);
    wbm_decor_plan_remove_all(&world->decor, &entry->decor);
    wbm_drop(entry->spec);
    entry->spec = NULL;
    world->removed_count++;
    wbm_world_invalidate_road(world, entry);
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
    for (size_t i = 0; i < world->name_counts.capacity; i++)
        wbm_free(world->context->allocator, world->name_counts.entries[i].value);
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
    WBM_TRY(wbm_world_solve_road(world, entry, error));
    *length = entry->own->path.length;
    return WBM_OK;
}

static wbm_status convert(wbm_world *world, wbm_road road, double (*read)(const wbm_alignment *, double), double given,
                          double *found, wbm_error *error) {
    wbm_road_entry *entry = NULL;
    WBM_TRY(wbm_world_road_entry(world, road, "", &entry, error));
    WBM_TRY(wbm_world_solve_road(world, entry, error));
    *found = read(entry->own, given);
    return WBM_OK;
}

wbm_status wbm_world_road_s_at(wbm_world *world, wbm_road road, double distance, double *s, wbm_error *error) {
    WBM_TRY(wbm_check_finite(distance, "distance", error));
    return convert(world, road, wbm_alignment_s_at, distance, s, error);
}

wbm_status wbm_world_road_distance_at(wbm_world *world, wbm_road road, double s, double *distance, wbm_error *error) {
    WBM_TRY(wbm_check_finite(s, "s", error));
    return convert(world, road, wbm_alignment_distance_at, s, distance, error);
}

wbm_status wbm_world_road_s_of(wbm_world *world, wbm_road road, size_t point, double *s, wbm_error *error) {
    wbm_road_entry *entry = NULL;
    WBM_TRY(wbm_world_road_entry(world, road, "", &entry, error));
    const size_t count = entry->spec->desc.point_count;
    if (point >= count)
        return wbm_fail(error, WBM_ERROR_INVALID, "", "the road has %zu points, so no point %zu", count, point + 1);
    WBM_TRY(wbm_world_solve_road(world, entry, error));
    *s = entry->own->point_s[entry->own->spec->lead_in + point];
    return WBM_OK;
}
