/* One octave of each kind of noise, and the sum of octaves at any positions.
 *
 * Perlin noise (Perlin, "Improving Noise", 2002) is blended along x first, and then along z, so that a grid can share
 * the first blend. Simplex noise follows Gustavson, "Simplex noise demystified", 2005, and cell noise Worley, "A
 * Cellular Texture Basis Function", 1996. Stored scenes depend on every rounding here, so no operation may change its
 * order. */
#include "field/noise/lattice.inc"

/* Just under one over the most that any choice of gradients can sum to, at any point of a cell. */
#define PERLIN_SCALE 0.78f
#define SIMPLEX_SCALE 48.1f

#define UNSKEW 0.21132487f /* (3 - sqrt(3)) / 6: from squares to triangles. */

WBM_INLINE vfloat fade(vfloat t) { return t * t * t * (t * (t * 6 - 15) + 10); }

/* What Perlin noise needs of a column: the weights of the gradients' parts at the corners to its west and east. */
typedef struct column {
    vuint line;
    vfloat west_x, east_x, west_z, east_z;
} column;

WBM_INLINE column column_at(coordinate x, float amplitude) {
    const vfloat east = fade(x.past) * (amplitude * PERLIN_SCALE), west = amplitude * PERLIN_SCALE - east;
    return (column){x.line, x.past * west, (x.past - 1) * east, west, east};
}

/* The noise where a column crosses a lattice line, and its slope down the column there. */
typedef struct knot {
    vfloat value, slope;
} knot;

WBM_INLINE knot knot_at(const column *c, vuint line_z) {
    const gradient west = gradient_at(c->line, line_z), east = gradient_at(c->line + PRIME_X, line_z);
    return (knot){west.x * c->west_x + east.x * c->east_x, west.z * c->west_z + east.z * c->east_z};
}

/* Perlin noise down a column, from one knot to the next: (p + q * past) + fade(past) * (r + s * past). */
typedef struct span {
    vfloat p, q, r, s;
} span;

WBM_INLINE span span_between(knot north, knot south) {
    return (span){north.value, north.slope, south.value - south.slope - north.value, south.slope - north.slope};
}

WBM_INLINE vfloat span_value(span s, vfloat past, vfloat faded) {
    return (s.p + s.q * past) + faded * (s.r + s.s * past);
}

/* Folds noise into a crest. `weight` carries each octave's height on to the next, so that only high ground is rough. */
WBM_INLINE vfloat ridge(vfloat noise, float amplitude, vfloat *weight) {
    const vfloat crest = 1 - vf_abs(noise), height = crest * crest * *weight;
    *weight = vf_min(height + height, vf_all(1));
    return (height + height - 1) * (amplitude * 0.99999f);
}

/* Perlin noise, or ridged noise if there are `weights`. */
WBM_INLINE void add_perlin(const coordinate *x, const coordinate *z, size_t count, float amplitude, vfloat *weights,
                           vfloat *sums) {
    column c[GROUP];
    span spans[GROUP];
    EACH(n, count) c[n] = column_at(x[n], weights ? 1 : amplitude);
    EACH(n, count) spans[n] = span_between(knot_at(&c[n], z[n].line), knot_at(&c[n], z[n].line + PRIME_Z));
    EACH(n, count) {
        const vfloat value = span_value(spans[n], z[n].past, fade(z[n].past));
        sums[n] += weights ? ridge(value, amplitude, &weights[n]) : value;
    }
}

/* A position as seen from the near corner of its cell. The cell is two triangles, which share that corner and the far
 * one. Their middle corners lie a line to the east of it, and a line to the south. */
typedef struct offset {
    vfloat x, z;
} offset;

WBM_INLINE offset unskewed(vfloat past_x, vfloat past_z) {
    const vfloat unskew = (past_x + past_z) * UNSKEW;
    return (offset){past_x - unskew, past_z - unskew};
}

/* The mask of the lanes whose middle corner is the one to the east. */
WBM_INLINE vuint eastern(offset at) { return (vuint)(at.x > at.z); }
WBM_INLINE offset from_far(offset at) { return (offset){at.x + (2 * UNSKEW - 1), at.z + (2 * UNSKEW - 1)}; }

WBM_INLINE offset from_middle(offset at) {
    const vuint east = eastern(at), one = (vuint)vf_all(1);
    return (offset){at.x + UNSKEW - (vfloat)(east & one), at.z + UNSKEW - (vfloat)(~east & one)};
}

WBM_INLINE gradient middle_gradient(vuint line_x, vuint line_z, vuint east) {
    return gradient_at(line_x + (east & PRIME_X), line_z + (~east & PRIME_Z));
}

WBM_INLINE vfloat simplex_corner(gradient g, offset at) {
    vfloat weight = vf_max((0.5f - at.x * at.x) - at.z * at.z, vf_all(0));
    weight *= weight;
    return weight * weight * (g.x * at.x + g.z * at.z);
}

WBM_INLINE void add_simplex(const coordinate *x, const coordinate *z, size_t count, float amplitude, vfloat *sums) {
    offset at[GROUP];
    vfloat value[GROUP];
    EACH(n, count) at[n] = unskewed(x[n].past, z[n].past);
    EACH(n, count) value[n] = simplex_corner(gradient_at(x[n].line, z[n].line), at[n]);
    EACH(n, count) value[n] += simplex_corner(gradient_at(x[n].line + PRIME_X, z[n].line + PRIME_Z), from_far(at[n]));
    EACH(n, count)
    value[n] += simplex_corner(middle_gradient(x[n].line, z[n].line, eastern(at[n])), from_middle(at[n]));
    EACH(n, count) sums[n] += value[n] * (amplitude * SIMPLEX_SCALE);
}

/* Each cell has one point. Distances stop at one cell, so no point beyond the nine nearest cells can matter. */
WBM_INLINE vfloat cells(coordinate x, coordinate z, float amplitude) {
    const vuint one = (vuint)vf_all(1);
    vfloat nearest = vf_all(1);
    for (int j = -1; j <= 1; j++) {
#pragma GCC unroll 3
        for (int i = -1; i <= 1; i++) {
            const vuint hash = hash_corner(x.line + (uint32_t)i * PRIME_X, z.line + (uint32_t)j * PRIME_Z);
            const vfloat to_x = (vfloat)(hash >> 9 | one) + (float)(i - 1) - x.past;
            const vfloat to_z = (vfloat)(hash * PRIME_X >> 9 | one) + (float)(j - 1) - z.past;
            nearest = vf_min(to_x * to_x + to_z * to_z, nearest);
        }
    }
    return (2 * vf_sqrt(nearest) - 1) * (amplitude * 0.99999f);
}

/* Up to GROUP vectors of positions. Vector `n` has its x from `x + n * x_step` on, and its z from `z + n * WBM_LANES`.
 */
typedef struct group {
    const double *x, *z;
    size_t x_step, count;
} group;

/* What a group carries from one octave to the next. */
typedef struct tally {
    fixed x[GROUP], z[GROUP];
    vfloat sums[GROUP];
} tally;

WBM_INLINE void locate(wbm_noise_kind kind, group g, double frequency, tally *t) {
    EACH(n, g.count) {
        const double *x = g.x + n * g.x_step, *z = g.z + n * WBM_LANES;
        t->x[n] = split(x, kind == WBM_NOISE_SIMPLEX ? z : NULL, frequency);
        t->z[n] = split(z, kind == WBM_NOISE_SIMPLEX ? x : NULL, frequency);
    }
}

/* Adds the octaves from `first` on, for which the tally is located. `kind` and the group's count are constants once
 * this is inlined. */
WBM_INLINE void add_octaves(const wbm_noise *noise, wbm_noise_kind kind, int first, group g, tally *t) {
    vfloat weights[GROUP];
    EACH(n, g.count) weights[n] = vf_all(1);
    for (int k = first; k < noise->octave_count; k++) {
        const wbm_octave *octave = &noise->octaves[k];
        const float amplitude = octave->amplitude;
        coordinate x[GROUP], z[GROUP];
        if (k > first && !noise->doubles) locate(kind, g, octave->frequency, t);
        EACH(n, g.count) {
            x[n] = enter_octave(octave, X, &t->x[n]);
            z[n] = enter_octave(octave, Z, &t->z[n]);
        }
        if (kind == WBM_NOISE_CELLS)
            EACH(n, g.count) t->sums[n] += cells(x[n], z[n], amplitude);
        else if (kind == WBM_NOISE_SIMPLEX)
            add_simplex(x, z, g.count, amplitude, t->sums);
        else
            add_perlin(x, z, g.count, amplitude, kind == WBM_NOISE_RIDGED ? weights : NULL, t->sums);
    }
}
