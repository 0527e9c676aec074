/* The report of an error, for a person. */
#pragma once

#include "wayberm/lua.h"

#include <lua.h>

/* Writes the report of an error. `thread` is where it arose, or NULL once that is gone. It allocates nothing. */
void wbm_report_write(wbm_script *script, lua_State *thread, const char *message);
/* Keeps the calls of a coroutine that has failed, as its frames are gone by the time that its error is reported. */
void wbm_report_note_coroutine(wbm_script *script, lua_State *coroutine, const lua_State *resumer);
