/* What every part of the command uses: its exit statuses, memory, text and complaints. */
#pragma once

#include "wayberm/system.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXIT_FAULT = 1, EXIT_WRONG_CALL = 2 };

#ifdef __MINGW32__
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Gives `memory` back, or ends the program if it is NULL. The engine outlives a refusal; the command need not. */
__attribute__((returns_nonnull)) void *or_exit(void *memory);
#define NEW(type) ((type *)or_exit(calloc(1, sizeof(type))))

/* An array that grows. A zeroed one is empty, and `free(list.items)` ends it. */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }
#define APPEND(list, ...)                                                                                              \
    ((list)->items = grow_array((void *)(list)->items, &(list)->capacity, (list)->count + 1, sizeof *(list)->items),   \
     (list)->items[(list)->count] = (__VA_ARGS__), (list)->count++)

__attribute__((returns_nonnull)) void *grow_array(void *items, size_t *capacity, size_t wanted, size_t size);

/* The caller frees what these give. */
PRINTF_LIKE(1) char *text_of(const char *format, ...);
/* "path: message", or just the message. */
char *text_of_error(const wbm_error *error);

/* Writes a line with its control characters escaped. Only a format that breaks the line itself keeps line breaks. */
PRINTF_LIKE(2) void print_line(FILE *out, const char *format, ...);
/* Write such a line to standard error, and give EXIT_FAULT. */
PRINTF_LIKE(1) int complain(const char *format, ...);
int complain_of(const wbm_error *error);

bool ends_with(const char *text, const char *ending);
bool is_file(const char *path);
bool folder_holds(const char *folder, const char *name);
/* The caller frees it. */
char *path_in(const char *folder, const char *name);
