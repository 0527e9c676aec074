/* The pool keeps its promises on its own threads, on none, and on a host's. */
#include "base/error.h"
#include "base/memory.h"
#include "jobs/pool.h"
#include "support/testing.h"

#include <pthread.h>
#include <sched.h>

enum { WORKERS = 3, ROUNDS = 500 };

/* A job system that gives each task a thread of its own. */
typedef struct host_task {
    void (*run)(void *task);
    void *task;
    pthread_t thread;
} host_task;

typedef struct fixture {
    test_heap heap;
    wbm_allocator allocator;
    wbm_pool *pool;
    host_task tasks[256];
    atomic_int submitted;
} fixture;

static void *run_host_task(void *user) {
    const host_task *given = user;
    given->run(given->task);
    return NULL;
}

static void submit(void *user, void (*run)(void *task), void *task) {
    fixture *host = user;
    host_task *given = &host->tasks[atomic_fetch_add(&host->submitted, 1)];
    given->run = run;
    given->task = task;
    pthread_create(&given->thread, NULL, run_host_task, given);
}

static int open_pool(void **state, int workers, bool hosted) {
    fixture *made = *state = test_calloc(1, sizeof *made);
    made->allocator = test_allocator(&made->heap);
    return (int)wbm_pool_create(&made->allocator, (wbm_job_system){hosted ? submit : NULL, made}, workers, &made->pool,
                                NULL);
}

static int with_threads(void **state) { return open_pool(state, WORKERS, false); }
static int with_none(void **state) { return open_pool(state, 0, false); }
static int with_host(void **state) { return open_pool(state, WORKERS, true); }

static int close_pool(void **state) {
    fixture *made = *state;
    wbm_pool_destroy(made->pool);
    for (int i = 0; i < made->submitted; i++) pthread_join(made->tasks[i].thread, NULL);
    const long leaked = made->heap.blocks;
    test_free(made);
    return leaked != 0;
}

typedef struct tally {
    wbm_pool *pool;
    atomic_int calls[ROUNDS];
    atomic_int arrived, inside, too_many;
} tally;

static wbm_status count_round(void *user, size_t index, wbm_error *error) {
    (void)error;
    tally *counts = user;
    if (atomic_fetch_add(&counts->inside, 1) >= WORKERS) atomic_store(&counts->too_many, 1);
    atomic_fetch_add(&counts->calls[index], 1);
    if (index % 64 == 0) sched_yield();
    atomic_fetch_sub(&counts->inside, 1);
    return WBM_OK;
}

static void a_loop_runs_each_round_once_on_no_more_threads_than_asked(void **state) {
    fixture *test = *state;
    const long allocations = test->heap.calls;
    tally counts = {0};
    assert_ok(wbm_pool_for(test->pool, 0, count_round, &counts, &error));
    assert_ok(wbm_pool_for(test->pool, ROUNDS, count_round, &counts, &error));
    for (int i = 0; i < ROUNDS; i++) assert_int_equal(counts.calls[i], 1);
    assert_false(counts.too_many);
    assert_int_equal(test->heap.calls, allocations);
}

static wbm_status fail_from_seven(void *user, size_t index, wbm_error *error) {
    atomic_fetch_add(&((tally *)user)->arrived, 1);
    if (index == 7) sched_yield();
    return index < 7 ? WBM_OK : wbm_fail(error, WBM_ERROR_FORMAT, "", "round %zu.", index);
}

static void a_loop_reports_its_earliest_failure_and_stops(void **state) {
    wbm_pool *pool = ((fixture *)*state)->pool;
    tally counts = {0};
    assert_fails(wbm_pool_for(pool, ROUNDS, fail_from_seven, &counts, &error), WBM_ERROR_FORMAT, "round 7.");
    assert_in_range(counts.arrived, 8, 7 + WORKERS);
    assert_int_equal(wbm_pool_for(pool, ROUNDS, fail_from_seven, &counts, NULL), WBM_ERROR_FORMAT);
}

static wbm_status run_inner_loop(void *user, size_t index, wbm_error *error) {
    (void)index;
    return wbm_pool_for(((tally *)user)->pool, ROUNDS, count_round, user, error);
}

static void a_loop_within_a_loop_completes(void **state) {
    tally counts = {((fixture *)*state)->pool};
    assert_ok(wbm_pool_for(counts.pool, 8, run_inner_loop, &counts, &error));
    for (int i = 0; i < ROUNDS; i++) assert_int_equal(counts.calls[i], 8);
}

/* Ends only if all the workers are in it at once. */
static wbm_status meet(void *user, size_t index, wbm_error *error) {
    (void)index;
    (void)error;
    tally *counts = user;
    atomic_fetch_add(&counts->arrived, 1);
    for (const double patience = wbm_clock_now() + 30; atomic_load(&counts->arrived) < WORKERS; sched_yield()) {
        if (wbm_clock_now() > patience) return WBM_ERROR_CANCELLED;
    }
    return WBM_OK;
}

static void rounds_really_run_side_by_side(void **state) {
    assert_ok(wbm_pool_for(((fixture *)*state)->pool, WORKERS, meet, &(tally){0}, &error));
}

static bool step_forever(void *user) {
    tally *counts = user;
    atomic_fetch_add(&counts->inside, 1);
    atomic_fetch_add(&counts->arrived, 1);
    sched_yield();
    atomic_fetch_sub(&counts->inside, 1);
    return true;
}

static void endless_jobs_take_turns_stop_and_start_again(void **state) {
    wbm_pool *pool = ((fixture *)*state)->pool;
    tally counts[2] = {0};
    wbm_job jobs[2] = {{step_forever, &counts[0]}, {step_forever, &counts[1]}};
    for (int run = 0; run < 2; run++) {
        for (int i = 0; i < 2; i++) wbm_pool_start(pool, &jobs[i], WORKERS);
        while (counts[0].arrived < 10 || counts[1].arrived < 10) sched_yield();
        for (int i = 0; i < 2; i++) {
            wbm_pool_stop(pool, &jobs[i]);
            assert_int_equal(counts[i].inside, 0);
            counts[i].arrived = 0;
        }
        assert_int_equal(counts[0].arrived, 0);
    }
}

static void with_no_workers_a_started_job_waits_for_its_owner(void **state) {
    wbm_pool *pool = ((fixture *)*state)->pool;
    tally counts = {0};
    wbm_job job = {step_forever, &counts};
    wbm_pool_start(pool, &job, WORKERS);
    wbm_pool_stop(pool, &job);
    assert_int_equal(counts.arrived, 0);
}

static void a_hosted_pool_asks_the_host_for_its_threads(void **state) {
    fixture *test = *state;
    assert_int_equal(test->submitted, 0);
    rounds_really_run_side_by_side(state);
    assert_int_equal(test->submitted, WORKERS - 1);
}

#define pool_test(function, setup) ((struct CMUnitTest){#function " " #setup, function, setup, close_pool})
#define on_workers(function) pool_test(function, with_threads), pool_test(function, with_host)
#define on_any(function) on_workers(function), pool_test(function, with_none)

int main(void) {
    const struct CMUnitTest tests[] = {
        on_any(a_loop_runs_each_round_once_on_no_more_threads_than_asked),
        on_any(a_loop_reports_its_earliest_failure_and_stops),
        on_any(a_loop_within_a_loop_completes),
        on_workers(rounds_really_run_side_by_side),
        on_workers(endless_jobs_take_turns_stop_and_start_again),
        pool_test(with_no_workers_a_started_job_waits_for_its_owner, with_none),
        pool_test(a_hosted_pool_asks_the_host_for_its_threads, with_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
