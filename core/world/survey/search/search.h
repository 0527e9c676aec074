/* The search for a road of short arcs and straights that passes all the stops. */
#pragma once

#include "world/survey/land.h"

/* An arc, or with no curvature a straight. */
typedef struct wbm_survey_step {
    wbm_xz from, direction;
    double curvature, length;
    double heights[2];
    const wbm_survey_stop *stop; /* At which it ends, or NULL. */
} wbm_survey_step;

typedef WBM_ARRAY(wbm_survey_step) wbm_survey_steps;

/* The steps run in the direction of the search. It leaves them empty, and gives the task a reason, if it finds none. It
 * fails only if it is cancelled. */
wbm_status wbm_survey_search(wbm_survey_raster *raster, wbm_survey_steps *steps, wbm_error *error);
