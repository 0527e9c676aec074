/* The samples' whole error handling. A real host would show the error and carry on. */
#pragma once

#include <wayberm/base.h>

#include <stdio.h>
#include <stdlib.h>

/* Runs a call that may name `&error`. */
#define CHECK(call)                                                                                                    \
    do {                                                                                                               \
        wbm_error error = {WBM_OK};                                                                                    \
        exit_unless_ok(call, &error);                                                                                  \
    } while (0)

static inline void exit_unless_ok(wbm_status status, const wbm_error *error) {
    if (status == WBM_OK) return;
    fprintf(stderr, "%s%s%s\n", error->path, error->path[0] ? ": " : "", error->message);
    exit(EXIT_FAILURE);
}
