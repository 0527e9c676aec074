#include "common.h"

#include "wayberm/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

void *or_exit(void *memory) {
    if (memory) return memory;
    fputs("wayberm: out of memory\n", stderr);
    _Exit(EXIT_FAULT);
}

void *grow_array(void *items, size_t *capacity, size_t wanted, size_t size) {
    if (items && wanted <= *capacity) return items;
    *capacity = 2 * wanted + 8;
    return or_exit(realloc(items, *capacity * size));
}

__attribute__((format(printf, 1, 0))) static char *text_of_values(const char *format, va_list values) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = or_exit(open_memstream(&text, &size));
    vfprintf(stream, format, values);
    fclose(stream);
    return or_exit(text);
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
    fprintf(out, "%s%s\n", lead, escaped);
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

bool is_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}
