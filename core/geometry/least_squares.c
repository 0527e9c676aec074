/* Weighted linear least squares, by a Cholesky factorisation of the normal equations in skyline form: each row is
 * kept from its first entry to the diagonal. The factor has no entry outside that envelope, so the work is known
 * before it starts. A pivot that is not positive shows that the residuals leave an unknown open. */
#include "geometry/least_squares.h"

#include "base/assert.h"
#include "base/maths.h"

/* Multiplications: about a second. */
#define MOST_WORK 1e9

typedef struct row {
    size_t first;
    double *entries; /* From `first` on. */
} row;

static row *make_rows(wbm_arena *arena, const wbm_residuals *residuals, size_t count) {
    row *rows = WBM_ARENA_NEW(arena, row, count);
    for (size_t i = 0; i < count; i++) rows[i].first = i;
    for (size_t k = 0; k < residuals->count; k++) {
        const wbm_residual *residual = &residuals->items[k];
        WBM_ASSERT(residual->count <= WBM_MOST_TERMS && residual->weight >= 0);
        size_t first = SIZE_MAX;
        for (size_t i = 0; i < residual->count; i++) {
            WBM_ASSERT(residual->terms[i].unknown < count);
            if (residual->terms[i].unknown < first) first = residual->terms[i].unknown;
        }
        for (size_t i = 0; i < residual->count; i++) {
            if (first < rows[residual->terms[i].unknown].first) rows[residual->terms[i].unknown].first = first;
        }
    }
    double work = 0;
    for (size_t i = 0; i < count; i++) work += (double)(i - rows[i].first) * (double)(i - rows[i].first) / 2;
    if (work > MOST_WORK) return NULL;
    for (size_t i = 0; i < count; i++) rows[i].entries = WBM_ARENA_NEW(arena, double, i - rows[i].first + 1);
    return rows;
}

static double *entry(const row *rows, size_t i, size_t column) { return &rows[i].entries[column - rows[i].first]; }

static void add_residual(const row *rows, double *sums, const wbm_residual *residual) {
    for (const wbm_term *a = residual->terms; a < residual->terms + residual->count; a++) {
        sums[a->unknown] -= residual->weight * a->factor * residual->constant;
        for (const wbm_term *b = residual->terms; b < residual->terms + residual->count; b++) {
            if (b->unknown <= a->unknown)
                *entry(rows, a->unknown, b->unknown) += residual->weight * a->factor * b->factor;
        }
    }
}

static bool factorise(const row *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t k = rows[i].first; k <= i; k++) {
            const size_t first = rows[i].first > rows[k].first ? rows[i].first : rows[k].first;
            const double *own = entry(rows, i, first), *other = entry(rows, k, first);
            double rest = *entry(rows, i, k);
            for (size_t n = 0; n < k - first; n++) rest -= own[n] * other[n];
            if (k == i && !(rest > 0)) return false;
            *entry(rows, i, k) = k < i ? rest / *entry(rows, k, k) : sqrt(rest);
        }
    }
    return true;
}

const double *wbm_least_squares(wbm_arena *arena, const wbm_residuals *residuals, size_t unknown_count) {
    const row *rows = make_rows(arena, residuals, unknown_count);
    if (!rows) return NULL;
    double *values = WBM_ARENA_NEW(arena, double, unknown_count);
    for (size_t i = 0; i < residuals->count; i++) add_residual(rows, values, &residuals->items[i]);
    if (!factorise(rows, unknown_count)) return NULL;
    for (size_t i = 0; i < unknown_count; i++) {
        for (size_t k = rows[i].first; k < i; k++) values[i] -= *entry(rows, i, k) * values[k];
        values[i] /= *entry(rows, i, i);
    }
    for (size_t i = unknown_count; i-- > 0;) {
        values[i] /= *entry(rows, i, i);
        for (size_t k = rows[i].first; k < i; k++) values[k] -= *entry(rows, i, k) * values[i];
    }
    return values;
}
