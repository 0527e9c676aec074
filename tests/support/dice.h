/* Seeded random numbers that are the same on every system. */
#pragma once

#include "base/hash.h"

typedef struct dice {
    uint64_t seed, rolls;
} dice;

static inline uint64_t roll_bits(dice *from) { return wbm_hash_u64(wbm_mix(from->seed), from->rolls++); }

/* From 0 to `count` - 1. */
static inline size_t roll_below(dice *from, size_t count) { return (size_t)(roll_bits(from) % count); }

static inline double roll_between(dice *from, double low, double high) {
    return low + (high - low) * wbm_hash_to_unit(roll_bits(from));
}

static inline bool roll_chance(dice *from, double chance) { return roll_between(from, 0, 1) < chance; }

static inline wbm_vec3 roll_vec3(dice *from, double reach) {
    wbm_vec3 v;
    v.x = roll_between(from, -reach, reach);
    v.y = roll_between(from, -reach, reach);
    v.z = roll_between(from, -reach, reach);
    return v;
}
