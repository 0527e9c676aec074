/* The lines beside a lane that a side edit inserts innermost. */
#pragma once

#include "road/strips/strips.h"

/* Once all edits are in the list. `side` is -1 or 1. */
void wbm_strips_keep_centre_line(wbm_strip_list *list, int side);
