/* Crossovers: where a road's cycle track or pavement runs on across the mouth of a lesser road. */
#pragma once

#include "network/heights/plan.h"

/* Widens the ribbons that carry part of their verge across a mouth. They are laid, and not yet indexed. */
void wbm_plan_carry_verges(const wbm_node_plan *plan);

/* Once they are indexed: lists the plan's crossovers. */
void wbm_plan_list_crossovers(wbm_node_plan *plan);
