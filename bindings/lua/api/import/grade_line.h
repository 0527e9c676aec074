/* A road's grade line, as a value that scripts can only pass on. */
#pragma once

#include "runtime/reader/reader.h"
#include "wayberm/road.h"

void wbm_lua_push_grade_line(lua_State *L, const wbm_grade_line *line);
void wbm_lua_read_grade_line(wbm_lua_reader *reader, void *out);
void wbm_lua_open_grade_line(lua_State *L);
