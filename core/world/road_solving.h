/* What the edits of roads need of their solver. */
#pragma once

#include "world/world.h"

/* Has the next commit lay a road's parallel lanes again, and build it. It cannot fail. */
void wbm_world_mark_road(wbm_world *world, wbm_road_entry *entry);
/* The same for its own alignment, and for all that depends on that. */
void wbm_world_invalidate_road(wbm_world *world, wbm_road_entry *entry);

/* Directly or not. A road depends on itself. */
bool wbm_road_depends_on(wbm_world *world, const wbm_road_entry *dependent, wbm_road_entry *entry);

/* Gives the road its own alignment, if it has none. */
wbm_status wbm_world_solve_road(wbm_world *world, wbm_road_entry *entry, wbm_error *error);

/* Holds what is in `basis`, in place of what `own` had. */
void wbm_road_basis_assign(wbm_road_basis *own, const wbm_road_basis *basis);

/* Lays a spec for a road, and keeps nothing. `misfit` gets what is wrong with a ramp that can still be laid. */
wbm_status wbm_world_lay_road(const wbm_world *world, const wbm_road_entry *entry, const wbm_road_spec *spec,
                              const wbm_road_basis *basis, wbm_alignment **alignment, wbm_error *misfit,
                              wbm_error *error);
