/* The thread that times a script. A hook that is always set makes Lua twice as slow, so this one sets it only when the
 * script has to stop, as Lua's own interpreter does from a signal. */
#include "runtime/budget/watchdog.h"

#include "assertions.h"
#include "runtime/budget/budget.h"
#include "runtime/errors/status.h"
#include "runtime/script.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#define TICK_SECONDS 0.01
/* A longer tick means that the whole process was held up, which is not the script's doing. */
#define LONGEST_TICK_SECONDS 0.25
/* A script's own time and its waits may come to so many times the limit: twice, less a margin for uneven rounds. */
#define LIMITS_WITH_WAITS 1.8

static void rest(wbm_watchdog *watchdog, double seconds) {
    pthread_mutex_unlock(&watchdog->lock);
    wbm_event_wait(watchdog->wake, seconds);
    pthread_mutex_lock(&watchdog->lock);
}

void wbm_watchdog_judge(wbm_script *script) {
    wbm_budget *budget = &script->budget;
    const double spent = atomic_load(&budget->watchdog.spent);
    const double limit = budget->seconds * (1 + atomic_load(&budget->watchdog.extra));
    const bool waits_too_long = spent + atomic_load(&budget->waits.forecast) > LIMITS_WITH_WAITS * limit;
    const int reason = spent > limit ? WBM_STOP_TIME : waits_too_long ? WBM_STOP_WAITS : WBM_STOP_NONE;
    if (reason && budget->watchdog.calls) atomic_compare_exchange_strong(&budget->stop, &(int){WBM_STOP_NONE}, reason);
}

static void *watch(void *user) {
    wbm_script *script = user;
    wbm_budget *budget = &script->budget;
    wbm_watchdog *watchdog = &budget->watchdog;
    double last = 0;
    uint64_t serial = 0;
    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->leaving) {
        watchdog->asleep = !watchdog->calls;
        if (watchdog->asleep) {
            rest(watchdog, INFINITY);
            continue;
        }
        const double now = wbm_clock_now();
        if (serial == watchdog->serial && !atomic_load(&budget->waits.depth)) {
            atomic_store(&watchdog->spent, atomic_load(&watchdog->spent) + fmin(now - last, LONGEST_TICK_SECONDS));
        }
        serial = watchdog->serial;
        last = now;
        wbm_watchdog_judge(script);
        if (wbm_script_is_stopping(script)) {
            /* Lua walks the coroutine's frames here, and the allocator frees none meanwhile. */
            atomic_store(&watchdog->arming, true);
            wbm_budget_arm(watchdog->running);
            atomic_store(&watchdog->arming, false);
        }
        rest(watchdog, TICK_SECONDS);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

static void start_thread(void *user) {
    wbm_script *script = user;
    script->budget.watchdog.started = pthread_create(&script->budget.watchdog.thread, NULL, watch, script) == 0;
}

wbm_status wbm_watchdog_start(wbm_script *script, wbm_error *error) {
    wbm_watchdog *watchdog = &script->budget.watchdog;
    watchdog->wake = wbm_event_create(wbm_context_allocator(script->context));
    if (!watchdog->wake) return wbm_lua_fail_memory(error);
    pthread_mutex_init(&watchdog->lock, NULL);
    wbm_with_signals_blocked(start_thread, script);
    if (watchdog->started) return WBM_OK;
    wbm_event_destroy(watchdog->wake);
    pthread_mutex_destroy(&watchdog->lock);
    return wbm_lua_set_error(error, WBM_ERROR_THREAD, "cannot start the thread that times the script");
}

void wbm_watchdog_stop(wbm_watchdog *watchdog) {
    if (!watchdog->started) return;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->leaving = true;
    wbm_event_signal(watchdog->wake);
    pthread_mutex_unlock(&watchdog->lock);
    pthread_join(watchdog->thread, NULL);
    wbm_event_destroy(watchdog->wake);
    pthread_mutex_destroy(&watchdog->lock);
}

lua_State *wbm_watchdog_switch(wbm_script *script, lua_State *running, int calls) {
    wbm_watchdog *watchdog = &script->budget.watchdog;
    pthread_mutex_lock(&watchdog->lock);
    lua_State *before = watchdog->running;
    watchdog->running = running;
    if (calls > 0 && !watchdog->calls) {
        watchdog->serial++;
        atomic_store(&watchdog->spent, 0);
        atomic_store(&watchdog->extra, 0);
        script->budget.waits.site_count = 0;
        script->budget.waits.charged = 0;
        atomic_store(&script->budget.waits.forecast, 0);
        if (watchdog->asleep) wbm_event_signal(watchdog->wake);
    }
    watchdog->calls += calls;
    WBM_ASSERT(watchdog->calls >= 0 && (running || !watchdog->calls));
    if (!watchdog->calls) atomic_store(&script->budget.stop, WBM_STOP_NONE);
    pthread_mutex_unlock(&watchdog->lock);
    if (running && wbm_script_is_stopping(script)) wbm_budget_arm(running);
    return before;
}
