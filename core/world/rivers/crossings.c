/* How high a road must be where it crosses a river. */
#include "world/land/land.h"

/* Metres from the water up to a road on a culvert. */
#define CULVERT_COVER 1.2
/* Metres upstream of a road's centreline at which the water is taken: about where its verge ends. */
#define UPSTREAM 7.0

double wbm_river_floor(const wbm_channel_point *river, double freeboard) {
    return river->level + river->fall * UPSTREAM + (wbm_takes_culvert(river) ? CULVERT_COVER : freeboard);
}

void wbm_clear_rivers(const wbm_plot_index *waters, double freeboard, const wbm_xz *places, size_t count,
                      double *floors) {
    wbm_channel_point rivers[WBM_PLOT_BATCH];
    for (size_t i = 0; i < count; i++) {
        const size_t within = i % WBM_PLOT_BATCH;
        if (within == 0)
            wbm_channels_find(waters, places + i, count - i < WBM_PLOT_BATCH ? count - i : WBM_PLOT_BATCH, rivers);
        floors[i] = rivers[within].edge < 0 ? wbm_river_floor(&rivers[within], freeboard) : -INFINITY;
        /* A narrow one may pass between two places. */
        wbm_channel_point river;
        double t = 0;
        if (i == 0 || !wbm_channels_cross(waters, places[i - 1], places[i], &t, &river)) continue;
        for (size_t k = i - 1; k <= i; k++) floors[k] = wbm_max(floors[k], wbm_river_floor(&river, freeboard));
    }
}
