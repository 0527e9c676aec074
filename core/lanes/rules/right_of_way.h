/* Who waits for whom in a node: the conflicts between its turns of all kinds, where each waits, and its signals' plan.
 */
#pragma once

#include "lanes/lane_lines.h"

typedef struct wbm_ruled_turn {
    const wbm_lane *lane;
    const wbm_route *line;
    bool is_vehicle;
    wbm_vec3 stop_line;
    double stop_s;
    WBM_ARRAY(wbm_conflict) conflicts;
    size_t group; /* Of its signal. */
} wbm_ruled_turn;

/* Seconds into the cycle at which its green, its amber and its clearance end. */
typedef struct wbm_phase {
    double green_end, amber_end, end;
    bool *is_green; /* For each group. */
} wbm_phase;

/* Turns that always show one colour: those of one arm that go one way, or a crossing's. */
typedef struct wbm_turn_group {
    const wbm_ruled_turn *first;
    const wbm_member *member; /* The node's. */
    int end;
    bool is_protected;
    double crossing_time; /* Seconds. 0 for vehicles. */
    double speed, length; /* The greatest of its turns, from their stop lines. */
} wbm_turn_group;

/* Counted, and never changes. Its node holds it. */
typedef struct wbm_right_of_way {
    wbm_counted counted;
    wbm_arena arena;
    const wbm_road_node *node;
    wbm_side drive_on;
    WBM_ARRAY(const wbm_lane_set *) sets;
    WBM_ARRAY(wbm_ruled_turn) turns; /* Those of each set in a row. */
    WBM_ARRAY(wbm_turn_group) groups;
    WBM_ARRAY(wbm_phase) phases;
    double cycle_offset; /* The time at which the first phase starts. */
    wbm_problems problems;
} wbm_right_of_way;

/* Lends a node's, which is made when it is first asked for. Any thread. */
WBM_INTERNAL_API wbm_status wbm_lanes_right_of_way(const wbm_lane_world *world, const wbm_road_node *node,
                                                   const wbm_right_of_way **rules, wbm_error *error);

typedef WBM_ARRAY(const char *) wbm_lane_kinds;

/* Adds those that a road has anywhere, and keeps them in the order of their bytes. */
WBM_INTERNAL_API void wbm_add_lane_kinds(wbm_arena *arena, wbm_lane_kinds *kinds, const wbm_aligned_road *road);

WBM_INTERNAL_API wbm_ruled_turn *wbm_ruled_turn_of(const wbm_right_of_way *rules, const wbm_lane *lane);

/* These fill it, in this order, within a run on its arena. */
void wbm_find_conflicts(wbm_right_of_way *rules, wbm_arena *scratch);
void wbm_plan_signals(wbm_right_of_way *rules, wbm_arena *scratch);

/* Whether the first of two turns waits for the second. `s` is where they meet, on each. */
bool wbm_turn_yields(const wbm_right_of_way *rules, const wbm_ruled_turn *const turns[2], const double s[2]);

/* Seconds into the cycle. All three are equal in a phase that leaves a group red. */
typedef struct wbm_green {
    double start, end, amber_end;
} wbm_green;

WBM_INTERNAL_API wbm_green wbm_green_in_phase(const wbm_right_of_way *rules, size_t group, size_t index);
wbm_signal wbm_group_signal(const wbm_right_of_way *rules, size_t group, double time);

static inline bool wbm_turns_share_an_arm(const wbm_lane *a, const wbm_lane *b) {
    return a->ends->road.id == b->ends->road.id && a->ends->way == b->ends->way && a->ends->s == b->ends->s;
}

/* The way that a turn's traffic runs as it arrives. */
static inline wbm_xz wbm_arrival_of(const wbm_ruled_turn *turn) {
    return wbm_xz_unit(wbm_xz_of(wbm_route_at(turn->line, 0, 0).forward));
}

/* The cosine, of 135 degrees, below which two arms face each other. */
#define WBM_ONCOMING (-0.7)
