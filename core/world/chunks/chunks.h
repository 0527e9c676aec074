/* Meshes on demand. The ground is divided into square chunks, each of which lists the pieces that touch it. A chunk
 * is built from the plan when somebody first enters it, and is evicted when the context's pieces pass their budget.
 *
 * A snapshot has a slot for each chunk that may have anything in it. A commit replaces the slots near an edit and
 * shares the others, so one slot always stands for the same pieces. Everything here may be called on any thread. */
#pragma once

#include "base/containers/grid.h"
#include "world/piece.h"

/* Metres. A chunk is indexed in cells of the grid's size. */
#define WBM_CHUNK_SIZE 256.0
enum { WBM_CHUNK_CELLS = 4 };

/* Decor reads the finished roads and the terrain, which reads the roads too. So it is a layer of its own. */
typedef enum wbm_chunk_layer { WBM_ROAD_LAYER, WBM_DECOR_LAYER, WBM_LAYER_COUNT } wbm_chunk_layer;

typedef struct wbm_chunk_place {
    int32_t i, j;
} wbm_chunk_place;

static inline wbm_chunk_place wbm_chunk_at(wbm_xz place) {
    return (wbm_chunk_place){wbm_grid_cell(place.x / WBM_CHUNK_CELLS), wbm_grid_cell(place.z / WBM_CHUNK_CELLS)};
}

static inline wbm_area wbm_chunk_area(wbm_chunk_place place) {
    return (wbm_area){place.i * WBM_CHUNK_SIZE, place.j * WBM_CHUNK_SIZE, (place.i + 1.0) * WBM_CHUNK_SIZE,
                      (place.j + 1.0) * WBM_CHUNK_SIZE};
}

static inline uint64_t wbm_chunk_key(wbm_chunk_place place) { return wbm_grid_key(place.i, place.j); }
static inline bool wbm_is_same_chunk(wbm_chunk_place a, wbm_chunk_place b) { return a.i == b.i && a.j == b.j; }

/* A piece may touch many chunks, but it has its home in one. */
typedef struct wbm_chunk_piece {
    wbm_area area;
    const wbm_bound_piece *piece;
    wbm_chunk_place home;
} wbm_chunk_piece;

/* What is still known of a chunk once it is evicted. Counted, and never changes. */
typedef struct wbm_chunk_summary {
    wbm_counted counted;
    wbm_arena arena;
    /* No road or decor outside the first bears on the chunk, and no pad or water outside the second. */
    wbm_area read, plots_read;
    wbm_stats stats; /* Of its own pieces, */
    size_t bytes;    /* as is this. */
    WBM_ARRAY(struct wbm_decor_note) notes;
    WBM_ARRAY(struct wbm_paint_share) shares;
} wbm_chunk_summary;

/* Counted, and never changes. Its arena holds all that it names. */
typedef struct wbm_chunk {
    wbm_counted counted;
    wbm_chunk_place place;
    bool has_tunnel;
    const wbm_chunk_piece *cells[WBM_CHUNK_CELLS * WBM_CHUNK_CELLS + 1]; /* Each list ends where the next starts. */
    wbm_arena arena;
    WBM_ARRAY(wbm_chunk_piece) pieces;
    wbm_chunk_summary *summary;

    /* The road layer alone has these. */
    WBM_ARRAY(const struct wbm_placed_works *) placed; /* All whose pieces, slopes or structures may touch it. */
    WBM_ARRAY(struct wbm_ground) grounds;              /* Those, and all that they were built among. */
    WBM_ARRAY(const wbm_road_node *) nodes;            /* Those whose positions lie in it. */
} wbm_chunk;

/* Counted. */
typedef struct wbm_chunk_slot {
    wbm_counted counted;
    atomic_uint visitors;
    atomic_bool was_used;
    _Atomic(wbm_chunk *) chunk; /* NULL until it is built, and again once it is evicted. */

    wbm_chunk_place place;
    wbm_chunk_layer layer;
    uint64_t version;
    _Atomic(void *) summary;  /* From the first build on. */
    _Atomic(void *) findings; /* A counted object that the first listing of problems builds and publishes. */

    /* The cache's own, under its lock. */
    struct wbm_chunk_cache *cache;
    struct wbm_chunk_slot *previous, *next;
    const wbm_chunk *outdated; /* Of the slot that this one replaced. It keeps pieces alive for the first build. */
    bool is_pinned;
} wbm_chunk_slot;

/* NULL where the layer has nothing. */
wbm_chunk_slot *wbm_chunk_slot_at(const wbm_snapshot *snapshot, wbm_chunk_layer layer, wbm_chunk_place place);

/* `replaced` may be NULL. NULL when out of memory. */
wbm_chunk_slot *wbm_chunk_slot_create(wbm_context *context, wbm_chunk_layer layer, wbm_chunk_place place,
                                      wbm_chunk_slot *replaced);

/* For wbm_chunk_enter alone. */
wbm_status wbm_chunk_enter_slowly(const wbm_snapshot *snapshot, wbm_chunk_slot *slot, const wbm_chunk **chunk,
                                  wbm_error *error);

/* Builds the chunk if need be. After a success it is not evicted until the caller leaves it. */
static inline wbm_status wbm_chunk_enter(const wbm_snapshot *snapshot, wbm_chunk_slot *slot, const wbm_chunk **chunk,
                                         wbm_error *error) {
    atomic_fetch_add(&slot->visitors, 1);
    if (!atomic_load_explicit(&slot->was_used, memory_order_relaxed))
        atomic_store_explicit(&slot->was_used, true, memory_order_relaxed);
    *chunk = atomic_load(&slot->chunk);
    return *chunk ? WBM_OK : wbm_chunk_enter_slowly(snapshot, slot, chunk, error);
}

static inline void wbm_chunk_leave(wbm_chunk_slot *slot) {
    atomic_fetch_sub_explicit(&slot->visitors, 1, memory_order_release);
}

/* For a chunk that the caller has entered, and whose pieces a host is lent: it stays for as long as its slot does. */
void wbm_chunk_pin(wbm_chunk_slot *slot);

/* Whether it still keeps the pieces of a slot that it has replaced. */
bool wbm_chunk_is_outdated(wbm_chunk_slot *slot);

/* Builds the chunk only if it never has been. The summary is borrowed from the slot. */
wbm_status wbm_chunk_summarise(const wbm_snapshot *snapshot, wbm_chunk_slot *slot, const wbm_chunk_summary **summary,
                               wbm_error *error);

/* Along one axis, the cell of a chunk that is nearest to a coordinate. */
static inline int wbm_chunk_cell(int32_t chunk, double coordinate) {
    return (int)wbm_clamp(coordinate / WBM_GRID_CELL - (double)chunk * WBM_CHUNK_CELLS, 0, WBM_CHUNK_CELLS - 1);
}

/* The first of the pieces that come within a rim's tolerance of the cell that holds a place, and then their end. */
static inline const wbm_chunk_piece *const *wbm_chunk_pieces_at(const wbm_chunk *chunk, wbm_xz place) {
    return &chunk->cells[wbm_chunk_cell(chunk->place.j, place.z) * WBM_CHUNK_CELLS +
                         wbm_chunk_cell(chunk->place.i, place.x)];
}

/* Builds nothing. It is 0 for an empty chunk, and equal versions have equal pieces. */
uint64_t wbm_chunk_version(const wbm_snapshot *snapshot, int32_t i, int32_t j);

/* Visits the pieces of both layers that have their home in a chunk, until `visit` gives false. */
wbm_status wbm_chunk_visit_pieces(const wbm_snapshot *snapshot, int32_t i, int32_t j,
                                  bool (*visit)(void *user, const wbm_bound_piece *piece), void *user,
                                  wbm_error *error);
