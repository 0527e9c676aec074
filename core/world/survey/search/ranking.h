/* Puts the states that a survey's search may keep in order, in linear time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct wbm_survey_candidate {
    float cost, rest; /* So far, and as estimated from here on. */
    uint16_t index, rank;
} wbm_survey_candidate;

/* Writes up to 65,535 candidates to `sorted`, by their cost plus `weight` times their rest, and gives the least of
 * those sums. Those that are nearly equal keep their order. */
float wbm_survey_rank(wbm_survey_candidate *candidates, size_t count, float weight, wbm_survey_candidate *sorted);
