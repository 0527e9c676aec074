/* A spatial hash: an object is entered under every cell that its area touches. A search reports it only in the
 * north-west cell of its overlap with the area that is searched. So it is found once, with no marks on the objects,
 * and any number of threads may search. The cells of a row are stored in spans, so a search looks in the table about
 * once for each row. */
#include "base/containers/grid.h"

enum { SPAN_BITS = 4, LAST_IN_SPAN = (1 << SPAN_BITS) - 1 };

typedef struct cells {
    int32_t i0, j0, i1, j1;
} cells;

static inline cells cells_of(wbm_area area) {
    return (cells){wbm_grid_cell(area.x0), wbm_grid_cell(area.z0), wbm_grid_cell(area.x1), wbm_grid_cell(area.z1)};
}

/* It rises along a row. */
static inline uint64_t key_of(int32_t i, int32_t j) { return wbm_grid_key(j, i); }

wbm_table_run wbm_grid_at(const wbm_table *grid, double x, double z) {
    return wbm_table_find(grid, key_of(wbm_grid_cell(x), wbm_grid_cell(z)));
}

static bool edit_cells(wbm_table *grid, const wbm_allocator *allocator, const wbm_located *object,
                       bool (*edit)(wbm_table *, const wbm_allocator *, uint64_t, const void *)) {
    const cells covered = cells_of(object->area);
    for (int32_t j = covered.j0; j <= covered.j1; j++) {
        for (int32_t i = covered.i0; i <= covered.i1; i++) {
            if (!edit(grid, allocator, key_of(i, j), object)) return false;
        }
    }
    return true;
}

bool wbm_grid_add(wbm_table *grid, const wbm_allocator *allocator, const wbm_located *object) {
    grid->span_bits = SPAN_BITS;
    return edit_cells(grid, allocator, object, wbm_table_add);
}

bool wbm_grid_remove(wbm_table *grid, const wbm_allocator *allocator, const wbm_located *object) {
    return edit_cells(grid, allocator, object, wbm_table_remove);
}

/* An object stands in many cells, and counts only in the first that it shares with the area. */
static inline bool counts_here(const wbm_table_entry *entry, wbm_area area) {
    const wbm_area own = ((const wbm_located *)entry->object)->area;
    return wbm_areas_touch(own, area) &&
           entry->key == key_of(wbm_grid_cell(wbm_max(own.x0, area.x0)), wbm_grid_cell(wbm_max(own.z0, area.z0)));
}

bool wbm_grid_visit(const wbm_table *grid, wbm_area area, bool (*visit)(void *user, void *object), void *user) {
    if (!grid->count) return true;
    const cells covered = cells_of(area);
    if (((double)covered.i1 - covered.i0 + 1) * ((double)covered.j1 - covered.j0 + 1) > (double)grid->count + 256) {
        wbm_table_cursor cursor = {0};
        for (const wbm_table_entry *entry; (entry = wbm_table_next(grid, &cursor));) {
            if (counts_here(entry, area) && !visit(user, entry->object)) return false;
        }
        return true;
    }
    for (int32_t j = covered.j0; j <= covered.j1; j++) {
        for (int32_t i = covered.i0; i <= covered.i1; i = (i | LAST_IN_SPAN) + 1) {
            const int32_t last = covered.i1 < (i | LAST_IN_SPAN) ? covered.i1 : i | LAST_IN_SPAN;
            const wbm_table_run run = wbm_table_find_span(grid, key_of(i, j), key_of(last, j));
            for (size_t k = 0; k < run.count; k++) {
                if (counts_here(&run.entries[k], area) && !visit(user, run.entries[k].object)) return false;
            }
        }
    }
    return true;
}
