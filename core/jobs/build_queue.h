/* Things that one thread wants built, which the workers take in order of urgency. That thread never waits for them. */
#pragma once

#include "base/containers/array.h"
#include "base/counted.h"
#include "jobs/pool.h"

#include <pthread.h>

typedef enum wbm_task_state { WBM_TASK_WAITING, WBM_TASK_CLAIMED, WBM_TASK_BUILT } wbm_task_state;

/* The head of such a thing. A worker holds it while it builds, writes the result, and sets the state after that. */
typedef struct wbm_build_task {
    wbm_counted counted;
    double urgency; /* The least comes first. */
    _Atomic(wbm_task_state) state;
    atomic_bool cancelled;
} wbm_build_task;

typedef WBM_ARRAY(wbm_build_task *) wbm_build_tasks;
typedef wbm_status wbm_task_builder(wbm_build_task *task, void *source, wbm_error *error);

typedef struct wbm_build_queue {
    const wbm_allocator *allocator;
    wbm_pool *pool;
    wbm_task_builder *build;
    wbm_job job;
    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t built;
    wbm_build_tasks tasks; /* The most urgent last. */
    void *source;
    int building;
    wbm_error failure;
} wbm_build_queue;

static inline bool wbm_is_built(const wbm_build_task *task) {
    return atomic_load_explicit(&task->state, memory_order_acquire) == WBM_TASK_BUILT;
}

/* It must stay in place until it is closed. */
void wbm_build_queue_open(wbm_build_queue *queue, const wbm_allocator *allocator, wbm_pool *pool,
                          wbm_task_builder *build);
/* Waits for the tasks that are being built. */
void wbm_build_queue_close(wbm_build_queue *queue);

/* The queue holds neither its tasks nor their source, so empty it before any of them may end. */
void wbm_build_queue_empty(wbm_build_queue *queue);

/* Sorts the tasks with the most urgent last, and queues those that nobody has begun. `source` is counted. It reports
 * the failure of any task since the last call instead; that task is then waiting again. */
wbm_status wbm_build_queue_fill(wbm_build_queue *queue, wbm_build_tasks *tasks, void *source, wbm_error *error);

/* Builds the most urgent task on this thread. False if there is none. */
bool wbm_build_queue_step(wbm_build_queue *queue);
/* Waits until no worker is building. */
void wbm_build_queue_wait(wbm_build_queue *queue);
