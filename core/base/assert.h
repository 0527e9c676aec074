/* Invariants. They are checked where WBM_ASSERTIONS is defined, as it is under the sanitizers and the fuzzers, and cost
 * nothing elsewhere. Bad input is never an assertion's business: it gets an error. */
#pragma once

#ifdef WBM_ASSERTIONS
#include <stdio.h>
#include <stdlib.h>

_Noreturn static inline void wbm_assertion_failed(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
    abort();
}

#define WBM_ASSERT(...) ((__VA_ARGS__) ? (void)0 : wbm_assertion_failed(#__VA_ARGS__, __FILE__, __LINE__))
#else
/* The condition is still compiled, so it cannot rot, but it is never run. */
#define WBM_ASSERT(...) ((void)(0 && (__VA_ARGS__)))
#endif
