#include "scene/spatial_index.h"

#define MAX_SIZE_IN_GRID (4 * WBM_GRID_CELL)

/* Memory may run out halfway through adding or removing one. What is left in the grid then has no thing. */
struct wbm_spatial_entry {
    wbm_located located;
    const wbm_allocator *allocator;
    void *thing;
};

static void destroy_entry(void *entry) { wbm_free(((wbm_spatial_entry *)entry)->allocator, entry); }

static bool is_large(const wbm_spatial_entry *entry) {
    const wbm_area area = entry->located.area;
    return wbm_max(area.x1 - area.x0, area.z1 - area.z0) > MAX_SIZE_IN_GRID;
}

wbm_spatial_entry *wbm_spatial_index_add(wbm_spatial_index *index, const wbm_allocator *allocator, wbm_area area,
                                         void *thing) {
    wbm_spatial_entry *entry = WBM_NEW(allocator, wbm_spatial_entry);
    if (!entry) return NULL;
    *entry = (wbm_spatial_entry){{.area = area}, allocator, thing};
    wbm_counted_init(&entry->located.counted, destroy_entry);
    if (is_large(entry) ? wbm_table_add(&index->large, allocator, 0, entry)
                        : wbm_grid_add(&index->grid, allocator, &entry->located)) {
        return entry;
    }
    wbm_spatial_index_remove(index, entry);
    return NULL;
}

void wbm_spatial_index_remove(wbm_spatial_index *index, wbm_spatial_entry *entry) {
    if (!entry) return;
    entry->thing = NULL;
    if (is_large(entry)) {
        wbm_table_remove(&index->large, entry->allocator, 0, entry);
    } else {
        wbm_grid_remove(&index->grid, entry->allocator, &entry->located);
    }
    wbm_drop(entry);
}

void wbm_spatial_index_free(wbm_spatial_index *index) {
    wbm_table_free(&index->grid);
    wbm_table_free(&index->large);
}

typedef struct visitor {
    void (*visit)(void *user, void *thing);
    void *user;
} visitor;

static bool visit_entry(void *user, void *object) {
    const visitor *v = user;
    const wbm_spatial_entry *entry = object;
    if (entry->thing) v->visit(v->user, entry->thing);
    return true;
}

void wbm_spatial_index_visit(const wbm_spatial_index *index, wbm_area area, void (*visit)(void *user, void *thing),
                             void *user) {
    visitor v = {visit, user};
    wbm_grid_visit(&index->grid, area, visit_entry, &v);
    const wbm_table_run large = wbm_table_find(&index->large, 0);
    for (size_t i = 0; i < large.count; i++) {
        const wbm_spatial_entry *entry = large.entries[i].object;
        if (wbm_areas_touch(entry->located.area, area)) visit_entry(&v, large.entries[i].object);
    }
}
