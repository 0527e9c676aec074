/* The gaps of a cross-section's lines, for the key of a mesh. */
#pragma once

#include "base/hash.h"
#include "road/section/cross_section.h"

/* Folds in those that bear on a range. With none it gives `hash`, so a new gap changes no key that is far from it. */
static inline uint64_t wbm_hash_stripe_gaps(uint64_t hash, const wbm_cross_section *cross_section, wbm_range range) {
    for (size_t i = 0; i < cross_section->stripes.count; i++) {
        const uint64_t gaps = wbm_presence_hash(0, cross_section->stripes.items[i].fitting.presence, range);
        if (gaps) hash = wbm_hash_u64(hash + i, gaps);
    }
    return hash;
}
