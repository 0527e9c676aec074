/* The workers: our own pthreads, or the host's job system. */
#pragma once

#include "wayberm/context.h"

typedef struct wbm_pool wbm_pool;

/* Work that several workers may do at once, a step at a time. Its owner keeps it in place until wbm_pool_stop. */
typedef struct wbm_job {
    /* Does one short piece of the work, and says whether there may be more. Jobs take turns between steps. */
    bool (*step)(void *user);
    void *user;
    /* The pool's own, under its lock. */
    struct wbm_job *next;
    int waiting, running;
    bool stopping;
} wbm_job;

/* `workers` may be 0. The allocator must outlive the pool. */
wbm_status wbm_pool_create(const wbm_allocator *allocator, wbm_job_system host, int workers, wbm_pool **pool,
                           wbm_error *error);
/* Call once every job is stopped. */
void wbm_pool_destroy(wbm_pool *pool);
int wbm_pool_workers(const wbm_pool *pool);
/* Whether this thread is in a step that it runs as one of the workers. */
bool wbm_pool_is_worker(wbm_pool *pool);

/* Asks up to `workers` workers to step the job until it has no more. Call it again when there is new work. With no
 * workers nothing happens, so whoever needs the result steps the job too. Any thread; never allocates. */
void wbm_pool_start(wbm_pool *pool, wbm_job *job, int workers);

/* Takes the job off the queue and waits for the steps that are running. It may then be freed, or started again. */
void wbm_pool_stop(wbm_pool *pool, wbm_job *job);

/* Calls `each` for every index below `count`, on the calling thread and on free workers, and waits. After a failure
 * it starts no more, and reports the failure with the lowest index. */
wbm_status wbm_pool_for(wbm_pool *pool, size_t count, wbm_status (*each)(void *user, size_t index, wbm_error *error),
                        void *user, wbm_error *error);
