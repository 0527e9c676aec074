/* A node as a commit leaves it: which lengths of which roads join, and all else that the node is worked out from.
 * Counted; once it is in a network it never changes, and it is replaced whenever one of its inputs is. */
#pragma once

#include "base/weak.h"
#include "network/node.h"

/* As their namesakes in wbm_member. */
typedef struct wbm_planned_member {
    const wbm_aligned_road *road; /* Held. */
    wbm_range claim;
    double room[2];
    const wbm_regrade *regrade; /* NULL where its node has no group. */
} wbm_planned_member;

/* What it shares with wbm_road_node is described there. */
typedef struct wbm_planned_node {
    wbm_located located; /* Its area is its position. */
    const wbm_allocator *allocator;
    uint64_t id, identity;
    uint64_t key; /* Of all that it is. */
    bool is_junction;
    const wbm_settings_spec *settings;
    const wbm_junction_style *style;
    const struct wbm_group_solution *group;
    wbm_vec3 position; /* At the height of the roads' own lines. */
    const wbm_tie *ties;
    size_t tie_count, member_count;
    _Atomic(void *) kept; /* Its wbm_road_node, once that has been lent to a host. */
    wbm_planned_member members[];
} wbm_planned_node;

/* Whether it has settings, or one of its roads has lines or rules for it, or is a ring. */
bool wbm_node_needs_paint(const wbm_planned_node *node);

bool wbm_node_has_signals(const wbm_planned_node *node);

/* Gives a count on its node, which is the living one if there is any. Unless `patch` is NULL, a node that is made anew
 * comes with a count on its patch, which spares planning it twice. The caller drops that after a failure too. Any
 * thread. */
wbm_status wbm_node_obtain(const wbm_planned_node *planned, const wbm_node_environment *world, wbm_effort effort,
                           const wbm_road_node **node, const wbm_patch **patch, wbm_error *error);

/* Builds the patch of one that has ground. Any thread. */
wbm_status wbm_node_build_patch(const wbm_planned_node *planned, const wbm_node_environment *world,
                                const wbm_patch **patch, wbm_error *error);
