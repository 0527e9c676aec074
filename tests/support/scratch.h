/* A temporary folder that a test works in, so that it names its files by their bare names. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
#define NULL_DEVICE "NUL"
#else
#define NULL_DEVICE "/dev/null"
#endif

/* For cmocka_unit_test_setup_teardown. Leaving removes the folder and all in it. */
int scratch_enter(void **state);
int scratch_leave(void **state);
#define scratch_test(function) cmocka_unit_test_setup_teardown(function, scratch_enter, scratch_leave)

void scratch_write_bytes(const char *path, const void *bytes, size_t size);
void scratch_write(const char *path, const char *text);
void scratch_make_folder(const char *path);
/* A symbolic link. On Windows, where few users may make one, it gives false. */
bool scratch_link(const char *target, const char *path);
/* As most editors save: a new file, renamed over the old. */
void scratch_save(const char *path, const char *text);
/* The caller frees it. A zero follows its bytes, and `size` may be NULL. */
char *scratch_read(const char *path, size_t *size);
bool scratch_same(const char *a, const char *b);
/* Of what lies directly in the folder, hidden files included. */
int scratch_count(void);
