/* Meshes on demand. The ground is divided into square regions, each of which lists the pieces that touch it. A region
 * is built from the plan when somebody first enters it, and is evicted when the context's pieces pass their budget.
 *
 * A snapshot has a slot for each region that may have anything in it. A commit replaces the slots near an edit and
 * shares the others, so one slot always stands for the same pieces. Everything here may be called on any thread. */
#pragma once

#include "base/grid.h"
#include "world/piece.h"

/* Metres. A region is indexed in cells of the grid's size. */
#define WBM_REGION_SIZE 256.0
enum { WBM_REGION_CELLS = 4 };

/* Decor reads the finished roads and the terrain, which reads the roads too. So it is a layer of its own. */
typedef enum wbm_region_layer { WBM_ROAD_LAYER, WBM_DECOR_LAYER, WBM_LAYER_COUNT } wbm_region_layer;

typedef struct wbm_region_place {
    int32_t i, j;
} wbm_region_place;

static inline wbm_region_place wbm_region_at(wbm_xz place) {
    return (wbm_region_place){wbm_grid_cell(place.x / WBM_REGION_CELLS), wbm_grid_cell(place.z / WBM_REGION_CELLS)};
}

static inline wbm_area wbm_region_area(wbm_region_place place) {
    return (wbm_area){place.i * WBM_REGION_SIZE, place.j * WBM_REGION_SIZE, (place.i + 1.0) * WBM_REGION_SIZE,
                      (place.j + 1.0) * WBM_REGION_SIZE};
}

static inline uint64_t wbm_region_key(wbm_region_place place) { return wbm_grid_key(place.i, place.j); }
static inline bool wbm_is_same_region(wbm_region_place a, wbm_region_place b) { return a.i == b.i && a.j == b.j; }

/* A piece may touch many regions, but it has its home in one. */
typedef struct wbm_region_piece {
    wbm_area area;
    const wbm_bound_piece *piece;
    wbm_region_place home;
} wbm_region_piece;

/* What is still known of a region once it is evicted. Counted, and never changes. */
typedef struct wbm_region_summary {
    wbm_counted counted;
    wbm_arena arena;
    /* No road or decor outside the first bears on the region, and no pad or water outside the second. */
    wbm_area read, plots_read;
    wbm_stats stats; /* Of its own pieces, */
    size_t bytes;    /* as is this. */
    WBM_ARRAY(struct wbm_decor_note) notes;
    WBM_ARRAY(struct wbm_paint_share) shares;
} wbm_region_summary;

/* Counted, and never changes. Its arena holds all that it names. */
typedef struct wbm_region {
    wbm_counted counted;
    wbm_region_place place;
    bool has_tunnel;
    const wbm_region_piece *cells[WBM_REGION_CELLS * WBM_REGION_CELLS + 1]; /* Each list ends where the next starts. */
    wbm_arena arena;
    WBM_ARRAY(wbm_region_piece) pieces;
    wbm_region_summary *summary;

    /* The road layer alone has these. */
    WBM_ARRAY(const struct wbm_placed_works *) placed; /* All whose pieces, slopes or structures may touch it. */
    WBM_ARRAY(struct wbm_ground) grounds;              /* Those, and all that they were built among. */
    WBM_ARRAY(const wbm_road_node *) nodes;            /* Those whose positions lie in it. */
} wbm_region;

/* Counted. */
typedef struct wbm_region_slot {
    wbm_counted counted;
    atomic_uint visitors;
    atomic_bool was_used;
    _Atomic(wbm_region *) region; /* NULL until it is built, and again once it is evicted. */

    wbm_region_place place;
    wbm_region_layer layer;
    uint64_t version;
    _Atomic(void *) summary;  /* From the first build on. */
    _Atomic(void *) findings; /* A counted object that the first listing of problems builds and publishes. */

    /* The cache's own, under its lock. */
    struct wbm_region_cache *cache;
    struct wbm_region_slot *previous, *next;
    const wbm_region *outdated; /* Of the slot that this one replaced. It keeps pieces alive for the first build. */
    bool is_pinned;
} wbm_region_slot;

/* NULL where the layer has nothing. */
wbm_region_slot *wbm_region_slot_at(const wbm_snapshot *snapshot, wbm_region_layer layer, wbm_region_place place);

/* `replaced` may be NULL. NULL when out of memory. */
wbm_region_slot *wbm_region_slot_create(wbm_context *context, wbm_region_layer layer, wbm_region_place place,
                                        wbm_region_slot *replaced);

/* For wbm_region_enter alone. */
wbm_status wbm_region_enter_slowly(const wbm_snapshot *snapshot, wbm_region_slot *slot, const wbm_region **region,
                                   wbm_error *error);

/* Builds the region if need be. After a success it is not evicted until the caller leaves it. */
static inline wbm_status wbm_region_enter(const wbm_snapshot *snapshot, wbm_region_slot *slot,
                                          const wbm_region **region, wbm_error *error) {
    atomic_fetch_add(&slot->visitors, 1);
    if (!atomic_load_explicit(&slot->was_used, memory_order_relaxed))
        atomic_store_explicit(&slot->was_used, true, memory_order_relaxed);
    *region = atomic_load(&slot->region);
    return *region ? WBM_OK : wbm_region_enter_slowly(snapshot, slot, region, error);
}

static inline void wbm_region_leave(wbm_region_slot *slot) {
    atomic_fetch_sub_explicit(&slot->visitors, 1, memory_order_release);
}

/* For a region that the caller has entered, and whose pieces a host is lent: it stays for as long as its slot does. */
void wbm_region_pin(wbm_region_slot *slot);

/* Whether it still keeps the pieces of a slot that it has replaced. */
bool wbm_region_is_outdated(wbm_region_slot *slot);

/* Builds the region only if it never has been. The summary is borrowed from the slot. */
wbm_status wbm_region_summarise(const wbm_snapshot *snapshot, wbm_region_slot *slot, const wbm_region_summary **summary,
                                wbm_error *error);

/* Along one axis, the cell of a region that is nearest to a coordinate. */
static inline int wbm_region_cell(int32_t region, double coordinate) {
    return (int)wbm_clamp(coordinate / WBM_GRID_CELL - (double)region * WBM_REGION_CELLS, 0, WBM_REGION_CELLS - 1);
}

/* The first of the pieces that come within a rim's tolerance of the cell that holds a place, and then their end. */
static inline const wbm_region_piece *const *wbm_region_pieces_at(const wbm_region *region, wbm_xz place) {
    return &region->cells[wbm_region_cell(region->place.j, place.z) * WBM_REGION_CELLS +
                          wbm_region_cell(region->place.i, place.x)];
}

/* Builds nothing. It is 0 for an empty region, and equal versions have equal pieces. */
uint64_t wbm_region_version(const wbm_snapshot *snapshot, int32_t i, int32_t j);

/* Visits the pieces of both layers that have their home in a region, until `visit` gives false. */
wbm_status wbm_region_visit_pieces(const wbm_snapshot *snapshot, int32_t i, int32_t j,
                                   bool (*visit)(void *user, const wbm_bound_piece *piece), void *user,
                                   wbm_error *error);
