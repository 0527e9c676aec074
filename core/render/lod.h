/* A model's mesh with less detail, for copies that are small on screen. */
#pragma once

#include "base/arena.h"
#include "wayberm/resources.h"

/* Solid parts lose what is smaller than `cell`, in metres. Of the loose cards in a part whose slot `is_cut_out`, one in
 * `thinning` stays, and grows to stand for the others. What it gives lives in the arena. */
wbm_mesh_data wbm_make_lod(wbm_arena *arena, const wbm_mesh_data *mesh, const bool *is_cut_out, double cell,
                           uint32_t thinning);
