#include "road/problems.h"

#include "base/system.h"

#include <string.h>

#define MOST_OF_A_KIND 20

wbm_problem *wbm_problems_add(wbm_problems *problems, const char *code, wbm_vec3 position, const char *format, ...) {
    size_t alike = 0;
    for (size_t i = 0; i < problems->list.count; i++) alike += strcmp(problems->list.items[i].code, code) == 0;
    if (alike > MOST_OF_A_KIND) return NULL;
    char message[320] = "more of this kind follow from here on, and are not listed";
    va_list arguments;
    va_start(arguments, format);
    if (alike < MOST_OF_A_KIND) wbm_system_format(message, sizeof message, format, arguments);
    va_end(arguments);
    const wbm_problem problem = {
        .code = code, .message = wbm_arena_text(problems->arena, message), .position = position};
    WBM_APPEND(problems->arena, &problems->list, problem);
    return &problems->list.items[problems->list.count - 1];
}
