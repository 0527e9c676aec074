/* What the machine has. Each system has a folder, posix/ or windows/, with the calls that differ. */
#pragma once

#include "base/internal_api.h"
#include "wayberm/context.h"

#include <stdarg.h>
#include <stdio.h>

/* The cores that this process may use. */
int wbm_system_cores(void);
wbm_simd wbm_system_best_simd(void);

bool wbm_system_is_terminal(FILE *stream);

/* vsnprintf with a decimal point, whatever the host's locale. Windows has no locale for one thread, so keeps its own.
 */
WBM_INTERNAL_API int wbm_system_format(char *text, size_t size, const char *format, va_list arguments);

/* Opens a regular file to read. NULL with errno set after a failure: to EISDIR for anything but a regular file. */
FILE *wbm_system_open_file(const char *path, uint64_t *size);

/* A private one is for the user alone. One that is there already is left as it is. A failure sets errno. */
void wbm_system_make_folder(const char *path, bool is_private);
/* False with errno set after a failure: to ENOENT if nothing has that name. */
bool wbm_system_remove_file(const char *path);
/* False with errno set after a failure: to EEXIST if something has that name. */
bool wbm_system_rename_to_new(const char *from, const char *to);
