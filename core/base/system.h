/* What the machine has. Each system has a folder, posix/ or windows/, with the calls that differ. */
#pragma once

#include "base/c_library.h"
#include "wayberm/system.h"

#include <stdarg.h>
#include <stdio.h>

/* A wait for longer than this, over a month, has no end. */
#define WBM_LONGEST_WAIT_SECONDS 4e6

/* The cores that this process may use. */
int wbm_system_cores(void);
wbm_simd wbm_system_best_simd(void);

/* vsnprintf with a decimal point, whatever the host's locale. */
WBM_INTERNAL_API int wbm_system_format(char *text, size_t size, const char *format, va_list arguments);

/* Opens a regular file to read. NULL with errno set after a failure: to EISDIR for anything but a regular file. */
FILE *wbm_system_open_file(const char *path, uint64_t *size);

/* Makes a file to write. NULL with errno set after a failure: to EEXIST if something has that name. */
FILE *wbm_system_create_file(const char *path);
/* False with errno set after a failure. */
bool wbm_system_inspect(const char *path, wbm_disk_info *facts);
/* Whether two parts of paths name the same thing. */
bool wbm_system_same_name(const char *a, size_t a_size, const char *b, size_t b_size);

/* A private one is for the user alone. False with errno set after a failure: to EEXIST if something has that name. */
bool wbm_system_make_folder(const char *path, bool is_private);
/* False with errno set after a failure: to ENOENT if nothing has that name. */
bool wbm_system_remove_file(const char *path);
/* False with errno set after a failure: to EEXIST if something has that name. */
bool wbm_system_rename_to_new(const char *from, const char *to);
