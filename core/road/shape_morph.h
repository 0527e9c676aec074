/* How one shape becomes another, or vanishes. */
#pragma once

#include "road/cut.h"

/* A shape that stood on the ground at `foot`, as it vanishes at `goal`: flattened, and all but sunk. */
wbm_line wbm_line_sunk(wbm_arena *arena, const wbm_line *line, wbm_uh foot, wbm_uh goal);

/* Rewrites two shapes to have the same points in the same order. False if one cannot become the other soundly. */
bool wbm_lines_match(wbm_arena *arena, const wbm_line *from, const wbm_line *to, wbm_line matched[2]);
