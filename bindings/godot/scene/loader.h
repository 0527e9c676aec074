/* Runs a scene on a thread of its own. */
#pragma once

#include "wayberm/lua.h"

#include <pthread.h>

typedef struct loader loader;

/* With `has_no_scene` the script gets an empty world. A failure shows at the end. */
loader *loader_start(wbm_context *context, const wbm_script_desc *desc);
bool loader_is_done(const loader *load);

/* Waits for it and frees it. Gives the script, whose world is committed, or NULL and a report that the caller frees. */
wbm_script *loader_finish(loader *load, char **report);
/* NULL is fine. */
void loader_cancel(loader *load);

/* What to tell a person of a failed call. It is borrowed from one of the two. */
const char *script_failure(const wbm_script *script, const wbm_error *error);

/* With a stack as large as a main thread's: Lua's parser and the readers of model files recurse. */
wbm_status start_script_thread(pthread_t *thread, void *(*run)(void *user), void *user, wbm_error *error);
