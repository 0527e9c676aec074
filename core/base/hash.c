#include "base/hash.h"

enum { LANES = 4, WORD = sizeof(uint64_t), STRIDE = LANES * WORD };

uint64_t wbm_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    hash = wbm_hash_u64(hash, size);
    if (size >= STRIDE) {
        /* Independent lanes keep the multiplier busy. */
        uint64_t lanes[LANES] = {hash, hash + 1, hash + 2, hash + 3};
        for (; size >= STRIDE; size -= STRIDE, next += STRIDE) {
            uint64_t words[LANES];
            memcpy(words, next, sizeof words);
#pragma GCC unroll 4
            for (int i = 0; i < LANES; i++) lanes[i] = wbm_mix(lanes[i] ^ words[i]) + 0x9e3779b97f4a7c15u;
        }
        for (int i = 0; i < LANES; i++) hash = wbm_hash_u64(hash, lanes[i]);
    }
    while (size > 0) {
        const size_t taken = size < WORD ? size : WORD;
        uint64_t word = 0;
        memcpy(&word, next, taken);
        hash = wbm_hash_u64(hash, word);
        next += taken;
        size -= taken;
    }
    return hash;
}

uint64_t wbm_hash_text(uint64_t hash, const char *text) { return wbm_hash_bytes(hash, text, text ? strlen(text) : 0); }
