/* Pads, water and landforms: making one from its description, and laying all of a plan's on its terrain. */
#pragma once

#include "world/land/land.h"

wbm_status wbm_pad_create(wbm_context *context, const wbm_pad_desc *desc, wbm_plot **pad, wbm_error *error);
wbm_status wbm_water_create(wbm_context *context, const wbm_water_desc *desc, wbm_plot **water, wbm_error *error);

/* A new count on `material`, or if that is null, on a new one of clear blue. */
wbm_status wbm_water_material(wbm_registry *registry, wbm_material material, wbm_material *held, wbm_error *error);

/* After each edit of the world's plan. */
void wbm_land_note_edit(wbm_world *world);

/* Makes an edited copy of the plan's landforms the plan's own, and has the roads on those that differ laid again. After
 * a failure nothing has changed. */
wbm_status wbm_world_take_landforms(wbm_world *world, const wbm_plot_index *edited, wbm_error *error);

/* Lays again the smoothing strokes with an id past `after` whose ground has changed, as that in `area` has. After a
 * failure the index is fit only to be freed. */
wbm_status wbm_relay_strokes(wbm_context *context, const wbm_terrain *terrain, wbm_plot_index *landforms,
                             uint64_t after, wbm_area area, wbm_error *error);

/* Takes what it can from `earlier`, which is NULL or lies on the same terrain. */
wbm_status wbm_plots_lay(const wbm_land_plan *plan, const wbm_plots *earlier, const wbm_plots **plots,
                         wbm_error *error);
