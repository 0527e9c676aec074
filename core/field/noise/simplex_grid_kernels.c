/* Simplex noise on a grid.
 *
 * The skewed lattice is not separable, but a square patch of a grid lies in only a few cells of a coarse octave. The
 * gradients of that window of cells fit in one vector, so they are hashed once, and each sample picks its own with a
 * permute. A place in the window is a single word: two bits of cell above the fraction. Skewing keeps the order of
 * positions, so a patch's first and last samples bound its cells. From the first octave in which they lie too far
 * apart, the patch goes on as scattered positions do. Both ways blend the same numbers, so the bits are the same. */
#include "field/noise/octaves.inc"

#define PATCH_ROWS WBM_LANES

typedef struct patch {
    const double *x, *z; /* One vector of x, and a vector of z for each row. */
    size_t rows;         /* A multiple of GROUP. */
    int coarse_octaves;  /* Those that are in the sums. */
    /* In fixed point: the first sample's place in the last of those, and each sample's from it in the first of them. */
    uint64_t first[2];
    vuint beyond[2][PATCH_ROWS];
    vfloat sums[PATCH_ROWS];
} patch;

WBM_INLINE uint32_t cell_of(uint64_t place) { return (uint32_t)(place >> WBM_FRACTION_BITS); }

/* A row's places in octave `k`, from the start of the first sample's cell. */
WBM_INLINE vuint in_window(const patch *p, int axis, size_t row, int k) {
    return (p->beyond[axis][row] << k) + ((uint32_t)p->first[axis] & FRACTION_MASK);
}

/* The baseline has no permute. */
#if WBM_LANES >= 8
#define WINDOW (WBM_LANES / 4) /* The most cells along each side. */

/* Gives lane `from[i]` of the table in lane `i`. */
WBM_INLINE gradient pick(gradient table, vuint from) {
#if WBM_LANES == 16
    return (gradient){_mm512_permutexvar_ps((__m512i)from, table.x), _mm512_permutexvar_ps((__m512i)from, table.z)};
#else
    return (gradient){_mm256_permutevar8x32_ps(table.x, (__m256i)from),
                      _mm256_permutevar8x32_ps(table.z, (__m256i)from)};
#endif
}

/* The same for a table that goes on in a second vector. That of a narrower set never needs to. */
WBM_INLINE gradient pick_long(gradient table, gradient rest, vuint from) {
#if WBM_LANES == 16
    return (gradient){_mm512_permutex2var_ps(table.x, (__m512i)from, rest.x),
                      _mm512_permutex2var_ps(table.z, (__m512i)from, rest.z)};
#else
    (void)rest;
    return pick(table, from);
#endif
}

/* Cell {i, j} of a window of `side` by `side` has its gradients in lane `i + j * side`. Those of the middle corners
 * go on for as many lanes again: first to the south, and then to the east. */
WBM_INLINE void add_window(const wbm_octave *octave, int k, uint32_t side, patch *p) {
    vuint lane;
    for (uint32_t i = 0; i < WBM_LANES; i++) lane[i] = i;
    const vuint x = lane % side * PRIME_X + (cell_of(p->first[X]) * PRIME_X + octave->seed[X]);
    const vuint z = lane / side % side * PRIME_Z + (cell_of(p->first[Z]) * PRIME_Z + octave->seed[Z]);
    const gradient near = gradient_at(x, z), far = gradient_at(x + PRIME_X, z + PRIME_Z);
    const gradient middle = middle_gradient(x, z, (vuint)(lane >= side * side)), rest = gradient_at(x + PRIME_X, z);
    const float scale = octave->amplitude * SIMPLEX_SCALE;

    const bool is_one_cell = side == 1; /* A constant once this is inlined. */
    const uint32_t mask = is_one_cell ? UINT32_MAX : FRACTION_MASK;
    const size_t rows = p->rows;
    offset at[PATCH_ROWS];
    vuint cells[PATCH_ROWS];
    /* Two short loops keep more of the CPU busy than one long chain would. */
#pragma GCC unroll 2
    for (size_t j = 0; j < rows; j++) {
        const vuint place_x = in_window(p, X, j, k), place_z = in_window(p, Z, j, k);
        at[j] = unskewed(past_of(place_x & mask), past_of(place_z & mask));
        if (is_one_cell) continue;
        cells[j] = place_x >> WBM_FRACTION_BITS | (place_z >> (WBM_FRACTION_BITS - side / 2) & (side - 1) * side);
    }
#pragma GCC unroll 2
    for (size_t j = 0; j < rows; j++) {
        const vuint cell = is_one_cell ? (vuint){0} : cells[j], triangle = cell | (eastern(at[j]) & side * side);
        const vfloat ends = simplex_corner(is_one_cell ? near : pick(near, cell), at[j]) +
                            simplex_corner(is_one_cell ? far : pick(far, cell), from_far(at[j]));
        const gradient between = is_one_cell ? pick(middle, triangle) : pick_long(middle, rest, triangle);
        p->sums[j] += (ends + simplex_corner(between, from_middle(at[j]))) * scale;
    }
}

/* Gives what `split` would. Taking the first sample's cell away changes no rounding, and brings the patch so near 0
 * that one addition rounds it. */
WBM_INLINE void place_patch(patch *p, double frequency) {
    const double whole[2] = {in_cells(p->x, p->z, 0, frequency)[0] + TO_WHOLE,
                             in_cells(p->z, p->x, 0, frequency)[0] + TO_WHOLE};
    uint32_t fraction[2] = {0};
    for (size_t j = 0; j < p->rows; j++) {
        const double *z = p->z + j * WBM_LANES;
        EACH(axis, 2) {
            const double *along = axis == X ? p->x : z, *across = axis == X ? z : p->x;
            const double rounder = TO_FRACTION - (whole[axis] - TO_WHOLE);
            const vuint place = vd_low_words(in_cells(along, across, 0, frequency) + rounder,
                                             in_cells(along, across, 1, frequency) + rounder);
            if (j == 0) fraction[axis] = place[0];
            p->beyond[axis][j] = place - fraction[axis];
        }
    }
    memcpy(p->first, whole, sizeof whole);
    EACH(axis, 2) p->first[axis] = (p->first[axis] << WBM_FRACTION_BITS) + fraction[axis];
}

WBM_INLINE void add_coarse_octaves(const wbm_noise *noise, patch *p) {
    const double frequency = noise->octaves[0].frequency;
    const double across = p->x[WBM_LANES - 1] - p->x[0], down = p->z[(p->rows - 1) * WBM_LANES] - p->z[0];
    /* Skewed, two cells are less than the four that a word has room for. */
    if (!noise->doubles || (across + down) * frequency > 2) return;
    place_patch(p, frequency);
    for (int k = 0; k < noise->octave_count; p->coarse_octaves = ++k) {
        uint64_t first[2], reach = 0;
        EACH(axis, 2) {
            first[axis] = (p->first[axis] << (k > 0)) + noise->octaves[k].offset[axis];
            reach |= (first[axis] & FRACTION_MASK) + ((uint64_t)p->beyond[axis][p->rows - 1][WBM_LANES - 1] << k);
        }
        if (cell_of(reach) >= WINDOW) return;
        EACH(axis, 2) p->first[axis] = first[axis];
        if (cell_of(reach) == 0)
            add_window(&noise->octaves[k], k, 1, p);
        else
            add_window(&noise->octaves[k], k, WINDOW, p);
    }
}
#endif

static void add_fine_octaves(const wbm_noise *noise, patch *p) {
    const int k = p->coarse_octaves;
    for (size_t j = 0; j < p->rows; j += GROUP) {
        const group g = {p->x, p->z + j * WBM_LANES, 0, GROUP};
        tally t;
        if (k == 0) {
            locate(WBM_NOISE_SIMPLEX, g, noise->octaves[0].frequency, &t);
        } else {
            EACH(n, GROUP) {
                t.x[n] = doubled(carried((vuint){0} + cell_of(p->first[X]), in_window(p, X, j + n, k - 1)));
                t.z[n] = doubled(carried((vuint){0} + cell_of(p->first[Z]), in_window(p, Z, j + n, k - 1)));
            }
        }
        EACH(n, GROUP) t.sums[n] = p->sums[j + n];
        add_octaves(noise, WBM_NOISE_SIMPLEX, k, g, &t);
        EACH(n, GROUP) p->sums[j + n] = t.sums[n];
    }
}

void WBM_KERNEL(wbm_simplex_fill_grid)(const wbm_noise *noise, const wbm_field_places *places,
                                       const wbm_noise_target *target) {
    for (size_t row = 0; row < places->rows; row += PATCH_ROWS) {
        const size_t rows = places->rows - row < PATCH_ROWS ? places->rows - row : PATCH_ROWS;
        double z[PATCH_ROWS * WBM_LANES];
        for (size_t j = 0; j < PATCH_ROWS; j++)
            EACH(half, 2) vd_store(z + j * WBM_LANES + half * WBM_WIDE_LANES, vd_all(places->z[row + j]));
        for (size_t i = 0; i < places->stride; i += WBM_LANES) {
            patch p;
            p.x = places->x + i;
            p.z = z;
            p.rows = wbm_pad_to_lanes(rows, GROUP);
            p.coarse_octaves = 0;
            p.first[X] = p.first[Z] = 0;
            EACH(j, PATCH_ROWS) p.sums[j] = vf_all(0);
#if WBM_LANES >= 8
            add_coarse_octaves(noise, &p);
#endif
            if (p.coarse_octaves < noise->octave_count) add_fine_octaves(noise, &p);
            for (size_t j = 0; j < rows; j++) vf_store(target->values + (row + j) * target->stride + i, p.sums[j]);
        }
    }
}
