/* Grids of lit streets, and ways to read the pieces that show them. */
#pragma once

#include "support/country.h"

/* On both sides a lane with a line 0.2 m wide at 3 m out, and a pavement. Every 25 m that has a post, whose surface is
 * 1 m2, with a light on it, and every 50 m a wall, whose surface is 130 m2. */
wbm_profile *town_street(country *land);

/* `count` streets each way, `block` metres apart from the origin on. They bend by `bend` metres between crossings. */
void town_grid(country *land, int count, double block, double bend);

/* Of the topmost triangle of one kind in a piece, or -INFINITY. */
double piece_height(const wbm_registry *registry, const wbm_piece *piece, wbm_mesh_kind kind, wbm_xz place);
