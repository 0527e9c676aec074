/* The thread that times a script. */
#pragma once

#include "runtime/script.h"

wbm_status wbm_watchdog_start(wbm_script *script, wbm_error *error);
void wbm_watchdog_stop(wbm_watchdog *watchdog);
/* Gives control to a coroutine, and gives the one that had it. `calls` is 1 or -1 where the host calls or returns. */
lua_State *wbm_watchdog_switch(wbm_script *script, lua_State *running, int calls);

/* Has the script stop if its time is up. The watchdog does this each tick, and the script's own thread may too. */
void wbm_watchdog_judge(wbm_script *script);
