/* A piece from the inside: a mesh bound to one world's materials and models. Counted, and never changes. */
#pragma once

#include "base/grid.h"
#include "road/patch.h"
#include "wayberm/road.h"

/* What a slot of a road's mesh was extruded from. */
typedef struct wbm_slot_source {
    wbm_section *section;
    int side; /* -1 on the left, 0 in the centre, 1 on the right. */
} wbm_slot_source;

typedef struct wbm_bound_piece {
    wbm_located located;
    wbm_context *context;
    wbm_arena arena;
    wbm_piece piece;
    const wbm_mesh_data *mesh;

    /* These are NULL in a piece that is no road or junction, such as a bridge's deck. */
    const wbm_patch *patch;
    const wbm_slot_source *sources; /* By slot. */
    const wbm_prop *props;
    size_t prop_count;

    /* A counted object that the first query builds and publishes; the piece drops it. */
    _Atomic(void *) query_index;
} wbm_bound_piece;

/* Copies the lists and retains what they name. Works out `serial` and `bounds`, and adds the models' lights. */
wbm_status wbm_piece_create(wbm_context *context, const wbm_piece *desc, wbm_bound_piece **piece, wbm_error *error);
