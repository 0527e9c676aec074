/* Places the stations of a length of road, as far apart as the error of its flat triangles allows. */
#pragma once

#include "road/span.h"

typedef WBM_ARRAY(wbm_station) wbm_stations;

wbm_stations wbm_stations_place(wbm_arena *arena, const wbm_span *span, const wbm_span_length *length);
