#include "base/hash.h"
#include "base/system.h"
#include "io/opendrive/read/document.h"

#include <stdarg.h>

enum { MOST_OF_A_KIND = 5, LONGEST_FAULT = 384, LONGEST_MESSAGE = 1024 };

/* Counts one, and gives whether it is among the first `most` of its kind. */
static bool is_wanted(wbm_xodr_warnings *warnings, uint64_t key, size_t most) {
    if (!warnings->context) return false;
    size_t kind = 0;
    while (kind + 1 < WBM_COUNT_OF(warnings->kinds) && warnings->kinds[kind].count && warnings->kinds[kind].key != key)
        kind++;
    warnings->kinds[kind].key = key;
    const bool is_early = ++warnings->kinds[kind].count <= most;
    warnings->unsaid += !is_early;
    return is_early;
}

static void say(const wbm_xodr_warnings *warnings, unsigned long line, const char *road, const char *fault) {
    char subject[128] = "", message[LONGEST_MESSAGE];
    if (road) wbm_format(subject, sizeof subject, "road \"%.80s\": ", road);
    wbm_format(message, sizeof message, "%s:%lu: %s%s", warnings->path, line, subject, fault);
    wbm_context_log(warnings->context, WBM_LOG_WARNING, message);
}

void wbm_xodr_warn(wbm_xodr_warnings *warnings, unsigned long line, const char *road, const char *format, ...) {
    if (!is_wanted(warnings, (uintptr_t)format, MOST_OF_A_KIND)) return;
    char fault[LONGEST_FAULT];
    va_list arguments;
    va_start(arguments, format);
    wbm_system_format(fault, sizeof fault, format, arguments);
    va_end(arguments);
    say(warnings, line, road, fault);
}

void wbm_xodr_warn_of_unread(wbm_xodr_warnings *warnings, unsigned long line, const char *road, const char *parent,
                             const char *name) {
    if (!is_wanted(warnings, wbm_hash_text(wbm_hash_text(0, parent), name), 1)) return;
    char fault[LONGEST_FAULT];
    wbm_format(fault, sizeof fault, "<%.40s> in <%s> is not read, so the world is built without it", name, parent);
    say(warnings, line, road, fault);
}

void wbm_xodr_end_warnings(const wbm_xodr_warnings *warnings) {
    if (!warnings->unsaid) return;
    char message[LONGEST_MESSAGE];
    wbm_format(message, sizeof message, "%s: and %zu more of the same kinds", warnings->path, warnings->unsaid);
    wbm_context_log(warnings->context, WBM_LOG_WARNING, message);
}
