#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch, for sched_getaffinity */

#include "base/system.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

double wbm_clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int wbm_system_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (int)cores : 1;
}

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
