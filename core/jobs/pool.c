/* A queue of jobs under one lock, which workers serve round robin.
 *
 * A job is queued once, with a count of the workers that it wants. A worker takes one step of the first job, and puts
 * it at the back if it wants more, so no long job starves a short one. The workers are the pool's own threads, or tasks
 * of the host's job system, each of which serves the queue until it is empty. */
#include "jobs/pool.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/memory.h"

#include <pthread.h>
#include <string.h>

/* On the stack of a thread that is in a step. */
typedef struct stepper {
    pthread_t thread;
    struct stepper *next;
} stepper;

struct wbm_pool {
    const wbm_allocator *allocator;
    wbm_job_system host;
    pthread_mutex_t lock;
    pthread_cond_t has_work, step_ended;
    wbm_job *queue; /* The jobs that wait for a worker. */
    stepper *steppers;
    int workers;
    int host_tasks; /* Submitted to the host and not yet ended. */
    bool closing;
    int thread_count;
    int start_failure; /* The error number of the thread that did not start. */
    pthread_t threads[];
};

static void enqueue(wbm_pool *pool, wbm_job *job) {
    wbm_job **link = &pool->queue;
    while (*link) link = &(*link)->next;
    job->next = NULL;
    *link = job;
}

static void ask_for_workers(wbm_pool *pool, wbm_job *job, int workers) {
    if (workers <= job->waiting || job->stopping) return;
    if (job->waiting == 0) enqueue(pool, job);
    job->waiting = workers;
}

bool wbm_pool_is_worker(wbm_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    const stepper *each = pool->steppers;
    while (each && !pthread_equal(each->thread, pthread_self())) each = each->next;
    pthread_mutex_unlock(&pool->lock);
    return each != NULL;
}

/* Called with the lock, which it lets go of during the step. */
static void step_first_job(wbm_pool *pool) {
    wbm_job *job = pool->queue;
    WBM_ASSERT(job->waiting > 0 && !job->stopping);
    pool->queue = job->next;
    if (--job->waiting > 0) enqueue(pool, job);
    job->running++;
    stepper self = {pthread_self(), pool->steppers}, **link = &pool->steppers;
    *link = &self;
    pthread_mutex_unlock(&pool->lock);
    const bool more = job->step(job->user);
    pthread_mutex_lock(&pool->lock);
    while (*link != &self) link = &(*link)->next;
    *link = self.next;
    job->running--;
    if (more && job->waiting < pool->workers) ask_for_workers(pool, job, job->waiting + 1);
    if (job->stopping) pthread_cond_broadcast(&pool->step_ended);
}

static void *run_worker(void *user) {
    wbm_pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->queue) {
            step_first_job(pool);
        } else {
            pthread_cond_wait(&pool->has_work, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void run_host_task(void *user) {
    wbm_pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    while (pool->queue) step_first_job(pool);
    pool->host_tasks--;
    pthread_cond_broadcast(&pool->step_ended);
    pthread_mutex_unlock(&pool->lock);
}

static void start_threads(void *user) {
    wbm_pool *pool = user;
    for (; pool->thread_count < pool->workers; pool->thread_count++) {
        pool->start_failure = pthread_create(&pool->threads[pool->thread_count], NULL, run_worker, pool);
        if (pool->start_failure) return;
    }
}

wbm_status wbm_pool_create(const wbm_allocator *allocator, wbm_job_system host, int workers, wbm_pool **pool,
                           wbm_error *error) {
    wbm_pool *made = wbm_alloc_zeroed(allocator, 1, sizeof *made + (size_t)workers * sizeof made->threads[0]);
    if (!made) return wbm_fail_memory(error);
    made->allocator = allocator;
    made->host = host;
    made->workers = workers;
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->has_work, NULL);
    pthread_cond_init(&made->step_ended, NULL);
    if (!host.submit) wbm_with_signals_blocked(start_threads, made);
    if (made->start_failure) {
        const int number = made->thread_count + 1, failure = made->start_failure;
        wbm_pool_destroy(made);
        return wbm_fail(error, WBM_ERROR_THREAD, "workers", "cannot start thread %d of %d: %s", number, workers,
                        strerror(failure));
    }
    *pool = made;
    return WBM_OK;
}

void wbm_pool_destroy(wbm_pool *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->has_work);
    while (pool->host_tasks > 0) pthread_cond_wait(&pool->step_ended, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->thread_count; i++) pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->step_ended);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    wbm_free(pool->allocator, pool);
}

int wbm_pool_workers(const wbm_pool *pool) { return pool->workers; }

void wbm_pool_start(wbm_pool *pool, wbm_job *job, int workers) {
    if (workers > pool->workers) workers = pool->workers;
    if (workers <= 0) return;
    pthread_mutex_lock(&pool->lock);
    ask_for_workers(pool, job, workers);
    int tasks = pool->host.submit ? pool->workers - pool->host_tasks : 0;
    if (tasks > workers) tasks = workers;
    pool->host_tasks += tasks;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < tasks; i++) pool->host.submit(pool->host.user, run_host_task, pool);
}

void wbm_pool_stop(wbm_pool *pool, wbm_job *job) {
    pthread_mutex_lock(&pool->lock);
    wbm_job **link = &pool->queue;
    while (*link && *link != job) link = &(*link)->next;
    if (*link) *link = job->next;
    job->waiting = 0;
    job->stopping = true;
    while (job->running > 0) pthread_cond_wait(&pool->step_ended, &pool->lock);
    job->stopping = false;
    pthread_mutex_unlock(&pool->lock);
}
