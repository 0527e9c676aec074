/* Sections, profiles and roads from dice. Wild ones have slivers, cliffs, hairpins and no room for anything. */
#pragma once

#include "support/dice.h"
#include "support/roads.h"

enum { RANDOM_MOST_POINTS = 8, RANDOM_MOST_STRETCHES = 6 };

/* A description, and the lists that it points into. */
typedef struct random_road {
    wbm_road_desc desc;
    wbm_road_point points[RANDOM_MOST_POINTS];
    wbm_stretch_desc stretches[RANDOM_MOST_STRETCHES];
    wbm_section_width_desc widths[2 * RANDOM_MOST_POINTS + RANDOM_MOST_STRETCHES];
    wbm_replacement replacements[RANDOM_MOST_STRETCHES];
    size_t width_count, replacement_count;
} random_road;

/* Never without ground. */
wbm_profile *roll_profile(yard *made, dice *from, bool is_wild);

/* It has at least one transition, and most have side edits, widths, offsets and each kind of ends. */
void roll_road(yard *made, dice *from, bool is_wild, random_road *road);
