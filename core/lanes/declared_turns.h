/* The turns of a node whose roads are declared. Its branches are its members, whole and in their order. */
#pragma once

#include "lanes/lane_lines.h"

/* In one turn. */
#define WBM_MOST_TURN_PIECES 1024

/* A lane within one zone. */
typedef struct wbm_lane_piece {
    double ends[2]; /* The road's `s`, in the order in which it is driven. */
    const wbm_zone *zone;
    wbm_zone_lane lane;
} wbm_lane_piece;

/* Once the set has its branches. */
void wbm_list_declared_turns(wbm_lane_set *set, wbm_arena *scratch);

/* As wbm_follow_kerb. */
wbm_movement wbm_follow_declared_kerb(const wbm_lane_set *set, wbm_arena *arena, size_t mouth, const bool *is_goal,
                                      bool *is_crossed);

/* As wbm_draw_movement, for one whose parts have pieces. */
void wbm_draw_declared_turn(wbm_route_line *line, const wbm_lane *turn);
