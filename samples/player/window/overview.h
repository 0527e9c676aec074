/* Where the camera stands in a scene that does not say. */
#pragma once

#include "wayberm/scene.h"
#include "wayberm/world.h"

/* Looks down on the roads, or on the land if there are none, from a side where hills hide little of them. */
wbm_camera overview_of(const wbm_snapshot *snapshot, double aspect);
