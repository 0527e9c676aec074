#include "scene/whereabouts.h"

#define MAX_SIZE_IN_GRID (4 * WBM_GRID_CELL)

/* Memory may run out halfway through adding or removing one. What is left in the grid then has no thing. */
struct wbm_spot {
    wbm_located located;
    const wbm_allocator *allocator;
    void *thing;
};

static void destroy_spot(void *spot) { wbm_free(((wbm_spot *)spot)->allocator, spot); }

static bool is_large(const wbm_spot *spot) {
    const wbm_area area = spot->located.area;
    return wbm_max(area.x1 - area.x0, area.z1 - area.z0) > MAX_SIZE_IN_GRID;
}

wbm_spot *wbm_whereabouts_add(wbm_whereabouts *index, const wbm_allocator *allocator, wbm_area area, void *thing) {
    wbm_spot *spot = WBM_NEW(allocator, wbm_spot);
    if (!spot) return NULL;
    *spot = (wbm_spot){{.area = area}, allocator, thing};
    wbm_counted_init(&spot->located.counted, destroy_spot);
    if (is_large(spot) ? wbm_table_add(&index->large, allocator, 0, spot)
                       : wbm_grid_add(&index->grid, allocator, &spot->located)) {
        return spot;
    }
    wbm_whereabouts_remove(index, spot);
    return NULL;
}

void wbm_whereabouts_remove(wbm_whereabouts *index, wbm_spot *spot) {
    if (!spot) return;
    spot->thing = NULL;
    if (is_large(spot)) {
        wbm_table_remove(&index->large, spot->allocator, 0, spot);
    } else {
        wbm_grid_remove(&index->grid, spot->allocator, &spot->located);
    }
    wbm_drop(spot);
}

void wbm_whereabouts_free(wbm_whereabouts *index) {
    wbm_table_free(&index->grid);
    wbm_table_free(&index->large);
}

typedef struct visitor {
    void (*visit)(void *user, void *thing);
    void *user;
} visitor;

static bool visit_spot(void *user, void *object) {
    const visitor *v = user;
    const wbm_spot *spot = object;
    if (spot->thing) v->visit(v->user, spot->thing);
    return true;
}

void wbm_whereabouts_visit(const wbm_whereabouts *index, wbm_area area, void (*visit)(void *user, void *thing),
                           void *user) {
    visitor v = {visit, user};
    wbm_grid_visit(&index->grid, area, visit_spot, &v);
    const wbm_table_run large = wbm_table_find(&index->large, 0);
    for (size_t i = 0; i < large.count; i++) {
        const wbm_spot *spot = large.entries[i].object;
        if (wbm_areas_touch(spot->located.area, area)) visit_spot(&v, large.entries[i].object);
    }
}
