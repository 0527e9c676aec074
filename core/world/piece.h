/* A piece from the inside: a mesh bound to one world's materials and models. Counted, and never changes. */
#pragma once

#include "network/node.h"
#include "wayberm/road.h"

/* What a slot of a road's mesh was extruded from. */
typedef struct wbm_slot_source {
    wbm_section *section;
    wbm_material material;
    int side; /* -1 on the left, 0 in the centre, 1 on the right. */
} wbm_slot_source;

/* What a probe reads comes first, in few lines of the cache. A piece that is no road or junction, such as a bridge's
 * deck, has no patch, binding, props or sources. */
typedef struct wbm_bound_piece {
    wbm_located located;
    _Atomic(void *) query_index; /* A counted object that the first query builds and publishes; the piece drops it. */
    const wbm_patch *patch;
    double from;               /* The patch's. */
    wbm_patch_binding binding; /* What it shows. The piece holds its patch, its profiles and its style. */

    wbm_piece piece;
    const wbm_mesh_data *mesh;
    wbm_context *context;
    wbm_arena arena;
    uint64_t key;        /* In the context's cache of pieces, or 0. */
    atomic_size_t bytes; /* Its share of the context's `road_bytes`. */
    atomic_bool is_lent;
    _Atomic(void *) earlier;     /* Held: the first piece with its serial that a host was lent. May be NULL. */
    _Atomic(void *) paint_index; /* As `query_index`, for the first decor. */
    const wbm_prop *props;
    size_t prop_count;
    double collision_reach;    /* How far from its own position, on the ground, cars hit an instance; 0 if none. */
    const bool *left_out;      /* By placement: as wbm_find_obstacles has them. May be NULL. */
    wbm_slot_source sources[]; /* By slot. */
} wbm_bound_piece;

typedef WBM_ARRAY(const wbm_bound_piece *) wbm_piece_list;

static inline const wbm_bound_piece *wbm_bound_piece_of(const wbm_piece *piece) {
    return (const void *)((const char *)piece - offsetof(wbm_bound_piece, piece));
}

/* Copies the lists and retains what they name. Works out `bounds`, and adds the models' lights. The serial of `desc`
 * stands for its mesh and its owner, and the piece's own is a hash of that and of all else that it shows. */
wbm_status wbm_piece_create(wbm_context *context, const wbm_piece *desc, wbm_bound_piece **piece, wbm_error *error);

/* Binds a road's or a junction's patch. `left_out` is copied, and may be NULL. Any thread. */
wbm_status wbm_piece_bind(wbm_context *context, const wbm_patch_binding *binding, const wbm_patch *patch,
                          const bool *left_out, wbm_bound_piece **piece, wbm_error *error);

/* Counts what has been built on a piece against the budget, for as long as the piece lives. */
void wbm_piece_charge(const wbm_bound_piece *piece, size_t bytes);

/* A host may take a piece for one that it was lent before, if they have one serial. So the later keeps the earlier
 * alive. False when out of memory. */
bool wbm_piece_note_lent(const wbm_bound_piece *piece);
