/* Follows a driver through the turn restrictions that roads' rules give. */
#pragma once

#include "lanes/lanes.h"

/* The restrictions whose paths a driver is part of the way along. It never changes. NULL stands for none. */
typedef struct wbm_pending wbm_pending;

/* Drives a road from one `s` to another, which on a closed one may lie on any lap. False if that breaks a restriction,
 * and else `*pending` is brought up to date. */
bool wbm_drive_restricted(wbm_arena *arena, const wbm_pending **pending, const wbm_aligned_road *road, const char *kind,
                          double from, double to);

/* The same through a turn. */
bool wbm_turn_restricted(wbm_arena *arena, const wbm_pending **pending, const wbm_lane *turn);

/* The same along any lane. */
WBM_INTERNAL_API bool wbm_lane_restricted(wbm_arena *arena, const wbm_pending **pending, const wbm_lane *lane);

/* Whether two drivers are bound alike. */
WBM_INTERNAL_API bool wbm_is_same_pending(const wbm_pending *a, const wbm_pending *b);
