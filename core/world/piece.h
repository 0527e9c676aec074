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
    _Atomic(void *) paint_index; /* As `query_index`, for the first decor. */
    const wbm_prop *props;
    size_t prop_count;
    size_t head_count;             /* Of signals. */
    _Atomic(uint64_t) clear_among; /* A hash of the neighbours that it was last found to overlap none of, or 0. */
    double collision_reach;        /* How far from its own position, on the ground, cars hit an instance; 0 if none. */
    const bool *left_out;          /* By placement: as wbm_find_obstacles has them. May be NULL. */
    wbm_slot_source sources[];     /* By slot. */
} wbm_bound_piece;

/* Copies the lists and retains what they name. Works out `serial` and `bounds`, and adds the models' lights. */
wbm_status wbm_piece_create(wbm_context *context, const wbm_piece *desc, wbm_bound_piece **piece, wbm_error *error);

/* Binds a road's or a junction's patch. `left_out` is copied, and may be NULL. Any thread. */
wbm_status wbm_piece_bind(wbm_context *context, const wbm_patch_binding *binding, const bool *left_out,
                          wbm_bound_piece **piece, wbm_error *error);
