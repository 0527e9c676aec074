/* One survey at work: what was asked, in the form that its stages read. Costs are in metres of plain, level road. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/maths/vector.h"
#include "wayberm/survey.h"

#include <pthread.h>
#include <stdatomic.h>

/* Metres that a road's edge keeps from what it avoids, which is more than rasters and rounding can lose. */
#define WBM_SURVEY_MARGIN 2.0

/* Metres of height from which a road may pass over itself. So only a tunnel or a viaduct does, and never a fill. */
#define WBM_SURVEY_LOOP_HEIGHT 30.0

/* A place that the road must pass: an end, or one of `via`. */
typedef struct wbm_survey_stop {
    wbm_xz place;
    double height;
    bool has_height; /* If not, `height` is only that of the ground. */
    double relief;   /* By how much it lies too near to an obstacle, which the road is forgiven round it. */
} wbm_survey_stop;

typedef struct wbm_survey_task {
    wbm_arena *arena;
    const wbm_snapshot *snapshot;
    const wbm_survey_desc *desc;
    const wbm_field *avoid_distance; /* To the edge of the region to avoid. May be NULL. */
    wbm_survey_stop *stops;
    size_t stop_count;

    double grade, radius;
    double reach;                 /* Of the profile's wider side. */
    double room;                  /* From the centreline to an obstacle, at least. */
    double earth, bridge, tunnel; /* Factors on their prices. The last two may be infinite. */
    double freeboard;             /* From the water up to the road on a bridge. */
    int attempt;                  /* From 0. Each searches more widely, and leaves more in hand. */

    bool is_backward; /* The search runs from `to` to `from`. */

    pthread_t caller;          /* Only this thread reports progress, */
    atomic_bool *is_cancelled; /* and tells the others by this. */

    wbm_area read; /* All of the land that has been looked at. */
    char reason[256];
    bool is_hopeless; /* No other attempt would change the reason. */
} wbm_survey_task;

/* Writes why there is no way, and gives false. */
#define wbm_survey_give_up(task, ...) (wbm_format((task)->reason, sizeof(task)->reason, __VA_ARGS__), false)

/* A stop as a script names it: "from", "via[2]" or "to". */
typedef struct wbm_stop_name {
    char text[48];
} wbm_stop_name;

static inline wbm_stop_name wbm_survey_stop_name(const wbm_survey_task *task, size_t index) {
    if (index == 0) return (wbm_stop_name){"from"};
    wbm_stop_name name = {"to"};
    if (index + 1 < task->stop_count) wbm_format(name.text, sizeof name.text, "via[%zu]", index);
    return name;
}

/* In the order in which the search passes them. */
static inline const wbm_survey_stop *wbm_survey_nth_stop(const wbm_survey_task *task, size_t index) {
    return &task->stops[task->is_backward ? task->stop_count - 1 - index : index];
}

/* "between from and via[1]", for the part of the search that ends at its nth stop. */
static inline wbm_stop_name wbm_survey_part_name(const wbm_survey_task *task, size_t index) {
    const size_t first = task->is_backward ? task->stop_count - 1 - index : index - 1;
    wbm_stop_name name;
    wbm_format(name.text, sizeof name.text, "between `%s` and `%s`", wbm_survey_stop_name(task, first).text,
               wbm_survey_stop_name(task, first + 1).text);
    return name;
}

static inline bool wbm_survey_has_obstacles(const wbm_survey_task *task) {
    return task->avoid_distance || task->desc->avoid_field;
}

/* A share of the greatest grade, which is less in each later attempt. */
static inline double wbm_survey_grade_share(const wbm_survey_task *task, double share) {
    return task->grade * (share - 0.06 * task->attempt);
}

/* The grade that the search plans with. The rest lets later stages cut corners and round the crests. */
static inline double wbm_survey_planned_grade(const wbm_survey_task *task) {
    return wbm_survey_grade_share(task, 0.94);
}

/* Metres between the centrelines of two parts of the road, such as the legs of a hairpin. */
static inline double wbm_survey_spacing(const wbm_survey_task *task) { return 2 * task->reach + 3; }

/* In percent. */
static inline double wbm_survey_grade_asked(const wbm_survey_desc *desc) { return wbm_nonzero_or(desc->max_grade, 10); }
