/* A world's paint and placed models: as edited so far, and as committed. */
#pragma once

#include "base/containers/grid.h"
#include "base/containers/map.h"
#include "world/decor/spec.h"

typedef struct wbm_decor_entry {
    uint64_t id;
    const wbm_decor_spec *spec;           /* NULL once it is removed, until the next commit. */
    struct wbm_decor_entry *next, **link; /* Among those of its road. `link` points at it, and is NULL at a position. */
    size_t room; /* What it counts towards the limit: 1, or for lots as many plots as they could have. */
    bool is_edited;
} wbm_decor_entry;

/* A zeroed one is empty. */
typedef struct wbm_decor_plan {
    wbm_map entries;                     /* By id. */
    WBM_ARRAY(wbm_decor_entry *) edited; /* Has room for every entry, so that marking one cannot fail. */
    size_t removed_count;                /* Of those. */
    size_t room;                         /* Of all entries. */
    wbm_material white;                  /* Null until a paint names no material. */
} wbm_decor_plan;

/* For the first of a road's entries, or NULL: these mark or remove them all. */
void wbm_decor_plan_mark_all(wbm_decor_plan *plan, wbm_decor_entry *first);
void wbm_decor_plan_remove_all(wbm_decor_plan *plan, wbm_decor_entry **first);

/* Counts them for their road's new length. Past the limit it fails, and changes nothing. */
wbm_status wbm_decor_plan_recount(wbm_decor_plan *plan, wbm_decor_entry *first, double length, wbm_error *error);

/* After a commit: no entry counts as edited, and the removed ones are freed. */
void wbm_decor_plan_forget_edits(wbm_decor_plan *plan, const wbm_context *context);
void wbm_decor_plan_free(wbm_decor_plan *plan, const wbm_context *context);

/* Where a paint or a placed model lies, as far as its road's own line tells. Counted, and never changes. */
typedef struct wbm_planned_decor {
    wbm_located located;        /* Holds all that it may cover or read, once junctions have moved its road. */
    const wbm_decor_spec *spec; /* Held. */
    wbm_xz anchor;
    wbm_area area; /* Of a model, with its colliders. */
} wbm_planned_decor;

/* A zeroed one is empty. */
typedef struct wbm_decor_set {
    wbm_table paints, models; /* wbm_planned_decor by id. */
    wbm_table grid;           /* Both. */
} wbm_decor_set;

/* Shares everything, so it cannot fail. */
wbm_decor_set wbm_decor_set_copy(const wbm_decor_set *set);
void wbm_decor_set_free(wbm_decor_set *set);

/* NULL if there is none. */
static inline const wbm_planned_decor *wbm_decor_find(const wbm_decor_set *set, uint64_t id) {
    const wbm_planned_decor *paint = wbm_table_get(&set->paints, id);
    return paint ? paint : wbm_table_get(&set->models, id);
}

/* Widens an area to take in the placed models. */
wbm_area wbm_decor_set_cover(const wbm_decor_set *set, wbm_area area);

struct wbm_dirty_areas;

/* A commit's stage after the network: plans the edited decor, and marks where it was and is. It runs on the arena of
 * `dirty`. */
void wbm_decor_commit(const wbm_decor_plan *plan, struct wbm_dirty_areas *dirty);
/* The same for one paint or model, which need not be in the plan. NULL takes it away. */
void wbm_decor_replace(struct wbm_dirty_areas *dirty, uint64_t id, const wbm_decor_spec *spec);

/* In the order of adding. Every chunk has its summary. */
wbm_status wbm_decor_visit_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                    void *user, wbm_error *error);
