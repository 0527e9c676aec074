/* Which instruction sets the CPU has. */
#include "base/system.h"

wbm_simd wbm_system_best_simd(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl")) {
        return WBM_SIMD_AVX512;
    }
    if (__builtin_cpu_supports("avx2")) return WBM_SIMD_AVX2;
#endif
    return WBM_SIMD_BASELINE;
}
