/* What the lanes read of a snapshot. */
#pragma once

#include "lanes/lane_graph.h"

WBM_INTERNAL_API wbm_lane_world wbm_lane_world_of(const wbm_snapshot *snapshot);
