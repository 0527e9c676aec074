#include "stream/groups.h"

handle *group_add(group *whole, handle *member) {
    PUSH(&whole->handles, member);
    return member;
}

handle *group_add_instance(recorder *to, group *whole, handle *base, wbm_transform pose) {
    handle *instance = group_add(whole, CREATE(&to->commands, HANDLE_INSTANCE, "instance_create"));
    instance->pose = pose;
    RECORD(&to->commands, instance, "instance_set_base", base);
    return instance;
}

void instance_cast_no_shadow(recorder *to, handle *instance) {
    enum { SHADOW_CASTING_OFF = 0 };
    RECORD(&to->commands, instance, "instance_geometry_set_cast_shadows_setting", SHADOW_CASTING_OFF);
}

void group_hold(recorder *to, group *whole, uint64_t resource) {
    if (wbm_resource_retain(to->registry, resource) == WBM_OK) PUSH(&whole->held, resource);
}

static bool has_place(const handle *member) { return member->kind == HANDLE_INSTANCE || member->kind == HANDLE_BODY; }

void group_show(recorder *to, group *whole, bool is_shown) {
    for (size_t i = 0; whole->is_shown != is_shown && i < whole->handles.count; i++) {
        handle *member = whole->handles.items[i];
        if (has_place(member)) record_phase(&to->commands, member, is_shown ? PHASE_SHOW : PHASE_HIDE);
    }
    whole->is_shown = is_shown;
}

void group_move(recorder *to, const group *whole, wbm_transform pose) {
    for (size_t i = 0; i < whole->handles.count; i++) {
        if (has_place(whole->handles.items[i])) record_move(&to->commands, whole->handles.items[i], pose);
    }
}

void group_clear(recorder *to, group *whole) {
    group_show(to, whole, false);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < whole->handles.count; i++) {
            handle *member = whole->handles.items[i];
            if (has_place(member) == (pass == 0)) record_phase(&to->commands, member, PHASE_FREE);
        }
    }
    for (size_t i = 0; i < whole->held.count; i++) wbm_resource_release(to->registry, whole->held.items[i]);
    FREE_LIST(&whole->handles);
    FREE_LIST(&whole->held);
    *whole = (group){0};
}

group *groups_mark(table *groups, uint64_t key, bool *is_new) {
    group *found = table_get(groups, key);
    *is_new = !found;
    if (!found) {
        found = NEW(group);
        table_put(groups, key, found);
    }
    found->is_marked = true;
    return found;
}

void groups_sweep(recorder *to, table *groups) {
    for (size_t i = groups->entries.count; i-- > 0;) {
        const table_entry entry = groups->entries.items[i];
        group *whole = entry.value;
        if (whole->is_marked) {
            whole->is_marked = false;
            group_show(to, whole, true);
        } else {
            group_clear(to, whole);
            free(table_remove(groups, entry.key));
        }
    }
    if (!groups->entries.count) table_free(groups);
}
