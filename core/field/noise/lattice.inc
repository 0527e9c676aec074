/* The lattice under every kind of noise: where a position lies on it, and the gradient at each of its points.
 *
 * A position is split once into a cell and a fraction in fixed point, which is as fine a billion metres out as at home.
 * Where each octave has twice the frequency of the last, the next octave's place is this one's doubled. A lattice point
 * is hashed from its two lines, and its gradient is made from the hash's bits with no table. */
#include "field/kernels.h"
#include "field/lanes.h"

#define PRIME_X 0x8da6b343u
#define PRIME_Z 0xd8163841u
#define FRACTION_MASK ((1u << WBM_FRACTION_BITS) - 1)

/* The vectors that are taken through each stage together. One alone is a long chain of operations, each waiting for the
 * last, and a CPU looks too few instructions ahead to find the next chain by itself. */
#define GROUP 4
#define EACH(n, count) _Pragma("GCC unroll 4") for (size_t n = 0; n < (count); n++)

enum { X, Z };

/* A coordinate on an octave's lattice. */
typedef struct fixed {
    vuint cell, fraction;
} fixed;

/* The same, ready for use: the hash of the lattice line before it, and how far past that line it is. */
typedef struct coordinate {
    vuint line;
    vfloat past;
} coordinate;

/* Adding one of these rounds a double and leaves the result in its low bits, which needs no instruction that the
 * baseline lacks: to a whole number, and to WBM_FRACTION_BITS of fraction. The half makes a fraction of what rounding
 * left. */
#define TO_WHOLE 0x1.8p52
#define TO_FRACTION (0x1.8p22 + 0.5)

/* Half of a vector of `along * frequency`, having skewed it towards `across` unless that is NULL. */
WBM_INLINE vdouble in_cells(const double *along, const double *across, size_t half, double frequency) {
    const double skew = 0.36602540378443865; /* (sqrt(3) - 1) / 2: from triangles to squares. */
    vdouble metres = vd_load(along + half * WBM_WIDE_LANES);
    if (across) metres += (metres + vd_load(across + half * WBM_WIDE_LANES)) * skew;
    return metres * frequency;
}

WBM_INLINE fixed split(const double *along, const double *across, double frequency) {
    vdouble whole[2], rest[2];
    EACH(half, 2) {
        const vdouble cells = in_cells(along, across, half, frequency);
        whole[half] = cells + TO_WHOLE;
        rest[half] = (cells - (whole[half] - TO_WHOLE)) + TO_FRACTION;
    }
    return (fixed){vd_low_words(whole[0], whole[1]), vd_low_words(rest[0], rest[1])};
}

/* Moves the whole cells in `fraction` to `cell`. */
WBM_INLINE fixed carried(vuint cell, vuint fraction) {
    return (fixed){cell + (fraction >> WBM_FRACTION_BITS), fraction & FRACTION_MASK};
}

WBM_INLINE fixed doubled(fixed place) { return (fixed){place.cell + place.cell, place.fraction + place.fraction}; }
WBM_INLINE vfloat past_of(vuint fraction) { return vf_from_int((vint)fraction) * (1.0f / (FRACTION_MASK + 1)); }

/* The coordinate of `place` in an octave. It leaves the place for an octave of twice the frequency. */
WBM_INLINE coordinate enter_octave(const wbm_octave *octave, int axis, fixed *place) {
    const fixed moved = carried(place->cell, place->fraction + octave->offset[axis]);
    *place = doubled(moved);
    return (coordinate){moved.cell * (axis == X ? PRIME_X : PRIME_Z) + octave->seed[axis], past_of(moved.fraction)};
}

/* Only its high bits are well mixed. */
WBM_INLINE vuint hash_corner(vuint line_x, vuint line_z) { return (line_x ^ line_z) * 0x2c1b3c6du; }

typedef struct gradient {
    vfloat x, z;
} gradient;

/* x runs from 1/2 to 2 as z runs from 2 to 1/2, each with either sign. None lies along an axis, where it would show the
 * lattice. A part is a word's top bit and low 24 under a fixed exponent. For x the word is the hash. For z it is the
 * hash taken from a constant, which inverts the 24 bits and mixes the top two into the sign. */
WBM_INLINE gradient gradient_at(vuint line_x, vuint line_z) {
    const uint32_t kept = 0x80ffffffu, exponent = 0x3f000000u, mirror = 0x3fffffffu;
    const vuint hash = hash_corner(line_x, line_z);
#if defined(WBM_X86) && WBM_LANES < 16
    /* One instruction fewer where an AND and an OR are two. The intrinsic keeps gcc from turning it back. */
    const vuint set = (vuint)WBM_X86(or_ps)((vfloat)hash, (vfloat)((vuint){0} + exponent));
    return (gradient){(vfloat)(set & (kept | exponent)), (vfloat)((mirror + exponent - set) & (kept | exponent))};
#else
    return (gradient){(vfloat)((hash & kept) | exponent), (vfloat)(((mirror - hash) & kept) | exponent)};
#endif
}
