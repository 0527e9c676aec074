/* What far footprints and pieces read of the plan, which their keys must cover. */
#pragma once

/* Proxies in one footprint. */
enum { WBM_FAR_GROUP = 4 };

/* Up to these a far line finds overpasses: the metres between a tile's vertices, and those of a piece's pixel. Beyond
 * them nobody sees under one. */
#define WBM_FAR_OVERPASS_SPACING 32.0
#define WBM_FAR_OVERPASS_PIXEL 4.0

/* A cell is first seen from a little further than it is wide, and is then about so many pixels across. */
#define WBM_FAR_PIXELS_PER_CELL 1024.0

/* Metres past the verge: no far footprint's slopes reach further. */
#define WBM_FAR_SLOPE_REACH 92.0
/* Metres from a proxy: the same with the widest verge. */
#define WBM_FAR_FOOTPRINT_REACH 192.0
/* Metres past the area in which it was found: no run is read further. That is the rest of its group, and a proxy more.
 */
#define WBM_FAR_RUN_REACH 400.0
/* Metres from a proxy within which a cell finds its decks and the copies of its repeats. */
#define WBM_FAR_PIECE_REACH 64.0
