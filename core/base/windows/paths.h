/* Windows names its files in UTF-16, and has error numbers of its own. */
#pragma once

#include "wayberm/disk.h"

#include <errno.h>
#include <stdio.h>
#include <windows.h>

#define WBM_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

typedef struct wbm_wide_path {
    wchar_t text[WBM_MAX_PATH];
} wbm_wide_path;

/* The absolute path, in a form that may be longer than MAX_PATH. False, with errno set, for one that is too long or is
 * not UTF-8. */
bool wbm_widen(const char *path, wbm_wide_path *wide);
/* Back again, with "/" between the parts. */
bool wbm_narrow(const wchar_t *wide, char path[WBM_MAX_PATH]);

/* Sets errno from GetLastError, and gives false. */
bool wbm_note_failure(void);
/* For a call that has just failed: whether to try it again, after the pause that this makes. An editor that saves, a
 * virus scanner and the indexer each hold a file for a moment. `tries` starts at 0. If not, errno is set. */
bool wbm_wait_if_held(int *tries);
/* Opens a file or a folder only to ask about it, which no other program's hold forbids. */
HANDLE wbm_open_to_ask(const wbm_wide_path *path);
/* A nameless file in the folder for temporary ones. A failure sets errno. */
FILE *wbm_system_open_scratch(void);
/* Takes over the handle, even after a failure, which sets errno. */
FILE *wbm_stream_of(HANDLE file, const char *mode);
