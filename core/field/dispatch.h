/* Choosing between the builds of a kernel. Each NAME_kernels.c in the core is compiled once per instruction set, and
 * names what it exports with WBM_KERNEL (lanes.h). Its callers declare and pick with these. */
#pragma once

#include "wayberm/context.h"

/* `type` is a function type, or that of a table of functions. */
#ifdef __x86_64__
#define WBM_DECLARE_KERNEL(type, name) extern type name##_baseline, name##_avx2, name##_avx512
#define WBM_PICK_KERNEL(name, simd)                                                                                    \
    ((simd) == WBM_SIMD_AVX512 ? &name##_avx512 : (simd) == WBM_SIMD_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define WBM_DECLARE_KERNEL(type, name) extern type name##_baseline
#define WBM_PICK_KERNEL(name, simd) ((void)(simd), &name##_baseline)
#endif

/* The floats in the widest vector. A row that is padded to a multiple of this suits every kernel. */
#define WBM_MAX_LANES 16

static inline size_t wbm_lanes_of(wbm_simd simd) {
    return simd == WBM_SIMD_AVX512 ? 16 : simd == WBM_SIMD_AVX2 ? 8 : 4;
}

/* `lanes` is a power of two. */
static inline size_t wbm_pad_to_lanes(size_t count, size_t lanes) { return (count + lanes - 1) & ~(lanes - 1); }
