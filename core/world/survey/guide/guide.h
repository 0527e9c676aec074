/* An estimate of what the rest of the road to a stop costs, from anywhere near the best way there. */
#pragma once

#include "world/survey/costs.h"

typedef struct wbm_survey_guide wbm_survey_guide;

/* For the part of the road that ends at the nth stop, which is not the first. NULL if nothing leads there. */
const wbm_survey_guide *wbm_survey_guide_to(wbm_survey_task *task, size_t stop);

/* False if its best way passes where its lattice cannot tell a gap in the obstacles from a thin wall. */
bool wbm_survey_guide_is_sure(const wbm_survey_guide *guide);

/* Metres: about how long that part will be. */
double wbm_survey_guide_length(const wbm_survey_guide *guide);

/* What a guide says of one place. */
typedef struct wbm_survey_advice {
    double cost;                        /* To go, for a road on the ground. Infinite off the guide. */
    double height_price;                /* What each metre of height over the ground saves of that. */
    const struct wbm_survey_span *span; /* A bridge or a tunnel that the best way takes near here, or NULL. */
} wbm_survey_advice;

/* A straight bridge or tunnel, in the direction of travel. */
typedef struct wbm_survey_span {
    wbm_xz exit;
    double height, cost; /* At the exit. */
    double rate;
} wbm_survey_span;

wbm_survey_advice wbm_survey_advise(const wbm_survey_guide *guide, wbm_xz place, const wbm_survey_spot *spot);
