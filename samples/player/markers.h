/* Notes at places in the world. */
#pragma once

#include "canvas.h"
#include "warnings.h"

#define WARNING_COLOR RGB(0xffb62e)

/* A pin at each, and notes beside the nearest. */
void mark_problems(canvas *paper, const warning_list *warnings, const wbm_camera *camera);

/* Arrows along the lanes around the camera, for the usual kinds. */
void mark_lanes(canvas *paper, const wbm_snapshot *snapshot, const wbm_camera *camera);
