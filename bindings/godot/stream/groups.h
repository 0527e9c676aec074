/* Handles that come and go together, and sets of such groups that are kept by mark and sweep. */
#pragma once

#include "stream/commands.h"

/* A zeroed one is empty. */
typedef struct group {
    LIST(handle *) handles;
    LIST(uint64_t) held; /* Resources of the registry, whose copies in Godot it uses. */
    bool is_shown;
    bool is_marked;
    int state; /* Its owner's. */
} group;

/* What each part of the streaming thread records into. */
typedef struct recorder {
    command_buffer commands;
    wbm_context *context;
    wbm_registry *registry;
} recorder;

/* Gives the handle back. */
handle *group_add(group *whole, handle *member);
/* An instance of a mesh, a multimesh or a light. */
handle *group_add_instance(recorder *to, group *whole, handle *base, wbm_transform pose);
void instance_cast_no_shadow(recorder *to, handle *instance);
void group_hold(recorder *to, group *whole, uint64_t resource);

/* These concern its instances and bodies. */
void group_show(recorder *to, group *whole, bool is_shown);
void group_move(recorder *to, const group *whole, wbm_transform pose);

/* Frees its instances and bodies, and then what those use. It is left empty. */
void group_clear(recorder *to, group *whole);

/* For a table of groups. Marks the one with that key. If that is new, it is empty and `*is_new` is set. */
group *groups_mark(table *groups, uint64_t key, bool *is_new);
/* Shows those that are marked, frees the others, and clears the marks. */
void groups_sweep(recorder *to, table *groups);
