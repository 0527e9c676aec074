/* The operations that look at one sample at a time, in floats and in doubles. */
#include "field/kernels.h"
#include "field/lanes.h"

#include <math.h>

static void vf_convert(wbm_kernel_operand doubles, size_t count, float *out) {
    for (size_t i = 0; i < count; i += WBM_WIDE_LANES) {
        const vdouble wide = vd_load((const double *)doubles.values + (i & doubles.mask));
        const vfloat_half narrow = __builtin_convertvector(wide, vfloat_half);
        memcpy(out + i, &narrow, sizeof narrow);
    }
}

static void vd_convert(wbm_kernel_operand floats, size_t count, double *out) {
    for (size_t i = 0; i < count; i += WBM_WIDE_LANES) {
        vfloat_half narrow;
        memcpy(&narrow, (const float *)floats.values + (i & floats.mask), sizeof narrow);
        vd_store(out + i, __builtin_convertvector(narrow, vdouble));
    }
}

#define REAL float
#define VECTOR vfloat
#define MASK vint
#define V(name) vf_##name
#define WHOLE 0x1p23f
#define KERNEL wbm_arithmetic_floats
#include "field/arithmetic.inc"

#define REAL double
#define VECTOR vdouble
#define MASK vlong
#define V(name) vd_##name
#define WHOLE 0x1p52
#define KERNEL wbm_arithmetic_doubles
#include "field/arithmetic.inc" /* NOLINT(readability-duplicate-include) */
