/* The sites and works of a world's pieces. */
#pragma once

#include "structures/site.h"
#include "world/land/land.h"

/* The site and the works of one of this world's pieces. Counted, and never changes. */
typedef struct wbm_placed_works {
    wbm_counted counted;
    const wbm_bound_piece *piece; /* The world may since have bound it again, with other props. */
    const wbm_site *site;
    const wbm_works *works;
    wbm_bound_piece *structures; /* May be NULL. */
} wbm_placed_works;

/* NULL where nothing stands on a road's or a junction's piece. */
const wbm_works *wbm_works_on(const wbm_land *land, const wbm_bound_piece *piece);

/* The piece that shows the structures on one of the land's footprints, or NULL. */
const wbm_bound_piece *wbm_structures_of(const wbm_land *land, const wbm_footprint *footprint);

/* Brings the draft's sites, footprints and structures up to date. `earlier` has the plots that the sites were surveyed
 * with, or is NULL if the terrain is another one. */
wbm_status wbm_sites_update(wbm_snapshot *draft, const wbm_plots *earlier, wbm_piece_changes changes, wbm_error *error);

/* After that. */
void wbm_land_fill_palette(wbm_land *land);
