/* A world's paint and placed models: as edited so far, and as committed. */
#pragma once

#include "base/map.h"
#include "base/table.h"
#include "world/decor/spec.h"

typedef struct wbm_decor_entry {
    uint64_t id;
    const wbm_decor_spec *spec;           /* NULL once it is removed, until the next commit. */
    struct wbm_decor_entry *next, **link; /* Among those of its road. `link` points at it, and is NULL at a position. */
    bool is_edited;
} wbm_decor_entry;

/* A zeroed one is empty. */
typedef struct wbm_decor_plan {
    wbm_map entries;                     /* By id. */
    WBM_ARRAY(wbm_decor_entry *) edited; /* Has room for every entry, so that marking one cannot fail. */
    size_t removed_count;                /* Of those. */
    wbm_material white;                  /* Null until a paint names no material. */
} wbm_decor_plan;

/* For the first of a road's entries, or NULL: these mark or remove them all. */
void wbm_decor_plan_mark_all(wbm_decor_plan *plan, wbm_decor_entry *first);
void wbm_decor_plan_remove_all(wbm_decor_plan *plan, wbm_decor_entry **first);

/* After a commit: no entry counts as edited, and the removed ones are freed. */
void wbm_decor_plan_forget_edits(wbm_decor_plan *plan, const wbm_context *context);
void wbm_decor_plan_free(wbm_decor_plan *plan, const wbm_context *context);

/* A zeroed one is empty. */
typedef struct wbm_decor_set {
    wbm_table paints, models; /* wbm_decor_layout by id. */
    wbm_table grid;           /* Both, and the paint of the approaches. */
    wbm_table approaches;     /* wbm_approach_paint by the id of its node. */
    wbm_table batches;        /* wbm_paint_batch by the id of its ground's binding. */
} wbm_decor_set;

/* Shares everything, so it cannot fail. */
wbm_decor_set wbm_decor_set_copy(const wbm_decor_set *set);
void wbm_decor_set_free(wbm_decor_set *set);

/* Widens an area to take in the placed models. */
wbm_area wbm_decor_set_cover(const wbm_decor_set *set, wbm_area area);

/* A commit's last stage: brings the draft's decor and its pieces up to date. The draft was made from `last`. */
wbm_status wbm_decor_commit(wbm_snapshot *draft, const wbm_snapshot *last, const wbm_decor_plan *plan,
                            wbm_error *error);

/* In the order of adding. */
wbm_status wbm_decor_visit_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                    void *user, wbm_error *error);
