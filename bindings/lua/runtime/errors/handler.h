/* The message handler of a host's calls. */
#pragma once

#include <lua.h>

/* Adds a hint to the message, and writes the report. */
int wbm_report_handle(lua_State *L);
