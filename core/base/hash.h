/* Hashes of content, for cache keys, digests and random numbers. Each call folds a value into the hash so far. */
#pragma once

#include "base/internal_api.h"
#include "wayberm/base.h"

#include <string.h>

/* The finaliser of SplitMix64: every bit in changes about half the bits out. */
static inline uint64_t wbm_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return x ^ (x >> 31);
}

static inline uint64_t wbm_hash_u64(uint64_t hash, uint64_t value) {
    return wbm_mix(hash * 0xd1342543de82ef95u + value + 0x9e3779b97f4a7c15u);
}

/* The two zeros hash alike. */
static inline uint64_t wbm_hash_double(uint64_t hash, double value) {
    uint64_t bits = 0;
    value += 0.0;
    memcpy(&bits, &value, sizeof bits);
    return wbm_hash_u64(hash, wbm_mix(bits));
}

static inline uint64_t wbm_hash_vec3(uint64_t hash, wbm_vec3 v) {
    return wbm_hash_double(wbm_hash_double(wbm_hash_double(hash, v.x), v.y), v.z);
}

static inline uint64_t wbm_hash_optional(uint64_t hash, wbm_optional optional) {
    return optional.set ? wbm_hash_double(hash + 1, optional.value) : wbm_hash_u64(hash, 0);
}

/* For memory with no padding in it. */
WBM_INTERNAL_API uint64_t wbm_hash_bytes(uint64_t hash, const void *bytes, size_t size);
/* NULL hashes as "". */
WBM_INTERNAL_API uint64_t wbm_hash_text(uint64_t hash, const char *text);

/* From 0 up to, but never, 1. */
static inline double wbm_hash_to_unit(uint64_t hash) { return (double)(hash >> 11) * 0x1p-53; }
