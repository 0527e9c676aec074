/* The stage of a survey between its search and its design. */
#pragma once

#include "world/survey/tangents.h"

/* Moves, merges and removes vertices for as long as that makes the road cheaper. */
void wbm_survey_refine(wbm_survey_raster *raster, wbm_survey_vertices *vertices);
