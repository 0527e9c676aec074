/* A scene's problems, each with the line of script that made its road. */
#pragma once

#include "common.h"
#include "wayberm/lua.h"

typedef struct warning {
    char *code, *message;
    char *file; /* "" where no line is to blame. */
    int line;
    bool placed; /* It has a position. */
    wbm_vec3 position;
} warning;

typedef LIST(warning) warning_list;

/* Replaces the list with the script's own warnings and the snapshot's. `scripted` says that the script made the
 * snapshot's roads. */
wbm_status warnings_gather(warning_list *list, const wbm_script *script, const wbm_snapshot *snapshot, bool scripted,
                           wbm_error *error);
void warnings_free(warning_list *list);

/* To standard error, as a compiler does, so that editors can jump to the line. */
void warnings_print(const warning_list *list);
