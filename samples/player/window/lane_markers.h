/* The lane graph and its rules, drawn over the world. */
#pragma once

#include "window/canvas.h"

#define PRIORITY_COLOR RGB(0xfff3a3)
#define GIVE_WAY_COLOR RGB(0xff9a3d)
#define STOP_COLOR RGB(0xff5470)
#define CONFLICT_COLOR RGB(0xff4fd8)
#define GREEN_COLOR RGB(0x19e65a)
#define AMBER_COLOR RGB(0xffc400)
#define RED_COLOR RGB(0xf01818)

/* The lanes around the camera, for the usual kinds, with what their signals show at a time on the world's clock. */
void mark_lanes(canvas *overlay, const wbm_snapshot *snapshot, const wbm_camera *camera, double time);
