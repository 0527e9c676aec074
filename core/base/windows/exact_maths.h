/* Mends two functions that IEEE 754 defines to the bit, and that mingw-w64's library gets wrong. The build puts this
 * before every source. */
#pragma once

#include <math.h>

#define WBM_IN_PLACE_OF_THE_LIBRARYS extern inline __attribute__((gnu_inline, always_inline))

/* The library's works in the x87's 64 bits and so rounds twice, which is wrong for about one number in 4,000. An
 * optimising compiler never calls it. */
#if defined(__x86_64__) && !defined(__OPTIMIZE__)
WBM_IN_PLACE_OF_THE_LIBRARYS double sqrt(double x) {
    __asm__("sqrtsd %0, %0" : "+x"(x));
    return x;
}
#endif

/* The library's takes the last double below a half up to 1. */
WBM_IN_PLACE_OF_THE_LIBRARYS double round(double x) {
    const double whole = trunc(x);
    return fabs(x - whole) >= 0.5 ? whole + copysign(1, x) : whole;
}
