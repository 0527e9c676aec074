/* The last stage of a survey: from vertices to the points of a road that is known to keep all that was asked. */
#pragma once

#include "road/alignment/alignment.h"
#include "world/survey/costs.h"
#include "world/survey/tangents.h"

/* The exact land at a place of the road. */
typedef struct wbm_survey_section {
    double distance; /* Along the plan. */
    wbm_xz place, direction;
    wbm_survey_post post;
    wbm_survey_spot spot;
    double height; /* Of the road, once that is known. */
} wbm_survey_section;

/* Sections lie evenly from end to end, each in the middle of `step` metres. */
typedef struct wbm_survey_profile {
    wbm_survey_section *sections;
    size_t count;
    double step;
} wbm_survey_profile;

/* The nearest number with two decimals. */
static inline double wbm_survey_rounded(double value) { return round(value * 100) / 100; }

/* Gives each point a height and a grade. `distances` has theirs along the plan. See grade_line.c. */
void wbm_survey_fit_heights(const wbm_survey_task *task, const wbm_survey_vertices *vertices, const double *distances,
                            const wbm_survey_profile *land, wbm_road_point *points);

/* Fills in the survey, whose points live in the task's arena, and its cost. If the road is not sound, it leaves both as
 * they are, and gives the task a reason. */
wbm_status wbm_survey_design(wbm_survey_task *task, wbm_survey_vertices *vertices, wbm_survey *survey, double *cost,
                             wbm_error *error);
