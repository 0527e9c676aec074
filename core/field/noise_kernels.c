/* Gradient and cell noise. Perlin and ridged noise have a second path for grids, which does the same operations in the
 * same order, but does those that depend only on a column or only on a row once. */
#include "field/kernels.h"
#include "field/lanes.h"

#define PRIME_X 0x8da6b343u
#define PRIME_Z 0xd8163841u
#define SIGN_BIT 0x80000000u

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

typedef double vdouble_pair __attribute__((vector_size(8 * WBM_LANES)));
typedef uint64_t vbits_pair __attribute__((vector_size(8 * WBM_LANES)));

/* Splits `along * frequency`, having skewed it towards `across` unless that is NULL. Adding a large enough constant
 * rounds a double and leaves the result in its low bits, which needs no instruction that the baseline lacks. */
WBM_INLINE fixed split(const double *along, const double *across, double frequency) {
    vdouble_pair cells, other;
    memcpy(&cells, along, sizeof cells);
    if (across) {
        memcpy(&other, across, sizeof other);
        cells += (cells + other) * SKEW;
    }
    cells *= frequency;
    const vdouble_pair whole = cells + 0x1.8p52, rest = (cells - (whole - 0x1.8p52)) + (0x1.8p20 + 0.5);
    return (fixed){__builtin_convertvector((vbits_pair)whole, vuint) +
                       __builtin_convertvector((vbits_pair)rest >> 32 & 1, vuint),
                   __builtin_convertvector((vbits_pair)rest, vuint)};
}

/* Moves `place` on to octave `k`, from the one before. */
WBM_INLINE coordinate enter_octave(const wbm_noise *noise, int k, int axis, const double *along, const double *across,
                                   fixed *place) {
    const wbm_octave *octave = &noise->octaves[k];
    if (k > 0 && noise->doubles)
        *place = (fixed){place->cell << 1 | place->fraction >> 31, place->fraction << 1};
    else
        *place = split(along, across, octave->frequency);
    const vuint sum = (place->fraction >> 8) + (octave->offset[axis] >> 8);
    return (coordinate){(place->cell + (sum >> 24)) * (axis == X ? PRIME_X : PRIME_Z) + octave->seed[axis],
                        vf_from_int((vint)(sum & 0xffffff)) * 0x1p-24f};
}

WBM_INLINE vuint hash_corner(vuint line_x, vuint line_z) {
    const vuint both = line_x ^ line_z;
    return (both ^ both >> 15) * 0x2c1b3c6du;
}

typedef struct gradient {
    vfloat x, z;
} gradient;

/* Made straight from the hash's bits: one part runs from 1/2 to 2 as the other runs from 2 to 1/2, each with either
 * sign. None lies along an axis, where it would show the lattice. */
WBM_INLINE gradient gradient_at(vuint line_x, vuint line_z) {
    const vuint hash = hash_corner(line_x, line_z);
    const vuint x = (hash & 0x80ffffffu) | 0x3f000000u;
    return (gradient){(vfloat)x, (vfloat)(x ^ 0x00ffffffu ^ (hash << 1 & SIGN_BIT))};
}

WBM_INLINE vfloat fade(vfloat t) { return t * t * t * (t * (t * 6 - 15) + 10); }

/* What Perlin noise needs of a column: the weights of the gradients' parts at the corners to its west and east. */
typedef struct column {
    vuint line;
    vfloat west_x, east_x, west_z, east_z;
} column;

WBM_INLINE column column_at(coordinate x, float amplitude) {
    const vfloat east = fade(x.past) * amplitude, west = amplitude - east;
    return (column){x.line, x.past * west, (x.past - 1) * east, west, east};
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
    const vfloat q = north_west.z * c->west_z + north_east.z * c->east_z;
    const vfloat south_p = south_west.x * c->west_x + south_east.x * c->east_x;
    const vfloat south_q = south_west.z * c->west_z + south_east.z * c->east_z;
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
    vfloat weight = vf_max(0.5f - x * x - z * z, vf_all(0));
    weight *= weight;
    return weight * weight * (g.x * x + g.z * z);
}

WBM_INLINE vfloat simplex(coordinate x, coordinate z, float amplitude) {
    const vfloat unskew = (x.past + z.past) * UNSKEW, x0 = x.past - unskew, z0 = z.past - unskew;
    const vuint east = (vuint)(x.past > z.past), one = (vuint)vf_all(1);
    const vfloat first = simplex_corner(x.line, z.line, x0, z0);
    const vfloat middle = simplex_corner(x.line + (east & PRIME_X), z.line + (~east & PRIME_Z),
                                         x0 + UNSKEW - (vfloat)(east & one), z0 + UNSKEW - (vfloat)(~east & one));
    const vfloat last =
        simplex_corner(x.line + PRIME_X, z.line + PRIME_Z, x0 + (2 * UNSKEW - 1), z0 + (2 * UNSKEW - 1));
    return (first + middle + last) * (amplitude * SIMPLEX_SCALE);
}

/* Each cell has one point. Distances stop at one cell, so no point beyond the nine nearest cells can matter. */
WBM_INLINE vfloat cells(coordinate x, coordinate z, float amplitude) {
    const vuint one = (vuint)vf_all(1);
    vfloat nearest = vf_all(1);
    for (int j = -1; j <= 1; j++) {
        for (int i = -1; i <= 1; i++) {
            const vuint hash = hash_corner(x.line + (uint32_t)i * PRIME_X, z.line + (uint32_t)j * PRIME_Z);
            const vfloat to_x = (vfloat)(hash >> 9 | one) + (float)(i - 1) - x.past;
            const vfloat to_z = (vfloat)((hash ^ hash >> 16) * PRIME_X >> 9 | one) + (float)(j - 1) - z.past;
            nearest = vf_min(to_x * to_x + to_z * to_z, nearest);
        }
    }
    return (2 * vf_sqrt(nearest) - 1) * (amplitude * 0.99999f);
}

/* `kind` is a constant wherever this is inlined. */
WBM_INLINE void fill_scattered(const wbm_noise *noise, wbm_noise_kind kind, const wbm_places *places, float *out) {
    const bool skewed = kind == WBM_NOISE_SIMPLEX;
    for (size_t i = 0, count = places->stride * places->rows; i < count; i += WBM_LANES) {
        const double *xs = places->x + i, *zs = places->z + i;
        fixed place_x = {0}, place_z = {0};
        vfloat sum = {0}, weight = vf_all(1);
        for (int k = 0; k < noise->octave_count; k++) {
            const coordinate x = enter_octave(noise, k, X, xs, skewed ? zs : NULL, &place_x);
            const coordinate z = enter_octave(noise, k, Z, zs, skewed ? xs : NULL, &place_z);
            const float amplitude = noise->octaves[k].amplitude;
            switch (kind) {
            case WBM_NOISE_PERLIN: sum += perlin(x, z, amplitude); break;
            case WBM_NOISE_SIMPLEX: sum += simplex(x, z, amplitude); break;
            case WBM_NOISE_RIDGED: sum += ridge(perlin(x, z, 1), amplitude, &weight); break;
            case WBM_NOISE_CELLS: sum += cells(x, z, amplitude); break;
            }
        }
        vf_store(out + i, sum);
    }
}

/* What one octave needs of a grid's rows. A run is the rows that lie in one lattice row. */
typedef struct grid_rows {
    fixed places[WBM_BATCH_SIDE / WBM_LANES];
    uint32_t line[WBM_BATCH_SIDE];
    float past[WBM_BATCH_SIDE], faded[WBM_BATCH_SIDE];
    uint8_t run_ends[WBM_BATCH_SIDE];
} grid_rows;

static void enter_rows(const wbm_noise *noise, int k, const wbm_places *places, grid_rows *rows) {
    size_t runs = 0;
    for (size_t j = 0; j < places->rows; j += WBM_LANES) {
        const coordinate z = enter_octave(noise, k, Z, places->z + j, NULL, &rows->places[j / WBM_LANES]);
        memcpy(rows->line + j, &z.line, sizeof z.line);
        vf_store(rows->past + j, z.past);
        vf_store(rows->faded + j, fade(z.past));
    }
    for (size_t j = 1; j < places->rows; j++) {
        rows->run_ends[runs] = (uint8_t)j;
        runs += rows->line[j] != rows->line[j - 1];
    }
    rows->run_ends[runs] = (uint8_t)places->rows;
}

WBM_INLINE void add_column(const grid_rows *rows, const wbm_places *places, coordinate x, bool ridged, float amplitude,
                           float *out) {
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

WBM_INLINE void fill_grid(const wbm_noise *noise, bool ridged, const wbm_places *places, float *out) {
    const size_t count = places->stride * places->rows;
    memset(out, 0, count * sizeof *out);
    for (size_t i = 0; ridged && i < count; i += WBM_LANES) vf_store(out + count + i, vf_all(1));

    grid_rows rows;
    fixed columns[WBM_BATCH_SIDE / WBM_LANES];
    for (int k = 0; k < noise->octave_count; k++) {
        enter_rows(noise, k, places, &rows);
        for (size_t i = 0; i < places->stride; i += WBM_LANES) {
            const coordinate x = enter_octave(noise, k, X, places->x + i, NULL, &columns[i / WBM_LANES]);
            add_column(&rows, places, x, ridged, noise->octaves[k].amplitude, out + i);
        }
    }
}

void WBM_KERNEL(wbm_noise_fill)(const wbm_noise *noise, const wbm_places *places, float *out) {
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
