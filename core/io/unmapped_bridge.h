/* What the readers of maps and of OpenDRIVE share, so that a map's roads come back from an export as they were. */
#pragma once

/* Metres of fill from which a road is built as a bridge, though its file calls it none. What the elevation data gets
 * wrong should make no bridge. */
#define WBM_UNMAPPED_BRIDGE 12.0
