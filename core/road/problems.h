/* A list of what could not be built as asked. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "wayberm/world.h"

typedef struct wbm_problems {
    wbm_arena *arena;
    WBM_ARRAY(wbm_problem) list;
} wbm_problems;

/* `code` is a literal. Of one code it keeps the first few, so that a long, rough road cannot flood the list.
 * Gives the new entry, or NULL. */
WBM_INTERNAL_API WBM_PRINTF(4) wbm_problem *wbm_problems_add(wbm_problems *problems, const char *code,
                                                             wbm_vec3 position, const char *format, ...);
