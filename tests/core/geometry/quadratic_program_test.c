/* Quadratic programs whose solutions are known in closed form. */
#include "base/maths/maths.h"
#include "geometry/solvers/quadratic_program.h"
#include "support/testing.h"

#define TOLERANCE 1e-5
enum { SIDE = 30, CHAIN = 1001 };

typedef struct problem {
    wbm_arena arena;
    size_t count;
    void (*pose)(wbm_quadratic_program *program);
    const double *values;
} problem;

static wbm_status solve(void *user, wbm_error *error) {
    (void)error;
    problem *asked = user;
    wbm_quadratic_program program = {&asked->arena, asked->count};
    asked->pose(&program);
    asked->values = wbm_program_solve(&program, TOLERANCE);
    return WBM_OK;
}

static problem solved(void (*pose)(wbm_quadratic_program *), size_t count) {
    static wbm_allocator allocator;
    allocator = wbm_default_allocator();
    problem asked = {{&allocator}, count, pose};
    assert_int_equal(wbm_arena_run(&asked.arena, solve, &asked, NULL), WBM_OK);
    return asked;
}

static void pull(wbm_quadratic_program *program, size_t unknown, double goal, double weight) {
    wbm_program_add_square(program, &(wbm_linear_sum){-goal, 1, {{unknown, 1}}}, weight);
}

static void join(wbm_quadratic_program *program, size_t a, size_t b) {
    wbm_program_add_square(program, &(wbm_linear_sum){0, 2, {{a, 1}, {b, -1}}}, 1);
}

static void pose_net(wbm_quadratic_program *program) {
    for (size_t x = 0; x < SIDE; x++) {
        for (size_t z = 0; z < SIDE; z++) {
            if (x + 1 < SIDE) join(program, x * SIDE + z, (x + 1) * SIDE + z);
            if (z + 1 < SIDE) join(program, x * SIDE + z, x * SIDE + z + 1);
            if (x % (SIDE - 1) == 0 || z % (SIDE - 1) == 0) pull(program, x * SIDE + z, (double)(x * z), 1e12);
        }
    }
}

/* The product of the coordinates is the mean of its four neighbours. */
static void a_net_of_springs_is_harmonic(void **state) {
    (void)state;
    problem asked = solved(pose_net, (size_t)SIDE * SIDE);
    for (size_t x = 0; x < SIDE; x++) {
        for (size_t z = 0; z < SIDE; z++) assert_near(asked.values[x * SIDE + z], (double)(x * z), 1e-6);
    }
    wbm_arena_free(&asked.arena);
}

/* Each is pulled to 10, and so presses on its limit of 4 with a force of 6. */
static void pose_prices(wbm_quadratic_program *program) {
    static const wbm_penalty penalties[] = {{7}, {2}, {2, 3}};
    for (size_t i = 0; i < WBM_COUNT_OF(penalties); i++) {
        pull(program, i, 10, 1);
        wbm_program_add_limits(program, &(wbm_linear_sum){0, 2, {{i, 0.25}, {i, 0.75}}}, -4, 4, penalties[i]);
    }
}

static void a_limit_holds_up_to_its_price_and_then_yields(void **state) {
    (void)state;
    problem asked = solved(pose_prices, 3);
    assert_near(asked.values[0], 4, 10 * TOLERANCE);
    assert_near(asked.values[1], 8, 10 * TOLERANCE);
    assert_near(asked.values[2], 5, 10 * TOLERANCE);
    wbm_arena_free(&asked.arena);
}

static void pose_cliff(wbm_quadratic_program *program) {
    for (size_t i = 0; i < CHAIN; i++) {
        pull(program, i, 100.0 * WBM_COMPARE(i, CHAIN / 2), 1);
        if (i)
            wbm_program_add_limits(program, &(wbm_linear_sum){0, 2, {{i, 1}, {i - 1, -1}}}, -0.5, 0.5,
                                   (wbm_penalty){1e6});
    }
}

static void a_cliff_becomes_the_steepest_ramp_that_is_allowed(void **state) {
    (void)state;
    problem asked = solved(pose_cliff, CHAIN);
    for (size_t i = 0; i < CHAIN; i++)
        assert_near(asked.values[i], wbm_clamp(((double)i - (CHAIN - 1) / 2.0) / 2, -100, 100), 0.01);
    wbm_arena_free(&asked.arena);
}

static void pose_loose_pair(wbm_quadratic_program *program) { join(program, 0, 1); }

static void an_open_unknown_gives_no_solution(void **state) {
    (void)state;
    problem asked = solved(pose_loose_pair, 2);
    assert_null(asked.values);
    wbm_arena_free(&asked.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_net_of_springs_is_harmonic),
        cmocka_unit_test(a_limit_holds_up_to_its_price_and_then_yields),
        cmocka_unit_test(a_cliff_becomes_the_steepest_ramp_that_is_allowed),
        cmocka_unit_test(an_open_unknown_gives_no_solution),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
