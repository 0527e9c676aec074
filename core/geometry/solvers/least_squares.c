/* Weighted linear least squares, by a Cholesky factorisation of the normal equations in skyline form: each row is
 * kept from its first entry to the diagonal. The factor has no entry outside that envelope, so the work is known
 * before it starts. A reverse Cuthill-McKee order keeps the envelope narrow. A pivot that is not positive shows that
 * the residuals leave an unknown open.
 *
 * Tolerances make the sum piecewise quadratic, and it stays convex. Newton's method minimises it: each step solves
 * with the residuals that are beyond their tolerance, and goes towards that solution for as long as the sum falls. It
 * is exact once a step leaves each residual on the side that it was on. */
#include "geometry/solvers/least_squares.h"

#include "base/assert.h"
#include "base/maths/maths.h"

#include <string.h>

/* Multiplications: about a second for one factorisation, and a fortieth of that for all further steps. */
#define MOST_WORK 1e9
#define MOST_FURTHER_WORK 2.5e7
enum { MOST_STEPS = 60, LEAST_STEPS = 4, HALVINGS = 24 };

/* The residuals that name each unknown. */
typedef struct incidence {
    const wbm_residuals *residuals;
    size_t count;
    size_t *starts;
    uint32_t *named_by;
} incidence;

static incidence list_incidence(wbm_arena *arena, const wbm_residuals *residuals, size_t count) {
    size_t *starts = WBM_ARENA_NEW(arena, size_t, count + 1);
    for (size_t k = 0; k < residuals->count; k++) {
        const wbm_residual *residual = &residuals->items[k];
        WBM_ASSERT(residual->count <= WBM_MOST_TERMS && residual->weight >= 0 && residual->tolerance >= 0);
        for (size_t i = 0; i < residual->count; i++) {
            WBM_ASSERT(residual->terms[i].unknown < count);
            starts[residual->terms[i].unknown]++;
        }
    }
    for (size_t i = 0; i < count; i++) starts[i + 1] += starts[i];
    uint32_t *named_by = wbm_arena_alloc(arena, starts[count], sizeof *named_by);
    for (size_t k = residuals->count; k-- > 0;) {
        const wbm_residual *residual = &residuals->items[k];
        for (size_t i = 0; i < residual->count; i++) named_by[--starts[residual->terms[i].unknown]] = (uint32_t)k;
    }
    return (incidence){residuals, count, starts, named_by};
}

/* A breadth-first search from the first of a queue, which marks what it reaches with `pass`. Gives how many. */
static size_t search(const incidence *graph, size_t *queue, uint8_t *passes, uint8_t pass) {
    size_t count = 1;
    passes[*queue] = pass;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = graph->starts[queue[i]]; k < graph->starts[queue[i] + 1]; k++) {
            if (passes[graph->count + graph->named_by[k]] == pass) continue;
            passes[graph->count + graph->named_by[k]] = pass;
            const wbm_residual *residual = &graph->residuals->items[graph->named_by[k]];
            for (const wbm_term *term = residual->terms; term < residual->terms + residual->count; term++) {
                if (passes[term->unknown] != pass) queue[count++] = term->unknown;
                passes[term->unknown] = pass;
            }
        }
    }
    return count;
}

/* The row of each unknown. The first search of a component finds a far end of it for the second to start from. */
static const size_t *order_unknowns(wbm_arena *arena, const wbm_residuals *residuals, size_t count) {
    const incidence graph = list_incidence(arena, residuals, count);
    size_t *queue = wbm_arena_alloc(arena, count, sizeof *queue), *order = wbm_arena_alloc(arena, count, sizeof *order);
    uint8_t *passes = WBM_ARENA_NEW(arena, uint8_t, count + residuals->count);
    for (size_t i = 0, taken = 0; i < count; i++) {
        if (passes[i]) continue;
        queue[taken] = i;
        const size_t reached = search(&graph, queue + taken, passes, 1);
        queue[taken] = queue[taken + reached - 1];
        taken += search(&graph, queue + taken, passes, 2);
    }
    for (size_t i = 0; i < count; i++) order[queue[i]] = count - 1 - i;
    return order;
}

typedef struct row {
    size_t first;
    size_t start; /* Of its entries from `first` on. */
} row;

/* Normal equations. Their numbers are the right-hand side, and then the rows' entries. */
typedef struct equations {
    const size_t *order;
    row *rows;
    size_t count, size;
    double work;
} equations;

static equations plan_equations(wbm_arena *arena, const wbm_residuals *residuals, size_t count) {
    equations plan = {order_unknowns(arena, residuals, count), WBM_ARENA_NEW(arena, row, count), count, count};
    for (size_t i = 0; i < count; i++) plan.rows[i].first = i;
    for (size_t k = 0; k < residuals->count; k++) {
        const wbm_residual *residual = &residuals->items[k];
        size_t first = SIZE_MAX;
        for (size_t i = 0; i < residual->count; i++) {
            if (plan.order[residual->terms[i].unknown] < first) first = plan.order[residual->terms[i].unknown];
        }
        for (size_t i = 0; i < residual->count; i++) {
            row *own = &plan.rows[plan.order[residual->terms[i].unknown]];
            if (first < own->first) own->first = first;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const size_t width = i - plan.rows[i].first + 1;
        plan.rows[i].start = plan.size;
        plan.size += width;
        plan.work += (double)width * (double)width / 2;
    }
    return plan;
}

static size_t entry(const equations *plan, size_t i, size_t column) {
    return plan->rows[i].start + column - plan->rows[i].first;
}

/* Draws a residual towards the edge of its tolerance on one side (1 or -1), or with 0 towards its middle. */
static void add_residual(const equations *plan, double *numbers, const wbm_residual *residual, int side) {
    size_t rows[WBM_MOST_TERMS];
    for (size_t i = 0; i < residual->count; i++) rows[i] = plan->order[residual->terms[i].unknown];
    for (size_t i = 0; i < residual->count; i++) {
        const double weighted = residual->weight * residual->terms[i].factor;
        numbers[rows[i]] -= weighted * (residual->constant - side * residual->tolerance);
        for (size_t k = 0; k < residual->count; k++) {
            if (rows[k] <= rows[i]) numbers[entry(plan, rows[i], rows[k])] += weighted * residual->terms[k].factor;
        }
    }
}

/* In four sums, which need not wait for one another. */
static double dot(const double *a, const double *b, size_t count) {
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        for (size_t k = 0; k < 4; k++) sums[k] += a[i + k] * b[i + k];
    }
    for (; i < count; i++) sums[0] += a[i] * b[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* Leaves the reciprocals on the diagonal. */
static bool factorise(const equations *plan, double *numbers) {
    const row *rows = plan->rows;
    for (size_t i = 0; i < plan->count; i++) {
        for (size_t k = rows[i].first; k <= i; k++) {
            const size_t first = rows[i].first > rows[k].first ? rows[i].first : rows[k].first;
            double *own = &numbers[entry(plan, i, first)];
            const double *other = &numbers[entry(plan, k, first)];
            const double rest = own[k - first] - dot(own, other, k - first);
            if (k == i && !(rest > 0)) return false;
            own[k - first] = k < i ? rest * other[k - first] : 1 / sqrt(rest);
        }
    }
    return true;
}

/* Spoils the numbers. */
static bool solve(const equations *plan, double *numbers, double *values) {
    if (!factorise(plan, numbers)) return false;
    for (size_t i = 0; i < plan->count; i++) {
        const row own = plan->rows[i];
        numbers[i] -= dot(&numbers[own.start], &numbers[own.first], i - own.first);
        numbers[i] *= numbers[entry(plan, i, i)];
    }
    for (size_t i = plan->count; i-- > 0;) {
        numbers[i] *= numbers[entry(plan, i, i)];
        for (size_t k = plan->rows[i].first; k < i; k++) numbers[k] -= numbers[entry(plan, i, k)] * numbers[i];
    }
    for (size_t i = 0; i < plan->count; i++) values[i] = numbers[plan->order[i]];
    return true;
}

/* A residual along one step. */
typedef struct progress {
    const wbm_residual *residual;
    double value, change;
} progress;

static int side_of(const wbm_residual *residual, double value) {
    if (residual->tolerance == 0) return 0;
    return (value > residual->tolerance) - (value < -residual->tolerance);
}

/* Half the slope of its part in the sum, at a share of the step. */
static double slope_at(const progress *of, double share) {
    const double value = of->value + share * of->change, tolerance = of->residual->tolerance;
    return of->residual->weight * of->change * (value - wbm_clamp(value, -tolerance, tolerance));
}

/* The share of a step at which the sum is least, by bisection. Only residuals that change sides bend its slope. */
static double search_line(const progress *all, size_t count, const progress **crossing, bool *is_exact) {
    double straight[2] = {0, 0};
    size_t crossings = 0;
    for (const progress *of = all; of < all + count; of++) {
        if (side_of(of->residual, of->value) != side_of(of->residual, of->value + of->change)) {
            crossing[crossings++] = of;
        } else {
            for (int end = 0; end < 2; end++) straight[end] += slope_at(of, end);
        }
    }
    *is_exact = !crossings;
    double low = 0, high = 1;
    for (int i = 0; crossings && i < HALVINGS; i++) {
        const double middle = (low + high) / 2;
        double slope = wbm_lerp(straight[0], straight[1], middle);
        for (size_t k = 0; k < crossings; k++) slope += slope_at(crossing[k], middle);
        *(slope > 0 ? &high : &low) = middle;
    }
    return high;
}

static const double *minimise(wbm_arena *arena, const wbm_residuals *residuals, const equations *plan,
                              const double *plain) {
    double *values = WBM_ARENA_NEW(arena, double, plan->count), *goal = WBM_ARENA_NEW(arena, double, plan->count);
    double *numbers = wbm_arena_alloc(arena, plan->size, sizeof *numbers);
    progress *all = wbm_arena_alloc(arena, residuals->count, sizeof *all);
    const progress **crossing = (const progress **)wbm_arena_alloc(arena, residuals->count, sizeof(void *));
    for (size_t k = 0; k < residuals->count; k++)
        all[k] = (progress){&residuals->items[k], residuals->items[k].constant};
    const double steps = wbm_clamp(MOST_FURTHER_WORK / plan->work, LEAST_STEPS, MOST_STEPS);
    bool is_exact = false;
    for (int step = 0; step < steps && !is_exact; step++) {
        memcpy(numbers, plain, plan->size * sizeof *numbers);
        for (const progress *of = all; of < all + residuals->count; of++) {
            const int side = side_of(of->residual, of->value);
            if (side) add_residual(plan, numbers, of->residual, side);
        }
        if (!solve(plan, numbers, goal)) return NULL;
        for (size_t i = 0; i < plan->count; i++) goal[i] -= values[i];
        for (progress *of = all; of < all + residuals->count; of++) {
            of->change = 0;
            for (size_t i = 0; i < of->residual->count; i++)
                of->change += of->residual->terms[i].factor * goal[of->residual->terms[i].unknown];
        }
        const double share = search_line(all, residuals->count, crossing, &is_exact);
        for (size_t i = 0; i < plan->count; i++) values[i] += share * goal[i];
        for (progress *of = all; of < all + residuals->count; of++) of->value += share * of->change;
    }
    return values;
}

const double *wbm_least_squares(wbm_arena *arena, const wbm_residuals *residuals, size_t unknown_count) {
    const equations plan = plan_equations(arena, residuals, unknown_count);
    if (plan.work > MOST_WORK) return NULL;
    double *plain = WBM_ARENA_NEW(arena, double, plan.size);
    bool has_tolerances = false;
    for (size_t k = 0; k < residuals->count; k++) {
        if (residuals->items[k].tolerance == 0) add_residual(&plan, plain, &residuals->items[k], 0);
        has_tolerances |= residuals->items[k].tolerance > 0;
    }
    if (has_tolerances) return minimise(arena, residuals, &plan, plain);
    double *values = WBM_ARENA_NEW(arena, double, unknown_count);
    return solve(&plan, plain, values) ? values : NULL;
}
