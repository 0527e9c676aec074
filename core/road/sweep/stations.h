/* Places the stations of a length of road, as far apart as the error of its flat triangles allows. */
#pragma once

#include "road/sweep/corridor.h"

typedef WBM_ARRAY(wbm_station) wbm_stations;

wbm_stations wbm_stations_place(wbm_arena *arena, const wbm_corridor *corridor, const wbm_corridor_length *length);
