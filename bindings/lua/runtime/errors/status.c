#include "runtime/errors/status.h"

#include "wayberm/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

wbm_status wbm_lua_set_error(wbm_error *error, wbm_status status, const char *format, ...) {
    if (!error) return status;
    wbm_error made = {.status = status};
    char message[sizeof made.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    wbm_utf8_escape(message, strlen(message), "", made.message, sizeof made.message);
    *error = made;
    return status;
}
