/* The places where a road was surely meant to join another, and does not. */
#pragma once

#include "network/network.h"

typedef struct wbm_miss {
    double s;
    double gap;    /* Metres. */
    bool is_short; /* The gap lies between its end and the other's edge. Else it is one of height. */
    bool is_end, is_above;
} wbm_miss;

/* Moves on to the road's next miss after `miss->s`. Each is one road's alone: the one that ends there, if either does.
 * Within a run on the arena. */
bool wbm_next_miss(wbm_arena *arena, const wbm_network *network, const wbm_aligned_road *road, wbm_miss *miss);

/* Whether a road's start (false) or end (true) joins any road. */
bool wbm_end_is_joined(const wbm_network *network, const wbm_aligned_road *road, bool end);
