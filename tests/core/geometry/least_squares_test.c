/* Least squares, on problems small enough to solve by hand. */
#include "base/maths/maths.h"
#include "geometry/solvers/least_squares.h"
#include "support/testing.h"

enum { CHAIN = 200 };

typedef struct problem {
    wbm_arena arena;
    wbm_residuals residuals;
    size_t count;
    const double *values;
} problem;

static wbm_status solve(void *user, wbm_error *error) {
    (void)error;
    problem *asked = user;
    asked->values = wbm_least_squares(&asked->arena, &asked->residuals, asked->count);
    return WBM_OK;
}

static problem solved(wbm_residual *residuals, size_t count, size_t unknowns) {
    static wbm_allocator allocator;
    allocator = wbm_default_allocator();
    problem asked = {{&allocator}, {.items = residuals, .count = count}, unknowns};
    assert_ok(wbm_arena_run(&asked.arena, solve, &asked, &error));
    return asked;
}

static void two_wishes_for_one_unknown_give_their_weighted_mean(void **state) {
    (void)state;
    wbm_residual wishes[] = {{1, -2, 0, 1, {{0, 1}}}, {3, -6, 0, 1, {{0, 1}}}};
    problem asked = solved(wishes, WBM_COUNT_OF(wishes), 1);
    assert_near(asked.values[0], (1 * 2 + 3 * 6) / 4.0, 1e-12);
    wbm_arena_free(&asked.arena);
}

static void a_residual_counts_only_beyond_its_tolerance(void **state) {
    (void)state;
    const double wanted[] = {-9, -3, 0.5, 9}, expected[] = {-6, -3, 0.5, 6};
    for (size_t i = 0; i < WBM_COUNT_OF(wanted); i++) {
        wbm_residual wishes[] = {{1, -wanted[i], 0, 1, {{0, 1}}}, {1, 0, 3, 1, {{0, 1}}}};
        problem asked = solved(wishes, WBM_COUNT_OF(wishes), 1);
        assert_near(asked.values[0], expected[i], 1e-9);
        wbm_arena_free(&asked.arena);
    }
}

/* A cliff of 20, where neighbours may differ by 1. The unknowns are numbered out of order. */
static void a_limit_on_each_step_turns_a_cliff_into_a_ramp(void **state) {
    (void)state;
    wbm_residual residuals[2 * CHAIN];
    size_t count = 0;
    for (size_t i = 0; i < CHAIN; i++) {
        const size_t own = i * 77 % CHAIN, next = (i + 1) * 77 % CHAIN;
        residuals[count++] = (wbm_residual){1, i < CHAIN / 2 ? 10 : -10, 0, 1, {{own, 1}}};
        if (i + 1 < CHAIN) residuals[count++] = (wbm_residual){1e7, 0, 1, 2, {{own, -1}, {next, 1}}};
    }
    problem asked = solved(residuals, count, CHAIN);
    for (size_t i = 0; i < CHAIN; i++)
        assert_near(asked.values[i * 77 % CHAIN], wbm_clamp((double)i - (CHAIN - 1) / 2.0, -10, 10), 1e-3);
    wbm_arena_free(&asked.arena);
}

static void an_unknown_that_is_left_open_gives_no_solution(void **state) {
    (void)state;
    wbm_residual wishes[] = {{1, -2, 0, 1, {{0, 1}}}};
    problem asked = solved(wishes, WBM_COUNT_OF(wishes), 2);
    assert_null(asked.values);
    wbm_arena_free(&asked.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_wishes_for_one_unknown_give_their_weighted_mean),
        cmocka_unit_test(a_residual_counts_only_beyond_its_tolerance),
        cmocka_unit_test(a_limit_on_each_step_turns_a_cliff_into_a_ramp),
        cmocka_unit_test(an_unknown_that_is_left_open_gives_no_solution),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
