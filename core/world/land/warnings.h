/* Where roads, structures, pads and water get in each other's way. It is worked out when asked for. */
#pragma once

#include "world/snapshot.h"

typedef enum wbm_warning_kind { WBM_LOW_HEADROOM, WBM_UNDER_WATER, WBM_OWN_EARTH, WBM_VERGE_TOO_WIDE } wbm_warning_kind;

/* Of those with one kind and the same owners, the worst is told. */
typedef struct wbm_works_warning {
    wbm_warning_kind kind;
    wbm_road road;      /* May be null. */
    uint64_t owners[2]; /* The road or else the junction, and the same of what lies over it. */
    double measure;     /* Metres: the headroom, the height over the water, or the verge. */
    wbm_vec3 position;
    uint64_t earth; /* It is told only if the palette has no room for this. */
} wbm_works_warning;

typedef WBM_ARRAY(wbm_works_warning) wbm_works_warnings;

/* Adds those of a chunk's own pieces. Within wbm_arena_run. */
void wbm_find_works_warnings(wbm_arena *arena, const wbm_chunk *chunk, wbm_works_warnings *found);

/* Of all chunks' together, in an order that depends on content alone. It reorders them. */
void wbm_report_works_warnings(const wbm_snapshot *snapshot, wbm_works_warnings all,
                               void (*visit)(void *user, const wbm_problem *problem), void *user);

/* In the order of adding. The snapshot has a terrain. */
wbm_status wbm_visit_pad_warnings(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                  void *user, wbm_error *error);
