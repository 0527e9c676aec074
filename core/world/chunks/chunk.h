/* Building one chunk. */
#pragma once

#include "world/chunks/chunks.h"

/* Gives a count on it. */
wbm_status wbm_chunk_build(const wbm_snapshot *snapshot, wbm_chunk_layer layer, wbm_chunk_place place,
                           wbm_chunk **chunk, wbm_error *error);

/* Each layer's part of that. They run on the chunk's arena, and on its summary's. */
wbm_status wbm_fill_road_chunk(const wbm_snapshot *snapshot, wbm_chunk *chunk, wbm_error *error);
wbm_status wbm_fill_decor_chunk(const wbm_snapshot *snapshot, wbm_chunk *chunk, wbm_error *error);

/* Lists a piece that the chunk holds, if it touches the chunk or has its home there. */
void wbm_chunk_add(wbm_chunk *chunk, const wbm_bound_piece *piece, wbm_xz anchor);
