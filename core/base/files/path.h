/* Paths as text, beyond what wayberm/system.h has. */
#pragma once

#include "wayberm/system.h"

#ifdef _WIN32
#define WBM_HAS_DRIVES true
#else
#define WBM_HAS_DRIVES false
#endif

static inline bool wbm_is_separator(char c) { return c == '/' || (WBM_HAS_DRIVES && c == '\\'); }

/* The bytes of "/", "C:/", "C:", "//server/share/" or "res://" that a path starts with, or 0. */
size_t wbm_path_root_length(const char *path);

/* Takes out ".", "..", and doubled or final slashes, as if there were no links. A relative path stays relative, may
 * start with "..", and is "." where nothing is left. A root such as "/" or "res://" is kept. */
wbm_status wbm_path_normalize(const char *path, char normal[WBM_MAX_PATH], wbm_error *error);
wbm_status wbm_path_fail_length(const char *path, wbm_error *error);
