/* Taking a mutex that is only ever held for a moment. */
#pragma once

#include <pthread.h>

/* Going to sleep and being woken costs as much as building a tile, so this first tries for a few microseconds. */
static inline void wbm_lock_briefly(pthread_mutex_t *lock) {
    for (int tries = 0; tries < 100; tries++) {
        if (pthread_mutex_trylock(lock) == 0) return;
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    pthread_mutex_lock(lock);
}
