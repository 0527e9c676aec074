/* The camera that a person flies. Its speed follows the distance to its target, so closing in also slows it down. */
#pragma once

#include "window/input.h"

/* The arrow keys turn it if `arrows`. Says whether anything moved it. */
bool fly(wbm_camera *camera, const input *controls, bool arrows, double seconds);
