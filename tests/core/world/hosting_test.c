/* What a host may bring, and what it is told. */
#include "support/landscape.h"

#include <pthread.h>

enum { MAX_TASKS = 4096, MAX_PIECES = 256 };

/* A job system that starts a thread for each task. */
typedef struct host_threads {
    struct host_task {
        pthread_t thread;
        void (*run)(void *task);
        void *task;
    } tasks[MAX_TASKS];
    atomic_int count;
} host_threads;

static void *run_task(void *user) {
    const struct host_task *task = user;
    task->run(task->task);
    return NULL;
}

static void submit(void *user, void (*run)(void *task), void *task) {
    host_threads *host = user;
    struct host_task *slot = &host->tasks[atomic_fetch_add(&host->count, 1)];
    *slot = (struct host_task){.run = run, .task = task};
    pthread_create(&slot->thread, NULL, run_task, slot);
}

static void a_world_on_the_hosts_threads_and_heap_has_the_same_hash(void **state) {
    static host_threads host;
    test_heap heap = {0};
    const wbm_context_desc desc = {test_allocator(&heap), .jobs = {submit, &host}, .workers = 3};
    wbm_context *context = NULL;
    assert_ok(wbm_context_create(&desc, &context, &error));
    assert_int_equal(landscape_whole_hash(context), landscape_whole_hash(((test_context *)*state)->context));
    wbm_context_destroy(context);
    for (int i = 0; i < host.count; i++) pthread_join(host.tasks[i].thread, NULL);
    assert_true(host.count > 0 && heap.calls > 0);
    assert_int_equal(heap.blocks, 0);
}

typedef struct lone_world {
    test_heap heap;
    uint64_t hash;
    size_t pieces_built;
} lone_world;

static void *build_alone(void *user) {
    lone_world *lone = user;
    wbm_context *context = NULL;
    const wbm_context_desc desc = {test_allocator(&lone->heap), .workers = WBM_NO_WORKERS};
    if (wbm_context_create(&desc, &context, NULL) != WBM_OK) return NULL;
    landscape scene = {context};
    landscape_open(&scene);
    landscape_add_terrain(&scene);
    landscape_add_streets(&scene);
    lone->hash = landscape_hash(&scene);
    lone->pieces_built = wbm_snapshot_stats(landscape_commit(&scene)).pieces_built;
    landscape_close(&scene);
    wbm_context_destroy(context);
    return NULL;
}

/* A shared cache would save one of them a piece, or leave its memory in the other's heap. */
static void two_contexts_on_two_threads_share_nothing(void **state) {
    (void)state;
    lone_world first = {0}, pair[2] = {0};
    build_alone(&first);
    assert_true(first.pieces_built > 0);
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) assert_int_equal(pthread_create(&threads[i], NULL, build_alone, &pair[i]), 0);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(pair[i].hash, first.hash);
        assert_int_equal(pair[i].pieces_built, first.pieces_built);
        assert_int_equal(pair[i].heap.blocks, 0);
    }
}

typedef struct mirror {
    uint64_t serials[MAX_PIECES];
    size_t count, changes;
} mirror;

static size_t find(const mirror *m, const wbm_piece *piece) {
    size_t i = 0;
    while (i < m->count && m->serials[i] != piece->serial) i++;
    return i;
}

static void add(void *user, const wbm_piece *piece) {
    mirror *m = user;
    assert_int_equal(find(m, piece), m->count);
    m->serials[m->count++] = piece->serial;
    m->changes++;
}

static void take_away(void *user, const wbm_piece *piece) {
    mirror *m = user;
    const size_t i = find(m, piece);
    assert_true(i < m->count);
    m->serials[i] = m->serials[--m->count];
}

static bool assert_mirrored(void *user, const wbm_piece *piece) {
    assert_true(find(user, piece) < ((mirror *)user)->count);
    return true;
}

static void a_host_that_follows_the_changes_has_the_snapshots_pieces(void **state) {
    landscape scene = {((test_context *)*state)->context};
    mirror m = {0};
    const wbm_piece_listener listener = {add, take_away, &m};
    landscape_open(&scene);
    landscape_add_pass(&scene);
    landscape_add_streets(&scene);
    wbm_snapshot *before = wbm_snapshot_retain(landscape_commit(&scene));
    wbm_snapshot_visit_changes(NULL, before, listener);

    landscape_move_side_street(&scene, 30);
    const wbm_snapshot *after = landscape_commit(&scene);
    m.changes = 0;
    wbm_snapshot_visit_changes(before, after, listener);
    assert_int_equal(m.count, wbm_snapshot_stats(after).pieces);
    wbm_snapshot_visit_pieces(after, assert_mirrored, &m);
    assert_in_range(m.changes, 1, m.count - 1);

    wbm_snapshot_visit_changes(after, NULL, listener);
    assert_int_equal(m.count, 0);
    wbm_snapshot_release(before);
    landscape_close(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        context_test(a_world_on_the_hosts_threads_and_heap_has_the_same_hash),
        cmocka_unit_test(two_contexts_on_two_threads_share_nothing),
        context_test(a_host_that_follows_the_changes_has_the_snapshots_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
