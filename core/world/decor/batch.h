/* All the paint on one piece of ground, as one piece. Counted, and never changes. */
#pragma once

#include "world/decor/layout.h"

typedef struct wbm_paint_share {
    uint64_t id;
    double area; /* Square metres of that paint which lie here. */
} wbm_paint_share;

typedef struct wbm_paint_batch {
    wbm_counted counted;
    wbm_bound_piece *piece;
    size_t count;
    wbm_paint_share shares[];
} wbm_paint_batch;

/* Gives NULL where no paint lands. Any thread. */
wbm_status wbm_paint_batch_create(wbm_layout_list layouts, const wbm_bound_piece *ground, const wbm_paint_batch **batch,
                                  wbm_error *error);
