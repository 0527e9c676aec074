/* The meshes of several pieces as one, with less detail. */
#pragma once

#include "world/piece.h"

/* Levels past this one have the same pieces: they would save little, since seams keep their vertices. */
enum { WBM_COARSEST_MESH_LEVEL = 3 };

typedef struct wbm_coarse_mesh {
    wbm_mesh_desc desc;
    WBM_ARRAY(wbm_material) materials; /* By slot. Borrowed from the pieces. */
    double sag;                        /* Metres by which its ground may have moved up or down. */
} wbm_coarse_mesh;

/* For a level from 1. Each vertex that a piece shares with one of `neighbours` stays. It all lives in the arena. */
WBM_INTERNAL_API wbm_coarse_mesh wbm_coarsen_meshes(wbm_arena *arena, wbm_piece_list pieces, wbm_piece_list neighbours,
                                                    int level);
