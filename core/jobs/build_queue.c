#include "jobs/build_queue.h"

#include "base/assert.h"
#include "base/error.h"

bool wbm_build_queue_step(wbm_build_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    wbm_build_task *task = queue->tasks.count ? wbm_hold(queue->tasks.items[--queue->tasks.count]) : NULL;
    void *source = task ? wbm_hold(queue->source) : NULL;
    if (task) atomic_store(&task->state, WBM_TASK_CLAIMED);
    queue->building += task != NULL;
    pthread_mutex_unlock(&queue->lock);
    if (!task) return false;

    wbm_error error;
    const wbm_status status = queue->build(task, source, &error);
    atomic_store_explicit(&task->state, status == WBM_OK ? WBM_TASK_BUILT : WBM_TASK_WAITING, memory_order_release);
    wbm_drop(task);
    wbm_drop(source);

    pthread_mutex_lock(&queue->lock);
    if (status != WBM_OK && status != WBM_ERROR_CANCELLED) queue->failure = error;
    queue->building--;
    pthread_cond_broadcast(&queue->built);
    pthread_mutex_unlock(&queue->lock);
    return true;
}

static bool step_job(void *user) { return wbm_build_queue_step(user); }

void wbm_build_queue_open(wbm_build_queue *queue, const wbm_allocator *allocator, wbm_pool *pool,
                          wbm_task_builder *build) {
    *queue = (wbm_build_queue){allocator, pool, build, {step_job, queue}};
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->built, NULL);
}

void wbm_build_queue_close(wbm_build_queue *queue) {
    wbm_build_queue_empty(queue);
    wbm_pool_stop(queue->pool, &queue->job);
    WBM_ARRAY_FREE(queue->allocator, &queue->tasks);
    pthread_cond_destroy(&queue->built);
    pthread_mutex_destroy(&queue->lock);
}

void wbm_build_queue_empty(wbm_build_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->tasks.count = 0;
    pthread_mutex_unlock(&queue->lock);
}

static int compare_urgency(const void *first, const void *second) {
    return WBM_COMPARE((*(wbm_build_task *const *)second)->urgency, (*(wbm_build_task *const *)first)->urgency);
}

wbm_status wbm_build_queue_fill(wbm_build_queue *queue, wbm_build_tasks *tasks, void *source, wbm_error *error) {
    wbm_sort((void *)tasks->items, tasks->count, sizeof *tasks->items, compare_urgency);
    pthread_mutex_lock(&queue->lock);
    WBM_ASSERT(queue->tasks.count == 0);
    const wbm_status status =
        WBM_RESERVE(queue->allocator, &queue->tasks, tasks->count) ? queue->failure.status : wbm_fail_memory(error);
    if (queue->failure.status != WBM_OK && error) *error = queue->failure;
    queue->failure.status = WBM_OK;
    queue->source = source;
    for (size_t i = 0; status == WBM_OK && i < tasks->count; i++) {
        if (atomic_load(&tasks->items[i]->state) == WBM_TASK_WAITING)
            queue->tasks.items[queue->tasks.count++] = tasks->items[i];
    }
    pthread_mutex_unlock(&queue->lock);
    return status;
}

void wbm_build_queue_wait(wbm_build_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    while (queue->building > 0) pthread_cond_wait(&queue->built, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
}
