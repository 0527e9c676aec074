/* A road's height along its plan: through the pinned points, and between them on the smoothed terrain. */
#pragma once

#include "road/plan.h"
#include "road/spline.h"

/* How a road learns of the terrain. */
typedef struct wbm_survey {
    /* Gives each place's height, and the height that the road must keep above there. NULL: the ground is level at 0. */
    wbm_status (*sample)(void *user, const wbm_xz *places, size_t count, double *heights, double *floors,
                         wbm_error *error);
    void *user;
    uint64_t key; /* Changes whenever the answers would. */
} wbm_survey;

/* Fills in `heights` over the plan's distances. `max_grade` is rise over run; `is_asked` if the user set it. */
wbm_status wbm_heights_lay(const wbm_plan *plan, const wbm_survey *survey, double max_grade, bool is_asked,
                           wbm_spline *heights, wbm_error *error);
