/* How one shape becomes another, or vanishes. */
#pragma once

#include "road/section/cross_section.h"

/* The shape that stands on the ground at `foot`, moved to `goal`, at a share of its width. */
wbm_line wbm_line_carried(wbm_arena *arena, const wbm_line *line, wbm_uh foot, wbm_uh goal, double narrowing);

/* How a shape goes down to a stub over the ground at `foot`. One that hangs overhead stays up, and just ends. */
wbm_sinking wbm_line_sinking(wbm_arena *arena, const wbm_line *line, double foot);

/* Rewrites two shapes to have the same points in the same order. False if one cannot become the other soundly. */
bool wbm_lines_match(wbm_arena *arena, const wbm_line *from, const wbm_line *to, wbm_line matched[2]);

/* The tallest shape of its strip that a copy stands on or holds up. `ground` is the height under the copy. */
typedef struct wbm_carrier {
    const wbm_shape *shape; /* NULL for none. */
    bool is_on_top, is_post;
} wbm_carrier;

wbm_carrier wbm_carrier_of(const wbm_cross_section *cross_section, const wbm_placed_repeat *placed, double ground);

/* How far aside a copy stands from a wire that it could carry. Infinite if it could not, or the shape is no wire. */
double wbm_mast_distance(const wbm_placed_repeat *placed, const wbm_shape *wire);

/* Whether a shape hangs over the road, as a wire does. */
bool wbm_is_overhead(const wbm_line *line, double foot);
