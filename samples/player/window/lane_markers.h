/* The lane graph and its rules, drawn over the world. */
#pragma once

#include "window/canvas.h"

/* The lanes around the camera, for the usual kinds, with what their signals show at a time on the world's clock. */
void mark_lanes(canvas *overlay, const wbm_snapshot *snapshot, const wbm_camera *camera, double time);
