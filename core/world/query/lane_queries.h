/* What the lanes read of a snapshot. */
#pragma once

#include "lanes/lane_graph.h"

wbm_lane_world wbm_lane_world_of(const wbm_snapshot *snapshot);
