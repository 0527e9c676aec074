/* The process and its console. Only the command calls these, since a library must leave them to its host. */
#pragma once

#include "wayberm/disk.h"

#include <stdio.h>

/* Comes first in main. Afterwards the arguments are UTF-8, with "/" for every separator. Output is UTF-8 too, and a
 * line ends in "\n" alone and shows at once. Ctrl-C ends the program, and a file past the user's limit is a failed
 * write. */
void wbm_process_begin(int *count, char ***words);

/* The resolved path of the program's own file. */
bool wbm_process_path(char path[WBM_MAX_PATH]);

/* Whether the desktop opens a file that is dropped on a program by naming it as the only argument. */
bool wbm_process_takes_drops(void);
/* Whether a console was opened for this program alone, as by a double click, and so closes with it. */
bool wbm_process_owns_console(void);
/* Keeps such a console open until the user has read it. */
void wbm_process_hold_console(void);

/* A line that the user types, as UTF-8. False at the end of the input. */
bool wbm_process_read_line(char line[WBM_MAX_PATH]);
/* Sends what is written to `stdout` to standard error, and gives a stream to the true standard output, or NULL. */
FILE *wbm_process_divert_output(void);
