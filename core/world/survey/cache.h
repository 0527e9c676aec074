/* The surveys that a context remembers, by what was asked and by the land that each read. Any thread. */
#pragma once

#include "base/counted.h"
#include "world/survey/task.h"

/* Counted, and never changes. */
typedef struct wbm_survey_record {
    wbm_counted counted;
    const wbm_allocator *allocator;
    uint64_t key, land; /* Hashes of the task, and of the land in `read`. */
    wbm_area read;
    wbm_survey survey;
    char reason[sizeof((wbm_survey_task *)0)->reason];
    wbm_road_point points[];
} wbm_survey_record;

/* Gives a count on the record of a task with that key on the same land, or NULL. */
wbm_status wbm_survey_recall(const wbm_survey_task *task, uint64_t key, const wbm_survey_record **record,
                             wbm_error *error);

/* Gives a count on a new record of what a task has found, which the context keeps too. */
wbm_status wbm_survey_remember(const wbm_survey_task *task, uint64_t key, const wbm_survey *found,
                               const wbm_survey_record **record, wbm_error *error);
