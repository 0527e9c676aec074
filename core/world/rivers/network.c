/* Lays all of a world's rivers, and keeps what an edit has not reached.
 *
 * A river takes its level from those that it joins, so they are laid first: the one that it starts in, and the one that
 * it ends in. That is a topological sort, by a depth-first search which starts from an order of their content and
 * passes over any cycle. So the order of adding never matters. The new channels then take the place of the old ones,
 * among the landforms and among the waters. */
#include "base/error.h"
#include "world/rivers/stages.h"
#include "world/snapshot.h"

typedef struct entry {
    const wbm_river_spec *spec;
    const wbm_laid_river *old, *laid; /* The first may be NULL. */
    const wbm_river_course *course;
    size_t next; /* The search has tried those before it. */
    bool is_entered;
} entry;

typedef struct laying {
    wbm_arena arena;
    const wbm_land_plan *plan;
    const wbm_river_set *old;
    wbm_river_set *set;
    entry *entries;
    size_t count;
    wbm_channel_index others; /* Of the river that is being laid. */
    wbm_channel_index edited; /* Copies of the plan's. */
    WBM_ARRAY(wbm_area) changed;
} laying;

/* Rivers that are drawn come before those that find their way, and then the wider at its mouth. */
static int by_rank(const void *first, const void *second) {
    const wbm_river_spec *a = ((const entry *)first)->spec, *b = ((const entry *)second)->spec;
    const double widths[2] = {a->points[a->point_count - 1].width, b->points[b->point_count - 1].width};
    if ((a->length > 0) != (b->length > 0)) return WBM_COMPARE(a->length, b->length);
    if (widths[0] != widths[1]) return WBM_COMPARE(widths[1], widths[0]);
    if (a->length != b->length) return WBM_COMPARE(b->length, a->length);
    return a->hash != b->hash ? WBM_COMPARE(a->hash, b->hash) : WBM_COMPARE(a->id, b->id);
}

static void list_entries(laying *work) {
    const wbm_table *specs = &work->plan->rivers.specs;
    work->entries = WBM_ARENA_NEW(&work->arena, entry, specs->count);
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *found; (found = wbm_table_next(specs, &cursor));) {
        entry *river = &work->entries[work->count++];
        river->spec = found->object;
        for (size_t i = 0; i < work->old->count; i++) {
            if (work->old->rivers[i]->course->spec->id == found->key) river->old = work->old->rivers[i];
        }
    }
    wbm_sort(work->entries, work->count, sizeof *work->entries, by_rank);
}

static bool has_changed(const laying *work, wbm_area area) {
    return work->plan->rivers.has_changes && area.x0 <= area.x1 && wbm_areas_touch(work->plan->rivers.changes, area);
}

static bool is_course_stale(const laying *work, const entry *river) {
    return !river->old || river->old->course->spec != river->spec || work->old->terrain != work->set->terrain ||
           has_changed(work, river->old->course->read);
}

/* The banks of a river reach further than the ground that it reads. */
static bool is_profile_stale(const laying *work, const entry *river) {
    if (!river->old || river->old->course != river->course) return true;
    for (size_t i = 0; has_changed(work, river->old->area) && i < river->old->channel_count; i++) {
        if (has_changed(work, wbm_banks_of(river->old->waters[i]))) return true;
    }
    return false;
}

static bool lies_in(const wbm_river_course *course, wbm_xz place) {
    if (!wbm_areas_touch(course->area, wbm_area_around(place, 0))) return false;
    for (size_t i = 0; i + 1 < course->count; i++) {
        const wbm_river_point *a = &course->points[i];
        const double t = wbm_xz_project(a->place, a[1].place, place);
        const double away = wbm_xz_distance(wbm_xz_along(a->place, wbm_xz_sub(a[1].place, a->place), t), place);
        if (2 * away <= wbm_lerp(a->width, a[1].width, t)) return true;
        /* So many segments cannot come near enough. */
        i += (size_t)wbm_clamp((away - course->widest / 2) / course->longest_step - 1, 0, (double)course->count);
    }
    return false;
}

static bool starts_in(const wbm_river_course *a, const wbm_river_course *b) { return lies_in(b, a->points[0].place); }

static bool ends_in(const wbm_river_course *a, const wbm_river_course *b) {
    return lies_in(b, a->points[a->count - 1].place);
}

/* Where one river carries on from the end of another, the upper comes first. One that finds its way has no end yet. */
static bool waits_for(const wbm_river_course *a, const wbm_river_course *b) {
    if (starts_in(a, b) != starts_in(b, a)) return starts_in(a, b);
    return a->spec->length == 0 && ends_in(a, b) && !ends_in(b, a);
}

/* Either may be NULL. */
static void replace(laying *work, wbm_channel_index *index, const wbm_plot *old, const wbm_plot *made) {
    wbm_arena_require(&work->arena,
                      wbm_plot_index_replace(&index->waters, old, made) &&
                          wbm_plot_index_replace(&index->landforms, old ? &old->channel->landform.plot : NULL,
                                                 made ? &made->channel->landform.plot : NULL));
}

static void free_index(wbm_channel_index *index) {
    wbm_plot_index_free(&index->landforms);
    wbm_plot_index_free(&index->waters);
}

/* All the ground that a course may read. */
static wbm_area surroundings_of(const laying *work, const wbm_river_course *course) {
    return wbm_area_grown(course->area, wbm_shore_width(wbm_river_cell(work->plan)));
}

static void gather_others(laying *work, wbm_area area) {
    free_index(&work->others);
    for (size_t i = 0; i < work->set->count; i++) {
        const wbm_laid_river *other = work->set->rivers[i];
        for (size_t k = 0; wbm_areas_touch(other->area, area) && k < other->channel_count; k++) {
            if (wbm_areas_touch(wbm_banks_of(other->waters[k]), area))
                replace(work, &work->others, NULL, other->waters[k]);
        }
    }
}

static wbm_status lay_river(laying *work, entry *river, wbm_error *error) {
    const wbm_area area = surroundings_of(work, river->course);
    uint64_t neighbours = 0;
    for (size_t i = 0; i < work->set->count; i++) {
        if (wbm_areas_touch(work->set->rivers[i]->area, area)) neighbours += work->set->rivers[i]->hash;
    }
    river->laid = river->old;
    if (is_profile_stale(work, river) || river->old->neighbours != neighbours) {
        gather_others(work, area);
        wbm_river_profile profile;
        WBM_TRY(wbm_lay_profile(&work->arena, work->plan, &work->others, river->course, &profile, error));
        wbm_laid_river *made =
            wbm_divide_river(&work->arena, wbm_river_cell(work->plan), river->course, &profile, river->old);
        made->neighbours = neighbours;
        river->laid = made;
    }
    work->set->rivers[work->set->count++] = wbm_hold(river->laid);
    work->set->channel_count += river->laid->channel_count;
    return WBM_OK;
}

static wbm_status lay_in_order(laying *work, wbm_error *error) {
    entry **stack = (entry **)wbm_arena_alloc(&work->arena, work->count, sizeof(entry *));
    for (entry *root = work->entries; root < work->entries + work->count; root++) {
        size_t depth = 0;
        if (!root->is_entered) stack[depth++] = root;
        while (depth > 0) {
            entry *top = stack[depth - 1];
            top->is_entered = true;
            if (top->next == work->count) {
                WBM_TRY(lay_river(work, stack[--depth], error));
                continue;
            }
            entry *other = &work->entries[top->next++];
            if (!other->is_entered && waits_for(top->course, other->course)) stack[depth++] = other;
        }
    }
    return WBM_OK;
}

static void swap_channel(laying *work, const wbm_plot *water, bool is_new) {
    WBM_APPEND(&work->arena, &work->changed, wbm_banks_of(water));
    replace(work, &work->edited, is_new ? NULL : water, is_new ? water : NULL);
}

/* Either may be NULL. The channels that both have come in the same order. */
static void swap_channels(laying *work, const wbm_laid_river *old, const wbm_laid_river *made) {
    size_t next = 0;
    for (size_t i = 0; made && i < made->channel_count; i++) {
        const wbm_plot *water = made->waters[i];
        if (!old || !wbm_table_get(&work->plan->waters.by_id, water->id)) {
            swap_channel(work, water, true);
            continue;
        }
        for (; old->waters[next] != water; next++) swap_channel(work, old->waters[next], false);
        next++;
    }
    for (; old && next < old->channel_count; next++) swap_channel(work, old->waters[next], false);
}

static void destroy_set(void *object) {
    wbm_river_set *set = object;
    for (size_t i = 0; i < set->count; i++) wbm_drop(set->rivers[i]);
    wbm_free(set->allocator, set);
}

static wbm_status lay_all(void *user, wbm_error *error) {
    laying *work = user;
    const wbm_land_plan *plan = work->plan;
    list_entries(work);
    work->set = wbm_alloc_zeroed(work->arena.allocator, 1, sizeof *work->set + work->count * sizeof(void *));
    if (!work->set) return wbm_fail_memory(error);
    wbm_counted_init(&work->set->counted, destroy_set);
    work->set->allocator = work->arena.allocator;
    work->set->terrain =
        plan->terrain ? wbm_hash_double(wbm_field_hash(plan->terrain->height), plan->terrain->cell) : 0;
    for (entry *river = work->entries; river < work->entries + work->count; river++) {
        if (is_course_stale(work, river))
            WBM_TRY(wbm_lay_course(&work->arena, plan, river->spec, &river->course, error));
        else
            river->course = river->old->course;
    }
    WBM_TRY(lay_in_order(work, error));
    for (size_t i = 0; i < work->old->count; i++) {
        const wbm_laid_river *old = work->old->rivers[i];
        if (!wbm_table_get(&plan->rivers.specs, old->course->spec->id)) swap_channels(work, old, NULL);
    }
    for (const entry *river = work->entries; river < work->entries + work->count; river++) {
        if (river->laid != river->old) swap_channels(work, river->old, river->laid);
    }
    return WBM_OK;
}

static void exchange(wbm_plot_index *a, wbm_plot_index *b) {
    const wbm_plot_index first = *a;
    *a = *b;
    *b = first;
}

static wbm_status lay_again(wbm_world *world, wbm_land_plan *plan, wbm_error *error) {
    static const wbm_river_set none = {0};
    laying work = {{plan->context->allocator}, plan, plan->rivers.laid ? plan->rivers.laid : &none};
    work.edited = (wbm_channel_index){wbm_plot_index_copy(&plan->landforms), wbm_plot_index_copy(&plan->waters)};
    const wbm_status status = wbm_arena_run(&work.arena, lay_all, &work, error);
    if (status == WBM_OK) {
        exchange(&plan->landforms, &work.edited.landforms);
        exchange(&plan->waters, &work.edited.waters);
        wbm_drop(plan->rivers.laid);
        plan->rivers.laid = wbm_hold(work.set);
        for (size_t i = 0; i < work.changed.count; i++) wbm_world_ground_changed(world, work.changed.items[i]);
    }
    wbm_drop(work.set);
    free_index(&work.others);
    free_index(&work.edited);
    wbm_arena_free(&work.arena);
    return status;
}

wbm_status wbm_world_lay_rivers(wbm_world *world, wbm_error *error) {
    wbm_land_plan *plan = wbm_world_land_plan(world);
    if (plan->rivers.revision == plan->revision) return WBM_OK;
    if (plan->rivers.specs.count || plan->rivers.laid) WBM_TRY(lay_again(world, plan, error));
    plan->rivers.revision = plan->revision;
    plan->rivers.has_changes = false;
    return WBM_OK;
}
