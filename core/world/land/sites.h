/* The sites and works of a world's pieces. */
#pragma once

#include "structures/site.h"
#include "world/land/land.h"

/* NULL where nothing stands on a road's or a junction's piece. */
const wbm_works *wbm_works_on(const wbm_land *land, const wbm_bound_piece *piece);

/* Brings the draft's sites, footprints and structures up to date. `earlier` has the plots that the sites were surveyed
 * with, or is NULL if the terrain is another one. */
wbm_status wbm_sites_update(wbm_snapshot *draft, const wbm_plots *earlier, wbm_piece_changes changes, wbm_error *error);
