/* Gradient and cell noise. Perlin and ridged noise have a second path for grids, which does the same operations in the
 * same order, but does those that depend only on a column or only on a row once. */
#include "field/kernels.h"
#include "field/lanes.h"

#define PRIME_X 0x8da6b343u
#define PRIME_Z 0xd8163841u
#define FRACTION_MASK ((1u << WBM_FRACTION_BITS) - 1)
#define CHUNK_VECTORS 16 /* Of scattered positions, taken through each octave together. */

/* Just under one over the most that any choice of gradients can sum to, at any point of a cell. */
#define PERLIN_SCALE 0.78f
#define SIMPLEX_SCALE 48.1f

#define SKEW 0.36602540378443865 /* (sqrt(3) - 1) / 2: from triangles to squares. */
#define UNSKEW 0.21132487f       /* (3 - sqrt(3)) / 6: and back. */

enum { X, Z };

/* A coordinate on an octave's lattice, in fixed point: as fine a billion metres out as at home. */
typedef struct fixed {
    vuint cell, fraction;
} fixed;

/* The same, ready for use: the hash of the lattice line before it, and how far past that line it is. */
typedef struct coordinate {
    vuint line;
    vfloat past;
} coordinate;

/* The low 32 bits of each double, on a little-endian CPU. */
WBM_INLINE vuint low_words(vdouble first, vdouble second) {
#if WBM_LANES == 16
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#elif WBM_LANES == 8
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14
#else
#define EVEN_LANES 0, 2, 4, 6
#endif
#ifdef __clang__
    return __builtin_shufflevector((vuint)first, (vuint)second, EVEN_LANES);
#else
    return __builtin_shuffle((vuint)first, (vuint)second, (vuint){EVEN_LANES});
#endif
}

/* Splits `along * frequency`, having skewed it towards `across` unless that is NULL. Adding a large enough constant
 * rounds a double and leaves the result in its low bits, which needs no instruction that the baseline lacks. */
WBM_INLINE fixed split(const double *along, const double *across, double frequency) {
    vdouble whole[2], rest[2];
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        vdouble cells = vd_load(along + half * WBM_WIDE_LANES);
        if (across) cells += (cells + vd_load(across + half * WBM_WIDE_LANES)) * SKEW;
        cells *= frequency;
        whole[half] = cells + 0x1.8p52;
        rest[half] = (cells - (whole[half] - 0x1.8p52)) + (0x1.8p22 + 0.5);
    }
    return (fixed){low_words(whole[0], whole[1]), low_words(rest[0], rest[1])};
}

/* One axis of a row of positions, a vector at a time. */
typedef struct axis {
    int name;
    const double *along, *across;
    size_t vectors;
    fixed *places;
    coordinate *coordinates;
} axis;

/* Moves an axis on to octave `k`, from the one before. */
WBM_INLINE void enter_octave(const wbm_noise *noise, int k, axis a) {
    const wbm_octave octave = noise->octaves[k];
    const bool doubling = k > 0 && noise->doubles;
    for (size_t v = 0; v < a.vectors; v++) {
        const size_t i = v * WBM_LANES;
        const fixed place = doubling ? (fixed){a.places[v].cell << 1, a.places[v].fraction << 1}
                                     : split(a.along + i, a.across ? a.across + i : NULL, octave.frequency);
        const vuint sum = place.fraction + octave.offset[a.name];
        const fixed moved = {place.cell + (sum >> WBM_FRACTION_BITS), sum & FRACTION_MASK};
        a.places[v] = moved;
        a.coordinates[v] = (coordinate){moved.cell * (a.name == X ? PRIME_X : PRIME_Z) + octave.seed[a.name],
                                        vf_from_int((vint)moved.fraction) * (1.0f / (FRACTION_MASK + 1))};
    }
}

/* Only its high bits are well mixed. */
WBM_INLINE vuint hash_corner(vuint line_x, vuint line_z) { return (line_x ^ line_z) * 0x2c1b3c6du; }

typedef struct gradient {
    vfloat x, four_z;
} gradient;

/* Made straight from the hash's bits: x runs from 1/2 to 2 as z runs from 2 to 1/2, each with either sign. None lies
 * along an axis, where it would show the lattice. Inverting a float's bits is what gives z, and four times over. */
WBM_INLINE gradient gradient_at(vuint line_x, vuint line_z) {
    const vuint hash = hash_corner(line_x, line_z);
    const vuint x = (hash & 0x80ffffffu) | 0x3f000000u;
    return (gradient){(vfloat)x, (vfloat)(x ^ (hash << 1 | 0x7fffffffu))};
}

WBM_INLINE vfloat fade(vfloat t) { return t * t * t * (t * (t * 6 - 15) + 10); }

/* What Perlin noise needs of a column: the weights of the gradients' parts at the corners to its west and east. */
typedef struct column {
    vuint line;
    vfloat west_x, east_x, west_z, east_z;
} column;

WBM_INLINE column column_at(coordinate x, float amplitude) {
    const vfloat east = fade(x.past) * amplitude, west = amplitude - east;
    return (column){x.line, x.past * west, (x.past - 1) * east, west * 0.25f, east * 0.25f};
}

/* Perlin noise down a column, across one lattice row: (p + q * past) + fade(past) * (r + s * past). */
typedef struct span {
    vfloat p, q, r, s;
} span;

WBM_INLINE span span_at(const column *c, vuint line_z) {
    const gradient north_west = gradient_at(c->line, line_z), north_east = gradient_at(c->line + PRIME_X, line_z);
    const gradient south_west = gradient_at(c->line, line_z + PRIME_Z);
    const gradient south_east = gradient_at(c->line + PRIME_X, line_z + PRIME_Z);
    const vfloat p = north_west.x * c->west_x + north_east.x * c->east_x;
    const vfloat q = north_west.four_z * c->west_z + north_east.four_z * c->east_z;
    const vfloat south_p = south_west.x * c->west_x + south_east.x * c->east_x;
    const vfloat south_q = south_west.four_z * c->west_z + south_east.four_z * c->east_z;
    return (span){p, q, south_p - south_q - p, south_q - q};
}

WBM_INLINE vfloat span_value(span s, vfloat past, vfloat faded) {
    return (s.p + s.q * past) + faded * (s.r + s.s * past);
}

WBM_INLINE vfloat perlin(coordinate x, coordinate z, float amplitude) {
    const column c = column_at(x, amplitude * PERLIN_SCALE);
    return span_value(span_at(&c, z.line), z.past, fade(z.past));
}

/* Folds noise into a crest. `weight` carries each octave's height on to the next, so that only high ground is rough. */
WBM_INLINE vfloat ridge(vfloat noise, float amplitude, vfloat *weight) {
    const vfloat crest = 1 - vf_abs(noise), height = crest * crest * *weight;
    *weight = vf_min(height + height, vf_all(1));
    return (height + height - 1) * (amplitude * 0.99999f);
}

WBM_INLINE vfloat simplex_corner(vuint line_x, vuint line_z, vfloat x, vfloat z) {
    const gradient g = gradient_at(line_x, line_z);
    vfloat weight = vf_max((0.5f - x * x) - z * z, vf_all(0));
    weight *= weight;
    return weight * weight * (g.x * x + g.four_z * 0.25f * z);
}

/* Adds the three corners of each position's triangle, a corner at a time. It uses the coordinates up. */
WBM_INLINE void add_simplex(coordinate *x, coordinate *z, size_t vectors, float amplitude, vfloat *sums) {
    const float scale = amplitude * SIMPLEX_SCALE, far = 2 * UNSKEW - 1;
    vfloat corners[CHUNK_VECTORS];
    for (size_t v = 0; v < vectors; v++) {
        const vfloat unskew = (x[v].past + z[v].past) * UNSKEW;
        x[v].past -= unskew;
        z[v].past -= unskew;
    }
    for (size_t v = 0; v < vectors; v++) {
        corners[v] = simplex_corner(x[v].line, z[v].line, x[v].past, z[v].past) +
                     simplex_corner(x[v].line + PRIME_X, z[v].line + PRIME_Z, x[v].past + far, z[v].past + far);
    }
    for (size_t v = 0; v < vectors; v++) {
        const vuint east = (vuint)(x[v].past > z[v].past), one = (vuint)vf_all(1);
        x[v] = (coordinate){x[v].line + (east & PRIME_X), x[v].past + UNSKEW - (vfloat)(east & one)};
        z[v] = (coordinate){z[v].line + (~east & PRIME_Z), z[v].past + UNSKEW - (vfloat)(~east & one)};
    }
    for (size_t v = 0; v < vectors; v++) {
        sums[v] += (corners[v] + simplex_corner(x[v].line, z[v].line, x[v].past, z[v].past)) * scale;
    }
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

/* Several short loops keep more of the CPU busy than one long chain would. `kind` is a constant once this is inlined.
 */
WBM_INLINE void fill_chunk(const wbm_noise *noise, wbm_noise_kind kind, const double *xs, const double *zs,
                           size_t vectors, float *out) {
    const bool skewed = kind == WBM_NOISE_SIMPLEX;
    fixed places[2][CHUNK_VECTORS];
    coordinate x[CHUNK_VECTORS], z[CHUNK_VECTORS];
    vfloat sums[CHUNK_VECTORS], weights[CHUNK_VECTORS];
    for (size_t v = 0; v < vectors; v++) {
        sums[v] = vf_all(0);
        weights[v] = vf_all(1);
    }
    for (int k = 0; k < noise->octave_count; k++) {
        enter_octave(noise, k, (axis){X, xs, skewed ? zs : NULL, vectors, places[X], x});
        enter_octave(noise, k, (axis){Z, zs, skewed ? xs : NULL, vectors, places[Z], z});
        const float amplitude = noise->octaves[k].amplitude;
        if (skewed) add_simplex(x, z, vectors, amplitude, sums);
        for (size_t v = 0; !skewed && v < vectors; v++) {
            sums[v] += kind == WBM_NOISE_PERLIN   ? perlin(x[v], z[v], amplitude)
                       : kind == WBM_NOISE_RIDGED ? ridge(perlin(x[v], z[v], 1), amplitude, &weights[v])
                                                  : cells(x[v], z[v], amplitude);
        }
    }
    for (size_t v = 0; v < vectors; v++) vf_store(out + v * WBM_LANES, sums[v]);
}

WBM_INLINE void fill_scattered(const wbm_noise *noise, wbm_noise_kind kind, const wbm_field_places *places,
                               float *out) {
    const size_t vectors = places->stride * places->rows / WBM_LANES;
    for (size_t v = 0; v < vectors; v += CHUNK_VECTORS) {
        const size_t i = v * WBM_LANES, count = vectors - v < CHUNK_VECTORS ? vectors - v : CHUNK_VECTORS;
        fill_chunk(noise, kind, places->x + i, places->z + i, count, out + i);
    }
}

/* What one octave needs of a grid's rows. A run is the rows that lie in one lattice row. */
typedef struct grid_rows {
    fixed places[WBM_BATCH_SIDE / WBM_LANES];
    uint32_t line[WBM_BATCH_SIDE];
    float past[WBM_BATCH_SIDE], faded[WBM_BATCH_SIDE];
    uint8_t run_ends[WBM_BATCH_SIDE];
} grid_rows;

static void enter_rows(const wbm_noise *noise, int k, const wbm_field_places *places, grid_rows *rows) {
    const size_t vectors = (places->rows + WBM_LANES - 1) / WBM_LANES;
    coordinate z[WBM_BATCH_SIDE / WBM_LANES];
    enter_octave(noise, k, (axis){Z, places->z, NULL, vectors, rows->places, z});
    for (size_t v = 0; v < vectors; v++) {
        memcpy(rows->line + v * WBM_LANES, &z[v].line, sizeof z[v].line);
        vf_store(rows->past + v * WBM_LANES, z[v].past);
        vf_store(rows->faded + v * WBM_LANES, fade(z[v].past));
    }
    size_t runs = 0;
    for (size_t j = 1, count = places->rows; j < count; j++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the vectors above cover every row */
        if (rows->line[j] != rows->line[j - 1]) rows->run_ends[runs++] = (uint8_t)j;
    }
    rows->run_ends[runs] = (uint8_t)places->rows;
}

WBM_INLINE void add_column(const grid_rows *rows, const wbm_field_places *places, coordinate x, bool ridged,
                           float amplitude, float *out) {
    const size_t stride = places->stride, row_count = places->rows, weights = stride * row_count;
    const column c = column_at(x, (ridged ? 1 : amplitude) * PERLIN_SCALE);
    for (size_t j = 0, run = 0; j < row_count; run++) {
        const span s = span_at(&c, (vuint){0} + rows->line[j]);
#pragma GCC unroll 2
        for (const size_t end = rows->run_ends[run]; j < end; j++, out += stride) {
            vfloat value = span_value(s, vf_all(rows->past[j]), vf_all(rows->faded[j]));
            if (ridged) {
                vfloat weight = vf_load(out + weights);
                value = ridge(value, amplitude, &weight);
                vf_store(out + weights, weight);
            }
            vf_store(out, vf_load(out) + value);
        }
    }
}

WBM_INLINE void fill_grid(const wbm_noise *noise, bool ridged, const wbm_field_places *places, float *out) {
    const size_t count = places->stride * places->rows;
    memset(out, 0, count * sizeof *out);
    for (size_t i = 0; ridged && i < count; i += WBM_LANES) vf_store(out + count + i, vf_all(1));

    grid_rows rows;
    fixed columns[WBM_BATCH_SIDE / WBM_LANES];
    coordinate x[WBM_BATCH_SIDE / WBM_LANES];
    const size_t vectors = places->stride / WBM_LANES;
    for (int k = 0; k < noise->octave_count; k++) {
        enter_rows(noise, k, places, &rows);
        enter_octave(noise, k, (axis){X, places->x, NULL, vectors, columns, x});
        for (size_t v = 0; v < vectors; v++) {
            add_column(&rows, places, x[v], ridged, noise->octaves[k].amplitude, out + v * WBM_LANES);
        }
    }
}

void WBM_KERNEL(wbm_noise_fill)(const wbm_noise *noise, const wbm_field_places *places, float *out) {
    if (places->on_grid && noise->kind == WBM_NOISE_PERLIN)
        fill_grid(noise, false, places, out);
    else if (places->on_grid)
        fill_grid(noise, true, places, out);
    else if (noise->kind == WBM_NOISE_PERLIN)
        fill_scattered(noise, WBM_NOISE_PERLIN, places, out);
    else if (noise->kind == WBM_NOISE_SIMPLEX)
        fill_scattered(noise, WBM_NOISE_SIMPLEX, places, out);
    else if (noise->kind == WBM_NOISE_RIDGED)
        fill_scattered(noise, WBM_NOISE_RIDGED, places, out);
    else
        fill_scattered(noise, WBM_NOISE_CELLS, places, out);
}
