/* Paths as text. */
#pragma once

#include "wayberm/disk.h"

/* Takes out ".", "..", and doubled or final slashes, as if there were no links. A relative path stays relative, may
 * start with "..", and is "." where nothing is left. A root such as "/" or "res://" is kept. */
wbm_status wbm_path_normalize(const char *path, char normal[WBM_MAX_PATH], wbm_error *error);
wbm_status wbm_path_fail_length(const char *path, wbm_error *error);
