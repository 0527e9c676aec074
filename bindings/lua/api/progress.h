/* Telling the host what a script is busy with. */
#pragma once

#include <lua.h>
#include <stddef.h>

/* `total` is 0 where it is not known, and `task` is NULL once the work is done. It never raises. */
void wbm_lua_report_progress(lua_State *L, const char *task, size_t done, size_t total);
