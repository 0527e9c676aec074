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

typedef struct warning_gatherer {
    warning_list *list;
    const wbm_script *blamed; /* NULL if no script made the roads. */
    bool placed;
} warning_gatherer;

/* A visitor of problems, for a warning_gatherer. */
void warnings_add(void *user, const wbm_problem *problem);

typedef struct warning_search {
    bool scripted;    /* The script made the snapshot's roads. */
    bool thorough;    /* Also the terrain's, which takes building all of it. */
    bool skips_roads; /* Only the script's own. */
} warning_search;

/* Replaces the list with the script's own warnings and the snapshot's. */
wbm_status warnings_gather(warning_list *list, const wbm_script *script, const wbm_snapshot *snapshot,
                           warning_search search, wbm_error *error);
void warnings_free(warning_list *list);

/* To standard error, as a compiler does, so that editors can jump to the line. */
void warnings_print(const warning_list *list);
/* Only the first with each code: for a map, whose hundreds nobody has written and few can mend. */
void warnings_print_briefly(const warning_list *list);
