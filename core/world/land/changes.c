/* Where the finest terrain differs between two commits: within reach of each pad and footprint that only one has. */
#include "world/land/land.h"

/* Cells: a place's height comes from the corners of its triangle, and those from what lies within their own reach. */
#define REACH (3 * WBM_TRIANGLE_REACH)

typedef struct change_listener {
    void (*visit)(void *user, wbm_area area);
    void *user;
    const wbm_terrain *terrain;
    double margin;
} change_listener;

static void tell_footprint(void *user, void *footprint) {
    const change_listener *listener = user;
    listener->visit(listener->user, wbm_area_grown(((const wbm_located *)footprint)->area, listener->margin));
}

static void tell_pad(void *user, const wbm_table_entry *entry) {
    const change_listener *listener = user;
    const wbm_plot *pad = entry->object;
    listener->visit(listener->user,
                    wbm_area_grown(pad->area, wbm_pad_reach(listener->terrain, pad) + listener->margin));
}

void wbm_land_visit_changes(const wbm_land *before, const wbm_land *after, void (*visit)(void *user, wbm_area area),
                            void *user) {
    const wbm_landscape *both[2] = {&before->landscape, &after->landscape};
    if (both[0]->terrain != both[1]->terrain) {
        visit(user, (wbm_area){-INFINITY, -INFINITY, INFINITY, INFINITY});
        return;
    }
    if (!both[0]->terrain) return;
    change_listener listener = {visit, user, both[0]->terrain, REACH * both[0]->terrain->cell};
    for (int i = 0; i < 2; i++) {
        wbm_grid_visit_extra(&both[i]->footprints, &both[!i]->footprints, tell_footprint, &listener);
        wbm_table_visit_extra(&both[i]->plots->pads.by_id, &both[!i]->plots->pads.by_id, tell_pad, &listener);
    }
}
