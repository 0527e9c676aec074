/* Perlin and ridged noise on a grid.
 *
 * The noise is separable: its weights depend on the column alone or on the row alone, so each is found once. Down a
 * column, the gradients change only at a lattice line, and the knot that ends one span begins the next. That leaves
 * seven operations for a sample. They are those of scattered positions in the same order, so the bits are the same. */
#include "field/noise/octaves.inc"

#define MAX_VECTORS (WBM_BATCH_SIDE / WBM_LANES)

/* With rows more than this many cells apart, few share a span. Either loop gives the same bits for any grid. */
#define SPARSE_ROWS 0.7
#define SPARSE_GROUP 2 /* That loop holds the knots of two rows, so it has registers for fewer vectors. */

/* What one octave needs of the grid. */
typedef struct layer {
    column columns[MAX_VECTORS];
    uint32_t north[WBM_BATCH_SIDE], south[WBM_BATCH_SIDE]; /* The lattice lines before and after each row. */
    float past[WBM_BATCH_SIDE], faded[WBM_BATCH_SIDE];
    float amplitude;
    bool is_sparse, is_last;
} layer;

typedef struct plane {
    float *values;
    size_t stride;
} plane;

WBM_INLINE float *vector_at(plane p, size_t row, size_t n) { return p.values + row * p.stride + n * WBM_LANES; }

/* `count` vectors of columns, from top to bottom. Ridged noise has its weights in the rows below the sums. */
typedef struct strip {
    bool is_ridged, is_first_octave;
    size_t count, rows;
    const column *columns;
    plane sums, target, out; /* The last octave's `out` is the target, and the others' the sums. */
} strip;

WBM_INLINE void find_knots(strip s, uint32_t line, knot *knots) {
    EACH(n, s.count) knots[n] = knot_at(&s.columns[n], (vuint){0} + line);
}

/* It leaves `north` ready for the next span. */
WBM_INLINE void join_knots(strip s, knot *north, const knot *south, span *spans) {
    EACH(n, s.count) {
        spans[n] = span_between(north[n], south[n]);
        north[n] = south[n];
    }
}

WBM_INLINE bool is_next_span(const layer *l, size_t j) { return l->north[j] == l->north[j - 1] + PRIME_Z; }

WBM_INLINE void add_row(const layer *l, strip s, size_t j, const span *spans) {
    const vfloat past = vf_all(l->past[j]), faded = vf_all(l->faded[j]);
    EACH(n, s.count) {
        float *sum = vector_at(s.sums, j, n);
        vfloat value = span_value(spans[n], past, faded);
        /* The target may be far out of the cache. It is fetched while the other octaves are worked out. */
        if (s.is_first_octave) __builtin_prefetch(vector_at(s.target, j, n), 1, 2);
        if (s.is_ridged) {
            vfloat weight = s.is_first_octave ? vf_all(1) : vf_load(sum + s.rows * s.sums.stride);
            value = ridge(value, l->amplitude, &weight);
            vf_store(sum + s.rows * s.sums.stride, weight);
        }
        vf_store(vector_at(s.out, j, n), (s.is_first_octave ? vf_all(0) : vf_load(sum)) + value);
    }
}

WBM_INLINE void add_dense_strip(const layer *l, strip s) {
    knot north[GROUP], south[GROUP];
    span spans[GROUP];
    find_knots(s, l->north[0], north);
    for (size_t j = 0; j < s.rows;) {
        const uint32_t line = l->north[j];
        if (j > 0 && !is_next_span(l, j)) find_knots(s, line, north);
        find_knots(s, l->south[j], south);
        join_knots(s, north, south, spans);
        do add_row(l, s, j, spans);
        while (++j < s.rows && l->north[j] == line);
    }
}

/* Every row gets a span. It is added while the next row's knots are on their way. */
WBM_INLINE void add_sparse_strip(const layer *l, strip s) {
    knot north[GROUP], south[GROUP];
    span spans[GROUP];
    find_knots(s, l->north[0], north);
    find_knots(s, l->south[0], south);
    join_knots(s, north, south, spans);
    for (size_t j = 1; j < s.rows; j++) {
        if (!is_next_span(l, j)) find_knots(s, l->north[j], north);
        find_knots(s, l->south[j], south);
        add_row(l, s, j - 1, spans);
        join_knots(s, north, south, spans);
    }
    add_row(l, s, s.rows - 1, spans);
}

/* The flags are constants once this is inlined. */
WBM_INLINE void add_layer(const layer *l, bool is_ridged, bool is_first_octave, const wbm_field_places *places,
                          const wbm_noise_target *target) {
    strip s = {
        .is_ridged = is_ridged,
        .is_first_octave = is_first_octave,
        .rows = places->rows,
        .columns = l->columns,
        .sums = {target->scratch, places->stride},
        .target = {target->values, target->stride},
    };
    s.out = l->is_last ? s.target : s.sums;
    for (size_t left = places->stride / WBM_LANES; left > 0; left -= s.count) {
        if (l->is_sparse && left >= SPARSE_GROUP) {
            s.count = SPARSE_GROUP;
            add_sparse_strip(l, s);
        } else if (left >= GROUP) {
            s.count = GROUP;
            add_dense_strip(l, s);
        } else {
            s.count = 1;
            add_dense_strip(l, s);
        }
        s.columns += s.count;
        s.sums.values += s.count * WBM_LANES;
        s.target.values += s.count * WBM_LANES;
        s.out.values += s.count * WBM_LANES;
    }
}

void WBM_KERNEL(wbm_perlin_fill_grid)(const wbm_noise *noise, const wbm_field_places *places,
                                      const wbm_noise_target *target) {
    const bool ridged = noise->kind == WBM_NOISE_RIDGED;
    fixed columns[MAX_VECTORS], rows[MAX_VECTORS];
    layer l;
    for (int k = 0; k < noise->octave_count; k++) {
        const wbm_octave *octave = &noise->octaves[k];
        const bool splits = k == 0 || !noise->doubles;
        l.is_last = k + 1 == noise->octave_count;
        l.amplitude = octave->amplitude;
        l.is_sparse = (places->z[1] - places->z[0]) * octave->frequency > SPARSE_ROWS;
        for (size_t i = 0, v = 0; i < places->stride; i += WBM_LANES, v++) {
            if (splits) columns[v] = split(places->x + i, NULL, octave->frequency);
            l.columns[v] = column_at(enter_octave(octave, X, &columns[v]), ridged ? 1 : l.amplitude);
        }
        for (size_t j = 0, v = 0; j < places->rows; j += WBM_LANES, v++) {
            if (splits) rows[v] = split(places->z + j, NULL, octave->frequency);
            const coordinate z = enter_octave(octave, Z, &rows[v]);
            const vuint south = z.line + PRIME_Z;
            memcpy(l.north + j, &z.line, sizeof z.line);
            memcpy(l.south + j, &south, sizeof south);
            vf_store(l.past + j, z.past);
            vf_store(l.faded + j, fade(z.past));
        }
        if (ridged)
            add_layer(&l, true, k == 0, places, target);
        else if (k == 0)
            add_layer(&l, false, true, places, target);
        else
            add_layer(&l, false, false, places, target);
    }
}
