/* Notes at places in the world. */
#pragma once

#include "warnings.h"
#include "window/canvas.h"

#define WARNING_COLOR RGB(0xffb62e)

/* A pin at each, and notes beside the nearest. */
void mark_problems(canvas *overlay, const warning_list *warnings, const wbm_camera *camera);
