#include "logged.h"

#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct logged_context {
    test_context test; /* First, so that the state is one. */
    char last[1024];
} logged_context;

static void keep_warning(void *user, wbm_log_level level, const char *message) {
    logged_context *logged = user;
    if (level == WBM_LOG_INFO) return;
    logged->test.warnings++;
    snprintf(logged->last, sizeof logged->last, "%s", message);
}

int logged_setup(void **state) {
    logged_context *logged = *state = calloc(1, sizeof *logged);
    if (!logged) return -1;
    const wbm_context_desc desc = {
        test_allocator(&logged->test.heap), {keep_warning, logged}, .workers = WBM_NO_WORKERS};
    assert_ok(wbm_context_create(&desc, &logged->test.context, &error));
    logged->test.registry = wbm_context_registry(logged->test.context);
    return scratch_enter(NULL);
}

int logged_teardown(void **state) { return scratch_leave(NULL) || test_context_teardown(state); }

static void assert_warnings(logged_context *logged, int count, const char *words) {
    if (logged->test.warnings != count || !strstr(logged->last, words)) {
        fail_msg("got %d warnings, the last \"%s\"; wanted %d with \"%s\"", (int)logged->test.warnings, logged->last,
                 count, words);
    }
    logged->test.warnings = 0;
    logged->last[0] = '\0';
}

void assert_warned(void **state, const char *words) { assert_warnings(*state, 1, words); }
void assert_silent(void **state) { assert_warnings(*state, 0, ""); }
