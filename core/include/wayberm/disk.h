/* Folders and paths on disk, for whoever looks for files or decides which may be read. Any thread. */
#ifndef WAYBERM_DISK_H
#define WAYBERM_DISK_H

#include "wayberm/base.h"

WBM_BEGIN_DECLS

#define WBM_MAX_PATH 4096 /**< Bytes, with the final zero. */

WBM_API bool wbm_disk_is_folder(const char *path);

/** Calls `visit` with the name of each thing in a folder, in no particular order, until it gives a failure. */
WBM_API wbm_status wbm_disk_visit_folder(const char *path,
                                         wbm_status (*visit)(void *user, const char *name, wbm_error *error),
                                         void *user, wbm_error *error);

/** Writes the absolute path with no link, "." or ".." left in it. Its last parts need not exist. On Windows, junctions
 * and short names go too. */
WBM_API wbm_status wbm_disk_resolve(const char *path, char resolved[WBM_MAX_PATH], wbm_error *error);

WBM_END_DECLS
#endif
