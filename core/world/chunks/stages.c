/* A stage takes three passes. The first only looks in the caches, which mostly have everything. The second builds what
 * is missing, on the workers, and skips what another thread has claimed. Only the third waits for that. So threads that
 * build neighbouring chunks share out their common work, and do not queue behind each other. */
#include "world/chunks/stages.h"

#include "base/error.h"

/* Fewer tasks than this are done sooner than a worker wakes. */
enum { LEAST_SHARED = 4 };

typedef struct pending {
    size_t index;
    bool is_done;
} pending;

typedef struct stage {
    wbm_stage_task *task;
    void *user;
    WBM_ARRAY(pending) missing;
} stage;

static wbm_status try_task(void *user, size_t turn, wbm_error *error) {
    const stage *work = user;
    pending *own = &work->missing.items[turn];
    return work->task(work->user, own->index, WBM_MAKE_OR_SKIP, &own->is_done, error);
}

wbm_status wbm_run_stage(wbm_pool *pool, wbm_arena *scratch, size_t count, wbm_stage_task *task, void *user,
                         wbm_error *error) {
    stage work = {task, user};
    for (size_t i = 0; i < count; i++) {
        bool is_done = false;
        WBM_TRY(task(user, i, WBM_FIND, &is_done, error));
        if (!is_done) WBM_APPEND(scratch, &work.missing, (pending){i});
    }
    if (work.missing.count >= LEAST_SHARED) WBM_TRY(wbm_pool_for(pool, work.missing.count, try_task, &work, error));
    for (size_t i = 0; i < work.missing.count; i++) {
        pending *own = &work.missing.items[i];
        if (!own->is_done) WBM_TRY(task(user, own->index, WBM_MAKE_OR_WAIT, &own->is_done, error));
    }
    return WBM_OK;
}
