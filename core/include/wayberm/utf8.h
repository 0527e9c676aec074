/* Text of unknown origin, made fit to show. Any thread. */
#ifndef WAYBERM_UTF8_H
#define WAYBERM_UTF8_H

#include "wayberm/base.h"

WBM_BEGIN_DECLS

#define WBM_UTF8_GROWTH 3 /**< The most bytes that mending makes of one. */

/** How many of the `size` bytes, which are 1 or more, the first character has; or 0 if it is broken, and then
 * `*character` is U+FFFD. It reads no further than a zero byte. `character` may be NULL. */
WBM_API size_t wbm_utf8_read(const char *text, size_t size, uint32_t *character);

/** Copies text, and takes each byte that is no part of UTF-8 for Windows-1252. Gives the size, and writes no final
 * zero. `out` may be NULL. */
WBM_API size_t wbm_utf8_mend(const char *text, size_t size, char *out);

WBM_END_DECLS
#endif
