/* The list of what has become of the objects since a host last asked.
 *
 * Each object that the host knows has a record of how it was told. An edit notes the root of its hierarchy, and only
 * noted hierarchies are compared with their records, so the list costs nothing for what stands still. Edits never
 * fail for its sake: where they cannot take a note, the next list compares every object. */
#include "base/error.h"
#include "registry/registry.h"
#include "scene/objects.h"

/* Notes of removed roots would pile up for a host that has stopped asking. */
enum { SPARE_NOTES = 64 };

typedef struct wbm_told_object {
    wbm_object_change state;
    bool is_shown;
    struct wbm_told_object *next_removed;
} wbm_told_object;

void wbm_object_changes_note(wbm_objects *objects, const wbm_actor *actor) {
    wbm_object_journal *journal = &objects->journal;
    wbm_actor *root = actor->root;
    if (!journal->is_complete || root->is_noted) return;
    root->is_noted = journal->noted.count < 2 * objects->all.count + SPARE_NOTES &&
                     WBM_PUSH(objects->allocator, &journal->noted, root->object);
    journal->is_complete = root->is_noted;
}

void wbm_object_changes_note_removal(wbm_objects *objects, const wbm_actor *actor) {
    if (!actor->told || !actor->told->is_shown) {
        wbm_free(objects->allocator, actor->told);
        return;
    }
    actor->told->next_removed = objects->journal.removed;
    objects->journal.removed = actor->told;
    objects->journal.removed_count++;
}

static wbm_object take_removed(wbm_objects *objects) {
    wbm_told_object *told = objects->journal.removed;
    const wbm_object object = told->state.object;
    objects->journal.removed = told->next_removed;
    objects->journal.removed_count--;
    wbm_free(objects->allocator, told);
    return object;
}

void wbm_object_changes_free(wbm_objects *objects) {
    while (objects->journal.removed) take_removed(objects);
    WBM_ARRAY_FREE(objects->allocator, &objects->journal.noted);
    WBM_ARRAY_FREE(objects->allocator, &objects->journal.changes);
}

static bool note_all(wbm_objects *objects) {
    wbm_object_journal *journal = &objects->journal;
    journal->noted.count = 0;
    if (!WBM_RESERVE(objects->allocator, &journal->noted, objects->all.count)) return false;
    for (size_t i = 0; i < objects->all.count; i++) {
        wbm_actor *actor = objects->all.items[i];
        actor->is_noted = !actor->parent;
        if (actor->is_noted) journal->noted.items[journal->noted.count++] = actor->object;
    }
    return journal->is_complete = true;
}

/* The next member of its hierarchy, with parents before what they carry. */
static wbm_actor *next_member(const wbm_objects *objects, const wbm_actor *actor) {
    if (actor->info.first_child.id) return wbm_actor_of(objects, actor->info.first_child);
    while (actor && !actor->info.next_sibling.id) actor = actor->parent;
    return actor ? wbm_actor_of(objects, actor->info.next_sibling) : NULL;
}

/* After this the comparison cannot fail. */
static bool make_room(wbm_objects *objects) {
    wbm_object_journal *journal = &objects->journal;
    if (!journal->is_complete && !note_all(objects)) return false;
    size_t most = journal->removed_count;
    for (size_t i = 0; i < journal->noted.count; i++) {
        wbm_actor *actor = wbm_actor_of(objects, journal->noted.items[i]);
        for (; actor; actor = next_member(objects, actor), most++) {
            if (!actor->told) actor->told = WBM_NEW(objects->allocator, wbm_told_object);
            if (!actor->told) return false;
        }
    }
    return WBM_RESERVE(objects->allocator, &journal->changes, most);
}

static bool is_same_transform(const wbm_transform *a, const wbm_transform *b) {
    return wbm_vec3_equal(a->position, b->position) && wbm_vec3_equal(a->x, b->x) && wbm_vec3_equal(a->y, b->y) &&
           wbm_vec3_equal(a->z, b->z);
}

static bool is_same_color(wbm_color a, wbm_color b) { return a.r == b.r && a.g == b.g && a.b == b.b; }

static bool is_same_light(const wbm_light *a, const wbm_light *b) {
    return is_same_color(a->color, b->color) && a->intensity == b->intensity && a->range == b->range &&
           a->angle == b->angle && wbm_vec3_equal(a->position, b->position) &&
           wbm_vec3_equal(a->direction, b->direction);
}

static unsigned differences(const wbm_object_change *was, const wbm_object_change *is) {
    const wbm_instance *a = &was->instance, *b = &is->instance;
    unsigned what = is_same_transform(&a->transform, &b->transform) ? 0 : WBM_OBJECT_MOVED;
    if (a->model.id != b->model.id) what |= WBM_OBJECT_NEW_MODEL;
    if (a->tint.set != b->tint.set || (b->tint.set && !is_same_color(a->tint.value, b->tint.value)))
        what |= WBM_OBJECT_NEW_TINT;
    if (was->has_light != is->has_light || !is_same_light(&was->light, &is->light)) what |= WBM_OBJECT_NEW_LIGHT;
    return what;
}

static void compare(wbm_objects *objects, const wbm_actor *actor, double share) {
    wbm_told_object *told = actor->told;
    const bool is_shown = !wbm_actor_is_left_out(actor, (wbm_object){0});
    wbm_object_change change = {actor->object, told->is_shown ? WBM_OBJECT_REMOVED : 0};
    if (is_shown) {
        change.instance =
            (wbm_instance){actor->info.model, wbm_actor_transform(objects, actor, share), actor->info.tint};
        change.has_light = actor->info.has_light;
        change.light = actor->info.light;
        change.what = told->is_shown ? differences(&told->state, &change) : WBM_OBJECT_ADDED;
    }
    *told = (wbm_told_object){change, is_shown};
    if (change.what) objects->journal.changes.items[objects->journal.changes.count++] = change;
}

/* Whether it is part of the way along its last move, and so will be elsewhere with another share or step. */
static bool compare_hierarchy(wbm_objects *objects, const wbm_actor *root, double share) {
    bool glides = false;
    for (const wbm_actor *actor = root; actor; actor = next_member(objects, actor)) {
        compare(objects, actor, share);
        glides |= actor->moved_in_step == objects->step && !is_same_transform(&actor->before, &actor->now);
    }
    return glides;
}

wbm_status wbm_objects_take_changes(wbm_objects *objects, double share, const wbm_object_change **changes,
                                    size_t *count, wbm_error *error) {
    wbm_object_journal *journal = &objects->journal;
    *changes = NULL;
    *count = journal->changes.count = 0;
    WBM_TRY(wbm_check_range(share, 0, 1, "share", error));
    if (!make_room(objects)) return wbm_fail_memory(error);
    while (journal->removed)
        journal->changes.items[journal->changes.count++] =
            (wbm_object_change){take_removed(objects), WBM_OBJECT_REMOVED};
    size_t kept = 0;
    for (size_t i = 0; i < journal->noted.count; i++) {
        wbm_actor *root = wbm_actor_of(objects, journal->noted.items[i]);
        if (!root) continue;
        root->is_noted = compare_hierarchy(objects, root, share);
        if (root->is_noted) journal->noted.items[kept++] = root->object;
    }
    journal->noted.count = kept;
    *changes = journal->changes.items;
    *count = journal->changes.count;
    return WBM_OK;
}
