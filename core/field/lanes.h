/* Vectors as wide as the instruction set that a kernel is being built for. Every operation here is exact or rounded
 * as IEEE 754 says, lane by lane, so the width never changes a result. For NAME_kernels.c only. */
#pragma once

#include "field/dispatch.h"

#include <string.h>

#if defined(WBM_BUILD_AVX512)
#include <immintrin.h>
#define WBM_LANES 16
#define WBM_KERNEL(name) WBM_JOIN(name, _avx512)
#define WBM_X86(operation) _mm512_##operation
#elif defined(WBM_BUILD_AVX2)
#include <immintrin.h>
#define WBM_LANES 8
#define WBM_KERNEL(name) WBM_JOIN(name, _avx2)
#define WBM_X86(operation) _mm256_##operation
#else
#define WBM_LANES 4
#define WBM_KERNEL(name) WBM_JOIN(name, _baseline)
#ifdef __x86_64__
#include <emmintrin.h>
#define WBM_X86(operation) _mm_##operation
#endif
#endif

#define WBM_JOIN(a, b) a##b
#define WBM_INLINE static inline __attribute__((always_inline))

/* A comparison gives a mask: -1 in the lanes where it holds, else 0. */
typedef float vfloat __attribute__((vector_size(4 * WBM_LANES)));
typedef int32_t vint __attribute__((vector_size(4 * WBM_LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * WBM_LANES)));

/* The same registers hold half as many doubles. */
#define WBM_WIDE_LANES (WBM_LANES / 2)
typedef double vdouble __attribute__((vector_size(4 * WBM_LANES)));
typedef int64_t vlong __attribute__((vector_size(4 * WBM_LANES)));
typedef float vfloat_half __attribute__((vector_size(2 * WBM_LANES)));

/* Taking 0 away keeps the sign of a zero, which adding it would not. */
WBM_INLINE vfloat vf_all(float value) { return value - (vfloat){0}; }
WBM_INLINE vdouble vd_all(double value) { return value - (vdouble){0}; }

/* Memory need not be aligned. */
WBM_INLINE vfloat vf_load(const float *from) {
    vfloat v;
    memcpy(&v, from, sizeof v);
    return v;
}

WBM_INLINE vdouble vd_load(const double *from) {
    vdouble v;
    memcpy(&v, from, sizeof v);
    return v;
}

WBM_INLINE void vf_store(float *to, vfloat v) { memcpy(to, &v, sizeof v); }
WBM_INLINE void vd_store(double *to, vdouble v) { memcpy(to, &v, sizeof v); }

WBM_INLINE vfloat vf_select(vint mask, vfloat yes, vfloat no) {
    return (vfloat)((mask & (vint)yes) | (~mask & (vint)no));
}

WBM_INLINE vdouble vd_select(vlong mask, vdouble yes, vdouble no) {
    return (vdouble)((mask & (vlong)yes) | (~mask & (vlong)no));
}

WBM_INLINE vfloat vf_abs(vfloat v) { return (vfloat)((vint)v & INT32_MAX); }
WBM_INLINE vdouble vd_abs(vdouble v) { return (vdouble)((vlong)v & INT64_MAX); }
WBM_INLINE vfloat vf_from_int(vint v) { return __builtin_convertvector(v, vfloat); }
/* Towards zero. Every lane must fit. */
WBM_INLINE vint vf_to_int(vfloat v) { return __builtin_convertvector(v, vint); }

/* A vector of `type` from the lanes of two, which are numbered as one row. */
#ifdef __clang__
#define WBM_SHUFFLE(type, first, second, ...) __builtin_shufflevector((type)(first), (type)(second), __VA_ARGS__)
#else
#define WBM_SHUFFLE(type, first, second, ...) __builtin_shuffle((type)(first), (type)(second), (type){__VA_ARGS__})
#endif

#if WBM_LANES == 16
#define WBM_EVERY_OTHER_WIDE_LANE(i) i, i + 2, i + 4, i + 6, i + 8, i + 10, i + 12, i + 14
#elif WBM_LANES == 8
#define WBM_EVERY_OTHER_WIDE_LANE(i) i, i + 2, i + 4, i + 6
#else
#define WBM_EVERY_OTHER_WIDE_LANE(i) i, i + 2
#endif

/* The low 32 bits of each double, on a little-endian CPU. */
WBM_INLINE vuint vd_low_words(vdouble first, vdouble second) {
    return WBM_SHUFFLE(vuint, first, second, WBM_EVERY_OTHER_WIDE_LANE(0), WBM_EVERY_OTHER_WIDE_LANE(WBM_LANES));
}

/* Min and max give `b` where the two are equal or either is NaN. */
#ifdef WBM_X86
WBM_INLINE vfloat vf_min(vfloat a, vfloat b) { return WBM_X86(min_ps)(a, b); }
WBM_INLINE vfloat vf_max(vfloat a, vfloat b) { return WBM_X86(max_ps)(a, b); }
WBM_INLINE vfloat vf_sqrt(vfloat v) { return WBM_X86(sqrt_ps)(v); }
WBM_INLINE vdouble vd_min(vdouble a, vdouble b) { return WBM_X86(min_pd)(a, b); }
WBM_INLINE vdouble vd_max(vdouble a, vdouble b) { return WBM_X86(max_pd)(a, b); }
WBM_INLINE vdouble vd_sqrt(vdouble v) { return WBM_X86(sqrt_pd)(v); }
#else
WBM_INLINE vfloat vf_min(vfloat a, vfloat b) { return vf_select(a < b, a, b); }
WBM_INLINE vfloat vf_max(vfloat a, vfloat b) { return vf_select(a > b, a, b); }
WBM_INLINE vdouble vd_min(vdouble a, vdouble b) { return vd_select((vlong)(a < b), a, b); }
WBM_INLINE vdouble vd_max(vdouble a, vdouble b) { return vd_select((vlong)(a > b), a, b); }

WBM_INLINE vfloat vf_sqrt(vfloat v) {
    for (int lane = 0; lane < WBM_LANES; lane++) v[lane] = __builtin_sqrtf(v[lane]);
    return v;
}

WBM_INLINE vdouble vd_sqrt(vdouble v) {
    for (int lane = 0; lane < WBM_WIDE_LANES; lane++) v[lane] = __builtin_sqrt(v[lane]);
    return v;
}
#endif

/* NaN gives `low`. */
WBM_INLINE vfloat vf_clamp(vfloat v, float low, float high) { return vf_min(vf_max(v, vf_all(low)), vf_all(high)); }
WBM_INLINE vdouble vd_clamp(vdouble v, double low, double high) { return vd_min(vd_max(v, vd_all(low)), vd_all(high)); }

WBM_INLINE bool vi_any(vint mask) {
    int64_t any = 0;
    for (int lane = 0; lane < WBM_WIDE_LANES; lane++) any |= ((vlong)mask)[lane];
    return any != 0;
}

/* For a row of `count` floats, a vector or more, that has no padding: moves the vector at `i` back until it fits. */
WBM_INLINE size_t wbm_last_vector_back(size_t i, size_t count) {
    return i + WBM_LANES <= count ? i : count - WBM_LANES;
}
