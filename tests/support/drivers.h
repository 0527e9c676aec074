/* For tests that open a GL context. */
#pragma once

/* Mesa never frees some of its tables. Call this once a context exists: while its libraries stay loaded,
 * LeakSanitizer finds those tables still in reach. */
void keep_libraries_loaded(void);
