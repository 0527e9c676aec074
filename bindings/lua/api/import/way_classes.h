/* The grade and the rank of each way of a map, as wayberm.osm.grades and an import's `max_grade` give them. */
#pragma once

#include "runtime/reader/reader.h"
#include "wayberm/osm.h"

/* Reads nothing, and refuses what that key cannot be. */
void wbm_lua_check_max_grade(wbm_lua_reader *reader, void *out);

/* In the reader's scratch memory. `keys` is the index of the import's table. */
const wbm_osm_class *wbm_lua_way_classes(wbm_lua_reader *reader, int keys, const wbm_osm_map *map,
                                         wbm_profile *const *profiles);
