/* Reads a geoReference, which is a PROJ string, and carries roads from that projection into a world's. */
#pragma once

#include "io/opendrive/read/document.h"

/* False if it names a projection that is not known. */
bool wbm_xodr_projection(const wbm_xodr_georeference *georeference, wbm_map_projection *projection);

/* Fills in a header's place, from where the first road starts. */
void wbm_xodr_find_place(const wbm_xodr_georeference *georeference, wbm_xz start, wbm_opendrive_header *header);

/* Moves a copy of a road's plan and heights. Each segment keeps its shape, and the whole road has one scale. */
void wbm_xodr_move_road(wbm_arena *arena, const wbm_xodr_georeference *georeference, const wbm_map_projection *from,
                        const wbm_map_projection *to, wbm_exact_desc *exact);
