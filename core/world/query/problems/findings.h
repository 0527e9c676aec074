/* What is wrong with the roads that have their home in one chunk. It outlasts eviction, so a listing of problems after
 * an edit looks only at the chunks near that. */
#pragma once

#include "network/heights/steepness.h"
#include "world/land/warnings.h"
#include "world/query/problems/overlaps.h"

typedef struct wbm_node_problem {
    wbm_vec3 node; /* Its position and its id order the problems, and then their own order does. */
    uint64_t id;
    size_t order;
    wbm_problem problem;
} wbm_node_problem;

/* Counted, and never changes. It borrows the roads from the plan. */
typedef struct wbm_findings {
    wbm_counted counted;
    wbm_arena arena;
    wbm_overlaps overlaps;
    WBM_ARRAY(wbm_steep_place) steep_places;
    WBM_ARRAY(wbm_node_problem) node_problems;
    wbm_works_warnings warnings;
} wbm_findings;

/* Gives each slot of the road layer its findings, and each of the decor its summary. Any thread. */
wbm_status wbm_inspect_chunks(const wbm_snapshot *snapshot, wbm_error *error);

/* Adds all of those, once they have them. Within a run on the arena of `all`. */
void wbm_gather_findings(const wbm_snapshot *snapshot, wbm_findings *all);
