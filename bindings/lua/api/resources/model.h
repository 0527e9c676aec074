/* Models as Lua values. */
#pragma once

#include "runtime/reader/reader.h"
#include "wayberm/registry.h"

/* Fills a wbm_model from a value or its name, and borrows it from that. */
wbm_lua_read_fn wbm_lua_read_model;
/* Reads one model, or a list of them to pick from. */
const wbm_model *wbm_lua_read_models(wbm_lua_reader *reader, size_t *count);
/* Pushes the value that the script made, or nil for null. */
void wbm_lua_push_model(lua_State *L, wbm_model model);
