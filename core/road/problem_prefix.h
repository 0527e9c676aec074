/* How the message of a problem names its road. */
#pragma once

#include "base/error.h"

typedef struct wbm_problem_prefix {
    char text[112];
} wbm_problem_prefix;

/* `road "name": `, or "" for a road with no name. A long name is cut, between two characters of UTF-8. */
static inline wbm_problem_prefix wbm_problem_prefix_of(const char *name) {
    enum { MAX_NAME_BYTES = 100 };
    int length = 0;
    while (name[length] && length < MAX_NAME_BYTES) length++;
    while (length && (name[length] & 0xc0) == 0x80) length--;
    wbm_problem_prefix prefix = {""};
    if (*name) wbm_format(prefix.text, sizeof prefix.text, "road \"%.*s\": ", length, name);
    return prefix;
}
