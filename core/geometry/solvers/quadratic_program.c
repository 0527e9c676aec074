/* A convex quadratic program with elastic limits, by Mehrotra's predictor-corrector interior point method (Nocedal and
 * Wright, "Numerical Optimization", 16.6).
 *
 * A limit `sum <= 0` becomes `sum + slack = excess`, where slack and excess are positive, and each has a multiplier.
 * Newton's method drives the products of both pairs to 0 together. All four are eliminated from its equations, so a
 * step is one weighted least squares problem in the unknowns alone, always with the same pattern. The number of steps
 * hardly grows with the number of limits that bind, as that of an active set method would. */
#include "geometry/solvers/quadratic_program.h"

#include "base/assert.h"
#include "base/maths/maths.h"
#include "geometry/solvers/sparse_cholesky.h"

#include <string.h>

/* Multiplications for one factorisation: so many, and so many more for each unknown. */
#define MOST_WORK 1e8
#define MOST_WORK_EACH 5e3
/* The share of the way to the nearest bound that a step goes. */
#define STEP_SHARE 0.99
/* In tolerances: how far within its limits the first point lies. */
#define FIRST_MARGIN 2000.0
enum { MOST_STEPS = 100 };

typedef struct wbm_program_row {
    uint32_t first, count; /* Of the terms. */
    double sign, constant;
    wbm_penalty penalty;
} row;

static row store_terms(wbm_quadratic_program *program, const wbm_linear_sum *sum) {
    WBM_ASSERT(sum->count <= WBM_MOST_TERMS);
    const size_t first = program->terms.count;
    for (const wbm_term *term = sum->terms; term < sum->terms + sum->count; term++) {
        WBM_ASSERT(term->unknown < program->unknown_count);
        size_t at = first;
        while (at < program->terms.count && program->terms.items[at].unknown != term->unknown) at++;
        if (at == program->terms.count) WBM_APPEND(program->arena, &program->terms, (wbm_term){term->unknown, 0});
        program->terms.items[at].factor += term->factor;
    }
    wbm_arena_require(program->arena, program->terms.count < UINT32_MAX);
    return (row){(uint32_t)first, (uint32_t)(program->terms.count - first), 1, sum->constant};
}

void wbm_program_add_square(wbm_quadratic_program *program, const wbm_linear_sum *sum, double weight) {
    if (!sum->count) return;
    row square = store_terms(program, sum);
    square.penalty.weight = weight;
    WBM_APPEND(program->arena, &program->squares, square);
}

void wbm_program_add_limits(wbm_quadratic_program *program, const wbm_linear_sum *sum, double low, double high,
                            wbm_penalty penalty) {
    WBM_ASSERT(low <= high && penalty.price > 0 && penalty.weight >= 0);
    if (!sum->count) return;
    const row stored = store_terms(program, sum);
    for (int sign = -1; sign <= 1; sign += 2) {
        const double constant = sign * (sum->constant - (sign > 0 ? high : low));
        if (constant > -INFINITY)
            WBM_APPEND(program->arena, &program->limits, (row){stored.first, stored.count, sign, constant, penalty});
    }
}

/* The variables of one limit, or their changes. `force` is the slack's multiplier, and `reserve` the excess's. */
typedef struct limit_state {
    double slack, excess, force, reserve;
} limit_state;

typedef struct solver {
    const wbm_quadratic_program *program;
    wbm_sparse_pattern pattern;
    double *of_squares, *matrix;
    uint32_t *entries; /* In the matrix, for each pair of terms of each limit in turn. */
    double *values, *descent, *step;
    limit_state *states, *changes;
} solver;

static const wbm_term *terms_of(const solver *work, const row *of) { return &work->program->terms.items[of->first]; }

static double product(const solver *work, const row *of, const double *values) {
    const wbm_term *terms = terms_of(work, of);
    double sum = 0;
    for (uint32_t i = 0; i < of->count; i++) sum += terms[i].factor * values[terms[i].unknown];
    return of->sign * sum;
}

static void scatter(const solver *work, const row *of, double amount, double *vector) {
    const wbm_term *terms = terms_of(work, of);
    for (uint32_t i = 0; i < of->count; i++) vector[terms[i].unknown] += of->sign * amount * terms[i].factor;
}

static void list_neighbours(const solver *work, const wbm_program_rows *rows, wbm_sparse_row *neighbours) {
    for (size_t r = 0; r < rows->count; r++) {
        const wbm_term *terms = terms_of(work, &rows->items[r]), *end = terms + rows->items[r].count;
        for (const wbm_term *own = terms; own < end; own++) {
            wbm_sparse_row *list = &neighbours[own->unknown];
            for (const wbm_term *other = terms; other < end; other++) {
                size_t at = 0;
                while (at < list->count && list->items[at] != other->unknown) at++;
                if (other != own && at == list->count) WBM_APPEND(work->program->arena, list, (uint32_t)other->unknown);
            }
        }
    }
}

/* These two give the end of the row's entries. */
static uint32_t *find_entries(const solver *work, const row *of, uint32_t *entries) {
    const wbm_term *terms = terms_of(work, of);
    for (uint32_t i = 0; i < of->count; i++) {
        for (uint32_t k = 0; k <= i; k++)
            *entries++ = wbm_sparse_entry(&work->pattern, (uint32_t)terms[i].unknown, (uint32_t)terms[k].unknown);
    }
    return entries;
}

static const uint32_t *add_to_matrix(const solver *work, const row *of, const uint32_t *entries, double weight) {
    const wbm_term *terms = terms_of(work, of);
    for (uint32_t i = 0; i < of->count; i++) {
        for (uint32_t k = 0; k <= i; k++) work->matrix[*entries++] += weight * terms[i].factor * terms[k].factor;
    }
    return entries;
}

/* Of the squares alone. */
static void find_descent(const solver *work) {
    const wbm_program_rows *squares = &work->program->squares;
    memset(work->descent, 0, work->pattern.count * sizeof *work->descent);
    for (size_t r = 0; r < squares->count; r++) {
        const row *of = &squares->items[r];
        scatter(work, of, -of->penalty.weight * (product(work, of, work->values) + of->constant), work->descent);
    }
}

static bool solve_squares(solver *work) {
    const wbm_quadratic_program *program = work->program;
    const size_t count = program->unknown_count;
    wbm_sparse_row *neighbours = WBM_ARENA_NEW(program->arena, wbm_sparse_row, count);
    list_neighbours(work, &program->squares, neighbours);
    list_neighbours(work, &program->limits, neighbours);
    if (!wbm_sparse_analyse(program->arena, neighbours, count, MOST_WORK + MOST_WORK_EACH * (double)count,
                            &work->pattern))
        return false;
    work->matrix = WBM_ARENA_NEW(program->arena, double, work->pattern.size);
    for (size_t r = 0; r < program->squares.count; r++) {
        uint32_t entries[WBM_MOST_TERMS * (WBM_MOST_TERMS + 1) / 2];
        find_entries(work, &program->squares.items[r], entries);
        add_to_matrix(work, &program->squares.items[r], entries, program->squares.items[r].penalty.weight);
    }
    work->of_squares = wbm_arena_copy(program->arena, work->matrix, work->pattern.size, sizeof *work->matrix);
    if (!wbm_sparse_factorise(&work->pattern, work->matrix)) return false;
    find_descent(work);
    memcpy(work->values, work->descent, count * sizeof *work->values);
    wbm_sparse_solve(&work->pattern, work->matrix, work->values);
    return true;
}

static double sum_of_limit(const solver *work, size_t r) {
    const row *of = &work->program->limits.items[r];
    return product(work, of, work->values) + of->constant;
}

/* A point that meets the limits' own equations, with all products in proportion to their prices. */
static void start_within_limits(solver *work, double margin) {
    const wbm_program_rows *limits = &work->program->limits;
    wbm_arena *arena = work->program->arena;
    work->step = WBM_ARENA_NEW(arena, double, work->pattern.count);
    work->states = WBM_ARENA_NEW(arena, limit_state, limits->count);
    work->changes = WBM_ARENA_NEW(arena, limit_state, limits->count);
    size_t pairs = 0;
    for (size_t r = 0; r < limits->count; r++) pairs += limits->items[r].count * (limits->items[r].count + 1) / 2;
    uint32_t *entries = work->entries = wbm_arena_alloc(arena, pairs, sizeof *entries);
    for (size_t r = 0; r < limits->count; r++) {
        entries = find_entries(work, &limits->items[r], entries);
        const double sum = sum_of_limit(work, r), gap = limits->items[r].penalty.price * margin;
        const double slack = wbm_max(-sum, 0) + margin, excess = wbm_max(sum, 0) + margin;
        work->states[r] = (limit_state){slack, excess, gap / slack, gap / excess};
    }
}

/* A limit within Newton's equations: its force changes by `weight * (change of its sum + offset)`, and its excess by
 * `yield * (change of force + surplus)`. */
typedef struct reduced_limit {
    double weight, offset, yield, surplus, reserve_goal;
} reduced_limit;

/* `goal` is what the products shall be for each unit of price. It is corrected by the changes that are held. */
static inline reduced_limit reduce(const solver *work, size_t r, double goal) {
    const wbm_penalty penalty = work->program->limits.items[r].penalty;
    const limit_state *at = &work->states[r], *change = &work->changes[r];
    const double slack_goal = (goal * penalty.price - change->slack * change->force) / at->force - at->slack;
    const double reserve_goal = (goal * penalty.price - change->excess * change->reserve) / at->excess - at->reserve;
    const double yield = at->excess / (penalty.weight * at->excess + at->reserve);
    const double surplus = reserve_goal - (penalty.price + penalty.weight * at->excess - at->force - at->reserve);
    return (reduced_limit){at->force / (yield * at->force + at->slack), slack_goal - yield * surplus, yield, surplus,
                           reserve_goal};
}

static double within_bound(double length, double value, double change) {
    return value + length * change < 0 ? -value / change : length;
}

/* Gives the longest share of the step, up to all of it, that keeps the limits' variables positive. */
static double find_step(const solver *work, double goal) {
    const wbm_program_rows *limits = &work->program->limits;
    memcpy(work->step, work->descent, work->pattern.count * sizeof *work->step);
    for (size_t r = 0; r < limits->count; r++) {
        const reduced_limit limit = reduce(work, r, goal);
        scatter(work, &limits->items[r], -work->states[r].force - limit.weight * limit.offset, work->step);
    }
    wbm_sparse_solve(&work->pattern, work->matrix, work->step);
    double length = 1 / STEP_SHARE;
    for (size_t r = 0; r < limits->count; r++) {
        const reduced_limit limit = reduce(work, r, goal);
        const limit_state *at = &work->states[r];
        const double moved = product(work, &limits->items[r], work->step);
        const double force = limit.weight * (moved + limit.offset), excess = limit.yield * (force + limit.surplus);
        const limit_state change = {excess - moved, excess, force,
                                    limit.reserve_goal - at->reserve * excess / at->excess};
        length = within_bound(within_bound(length, at->slack, change.slack), at->excess, change.excess);
        length = within_bound(within_bound(length, at->force, change.force), at->reserve, change.reserve);
        work->changes[r] = change;
    }
    return STEP_SHARE * length;
}

static limit_state state_after(const solver *work, size_t r, double length) {
    const limit_state *at = &work->states[r], *change = &work->changes[r];
    return (limit_state){at->slack + length * change->slack, at->excess + length * change->excess,
                         at->force + length * change->force, at->reserve + length * change->reserve};
}

/* The mean of the products, for each unit of price. */
static double gap_after(const solver *work, double length) {
    const wbm_program_rows *limits = &work->program->limits;
    double sum = 0;
    for (size_t r = 0; r < limits->count; r++) {
        const limit_state at = state_after(work, r, length);
        sum += (at.slack * at.force + at.excess * at.reserve) / limits->items[r].penalty.price;
    }
    return sum / (2 * (double)limits->count);
}

/* False once the point is good enough, or as good as rounding allows. */
static bool take_step(const solver *work, double tolerance) {
    const wbm_program_rows *limits = &work->program->limits;
    memcpy(work->matrix, work->of_squares, work->pattern.size * sizeof *work->matrix);
    memset(work->changes, 0, limits->count * sizeof *work->changes);
    const uint32_t *entries = work->entries;
    for (size_t r = 0; r < limits->count; r++)
        entries = add_to_matrix(work, &limits->items[r], entries, reduce(work, r, 0).weight);
    if (!wbm_sparse_factorise(&work->pattern, work->matrix)) return false;
    find_descent(work);
    const double gap = gap_after(work, 0), gain = wbm_min(gap_after(work, find_step(work, 0)) / gap, 1);
    const double length = find_step(work, gap * gain * gain * gain);
    double furthest = 0;
    for (size_t i = 0; i < work->pattern.count; i++) furthest = wbm_max(furthest, fabs(work->step[i]));
    if (!isfinite(furthest)) return false;
    for (size_t i = 0; i < work->pattern.count; i++) work->values[i] += length * work->step[i];
    for (size_t r = 0; r < limits->count; r++) work->states[r] = state_after(work, r, length);
    return furthest > tolerance || gap > tolerance * tolerance;
}

double *wbm_program_solve(const wbm_quadratic_program *program, double tolerance) {
    solver work = {program, .values = WBM_ARENA_NEW(program->arena, double, program->unknown_count + 1),
                   .descent = WBM_ARENA_NEW(program->arena, double, program->unknown_count + 1)};
    if (!program->unknown_count) return work.values;
    if (!solve_squares(&work)) return NULL;
    bool is_within = true;
    for (size_t r = 0; r < program->limits.count; r++) is_within &= sum_of_limit(&work, r) <= 0;
    if (is_within) return work.values;
    start_within_limits(&work, FIRST_MARGIN * tolerance);
    for (int step = 0; step < MOST_STEPS && take_step(&work, tolerance);) step++;
    return work.values;
}
