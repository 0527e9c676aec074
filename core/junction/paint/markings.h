/* A junction's road markings. */
#pragma once

#include "junction/paint/ground.h"

void wbm_junction_paint(wbm_junction_ground *ground);
