/* Failures that go to the host as a wbm_status. */
#pragma once

#include "wayberm/base.h"

#ifdef __MINGW32__
#define WBM_LUA_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define WBM_LUA_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

/* Fills an error, which may be NULL, and gives `status`. */
WBM_LUA_PRINTF(3) wbm_status wbm_lua_set_error(wbm_error *error, wbm_status status, const char *format, ...);

static inline wbm_status wbm_lua_fail_memory(wbm_error *error) {
    wbm_lua_set_error(error, WBM_ERROR_MEMORY, "out of memory");
    return WBM_ERROR_MEMORY;
}
