/* The places where meeting other roads has made a road steeper than its limit. */
#pragma once

#include "network/network.h"

/* Gives a `steep_grade` for the steepest place of each such length of a road, by rising `s`. */
void wbm_report_steep_places(const wbm_built_road *road, void (*visit)(void *user, const wbm_problem *problem),
                             void *user);
