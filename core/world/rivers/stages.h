/* The stages of laying one river. All of them run inside wbm_arena_run, and what they give lives as long as the arena.
 */
#pragma once

#include "base/assert.h"
#include "base/hash.h"
#include "world/land/land.h"

typedef WBM_ARRAY(wbm_river_point) wbm_river_points;

static inline double wbm_river_cell(const wbm_land_plan *plan) { return plan->terrain ? plan->terrain->cell : 1; }

/* Of a river's water. */
static inline wbm_area wbm_banks_of(const wbm_plot *water) { return water->channel->landform.plot.area; }

/* The ground before any river carves it, and the level water over it, or minus infinity. */
wbm_status wbm_sample_river_land(const wbm_land_plan *plan, const wbm_xz *places, size_t count, float *ground,
                                 double *water, wbm_error *error);

/* Smooth value noise from -1 to 1, which changes over about `wavelength`. */
double wbm_river_noise(wbm_xz place, double wavelength);

/* The direction of a line at one of its points, halfway between those of the two segments. */
wbm_xz wbm_river_tangent(const wbm_river_point *points, size_t count, size_t index);

/* Averages each of some values with its two neighbours, so many times. The ends stay. */
void wbm_smooth_values(double *values, size_t count, int passes);

typedef struct wbm_descent {
    wbm_river_points points; /* At least two. */
    wbm_area read;
    bool is_trapped;
} wbm_descent;

/* A way down from the source, somewhat longer than the river unless it ends in water or in a hollow. */
wbm_status wbm_trace_descent(wbm_arena *arena, const wbm_land_plan *plan, const wbm_river_spec *spec,
                             wbm_descent *descent, wbm_error *error);

wbm_status wbm_lay_course(wbm_arena *arena, const wbm_land_plan *plan, const wbm_river_spec *spec,
                          const wbm_river_course **course, wbm_error *error);

/* A line across the surface, from its right side to its left. */
typedef struct wbm_surface_row {
    wbm_xz places[2];
    wbm_water_corner corners[2];
    bool is_hidden; /* Other water lies over all of it. */
} wbm_surface_row;

/* A river's long profile. Each list has an entry for each station. */
typedef struct wbm_river_profile {
    wbm_channel_station *stations;
    wbm_river_mark *marks;
    wbm_surface_row *rows;
    size_t count;
    wbm_river_extreme cut, fill;
} wbm_river_profile;

/* Some channels, as a plan has them. */
typedef struct wbm_channel_index {
    wbm_plot_index landforms, waters;
} wbm_channel_index;

/* `others` has those that it may flow into or out of. */
wbm_status wbm_lay_profile(wbm_arena *arena, const wbm_land_plan *plan, const wbm_channel_index *others,
                           const wbm_river_course *course, wbm_river_profile *profile, wbm_error *error);

/* Divides a profile into channels. Those that `earlier` has already are shared with it. It may be NULL. */
wbm_laid_river *wbm_divide_river(wbm_arena *arena, double cell, const wbm_river_course *course,
                                 const wbm_river_profile *profile, const wbm_laid_river *earlier);
