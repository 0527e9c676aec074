/* The system's part of an output: the unfinished file, and how it takes the target's name. A failure sets errno. */
#pragma once

#include "base/files/output.h"

/* Fills in `direct`, `target` and `draft` from `path`. */
FILE *wbm_draft_open(wbm_output *output);
/* Waits until the flushed draft is on the disk. */
bool wbm_draft_sync(const wbm_output *output);
/* Puts that draft in the target's place. It may close `stream`, and then sets it to NULL. */
bool wbm_draft_publish(wbm_output *output);
void wbm_draft_remove(const wbm_output *output);
FILE *wbm_draft_scratch(const wbm_output *output);
