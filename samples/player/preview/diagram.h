/* A profile's cross-section as a labelled drawing, on a card along the bottom of a picture. */
#pragma once

#include "preview/cross_section.h"
#include "window/canvas.h"

/* Where the drawing came to lie, in the canvas's units. */
typedef struct diagram_place {
    double top;      /* Of the card. */
    double middle_u; /* The offset in the middle of the picture. */
    double scale;    /* Units to the metre. */
} diagram_place;

diagram_place diagram_draw(canvas *overlay, const wbm_profile *profile, const cross_section *slice);
