/* A game's save slot: one file on disk, which is replaced whole or not at all, and in which damage is noticed. It does
 * not go through the context's reader. Any thread, but one at a time for a file. */
#ifndef WAYBERM_SAVE_H
#define WAYBERM_SAVE_H

#include "wayberm/context.h"

WBM_BEGIN_DECLS

#define WBM_MAX_SAVE_BYTES ((size_t)1 << 20)

/** Gives what was last written, for wbm_context_free_file; its `bytes` are NULL if there is no such file. A damaged
 * file gives WBM_ERROR_FORMAT, and is left as it is. */
WBM_API wbm_status wbm_save_read(wbm_context *context, const char *path, wbm_file *saved, wbm_error *error);

/** Makes the folders that are missing. A damaged file is first renamed to PATH.damaged-1, or the next free number. */
WBM_API wbm_status wbm_save_write(wbm_context *context, const char *path, const void *bytes, size_t size,
                                  wbm_error *error);

WBM_END_DECLS
#endif
