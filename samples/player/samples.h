/* The sample scenes, which lie at a fixed place from the executable, wherever that is moved. */
#pragma once

#include <stdbool.h>

/* Prints each with the comment that it opens with, and gives an exit status. */
int samples_list(void);
/* Lists them by number, and asks for one or for any other scene. The caller frees the answer. NULL for none. */
char *samples_choose(void);

/* Whether a resolved path lies in their folder. */
bool samples_contain(const char *path);

/* The path of the scene that a name stands for: itself if it is there, else with .lua added, else a sample. If
 * there is none, it gives NULL and sets `why`. The caller frees either. */
char *samples_resolve(const char *name, char **why);
