#include "common.h"

#include "base/process.h"
#include "wayberm/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

void *or_exit(void *memory) {
    if (memory) return memory;
    fputs("wayberm: out of memory\n", stderr);
    wbm_process_hold_console();
    _Exit(EXIT_FAULT);
}

void *grow_array(void *items, size_t *capacity, size_t wanted, size_t size) {
    if (items && wanted <= *capacity) return items;
    *capacity = 2 * wanted + 8;
    return or_exit(realloc(items, *capacity * size));
}

__attribute__((format(printf, 1, 0))) static char *text_of_values(const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = or_exit(length < 0 ? NULL : malloc((size_t)length + 1));
    vsnprintf(text, (size_t)length + 1, format, values);
    return text;
}

char *text_of(const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = text_of_values(format, values);
    va_end(values);
    return text;
}

char *text_of_error(const wbm_error *error) {
    return text_of("%s%s%s", error->path, error->path[0] ? ": " : "", error->message);
}

__attribute__((format(printf, 3, 0))) static void print_values(FILE *out, const char *lead, const char *format,
                                                               va_list values) {
    char *text = text_of_values(format, values);
    const size_t size = strlen(text), capacity = WBM_ESCAPE_GROWTH * size + 1;
    char *escaped = or_exit(malloc(capacity));
    wbm_utf8_escape(text, size, strchr(format, '\n') ? "\n" : "", escaped, capacity);
    /* The two streams keep their order even where they have no buffering by lines. */
    if (out == stderr) fflush(stdout);
    fprintf(out, "%s%s\n", lead, escaped);
    if (out == stderr) fflush(stderr);
    free(escaped);
    free(text);
}

void print_line(FILE *out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_values(out, "", format, values);
    va_end(values);
}

int complain(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_values(stderr, "wayberm: ", format, values);
    va_end(values);
    return EXIT_FAULT;
}

int complain_of(const wbm_error *error) {
    char *text = text_of_error(error);
    complain("%s", text);
    free(text);
    return EXIT_FAULT;
}

bool ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text), wanted = strlen(ending);
    return length >= wanted && strcasecmp(text + length - wanted, ending) == 0;
}

bool is_file(const char *path) { return wbm_disk_inspect(path, NULL).kind == WBM_DISK_FILE; }

char *path_in(const char *folder, const char *name) {
    return text_of("%s%s%s", folder, wbm_path_separator(folder), name);
}

bool folder_holds(const char *folder, const char *name) {
    char *path = path_in(folder, name);
    const bool there = is_file(path);
    free(path);
    return there;
}
