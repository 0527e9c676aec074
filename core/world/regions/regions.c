#include "world/regions/regions.h"

#include "base/hash.h"

enum { CELLS = 4 }; /* Of the grid, across a region. */

wbm_status wbm_region_visit_pieces(const wbm_snapshot *snapshot, int32_t i, int32_t j,
                                   bool (*visit)(void *user, const wbm_bound_piece *piece), void *user,
                                   wbm_error *error) {
    (void)error;
    for (int k = 0; k < CELLS * CELLS; k++) {
        const int32_t column = i * CELLS + k % CELLS, row = j * CELLS + k / CELLS;
        const wbm_table_run run = wbm_table_find(&snapshot->pieces, wbm_grid_key(column, row));
        for (size_t n = 0; n < run.count; n++) {
            const wbm_bound_piece *piece = run.entries[n].object;
            const wbm_vec3 middle = wbm_between(piece->piece.bounds.low, piece->piece.bounds.high, 0.5);
            if (wbm_grid_cell(middle.x) == column && wbm_grid_cell(middle.z) == row && !visit(user, piece))
                return WBM_OK;
        }
    }
    return WBM_OK;
}

static bool add_serial(void *user, const wbm_bound_piece *piece) {
    *(uint64_t *)user += wbm_mix(piece->piece.serial);
    return true;
}

uint64_t wbm_region_version(const wbm_snapshot *snapshot, int32_t i, int32_t j) {
    uint64_t sum = 0;
    wbm_region_visit_pieces(snapshot, i, j, add_serial, &sum, NULL);
    return sum;
}
