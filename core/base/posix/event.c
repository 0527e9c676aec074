/* An event, as a flag and a condition variable on the monotonic clock. */
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/system.h"

#include <pthread.h>
#include <time.h>

enum { SECOND = 1000000000 };

struct wbm_event {
    wbm_allocator allocator;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool is_signalled;
};

wbm_event *wbm_event_create(const wbm_allocator *allocator) {
    const wbm_allocator own = allocator ? *allocator : wbm_default_allocator();
    wbm_event *event = WBM_NEW(&own, wbm_event);
    if (!event) return NULL;
    event->allocator = own;
    pthread_mutex_init(&event->lock, NULL);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&event->wake, &steady);
    pthread_condattr_destroy(&steady);
    return event;
}

void wbm_event_destroy(wbm_event *event) {
    if (!event) return;
    pthread_cond_destroy(&event->wake);
    pthread_mutex_destroy(&event->lock);
    const wbm_allocator allocator = event->allocator;
    wbm_free(&allocator, event);
}

void wbm_event_signal(wbm_event *event) {
    pthread_mutex_lock(&event->lock);
    event->is_signalled = true;
    pthread_cond_signal(&event->wake);
    pthread_mutex_unlock(&event->lock);
}

bool wbm_event_wait(wbm_event *event, double seconds) {
    const bool is_endless = seconds > WBM_LONGEST_WAIT_SECONDS;
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    const int64_t nanoseconds = until.tv_nsec + (int64_t)(wbm_clamp(seconds, 0, WBM_LONGEST_WAIT_SECONDS) * SECOND);
    until = (struct timespec){until.tv_sec + (time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
    pthread_mutex_lock(&event->lock);
    for (int failure = 0; !event->is_signalled && !failure;) {
        failure = is_endless ? pthread_cond_wait(&event->wake, &event->lock)
                             : pthread_cond_timedwait(&event->wake, &event->lock, &until);
    }
    const bool was_signalled = event->is_signalled;
    event->is_signalled = false;
    pthread_mutex_unlock(&event->lock);
    return was_signalled;
}
