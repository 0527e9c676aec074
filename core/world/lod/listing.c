/* Lists the pieces of an area at a level of detail. */
#include "world/lod/cell.h"

#include "base/error.h"
#include "world/chunks/walks.h"

typedef struct listing {
    const wbm_snapshot *snapshot;
    wbm_area area;
    bool (*visit)(void *user, const wbm_piece *piece);
    void *user;
    WBM_ARRAY(wbm_tile_place) chunks;
    bool has_stopped;
} listing;

static bool visit_if_near(void *user, const wbm_bound_piece *piece) {
    listing *work = user;
    if (piece && wbm_areas_touch(wbm_area_of(piece->piece.bounds), work->area))
        work->has_stopped = !work->visit(work->user, &piece->piece);
    return !work->has_stopped;
}

static int32_t cell_at(double coordinate, int level) {
    const double limit = 2 * WBM_MAX_COORDINATE;
    return (int32_t)floor(wbm_clamp(coordinate, -limit, limit) / ldexp(WBM_ROAD_CELL_SIZE, level));
}

static wbm_status list_far_cells(listing *work, int level, wbm_error *error) {
    const int32_t west = cell_at(work->area.x0, level), east = cell_at(work->area.x1, level);
    const int32_t north = cell_at(work->area.z0, level), south = cell_at(work->area.z1, level);
    const double count = (east - west + 1.0) * (south - north + 1.0);
    if (count > WBM_MAX_AREA_TILES) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "area", "has %.0f cells of level %d, past the limit of %d", count,
                        level, WBM_MAX_AREA_TILES);
    }
    for (int32_t j = north; j <= south; j++) {
        for (int32_t i = west; i <= east && !work->has_stopped; i++)
            WBM_TRY(wbm_far_visit_pieces(work->snapshot, (wbm_tile_place){level, i, j}, visit_if_near, work, error));
    }
    return WBM_OK;
}

static int compare_places(const void *first, const void *second) {
    const wbm_tile_place *a = first, *b = second;
    return a->j != b->j ? WBM_COMPARE(a->j, b->j) : WBM_COMPARE(a->i, b->i);
}

/* Notes the homes of a chunk's pieces that touch the area. */
static wbm_status note_homes(void *user, wbm_chunk_slot *slot, const wbm_chunk *chunk, wbm_error *error) {
    (void)slot;
    listing *work = user;
    for (size_t i = 0; i < chunk->pieces.count; i++) {
        const wbm_chunk_piece *own = &chunk->pieces.items[i];
        const wbm_tile_place home = {0, own->home.i, own->home.j};
        const bool is_noted = work->chunks.count && !compare_places(&work->chunks.items[work->chunks.count - 1], &home);
        if (!is_noted && wbm_areas_touch(own->area, work->area) &&
            !WBM_PUSH(work->snapshot->context->allocator, &work->chunks, home))
            return wbm_fail_memory(error);
    }
    return WBM_OK;
}

static wbm_status list_chunks(listing *work, int level, wbm_error *error) {
    wbm_slot_list slots = {0};
    wbm_status status = wbm_list_slots(work->snapshot, work->area, &slots, error);
    if (status == WBM_OK) status = wbm_stream_chunks(work->snapshot, slots, note_homes, work, error);
    WBM_ARRAY_FREE(work->snapshot->context->allocator, &slots);
    WBM_TRY(status);
    const wbm_tile_place *chunks = work->chunks.items;
    wbm_sort(work->chunks.items, work->chunks.count, sizeof *chunks, compare_places);
    for (size_t k = 0; k < work->chunks.count && !work->has_stopped; k++) {
        if (k && !compare_places(&chunks[k - 1], &chunks[k])) continue;
        const wbm_coarse_piece *made = NULL;
        WBM_TRY(wbm_coarsen_chunk(work->snapshot, chunks[k].i, chunks[k].j, level, WBM_EVERYWHERE, &made, error));
        visit_if_near(work, made->piece);
        wbm_drop(made);
    }
    return WBM_OK;
}

wbm_status wbm_snapshot_visit_pieces_at(const wbm_snapshot *snapshot, wbm_area area, int level,
                                        bool (*visit)(void *user, const wbm_piece *piece), void *user,
                                        wbm_error *error) {
    WBM_TRY(wbm_check_range(level, 0, WBM_MAX_ROAD_LEVEL, "level", error));
    if (!(area.x0 <= area.x1 && area.z0 <= area.z1))
        return wbm_fail(error, WBM_ERROR_INVALID, "area", "must have x0 <= x1 and z0 <= z1");
    if (level == 0) return wbm_snapshot_visit_pieces_in(snapshot, area, visit, user, error);
    listing work = {snapshot, area, visit, user};
    const wbm_status status = (wbm_is_far_level(snapshot, level) ? list_far_cells : list_chunks)(&work, level, error);
    WBM_ARRAY_FREE(snapshot->context->allocator, &work.chunks);
    return status;
}
