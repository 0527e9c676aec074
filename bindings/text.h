/* Text of unknown origin, made fit to show. */
#pragma once

#include <stddef.h>

/* How many bytes the UTF-8 letter at the start has, or 0 if there is none. */
size_t wbm_text_letter_size(const char *text, size_t size);

/* Copies text, and takes each byte that is no part of UTF-8 for Windows-1252. Gives the size; `out` may be NULL. */
size_t wbm_text_to_utf8(const char *text, size_t size, char *out);

/* Lines end as they do for Lua: with CR or LF, or one of each. NULL after the last. */
const char *wbm_text_next_line(const char *line);
