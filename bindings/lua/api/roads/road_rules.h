/* The entries of a road's `rules`. */
#pragma once

#include "runtime/reader/tables.h"
#include "wayberm/road_rules.h"

extern const wbm_lua_key wbm_lua_road_rule_keys[];

/* A wbm_turns, from words such as "straight right". */
wbm_lua_read_fn wbm_lua_read_turns;

/* For each wbm_turn, as wbm_lua_key.words has them. */
extern const char *const wbm_lua_turn_words[];
