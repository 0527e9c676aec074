/* How the libraries start their threads. The linker sends pthread_create here. */
#include "support/testing.h"

#include "wayberm/lua.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum { WORKERS = 3 };

static int starts, refused_start;

static bool is_blocked(int signal) {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    return sigismember(&mask, signal);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *user);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *user);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *user) {
    /* The new thread inherits this mask. */
    assert_true(is_blocked(SIGTERM) && is_blocked(SIGINT) && is_blocked(SIGCHLD) && is_blocked(SIGRTMIN + 1));
    assert_false(is_blocked(SIGSEGV) || is_blocked(SIGBUS) || is_blocked(SIGFPE) || is_blocked(SIGILL));
    return ++starts == refused_start ? EAGAIN : __real_pthread_create(thread, attributes, run, user);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static wbm_status run_scene(int refused, wbm_error *error) {
    test_heap heap = {0};
    wbm_context *context = NULL;
    wbm_script *script = NULL;
    starts = 0;
    refused_start = refused;
    wbm_status status =
        wbm_context_create(&(wbm_context_desc){test_allocator(&heap), .workers = WORKERS}, &context, error);
    if (status == WBM_OK) status = wbm_script_create(context, &(wbm_script_desc){SCENE_FOLDER}, &script, error);
    if (status == WBM_OK) status = wbm_script_run(script, error);
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    assert_int_equal(heap.blocks, 0);
    assert_false(is_blocked(SIGTERM));
    return status;
}

static void a_thread_that_cannot_start_is_an_error_and_leaks_nothing(void **state) {
    (void)state;
    assert_ok(run_scene(0, &error));
    const int threads = starts;
    assert_true(threads > WORKERS);
    for (int refused = 1; refused <= threads; refused++) {
        assert_fails(run_scene(refused, &error), WBM_ERROR_THREAD, "cannot start");
    }
}

static void a_signal_waits_for_the_host_that_blocks_it(void **state) {
    (void)state;
    wbm_context *context = NULL;
    wbm_script *script = NULL;
    refused_start = 0;
    assert_ok(wbm_context_create(&(wbm_context_desc){.workers = WORKERS}, &context, &error));
    assert_ok(wbm_script_create(context, &(wbm_script_desc){SCENE_FOLDER}, &script, &error));
    assert_ok(wbm_script_run(script, &error));
    sigset_t wanted, before;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &wanted, &before);
    kill(getpid(), SIGTERM);
    int taken = 0;
    assert_int_equal(sigwait(&wanted, &taken), 0);
    assert_int_equal(taken, SIGTERM);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    wbm_script_destroy(script);
    wbm_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_that_cannot_start_is_an_error_and_leaks_nothing),
        cmocka_unit_test(a_signal_waits_for_the_host_that_blocks_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
