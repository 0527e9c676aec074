/* A uniform grid, filled by a counting sort. A cell is about as large as the mean rectangle, and there are about as
 * many cells as rectangles, so a search looks at few. A rectangle is entered in every cell that it touches, and a
 * search gives it from the first cell that the two share, which needs no marks to avoid repeats. */
#include "geometry/buckets.h"

#include "base/maths/short_vectors.h"

/* So few are quicker to look through than to sort. */
#define FEW 40

/* An entry is a rectangle's index above these flags, which say that the rectangle began in an earlier cell. */
enum { FROM_WEST = 1, FROM_NORTH = 2, FLAG_BITS = 2 };

typedef struct cells {
    uint32_t i0, j0, i1, j1;
} cells;

static inline uint32_t cell_of(double past, double per_metre, double last) {
    return (uint32_t)wbm_clamp(past * per_metre, 0, last);
}

static inline cells cells_of(const wbm_buckets *in, wbm_area area) {
    const double scale = in->cells_per_metre, east = (double)(uint32_t)(in->columns - 1),
                 south = (double)(uint32_t)(in->rows - 1);
    return (cells){cell_of(area.x0 - in->whole.x0, scale, east), cell_of(area.z0 - in->whole.z0, scale, south),
                   cell_of(area.x1 - in->whole.x0, scale, east), cell_of(area.z1 - in->whole.z0, scale, south)};
}

static uint32_t earlier_cells(cells covered, size_t i, size_t j) {
    return (i > covered.i0 ? FROM_WEST : 0U) | (j > covered.j0 ? FROM_NORTH : 0U);
}

static void count_entries(const wbm_buckets *buckets, cells covered) {
    for (size_t j = covered.j0; j <= covered.j1; j++) {
        for (size_t i = covered.i0; i <= covered.i1; i++) buckets->starts[j * buckets->columns + i]++;
    }
}

/* Each cell is filled from the back. */
static void write_entries(const wbm_buckets *buckets, cells covered, uint32_t index) {
    for (size_t j = covered.j0; j <= covered.j1; j++) {
        for (size_t i = covered.i0; i <= covered.i1; i++)
            buckets->entries[--buckets->starts[j * buckets->columns + i]] =
                index << FLAG_BITS | earlier_cells(covered, i, j);
    }
}

wbm_buckets wbm_buckets_make(wbm_arena *arena, const wbm_area *areas, size_t count) {
    wbm_buckets made = {.areas = areas, .count = count, .found = wbm_arena_alloc(arena, count + 1, sizeof(uint32_t))};
    wbm_arena_require(arena, count <= UINT32_MAX >> FLAG_BITS);
    if (count <= FEW) return made;
    made.whole = areas[0];
    double sizes = 0;
    for (size_t i = 0; i < count; i++) {
        made.whole = wbm_area_union(made.whole, areas[i]);
        sizes += wbm_max(areas[i].x1 - areas[i].x0, areas[i].z1 - areas[i].z0);
    }
    const double width = made.whole.x1 - made.whole.x0, depth = made.whole.z1 - made.whole.z0, n = (double)count;
    const double cell = wbm_max(wbm_max(sizes / n, sqrt(width * depth / n)), (width + depth) / n);
    made.cells_per_metre = cell > 0 ? 1 / cell : 0;
    made.columns = 1 + (size_t)(width * made.cells_per_metre);
    made.rows = 1 + (size_t)(depth * made.cells_per_metre);
    const size_t cell_count = made.columns * made.rows;
    made.starts = WBM_ARENA_NEW(arena, uint32_t, cell_count + 1);
    cells *covered = wbm_arena_alloc(arena, count, sizeof *covered);
    for (size_t i = 0; i < count; i++) count_entries(&made, covered[i] = cells_of(&made, areas[i]));
    for (size_t i = 0; i < cell_count; i++) made.starts[i + 1] += made.starts[i];
    made.entries = wbm_arena_alloc(arena, made.starts[cell_count], sizeof(uint32_t));
    for (size_t i = count; i-- > 0;) write_entries(&made, covered[i], (uint32_t)i);
    return made;
}

/* The searches have no branches, which would be guessed wrong half the time. They write each index, and keep it or not.
 */
static inline size_t touches(const wbm_area *own, wbm_area area) {
    const wbm_mask4 low = (wbm_mask4)((wbm_double2){own->x0, own->z0} <= (wbm_double2){area.x1, area.z1}),
                    high = (wbm_mask4)((wbm_double2){area.x0, area.z0} <= (wbm_double2){own->x1, own->z1});
    return wbm_mask_bits(low & high) == 0xf;
}

/* It leaves out those with any of the flags in `seen`. */
static size_t find_in_cell(const wbm_buckets *buckets, wbm_area area, size_t cell, uint32_t seen, size_t count) {
    const uint32_t *entry = buckets->entries + buckets->starts[cell],
                   *end = buckets->entries + buckets->starts[cell + 1];
    for (; entry < end; entry++) {
        const uint32_t flagged = *entry;
        buckets->found[count] = flagged >> FLAG_BITS;
        count += touches(&buckets->areas[flagged >> FLAG_BITS], area) & !(flagged & seen);
    }
    return count;
}

size_t wbm_buckets_find(const wbm_buckets *buckets, wbm_area area) {
    size_t count = 0;
    if (!buckets->entries) {
        for (uint32_t k = 0; k < buckets->count; k++) {
            buckets->found[count] = k;
            count += touches(&buckets->areas[k], area);
        }
        return count;
    }
    const cells covered = cells_of(buckets, area);
    for (size_t j = covered.j0; j <= covered.j1; j++) {
        for (size_t i = covered.i0; i <= covered.i1; i++)
            count = find_in_cell(buckets, area, j * buckets->columns + i, earlier_cells(covered, i, j), count);
    }
    return count;
}
