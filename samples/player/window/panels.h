/* What a window says over the scene: an error, the keys, statistics, and a line of status. */
#pragma once

#include "window/viewer.h"

typedef struct window_facts {
    const wbm_renderer *renderer;
    double frame_seconds;
    bool building; /* The scene is being built, and it is taking a while. */
} window_facts;

/* Adds them to the viewer's canvas. */
void panels_draw(viewer *view, const window_facts *facts);
