/* Fills the cells of the levels of detail.
 *
 * Level 0 is a chunk's own pieces. Above it each chunk has one coarse piece, so an edit simplifies only the chunks
 * that it touches. In a large world the far levels come from the plan instead, and end exactly at their squares,
 * whereas real pieces belong to a chunk as a whole and cross its edges. The last real level makes up the
 * difference: beside a far cell it leaves out its props that stand in that, and shows what that one's real pieces have
 * in its own square. */
#include "world/lod/cell.h"

#include "base/hash.h"
#include "world/chunks/chunks.h"

/* Chunks, from the first up to but not including the second. */
typedef struct block {
    int32_t i0, j0, i1, j1;
} block;

typedef struct found_piece {
    const wbm_bound_piece *piece;
    wbm_xz home; /* The middle of the chunk that it belongs to. */
} found_piece;

/* Holds what it gathers, until it ends. */
typedef struct gathering {
    const wbm_allocator *allocator;
    WBM_ARRAY(found_piece) pieces;
    wbm_xz home; /* Of the chunk in hand. */
    bool has_failed;
} gathering;

static block block_of(wbm_tile_place place, int32_t margin) {
    const int32_t size = (int32_t)ldexp(1, place.level);
    return (block){place.i * size - margin, place.j * size - margin, (place.i + 1) * size + margin,
                   (place.j + 1) * size + margin};
}

static bool gather_piece(void *user, const wbm_bound_piece *piece) {
    gathering *found = user;
    if (WBM_PUSH(found->allocator, &found->pieces, (found_piece){piece, found->home})) {
        wbm_hold(piece);
    } else {
        found->has_failed = true;
    }
    return !found->has_failed;
}

static int compare_serials(const void *first, const void *second) {
    return WBM_COMPARE(((const found_piece *)first)->piece->piece.serial,
                       ((const found_piece *)second)->piece->piece.serial);
}

static wbm_status gather_block(const wbm_snapshot *snapshot, block chunks, gathering *found, wbm_error *error) {
    for (int32_t j = chunks.j0; j < chunks.j1; j++) {
        for (int32_t i = chunks.i0; i < chunks.i1; i++) {
            found->home = (wbm_xz){(i + 0.5) * WBM_CHUNK_SIZE, (j + 0.5) * WBM_CHUNK_SIZE};
            WBM_TRY(wbm_chunk_visit_pieces(snapshot, i, j, gather_piece, found, error));
        }
    }
    wbm_sort(found->pieces.items, found->pieces.count, sizeof *found->pieces.items, compare_serials);
    return found->has_failed ? wbm_fail_memory(error) : WBM_OK;
}

static void end_gathering(gathering *found) {
    for (size_t i = 0; i < found->pieces.count; i++) wbm_drop(found->pieces.items[i].piece);
    WBM_ARRAY_FREE(found->allocator, &found->pieces);
}

/* Coarsens those of the gathered pieces that belong to `owner` and touch `reached`. Any of the others may be a
 * neighbour. */
static wbm_status coarsen(wbm_context *context, const gathering *found, wbm_area owner, wbm_area reached,
                          wbm_coarsening from, const wbm_coarse_piece **made, wbm_error *error) {
    const size_t count = found->pieces.count;
    const wbm_bound_piece **sorted = wbm_alloc(context->allocator, 2 * count, sizeof *sorted);
    if (!sorted) return wbm_fail_memory(error);
    from.pieces.items = sorted;
    from.neighbours.items = sorted + count;
    for (size_t i = 0; i < count; i++) {
        const wbm_bound_piece *piece = found->pieces.items[i].piece;
        if (wbm_areas_touch(owner, wbm_area_around(found->pieces.items[i].home, 0)) &&
            wbm_areas_touch(wbm_area_of(piece->piece.bounds), reached))
            from.pieces.items[from.pieces.count++] = piece;
    }
    for (size_t i = 0, passed = 0; from.has_mesh && i < count; i++) {
        const wbm_bound_piece *other = found->pieces.items[i].piece;
        const bool is_taken = passed < from.pieces.count && from.pieces.items[passed] == other;
        passed += is_taken;
        bool touches = false;
        for (size_t k = 0; !is_taken && other->mesh && !touches && k < from.pieces.count; k++) {
            const wbm_mesh_data *mesh = from.pieces.items[k]->mesh;
            touches = mesh && wbm_areas_touch(wbm_area_of(mesh->bounds), wbm_area_of(other->mesh->bounds));
        }
        if (touches) from.neighbours.items[from.neighbours.count++] = other;
    }
    const wbm_status status = wbm_coarse_piece_get(context, &from, made, error);
    wbm_free(context->allocator, (void *)sorted);
    return status;
}

wbm_status wbm_coarsen_chunk(const wbm_snapshot *snapshot, int32_t i, int32_t j, int level, wbm_area props,
                             const wbm_coarse_piece **made, wbm_error *error) {
    const wbm_tile_place chunk = {0, i, j};
    gathering found = {snapshot->context->allocator};
    wbm_status status = gather_block(snapshot, block_of(chunk, 1), &found, error);
    if (status == WBM_OK) {
        status = coarsen(snapshot->context, &found, wbm_far_cell_area(chunk), WBM_EVERYWHERE,
                         (wbm_coarsening){.level = level, .has_mesh = true, .props = props}, made, error);
    }
    end_gathering(&found);
    return status;
}

/* Takes over the count on the holder. */
static wbm_status add_piece(wbm_cell *cell, wbm_cell_piece added, wbm_error *error) {
    if (added.piece && WBM_PUSH(cell->allocator, &cell->pieces, added)) {
        cell->bounds = wbm_bounds_join(cell->bounds, added.piece->piece.bounds);
        cell->has_sides |= added.side != 0;
        return WBM_OK;
    }
    wbm_drop(added.holder);
    return added.piece ? wbm_fail_memory(error) : WBM_OK;
}

/* All that lies on a side of a cell. On side 0 that is all which lies on no other. */
static wbm_area area_on_side(wbm_tile_place place, unsigned side) {
    const wbm_area own = wbm_far_cell_area(place);
    const double x = place.i & 1 ? own.x1 : own.x0, z = place.j & 1 ? own.z1 : own.z0;
    const bool is_east = (place.i & 1) == (int)(side & 1), is_south = (place.j & 1) == (int)(side >> 1);
    return (wbm_area){is_east ? x : -INFINITY, is_south ? z : -INFINITY, is_east ? INFINITY : x,
                      is_south ? INFINITY : z};
}

static wbm_status add_borders(wbm_cell *cell, wbm_context *context, wbm_tile_place place, const gathering *found,
                              wbm_error *error) {
    const wbm_area own = wbm_far_cell_area(place);
    for (unsigned side = 1; side <= 3; side++) {
        const wbm_area beyond = area_on_side(place, side);
        const wbm_coarsening lent = {.level = place.level, .props = beyond};
        const wbm_coarsening borrowed = {.level = place.level, .has_mesh = true, .props = own};
        const wbm_coarse_piece *made = NULL;
        WBM_TRY(coarsen(context, found, own, beyond, lent, &made, error));
        WBM_TRY(add_piece(cell, (wbm_cell_piece){made->piece, made, side, false}, error));
        WBM_TRY(coarsen(context, found, beyond, own, borrowed, &made, error));
        WBM_TRY(add_piece(cell, (wbm_cell_piece){made->piece, made, side, true}, error));
    }
    return WBM_OK;
}

static wbm_status add_chunks(wbm_cell *cell, const wbm_snapshot *snapshot, wbm_tile_place place, wbm_area props,
                             const atomic_bool *cancelled, wbm_error *error) {
    const block chunks = block_of(place, 0);
    for (int32_t j = chunks.j0; j < chunks.j1; j++) {
        for (int32_t i = chunks.i0; i < chunks.i1; i++) {
            if (!wbm_chunk_version(snapshot, i, j)) continue;
            if (cancelled && atomic_load(cancelled)) return wbm_fail(error, WBM_ERROR_CANCELLED, "", "was cancelled");
            const wbm_coarse_piece *made = NULL;
            WBM_TRY(wbm_coarsen_chunk(snapshot, i, j, place.level, props, &made, error));
            WBM_TRY(add_piece(cell, (wbm_cell_piece){made->piece, made}, error));
        }
    }
    return WBM_OK;
}

static wbm_status fill_cell(wbm_cell *cell, const wbm_snapshot *snapshot, wbm_tile_place place, gathering *found,
                            const atomic_bool *cancelled, wbm_error *error) {
    if (wbm_is_far_level(snapshot, place.level)) {
        WBM_TRY(wbm_far_visit_pieces(snapshot, place, gather_piece, found, error));
        if (found->has_failed) return wbm_fail_memory(error);
    } else if (place.level == 0) {
        WBM_TRY(gather_block(snapshot, block_of(place, 0), found, error));
    } else if (wbm_is_far_level(snapshot, place.level + 1)) {
        WBM_TRY(gather_block(snapshot, block_of(place, 1), found, error));
        WBM_TRY(add_chunks(cell, snapshot, place, area_on_side(place, 0), cancelled, error));
        return add_borders(cell, snapshot->context, place, found, error);
    } else {
        return add_chunks(cell, snapshot, place, WBM_EVERYWHERE, cancelled, error);
    }
    for (size_t i = 0; i < found->pieces.count; i++)
        WBM_TRY(add_piece(cell, (wbm_cell_piece){found->pieces.items[i].piece, wbm_hold(found->pieces.items[i].piece)},
                          error));
    return WBM_OK;
}

/* 0 for an empty cell. A coarse one also depends on the chunks round it, whose seams it keeps. */
static wbm_status version_of(const wbm_snapshot *snapshot, wbm_tile_place place, uint64_t *version, wbm_error *error) {
    if (wbm_is_far_level(snapshot, place.level)) return wbm_far_version(snapshot, place, version, error);
    const block chunks = block_of(place, place.level > 0);
    *version = 0;
    for (int32_t j = chunks.j0; j < chunks.j1; j++) {
        for (int32_t i = chunks.i0; i < chunks.i1; i++) {
            const uint64_t own = wbm_chunk_version(snapshot, i, j);
            if (own) *version = wbm_hash_u64(wbm_hash_u64(*version, wbm_grid_key(i, j)), own) | 1;
        }
    }
    return WBM_OK;
}

static void destroy_cell(void *object) {
    wbm_cell *dead = object;
    wbm_weak_map_forget(dead->cache, dead->key, dead);
    wbm_drop(dead->cache);
    for (size_t i = 0; i < dead->pieces.count; i++) wbm_drop(dead->pieces.items[i].holder);
    WBM_ARRAY_FREE(dead->allocator, &dead->pieces);
    wbm_free(dead->allocator, dead);
}

wbm_status wbm_cell_get(const wbm_snapshot *snapshot, wbm_tile_place place, const atomic_bool *cancelled,
                        const wbm_cell **cell, wbm_error *error) {
    wbm_context *context = snapshot->context;
    uint64_t version = 0;
    *cell = NULL;
    WBM_TRY(version_of(snapshot, place, &version, error));
    if (!version) return WBM_OK;
    const bool is_large = place.level > 0 && wbm_snapshot_is_large(snapshot);
    const uint64_t key = wbm_hash_u64(wbm_tile_place_hash(place) + is_large, version);
    wbm_weak_map *cache = wbm_context_weak_cache(context, WBM_CACHE_ROAD_CELLS);
    *cell = cache ? wbm_weak_map_find(cache, key) : NULL;
    if (*cell) return WBM_OK;

    wbm_cell *made = cache ? WBM_NEW(context->allocator, wbm_cell) : NULL;
    if (!made) return wbm_fail_memory(error);
    *made = (wbm_cell){.allocator = context->allocator, wbm_hold(cache), key, WBM_NO_BOUNDS};
    wbm_counted_init(&made->counted, destroy_cell);
    gathering found = {context->allocator};
    wbm_status status = fill_cell(made, snapshot, place, &found, cancelled, error);
    end_gathering(&found);
    if (status == WBM_OK && !wbm_weak_map_put(cache, key, made)) status = wbm_fail_memory(error);
    if (status == WBM_OK) {
        *cell = made;
    } else {
        wbm_drop(made);
    }
    return status;
}
