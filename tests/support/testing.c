#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_status(wbm_status got, wbm_status wanted, const char *words, const wbm_error *error, const char *file,
                  int line) {
    char said[sizeof error->path + sizeof error->message + 2];
    snprintf(said, sizeof said, "%s: %s", error->path, error->message);
    if (got == wanted && strstr(said, words)) return;
    print_error("got %s (%s), wanted %s (%s)\n", wbm_status_name(got), said, wbm_status_name(wanted), words);
    _fail(file, line);
}

void check_near(double got, double wanted, double tolerance, const char *what, const char *file, int line) {
    if (fabs(got - wanted) <= tolerance) return;
    print_error("%s is %.17g, wanted %.17g within %g\n", what, got, wanted, tolerance);
    _fail(file, line);
}

/* Each block starts with its size. */
typedef union header {
    long size;
    max_align_t alignment;
} header;

static void *reallocate_counted(void *user, void *memory, size_t size) {
    test_heap *heap = user;
    header *old = memory ? (header *)memory - 1 : NULL;
    const long old_size = old ? old->size : 0;
    header *block = NULL;
    if (size == 0) {
        free(old);
    } else {
        if (atomic_fetch_add(&heap->calls, 1) + 1 == atomic_load(&heap->refuse_call)) return NULL;
        block = realloc(old, sizeof *block + size);
        if (!block) return NULL;
        block->size = (long)size;
    }
    atomic_fetch_add(&heap->blocks, (size > 0) - (old_size > 0));
    atomic_fetch_add(&heap->bytes, (long)size - old_size);
    return block ? block + 1 : NULL;
}

wbm_allocator test_allocator(test_heap *heap) { return (wbm_allocator){reallocate_counted, heap}; }

static void count_warning(void *user, wbm_log_level level, const char *message) {
    if (level == WBM_LOG_INFO) return;
    atomic_fetch_add(&((test_context *)user)->warnings, 1);
    fprintf(stderr, "%s\n", message);
}

void test_context_open(test_context *test, int workers) {
    *test = (test_context){0};
    const wbm_context_desc desc = {
        .allocator = test_allocator(&test->heap), .log = {count_warning, test}, .workers = workers};
    assert_ok(wbm_context_create(&desc, &test->context, &error));
    test->registry = wbm_context_registry(test->context);
}

void test_context_close(test_context *test) {
    const int warnings = atomic_load(&test->warnings);
    wbm_context_destroy(test->context);
    assert_int_equal(atomic_load(&test->warnings), warnings);
    assert_int_equal(atomic_load(&test->heap.blocks), 0);
}

int test_context_setup(void **state) {
    *state = malloc(sizeof(test_context));
    if (!*state) return -1;
    test_context_open(*state, 2);
    return 0;
}

int test_context_teardown(void **state) {
    test_context_close(*state);
    free(*state);
    return 0;
}
