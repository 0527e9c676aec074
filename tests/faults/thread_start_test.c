/* Fails each thread's start in turn. The linker sends pthread_create here. */
#include "support/testing.h"

#include "wayberm/lua.h"

#include <errno.h>
#include <pthread.h>

enum { WORKERS = 3 };

static int starts, refused_start;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *user);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *user);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *user) {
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_thread_that_cannot_start_is_an_error_and_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
