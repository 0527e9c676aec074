/* Hands an import's `features` to "wayberm.osm.features". */
#pragma once

#include "api/import/rules.h"
#include "runtime/reader/reader.h"

/* It only checks. */
wbm_lua_read_fn wbm_lua_read_features;

/* Replaces the function at `chooser` by one that also picks the features' ways. Pushes the function that builds them
 * from the roads and their tags, or nil if none are wanted. */
void wbm_lua_prepare_features(lua_State *L, wbm_lua_import_slots slots, int chooser);
