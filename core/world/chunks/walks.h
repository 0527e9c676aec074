/* Walks over many chunks. Any thread. */
#pragma once

#include "world/chunks/chunks.h"

/* They are borrowed from a table of slots, and the list lives in the context's allocator. */
typedef WBM_ARRAY(wbm_chunk_slot *) wbm_slot_list;

/* Each slot whose chunk touches an area, in no particular order, until `visit` fails. However large the area, it costs
 * no more than a walk of the whole table. It builds nothing. */
wbm_status wbm_visit_slots_in(const wbm_table *slots, wbm_area area,
                              wbm_status (*visit)(void *user, wbm_chunk_slot *slot, wbm_error *error), void *user,
                              wbm_error *error);

typedef wbm_status wbm_chunk_visitor(void *user, const wbm_chunk *chunk, wbm_error *error);

/* Enters the chunk for as long as `visit` takes. With no slot it does nothing. */
wbm_status wbm_visit_chunk(const wbm_snapshot *snapshot, wbm_chunk_slot *slot, wbm_chunk_visitor *visit, void *user,
                           wbm_error *error);
/* The same for each that touches an area, on this thread. */
wbm_status wbm_visit_chunks_in(const wbm_snapshot *snapshot, wbm_chunk_layer layer, wbm_area area,
                               wbm_chunk_visitor *visit, void *user, wbm_error *error);

typedef wbm_status wbm_piece_visitor(void *user, const wbm_bound_piece *piece, wbm_error *error);

/* Each of a chunk's pieces whose area touches `area`, once. */
wbm_status wbm_visit_chunk_pieces(const wbm_chunk *chunk, wbm_area area, wbm_piece_visitor *visit, void *user,
                                  wbm_error *error);
/* The same over a layer's chunks, for a query: a piece that lies in several of them comes as often. */
wbm_status wbm_visit_pieces_near(const wbm_snapshot *snapshot, wbm_chunk_layer layer, wbm_area area,
                                 wbm_piece_visitor *visit, void *user, wbm_error *error);

/* Adds the slots of both layers that touch an area. */
wbm_status wbm_list_slots(const wbm_snapshot *snapshot, wbm_area area, wbm_slot_list *slots, wbm_error *error);

/* Adds those of one layer that `other`, which may be NULL, lacks. What the two share is never looked at. */
wbm_status wbm_list_extra_slots(const wbm_snapshot *snapshot, const wbm_snapshot *other, wbm_chunk_layer layer,
                                wbm_slot_list *slots, wbm_error *error);

typedef wbm_status wbm_slot_task(void *user, wbm_chunk_slot *slot, wbm_error *error);

/* Does `each` for all slots of both layers, on the workers. Neighbours follow one another, so that a world larger than
 * the budget is built only about once. */
wbm_status wbm_for_all_slots(const wbm_snapshot *snapshot, wbm_slot_task *each, void *user, wbm_error *error);

/* Sorts the list in that order, and streams through it: workers build a few ahead, and each is visited on this thread.
 */
wbm_status wbm_stream_chunks(const wbm_snapshot *snapshot, wbm_slot_list slots,
                             wbm_status (*visit)(void *user, wbm_chunk_slot *slot, const wbm_chunk *chunk,
                                                 wbm_error *error),
                             void *user, wbm_error *error);

/* Each piece whose area touches `area` once, in that way. */
wbm_status wbm_stream_pieces(const wbm_snapshot *snapshot, wbm_area area, wbm_piece_visitor *visit, void *user,
                             wbm_error *error);
