/* Text of unknown origin, made fit to show. Any thread. */
#ifndef WAYBERM_UTF8_H
#define WAYBERM_UTF8_H

#include "wayberm/context.h"

#include <stdio.h>

WBM_BEGIN_DECLS

#define WBM_UTF8_GROWTH 3   /**< The most bytes that mending makes of one. */
#define WBM_ESCAPE_GROWTH 4 /**< The most bytes that escaping makes of one. */

/** How many of the `size` bytes, which are 1 or more, the first character has; or 0 if it is broken, and then
 * `*character` is U+FFFD. It reads no further than a zero byte. `character` may be NULL. */
WBM_API size_t wbm_utf8_read(const char *text, size_t size, uint32_t *character);

/** Copies text, and takes each byte that is no part of UTF-8 for Windows-1252. Gives the size, and writes no final
 * zero. `out` may be NULL. */
WBM_API size_t wbm_utf8_mend(const char *text, size_t size, char *out);

/** Turns a file's bytes into UTF-8 text with no byte order mark, in place. A mark says UTF-8, UTF-16 or UTF-32, and
 * without one it is UTF-8; nothing is guessed. UTF-8 is mended as above, and a broken unit of the others becomes
 * U+FFFD. `allocator` is that of the context which read the file. It fails only for lack of memory, and then changes
 * nothing. */
WBM_API wbm_status wbm_utf8_decode(const wbm_allocator *allocator, wbm_file *file, wbm_error *error);

/** Copies text as UTF-8 that cannot steer a terminal: each control character that is not in `kept`, and each broken
 * byte, is written as in a Lua string, such as \n or \x1b. It takes as many whole characters as fit in `capacity` with
 * a final zero, and gives how many bytes of the text those were. Escaping again changes nothing. */
WBM_API size_t wbm_utf8_escape(const char *text, size_t size, const char *kept, char *out, size_t capacity);

/** As fwrite, but a terminal gets the text escaped, with its tabs and line ends kept. False after a failure. */
WBM_API bool wbm_utf8_write(FILE *stream, const char *text, size_t size);

WBM_END_DECLS
#endif
