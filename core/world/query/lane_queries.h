/* What the lanes read of a snapshot. */
#pragma once

#include "lanes/lane_graph.h"

WBM_INTERNAL_API wbm_lane_world wbm_lane_world_of(const wbm_snapshot *snapshot);

/* Of one of its roads. It builds nothing. */
WBM_INTERNAL_API const wbm_aligned_road *wbm_aligned_road_of(const wbm_snapshot *snapshot, wbm_road road);
