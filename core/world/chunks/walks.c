/* Walks over many chunks.
 *
 * A chunk holds the ground of its neighbours, so a walk builds each piece once if the row before is still in the
 * cache. Whole rows of a large world are not. So a walk takes the world in strips, and each strip row by row. */
#include "world/chunks/walks.h"

#include "base/containers/map.h"
#include "base/error.h"
#include "world/snapshot.h"

/* Chunks. Five rows of a dense town take about half of the default budget. */
enum { STRIP_WIDTH = 24 };
enum { AHEAD_PER_THREAD = 8, MOST_AHEAD = 128 };

wbm_chunk_slot *wbm_chunk_slot_at(const wbm_snapshot *snapshot, wbm_chunk_layer layer, wbm_chunk_place place) {
    return wbm_table_get(&snapshot->chunks[layer], wbm_chunk_key(place));
}

wbm_status wbm_visit_slots_in(const wbm_table *slots, wbm_area area,
                              wbm_status (*visit)(void *user, wbm_chunk_slot *slot, wbm_error *error), void *user,
                              wbm_error *error) {
    if (!slots->count) return WBM_OK;
    const wbm_chunk_place first = wbm_chunk_at((wbm_xz){area.x0, area.z0}),
                          last = wbm_chunk_at((wbm_xz){area.x1, area.z1});
    if (((double)last.i - first.i + 1) * ((double)last.j - first.j + 1) > 4 * (double)slots->count + 256) {
        wbm_table_cursor cursor = {0};
        for (const wbm_table_entry *entry; (entry = wbm_table_next(slots, &cursor));) {
            const wbm_chunk_place at = ((wbm_chunk_slot *)entry->object)->place;
            if (at.i >= first.i && at.i <= last.i && at.j >= first.j && at.j <= last.j)
                WBM_TRY(visit(user, entry->object, error));
        }
        return WBM_OK;
    }
    for (int32_t j = first.j; j <= last.j; j++) {
        for (int32_t i = first.i; i <= last.i; i++) {
            wbm_chunk_slot *slot = wbm_table_get(slots, wbm_grid_key(i, j));
            if (slot) WBM_TRY(visit(user, slot, error));
        }
    }
    return WBM_OK;
}

wbm_status wbm_visit_chunk(const wbm_snapshot *snapshot, wbm_chunk_slot *slot, wbm_chunk_visitor *visit, void *user,
                           wbm_error *error) {
    if (!slot) return WBM_OK;
    const wbm_chunk *chunk = NULL;
    WBM_TRY(wbm_chunk_enter(snapshot, slot, &chunk, error));
    const wbm_status status = visit(user, chunk, error);
    wbm_chunk_leave(slot);
    return status;
}

typedef struct chunk_walk {
    const wbm_snapshot *snapshot;
    wbm_chunk_visitor *visit;
    void *user;
} chunk_walk;

static wbm_status enter_slot(void *user, wbm_chunk_slot *slot, wbm_error *error) {
    const chunk_walk *walk = user;
    return wbm_visit_chunk(walk->snapshot, slot, walk->visit, walk->user, error);
}

wbm_status wbm_visit_chunks_in(const wbm_snapshot *snapshot, wbm_chunk_layer layer, wbm_area area,
                               wbm_chunk_visitor *visit, void *user, wbm_error *error) {
    return wbm_visit_slots_in(&snapshot->chunks[layer], area, enter_slot, &(chunk_walk){snapshot, visit, user}, error);
}

wbm_status wbm_visit_chunk_pieces(const wbm_chunk *chunk, wbm_area area, wbm_piece_visitor *visit, void *user,
                                  wbm_error *error) {
    const wbm_chunk_place place = chunk->place;
    const int west = wbm_chunk_cell(place.i, area.x0), east = wbm_chunk_cell(place.i, area.x1);
    const int north = wbm_chunk_cell(place.j, area.z0), south = wbm_chunk_cell(place.j, area.z1);
    for (int j = north; j <= south; j++) {
        for (int i = west; i <= east; i++) {
            const wbm_chunk_piece *const *cell = &chunk->cells[j * WBM_CHUNK_CELLS + i];
            for (const wbm_chunk_piece *own = cell[0]; own < cell[1]; own++) {
                /* It counts only in the first cell that it shares with the area. */
                if (wbm_areas_touch(own->area, area) && (i == west || i == wbm_chunk_cell(place.i, own->area.x0)) &&
                    (j == north || j == wbm_chunk_cell(place.j, own->area.z0)))
                    WBM_TRY(visit(user, own->piece, error));
            }
        }
    }
    return WBM_OK;
}

typedef struct piece_walk {
    wbm_area area;
    wbm_piece_visitor *visit;
    void *user;
    const wbm_snapshot *snapshot;
    wbm_slot_list homes; /* Outside the area, of pieces that reach into it. */
    wbm_map listed;
} piece_walk;

static wbm_status visit_near(void *user, const wbm_chunk *chunk, wbm_error *error) {
    const piece_walk *walk = user;
    return wbm_visit_chunk_pieces(chunk, walk->area, walk->visit, walk->user, error);
}

wbm_status wbm_visit_pieces_near(const wbm_snapshot *snapshot, wbm_chunk_layer layer, wbm_area area,
                                 wbm_piece_visitor *visit, void *user, wbm_error *error) {
    return wbm_visit_chunks_in(snapshot, layer, area, visit_near, &(piece_walk){area, visit, user}, error);
}

typedef struct slot_listing {
    const wbm_allocator *allocator;
    wbm_slot_list *slots;
    bool is_out_of_memory;
} slot_listing;

static wbm_status list_slot(void *user, wbm_chunk_slot *slot, wbm_error *error) {
    const slot_listing *listing = user;
    return WBM_PUSH(listing->allocator, listing->slots, slot) ? WBM_OK : wbm_fail_memory(error);
}

wbm_status wbm_list_slots(const wbm_snapshot *snapshot, wbm_area area, wbm_slot_list *slots, wbm_error *error) {
    slot_listing listing = {snapshot->context->allocator, slots};
    for (int layer = 0; layer < WBM_LAYER_COUNT; layer++)
        WBM_TRY(wbm_visit_slots_in(&snapshot->chunks[layer], area, list_slot, &listing, error));
    return WBM_OK;
}

static void list_entry(void *user, const wbm_table_entry *entry) {
    ((slot_listing *)user)->is_out_of_memory |= list_slot(user, entry->object, NULL) != WBM_OK;
}

wbm_status wbm_list_extra_slots(const wbm_snapshot *snapshot, const wbm_snapshot *other, wbm_chunk_layer layer,
                                wbm_slot_list *slots, wbm_error *error) {
    static const wbm_table none;
    slot_listing listing = {snapshot->context->allocator, slots};
    wbm_table_visit_extra(&snapshot->chunks[layer], other ? &other->chunks[layer] : &none, list_entry, &listing);
    return listing.is_out_of_memory ? wbm_fail_memory(error) : WBM_OK;
}

static int compare_slots(const void *first, const void *second) {
    const wbm_chunk_slot *a = *(wbm_chunk_slot *const *)first, *b = *(wbm_chunk_slot *const *)second;
    /* The chunks just west of the origin go with those east of it, where most worlds lie. */
    const double strips[2] = {floor((a->place.i + 2.0) / STRIP_WIDTH), floor((b->place.i + 2.0) / STRIP_WIDTH)};
    if (strips[0] != strips[1]) return WBM_COMPARE(strips[0], strips[1]);
    if (a->place.j != b->place.j) return WBM_COMPARE(a->place.j, b->place.j);
    return a->layer != b->layer ? WBM_COMPARE(a->layer, b->layer) : WBM_COMPARE(a->place.i, b->place.i);
}

typedef struct slot_loop {
    wbm_chunk_slot *const *slots;
    wbm_slot_task *each;
    void *user;
} slot_loop;

static wbm_status do_slot(void *user, size_t index, wbm_error *error) {
    const slot_loop *loop = user;
    return loop->each(loop->user, loop->slots[index], error);
}

wbm_status wbm_for_all_slots(const wbm_snapshot *snapshot, wbm_slot_task *each, void *user, wbm_error *error) {
    wbm_slot_list slots = {0};
    wbm_status status = wbm_list_slots(snapshot, wbm_area_around((wbm_xz){0}, INFINITY), &slots, error);
    wbm_sort((void *)slots.items, slots.count, sizeof *slots.items, compare_slots);
    if (status == WBM_OK)
        status =
            wbm_pool_for(snapshot->context->pool, slots.count, do_slot, &(slot_loop){slots.items, each, user}, error);
    WBM_ARRAY_FREE(snapshot->context->allocator, &slots);
    return status;
}

typedef struct batch {
    const wbm_snapshot *snapshot;
    wbm_chunk_slot *const *slots;
    const wbm_chunk *chunks[MOST_AHEAD]; /* Each that is not NULL has been entered. */
} batch;

static wbm_status enter_ahead(void *user, size_t index, wbm_error *error) {
    batch *ahead = user;
    return wbm_chunk_enter(ahead->snapshot, ahead->slots[index], &ahead->chunks[index], error);
}

wbm_status wbm_stream_chunks(const wbm_snapshot *snapshot, wbm_slot_list slots,
                             wbm_status (*visit)(void *user, wbm_chunk_slot *slot, const wbm_chunk *chunk,
                                                 wbm_error *error),
                             void *user, wbm_error *error) {
    wbm_sort((void *)slots.items, slots.count, sizeof *slots.items, compare_slots);
    const size_t most = (size_t)wbm_clamp(AHEAD_PER_THREAD * wbm_context_workers(snapshot->context), 1, MOST_AHEAD);
    wbm_status status = WBM_OK;
    for (size_t first = 0; status == WBM_OK && first < slots.count; first += most) {
        const size_t count = slots.count - first < most ? slots.count - first : most;
        batch ahead = {snapshot, slots.items + first};
        status = wbm_pool_for(snapshot->context->pool, count, enter_ahead, &ahead, error);
        for (size_t i = 0; i < count; i++) {
            if (status == WBM_OK) status = visit(user, ahead.slots[i], ahead.chunks[i], error);
            if (ahead.chunks[i]) wbm_chunk_leave(ahead.slots[i]);
        }
    }
    return status;
}

static wbm_status list_home(piece_walk *walk, wbm_chunk_place home, wbm_error *error) {
    const wbm_chunk_place first = wbm_chunk_at((wbm_xz){walk->area.x0, walk->area.z0}),
                          last = wbm_chunk_at((wbm_xz){walk->area.x1, walk->area.z1});
    if ((home.i >= first.i && home.i <= last.i && home.j >= first.j && home.j <= last.j) ||
        wbm_map_get(&walk->listed, wbm_chunk_key(home)))
        return WBM_OK;
    if (!wbm_map_put(&walk->listed, walk->snapshot->context->allocator, wbm_chunk_key(home), walk))
        return wbm_fail_memory(error);
    const wbm_area area = wbm_chunk_area(home);
    return wbm_list_slots(walk->snapshot, (wbm_area){area.x0, area.z0, area.x0, area.z0}, &walk->homes, error);
}

static wbm_status visit_own(void *user, wbm_chunk_slot *slot, const wbm_chunk *chunk, wbm_error *error) {
    const piece_walk *walk = user;
    for (size_t i = 0; i < chunk->pieces.count; i++) {
        const wbm_chunk_piece *own = &chunk->pieces.items[i];
        if (wbm_is_same_chunk(own->home, slot->place) && wbm_areas_touch(own->area, walk->area))
            WBM_TRY(walk->visit(walk->user, own->piece, error));
    }
    return WBM_OK;
}

/* The paint on a piece has that piece's home, and is listed nowhere else. */
static wbm_status visit_own_and_list_homes(void *user, wbm_chunk_slot *slot, const wbm_chunk *chunk, wbm_error *error) {
    piece_walk *walk = user;
    for (size_t i = 0; i < chunk->pieces.count; i++) {
        const wbm_chunk_piece *own = &chunk->pieces.items[i];
        if (wbm_areas_touch(own->area, walk->area)) WBM_TRY(list_home(walk, own->home, error));
    }
    return visit_own(user, slot, chunk, error);
}

wbm_status wbm_stream_pieces(const wbm_snapshot *snapshot, wbm_area area, wbm_piece_visitor *visit, void *user,
                             wbm_error *error) {
    piece_walk walk = {area, visit, user, snapshot};
    wbm_slot_list slots = {0};
    wbm_status status = wbm_list_slots(snapshot, area, &slots, error);
    if (status == WBM_OK) status = wbm_stream_chunks(snapshot, slots, visit_own_and_list_homes, &walk, error);
    if (status == WBM_OK) status = wbm_stream_chunks(snapshot, walk.homes, visit_own, &walk, error);
    const wbm_allocator *allocator = snapshot->context->allocator;
    WBM_ARRAY_FREE(allocator, &slots);
    WBM_ARRAY_FREE(allocator, &walk.homes);
    wbm_map_free(&walk.listed, allocator);
    return status;
}

uint64_t wbm_chunk_version(const wbm_snapshot *snapshot, int32_t i, int32_t j) {
    /* Decor has a slot wherever roads have one, and it is replaced whenever theirs is. */
    const wbm_chunk_slot *slot = wbm_chunk_slot_at(snapshot, WBM_DECOR_LAYER, (wbm_chunk_place){i, j});
    return slot ? slot->version : 0;
}

wbm_status wbm_chunk_visit_pieces(const wbm_snapshot *snapshot, int32_t i, int32_t j,
                                  bool (*visit)(void *user, const wbm_bound_piece *piece), void *user,
                                  wbm_error *error) {
    bool goes_on = true;
    for (wbm_chunk_layer layer = 0; goes_on && layer < WBM_LAYER_COUNT; layer++) {
        wbm_chunk_slot *slot = wbm_chunk_slot_at(snapshot, layer, (wbm_chunk_place){i, j});
        if (!slot) continue;
        const wbm_chunk *chunk = NULL;
        WBM_TRY(wbm_chunk_enter(snapshot, slot, &chunk, error));
        for (size_t k = 0; goes_on && k < chunk->pieces.count; k++) {
            if (wbm_is_same_chunk(chunk->pieces.items[k].home, slot->place))
                goes_on = visit(user, chunk->pieces.items[k].piece);
        }
        wbm_chunk_leave(slot);
    }
    return WBM_OK;
}
