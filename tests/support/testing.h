/* cmocka, and what most tests share. */
#pragma once

#include "wayberm/wayberm.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

/* cmocka needs the headers above first. */
#include <cmocka.h>

/* Runs a call that may name `&error`, and shows the error if it fails. */
#define assert_ok(call)                                                                                                \
    do {                                                                                                               \
        wbm_error error = {0};                                                                                         \
        check_status(call, WBM_OK, "", &error, __FILE__, __LINE__);                                                    \
    } while (0)

/* The same for a call that must fail, with `words` somewhere in "path: message". */
#define assert_fails(call, status, words)                                                                              \
    do {                                                                                                               \
        wbm_error error = {0};                                                                                         \
        check_status(call, status, words, &error, __FILE__, __LINE__);                                                 \
    } while (0)

#define assert_near(got, wanted, tolerance) check_near(got, wanted, tolerance, #got, __FILE__, __LINE__)

void check_status(wbm_status got, wbm_status wanted, const char *words, const wbm_error *error, const char *file,
                  int line);
void check_near(double got, double wanted, double tolerance, const char *what, const char *file, int line);

/* Counts what is allocated, and can refuse one allocation. */
typedef struct test_heap {
    atomic_long blocks, bytes, calls;
    atomic_long refuse_call; /* Counting from 1; 0 refuses none. */
} test_heap;

wbm_allocator test_allocator(test_heap *heap);

/* A context on a counted heap. Closing it fails the test if anything leaked. */
typedef struct test_context {
    wbm_context *context;
    wbm_registry *registry;
    test_heap heap;
    atomic_int warnings;
} test_context;

void test_context_open(test_context *test, int workers);
void test_context_close(test_context *test);

/* For cmocka_unit_test_setup_teardown: the state is a test_context with two workers. */
int test_context_setup(void **state);
int test_context_teardown(void **state);
#define context_test(function) cmocka_unit_test_setup_teardown(function, test_context_setup, test_context_teardown)
