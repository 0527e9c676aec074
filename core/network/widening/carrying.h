/* Widens a ribbon's carriageway, so that it carries a cycle track or a pavement through the junction. */
#pragma once

#include "network/heights/ribbon.h"

/* Whether a side has lanes for those uses all through the junction, on ground that can be driven over. */
bool wbm_ribbon_can_carry(wbm_arena *arena, const wbm_ribbon *ribbon, int side, unsigned uses);

/* Takes in the lanes for those uses, on the left and on the right. */
void wbm_ribbon_carry(wbm_arena *arena, wbm_ribbon *ribbon, const unsigned uses[2]);
