#include "base/system.h"
#include "io/opendrive/read/document.h"

#include <stdarg.h>

enum { MOST_OF_A_KIND = 5 };

void wbm_xodr_warn(wbm_xodr_warnings *warnings, unsigned long line, const char *road, const char *format, ...) {
    if (!warnings->context) return;
    size_t kind = 0;
    while (kind + 1 < WBM_COUNT_OF(warnings->kinds) && warnings->kinds[kind].count &&
           warnings->kinds[kind].format != format)
        kind++;
    warnings->kinds[kind].format = format;
    if (++warnings->kinds[kind].count > MOST_OF_A_KIND) return;
    char subject[128] = "", fault[384], message[1024];
    va_list arguments;
    va_start(arguments, format);
    wbm_system_format(fault, sizeof fault, format, arguments);
    va_end(arguments);
    if (road) wbm_format(subject, sizeof subject, "road \"%.80s\": ", road);
    wbm_format(message, sizeof message, "%s:%lu: %s%s", warnings->path, line, subject, fault);
    wbm_context_log(warnings->context, WBM_LOG_WARNING, message);
}

void wbm_xodr_end_warnings(const wbm_xodr_warnings *warnings) {
    size_t unsaid = 0;
    for (size_t i = 0; i < WBM_COUNT_OF(warnings->kinds); i++)
        unsaid += warnings->kinds[i].count > MOST_OF_A_KIND ? warnings->kinds[i].count - MOST_OF_A_KIND : 0;
    char message[1024];
    wbm_format(message, sizeof message, "%s: and %zu more of the same kinds", warnings->path, unsaid);
    if (unsaid) wbm_context_log(warnings->context, WBM_LOG_WARNING, message);
}
