/* Arithmetic over one type of vector. arithmetic_kernels.c includes this twice, having defined:
 *   REAL, VECTOR, MASK   the scalar, its vector, and what a comparison of those gives
 *   V(name)              a function of lanes.h, or of this file, for that vector
 *   WHOLE                the least REAL with no fraction bits
 *   KERNEL               the name to export
 * NaN passes through every operation, so that it is noticed at the end. */

WBM_INLINE VECTOR V(keep_nan)(VECTOR result, VECTOR operand) {
    return (VECTOR)((MASK)result | ~(MASK)(operand >= -INFINITY));
}

WBM_INLINE VECTOR V(least)(VECTOR a, VECTOR b) { return V(keep_nan)(V(min)(a, b), a); }
WBM_INLINE VECTOR V(most)(VECTOR a, VECTOR b) { return V(keep_nan)(V(max)(a, b), a); }

WBM_INLINE VECTOR V(ease)(VECTOR t) {
    t = V(min)(V(all)(1), V(max)(V(all)(0), t));
    return t * t * (3 - 2 * t);
}

/* With no blend it is a step, and still one half at the level itself. */
WBM_INLINE VECTOR V(above)(VECTOR excess, VECTOR blend) {
    return V(ease)(V(select)((MASK)(excess == 0), V(all)(0), excess / V(abs)(blend)) + (REAL)0.5);
}

/* The middle half of each step is the riser. */
WBM_INLINE VECTOR V(terrace)(VECTOR a, VECTOR step) {
    const VECTOR steps = a / step;
    const VECTOR below = (steps - (REAL)0.5 + (REAL)1.5 * WHOLE) - (REAL)1.5 * WHOLE;
    const VECTOR terraced = (below + V(ease)(2 * (steps - below) - (REAL)0.5)) * step;
    return V(select)((MASK)(V(abs)(steps) >= WHOLE / 4), a, terraced);
}

WBM_INLINE VECTOR V(curve)(VECTOR a, const wbm_ramp *ramp) {
    const wbm_ramp_knot *knots = ramp->knots;
    a = V(min)(V(all)((REAL)knots[ramp->count - 1].in), a);
    VECTOR result = V(keep_nan)(V(all)((REAL)knots[0].out), a);
    for (size_t k = 0; k < ramp->count; k++) {
        const VECTOR past = a - (REAL)knots[k].in;
        result = V(select)((MASK)(past >= 0), (REAL)knots[k].out + past * (REAL)knots[k].slope, result);
    }
    return result;
}

#define OPERAND(source) V(load)((const REAL *)(source).values + (i & (source).mask))
#define A OPERAND(first)
#define B OPERAND(second)
#define C OPERAND(third)
#define EACH(expression)                                                                                               \
    for (size_t i = 0; i < count; i += sizeof(VECTOR) / sizeof(REAL)) V(store)((REAL *)out + i, expression);           \
    break

void WBM_KERNEL(KERNEL)(int op, const wbm_field *node, const wbm_kernel_operand *operands, size_t count, void *out) {
    const wbm_kernel_operand first = operands[0], second = operands[1], third = operands[2];
    switch (op) {
    case WBM_FIELD_NEGATE: EACH(-A);
    case WBM_FIELD_ABS: EACH(V(abs)(A));
    case WBM_FIELD_ADD: EACH(A + B);
    case WBM_FIELD_SUBTRACT: EACH(A - B);
    case WBM_FIELD_MULTIPLY: EACH(A * B);
    case WBM_FIELD_DIVIDE: EACH(A / B);
    case WBM_FIELD_MIN: EACH(V(least)(A, B));
    case WBM_FIELD_MAX: EACH(V(most)(A, B));
    case WBM_FIELD_CLAMP: EACH(V(least)(V(most)(A, B), C));
    case WBM_FIELD_MIX: EACH(V(select)((MASK)(C == 1), B, A + (B - A) * C));
    case WBM_FIELD_ABOVE: EACH(V(above)(A - B, C));
    case WBM_FIELD_BELOW: EACH(V(above)(B - A, C));
    case WBM_FIELD_TERRACE: EACH(V(terrace)(A, B));
    /* The positions have been shifted already. What is left is to pass on an offset that was not finite. */
    case WBM_FIELD_WARP: EACH(A + (B * 0 + C * 0));
    case WBM_OP_CURVE: EACH(V(curve)(A, &node->ramp));
    case WBM_OP_SHIFT: EACH(V(clamp)(A + B, (REAL)-WBM_FIELD_REACH, (REAL)WBM_FIELD_REACH));
    default: V(convert)(first, count, out);
    }
}

#undef OPERAND
#undef A
#undef B
#undef C
#undef EACH
#undef REAL
#undef VECTOR
#undef MASK
#undef V
#undef WHOLE
#undef KERNEL
