/* The factorisation L D L^T, in minimum degree order (Tinney and Walker 1967).
 *
 * Eliminating an unknown joins all its neighbours to one another, and those neighbours are its column of L. Taking
 * the unknown with the fewest each time eats a graph of long chains from within the chains, at no cost, and leaves
 * only its branch points to fill in. A skyline, as in least_squares.c, would be as wide as the graph is. */
#include "geometry/solvers/sparse_cholesky.h"

#include "base/assert.h"
#include "base/containers/priority_queue.h"

#define UNORDERED UINT32_MAX

/* Replaces `gone` among the neighbours of `own` by the others of its clique. */
static void join_clique(wbm_arena *arena, wbm_sparse_row *rows, uint32_t own, uint32_t gone, bool *is_marked) {
    wbm_sparse_row *row = &rows[own];
    size_t kept = 0;
    for (size_t i = 0; i < row->count; i++) {
        if (row->items[i] != gone) is_marked[row->items[kept++] = row->items[i]] = true;
    }
    row->count = kept;
    for (size_t i = 0; i < rows[gone].count; i++) {
        const uint32_t other = rows[gone].items[i];
        if (other != own && !is_marked[other]) WBM_APPEND(arena, row, other);
    }
    for (size_t i = 0; i < kept; i++) is_marked[row->items[i]] = false;
}

static bool order_unknowns(wbm_arena *arena, wbm_sparse_row *rows, double work_left, wbm_sparse_pattern *pattern) {
    bool *is_marked = WBM_ARENA_NEW(arena, bool, pattern->count);
    wbm_queue queue = {0};
    WBM_ARENA_RESERVE(arena, &queue, pattern->count);
    for (size_t i = 0; i < pattern->count; i++) {
        pattern->columns[i] = UNORDERED;
        wbm_queue_push(arena, &queue, (wbm_queued){(double)rows[i].count, i});
    }
    for (uint32_t column = 0; queue.count;) {
        const wbm_queued next = wbm_queue_pop(&queue);
        const wbm_sparse_row *row = &rows[next.item];
        if (pattern->columns[next.item] != UNORDERED || next.cost != (double)row->count) continue;
        work_left -= next.cost * next.cost / 2;
        pattern->size += row->count + 1;
        if (work_left < 0 || pattern->size >= UINT32_MAX) return false;
        pattern->order[column] = (uint32_t)next.item;
        pattern->columns[next.item] = column++;
        for (size_t i = 0; i < row->count; i++) {
            const uint32_t other = row->items[i];
            const size_t before = rows[other].count;
            join_clique(arena, rows, other, (uint32_t)next.item, is_marked);
            if (rows[other].count != before)
                wbm_queue_push(arena, &queue, (wbm_queued){(double)rows[other].count, other});
        }
    }
    return true;
}

bool wbm_sparse_analyse(wbm_arena *arena, wbm_sparse_row *rows, size_t count, double most_work,
                        wbm_sparse_pattern *pattern) {
    WBM_ASSERT(count < UINT32_MAX);
    *pattern = (wbm_sparse_pattern){count, 0, WBM_ARENA_NEW(arena, uint32_t, count),
                                    WBM_ARENA_NEW(arena, uint32_t, count), WBM_ARENA_NEW(arena, uint32_t, count + 1)};
    if (!order_unknowns(arena, rows, most_work, pattern)) return false;
    uint32_t *unknowns = pattern->unknowns = wbm_arena_alloc(arena, pattern->size, sizeof *unknowns), end = 0;
    for (size_t column = 0; column < count; column++) {
        const wbm_sparse_row *row = &rows[pattern->order[column]];
        unknowns[end++] = pattern->order[column];
        /* An insertion sort by column, which the diagonal stops. It costs no more than the column's arithmetic. */
        for (size_t i = 0; i < row->count; i++) {
            uint32_t at = end++;
            for (; pattern->columns[unknowns[at - 1]] > pattern->columns[row->items[i]]; at--)
                unknowns[at] = unknowns[at - 1];
            unknowns[at] = row->items[i];
        }
        pattern->starts[column + 1] = end;
    }
    return true;
}

uint32_t wbm_sparse_entry(const wbm_sparse_pattern *pattern, uint32_t a, uint32_t b) {
    const bool is_first = pattern->columns[a] < pattern->columns[b];
    const uint32_t column = pattern->columns[is_first ? a : b], row = is_first ? b : a;
    uint32_t at = pattern->starts[column];
    while (pattern->unknowns[at] != row) at++;
    WBM_ASSERT(at < pattern->starts[column + 1]);
    return at;
}

/* Leaves the reciprocals of D on the diagonal. */
bool wbm_sparse_factorise(const wbm_sparse_pattern *pattern, double *values) {
    const uint32_t *unknowns = pattern->unknowns;
    for (size_t column = 0; column < pattern->count; column++) {
        const uint32_t diagonal = pattern->starts[column], end = pattern->starts[column + 1];
        if (!(values[diagonal] > 0)) return false;
        values[diagonal] = 1 / values[diagonal];
        for (uint32_t k = diagonal + 1; k < end; k++) {
            const double factor = values[k] * values[diagonal];
            /* The rest of this column is among the rows of that one, and in the same order. */
            for (uint32_t i = k, at = pattern->starts[pattern->columns[unknowns[k]]]; i < end; i++, at++) {
                while (unknowns[at] != unknowns[i]) at++;
                values[at] -= factor * values[i];
            }
            values[k] = factor;
        }
    }
    return true;
}

void wbm_sparse_solve(const wbm_sparse_pattern *pattern, const double *values, double *vector) {
    const uint32_t *unknowns = pattern->unknowns, *starts = pattern->starts;
    for (size_t column = 0; column < pattern->count; column++) {
        const double own = vector[pattern->order[column]];
        for (uint32_t i = starts[column] + 1; i < starts[column + 1]; i++) vector[unknowns[i]] -= values[i] * own;
    }
    for (size_t column = pattern->count; column-- > 0;) {
        double own = vector[pattern->order[column]] * values[starts[column]];
        for (uint32_t i = starts[column] + 1; i < starts[column + 1]; i++) own -= values[i] * vector[unknowns[i]];
        vector[pattern->order[column]] = own;
    }
}
