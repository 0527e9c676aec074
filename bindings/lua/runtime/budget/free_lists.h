/* Small blocks that Lua has freed, kept for its next requests. */
#pragma once

#include "wayberm/lua.h"

/* As wbm_script_reallocate, for a caller that knows each block's size. */
void *wbm_free_lists_reallocate(wbm_script *script, void *memory, size_t old_size, size_t size);
/* Gives them all back to the context's allocator. */
void wbm_free_lists_drain(wbm_script *script);
