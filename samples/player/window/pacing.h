/* When a window's next frame begins, and how much time it stands for. */
#pragma once

#include "window/window.h"

/* Where nothing holds frames to the display's pace, they come no faster than this. */
#define MIN_FRAME_SECONDS (1.0 / 250)
/* After a longer frame the world and the camera move on by only this much. */
#define MAX_FRAME_SECONDS 0.25

typedef struct pacing {
    double rest;    /* For how long the loop may wait for something to happen. 0 while the picture changes. */
    double began;   /* The clock at the start of this frame. */
    double seconds; /* Since the last. */
} pacing;

/* Waits for the next frame, and gives its input as window_poll does. */
static inline const input *pacing_wait(pacing *pace, window *shown) {
    const double last = pace->began;
    const input *controls =
        window_poll(shown, pace->rest > 0 ? pace->rest : last + MIN_FRAME_SECONDS - wbm_clock_now());
    pace->began = wbm_clock_now();
    /* A key that ends a long wait has not been held all that time. */
    pace->seconds = pace->rest > 0 ? 1.0 / 60 : pace->began - last;
    return controls;
}
