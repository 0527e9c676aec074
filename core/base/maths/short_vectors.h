/* The vectors that every instruction set has: two doubles, or four floats. Each operation is rounded lane by lane, so
 * they give the bits that plain numbers do. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef double wbm_double2 __attribute__((vector_size(16)));
typedef float wbm_float4 __attribute__((vector_size(16)));
/* What a comparison gives: all bits of a lane are set where it holds. */
typedef int32_t wbm_mask4 __attribute__((vector_size(16)));

/* One bit for each lane. */
static inline int wbm_mask_bits(wbm_mask4 mask) {
#ifdef __SSE__
    return __builtin_ia32_movmskps((wbm_float4)mask);
#else
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

static inline wbm_float4 wbm_float4_load(const void *floats) {
    wbm_float4 loaded;
    memcpy(&loaded, floats, sizeof loaded);
    return loaded;
}

/* As wbm_min and wbm_max. Compilers make one instruction of each. */
static inline wbm_float4 wbm_float4_min(wbm_float4 a, wbm_float4 b) {
    for (int i = 0; i < 4; i++) a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

static inline wbm_float4 wbm_float4_max(wbm_float4 a, wbm_float4 b) {
    for (int i = 0; i < 4; i++) a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}
