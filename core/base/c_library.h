/* What POSIX has and Windows' C library lacks. The bindings and the command may include this too. */
#pragma once

#include "base/internal_api.h"

#include <stdio.h>

typedef enum wbm_locale_kind { WBM_LOCALE_PLAIN, WBM_LOCALE_UTF8 } wbm_locale_kind;

/* Puts this thread in the "C" locale, whatever the host's is, and gives what wbm_locale_leave takes. On Windows these
 * do nothing: a DLL has a C library other than its host's, and that one stays in "C". */
WBM_INTERNAL_API void *wbm_locale_enter(wbm_locale_kind kind);
WBM_INTERNAL_API void wbm_locale_leave(void *hosts);

bool wbm_system_is_terminal(FILE *stream);

/* A stream that reads `bytes`, which must outlive it. NULL after a failure. */
WBM_INTERNAL_API FILE *wbm_open_bytes(void *bytes, size_t size);
