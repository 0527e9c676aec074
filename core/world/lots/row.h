/* One row of lots, and how it is divided. */
#pragma once

#include "world/lots/spec.h"
#include "world/snapshot.h"

/* A level quadrilateral, and the width of the slope round it. */
typedef struct wbm_lot_pad {
    wbm_xz corners[4];
    double blend;
} wbm_lot_pad;

enum { WBM_LOT_TERRACE, WBM_LOT_PLATFORM, WBM_LOT_PADS };

typedef struct wbm_divided_lot {
    wbm_lot lot;
    wbm_area area;
    wbm_area run_area; /* Of it and the plots just before it, which are wbm_lot_run in all. */
    uint64_t hash;     /* Of all that is built for it. */
    wbm_vec3 origin;   /* Of its model. */
    bool is_levelled;
    wbm_lot_pad pads[WBM_LOT_PADS];
    uint64_t pad_ids[WBM_LOT_PADS]; /* The commit's, as is `lot.placed`. */
} wbm_divided_lot;

/* A row is its own bounding volume hierarchy, laid out as a Fenwick tree: its nth plot, from 1, bounds this many. */
static inline size_t wbm_lot_run(size_t n) { return n & (0 - n); }

/* Counted, and once it is in a snapshot it never changes. No change outside its plot's area bears on it. */
typedef struct wbm_lot_row {
    wbm_plot plot;
    wbm_arena arena;
    const wbm_decor_spec *spec; /* Held. */
    WBM_ARRAY(wbm_divided_lot) lots;
} wbm_lot_row;

/* Among the roads of a draft and the rows that it has with a lower id. It runs on `arena`, which keeps the row. */
wbm_status wbm_divide_row(wbm_arena *arena, const wbm_snapshot *draft, const wbm_land_plan *land,
                          const wbm_decor_spec *spec, wbm_lot_row **row, wbm_error *error);
