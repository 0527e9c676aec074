#include "runtime/errors/status.h"

#include <stdarg.h>
#include <stdio.h>

wbm_status wbm_lua_set_error(wbm_error *error, wbm_status status, const char *format, ...) {
    if (!error) return status;
    wbm_error made = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    *error = made;
    return status;
}
