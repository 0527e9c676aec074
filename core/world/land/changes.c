/* Where the finest terrain differs between two commits: within reach of each pad and footprint that only one has. */
#include "world/land/land.h"

/* Cells: a place's height comes from the corners of its triangle, and those from what lies within their own reach. */
#define REACH (3 * WBM_TRIANGLE_REACH)

typedef struct change_listener {
    void (*visit)(void *user, wbm_area area);
    void *user;
    double margin;
} change_listener;

static void tell_footprint(void *user, void *footprint) {
    const change_listener *listener = user;
    listener->visit(listener->user, wbm_area_grown(((const wbm_located *)footprint)->area, listener->margin));
}

/* Both lists are in the order of their ids. */
static void tell_extra_pads(const wbm_plots *plots, const wbm_plots *others, const change_listener *listener) {
    const wbm_laid_plot *other = others->pads, *end = other + others->pad_count;
    for (const wbm_laid_plot *pad = plots->pads; pad < plots->pads + plots->pad_count; pad++) {
        while (other < end && other->plot->id < pad->plot->id) other++;
        if (other == end || other->plot != pad->plot)
            listener->visit(listener->user, wbm_area_grown(pad->reach, listener->margin));
    }
}

void wbm_land_visit_changes(const wbm_land *before, const wbm_land *after, void (*visit)(void *user, wbm_area area),
                            void *user) {
    const wbm_landscape *both[2] = {&before->landscape, &after->landscape};
    if (both[0]->terrain != both[1]->terrain) {
        visit(user, (wbm_area){-INFINITY, -INFINITY, INFINITY, INFINITY});
        return;
    }
    if (!both[0]->terrain) return;
    change_listener listener = {visit, user, REACH * both[0]->terrain->cell};
    for (int i = 0; i < 2; i++) {
        wbm_grid_visit_extra(&both[i]->footprints, &both[!i]->footprints, tell_footprint, &listener);
        if (both[0]->plots != both[1]->plots) tell_extra_pads(both[i]->plots, both[!i]->plots, &listener);
    }
}
