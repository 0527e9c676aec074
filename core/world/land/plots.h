/* Pads and water: making one from its description, and laying all of a plan's on its terrain. */
#pragma once

#include "world/land/land.h"

wbm_status wbm_pad_create(wbm_context *context, const wbm_pad_desc *desc, wbm_plot **pad, wbm_error *error);
wbm_status wbm_water_create(wbm_context *context, const wbm_water_desc *desc, wbm_plot **water, wbm_error *error);

/* Takes what it can from `earlier`, which is NULL or lies on the same terrain. */
wbm_status wbm_plots_lay(const wbm_land_plan *plan, const wbm_plots *earlier, const wbm_plots **plots,
                         wbm_error *error);
