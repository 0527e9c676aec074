/* A loop whose rounds are shared between the caller and the workers. */
#include "jobs/pool.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct loop {
    wbm_status (*each)(void *user, size_t index, wbm_error *error);
    void *user;
    size_t count;
    atomic_size_t next;
    pthread_mutex_t lock; /* Guards the failure. */
    size_t failed_index;
    wbm_status status;
    wbm_error *error;
} loop;

static bool run_round(void *user) {
    loop *shared = user;
    const size_t index = atomic_fetch_add(&shared->next, 1);
    if (index >= shared->count) return false;
    wbm_error error;
    const wbm_status status = shared->each(shared->user, index, shared->error ? &error : NULL);
    if (status == WBM_OK) return true;
    atomic_store(&shared->next, shared->count);
    pthread_mutex_lock(&shared->lock);
    if (index < shared->failed_index) {
        shared->failed_index = index;
        shared->status = status;
        if (shared->error) *shared->error = error;
    }
    pthread_mutex_unlock(&shared->lock);
    return false;
}

wbm_status wbm_pool_for(wbm_pool *pool, size_t count, wbm_status (*each)(void *user, size_t index, wbm_error *error),
                        void *user, wbm_error *error) {
    loop shared = {.each = each, .user = user, .count = count, .failed_index = SIZE_MAX, .error = error};
    wbm_job job = {.step = run_round, .user = &shared};
    /* The caller is one of the threads that work at once. */
    const int workers = wbm_pool_workers(pool);
    const int helpers = (count < (size_t)workers ? (int)count : workers) - 1;
    pthread_mutex_init(&shared.lock, NULL);
    wbm_pool_start(pool, &job, helpers);
    while (run_round(&shared)) {}
    if (helpers > 0) wbm_pool_stop(pool, &job);
    pthread_mutex_destroy(&shared.lock);
    return shared.status;
}
