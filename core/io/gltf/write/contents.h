/* What one glTF file holds: a whole export, or one square of a tiled one. */
#pragma once

#include "base/containers/array.h"
#include "io/gltf/write/pictures.h"
#include "wayberm/tiles.h"

typedef struct wbm_listed_piece {
    const wbm_piece *piece;
    uint64_t geometry; /* A hash that orders the pieces. */
    uint64_t key;      /* Of all that is written for it; 0 outside a tiled export. */
    char name[128];    /* Its road's, or those of the roads that meet in it. */
} wbm_listed_piece;

/* It retains its pieces, and borrows all else that it lists. */
typedef struct wbm_gltf_contents {
    const wbm_snapshot *snapshot;
    const wbm_export_desc *desc; /* Of the whole export, with its area filled in. */
    wbm_area area;               /* The terrain is cut to the cells that cover it. */
    wbm_area sea;                /* What a sea is cut to. */
    bool has_neighbours;         /* A scattered copy on its edge then goes with the cell that it stands in. */
    wbm_gltf_pictures *pictures;
    WBM_ARRAY(const wbm_instance *) instances;
    WBM_ARRAY(const wbm_light *) lights;
    WBM_ARRAY(const wbm_water_surface *) waters;
    WBM_ARRAY(wbm_listed_piece) pieces;
} wbm_gltf_contents;

void wbm_gltf_contents_free(wbm_gltf_contents *contents);

/* Of the instances and the lights. */
wbm_status wbm_gltf_check_objects(const wbm_export_desc *desc, wbm_error *error);

/* A hash of its mesh, its materials, and the places of its props and lights. */
uint64_t wbm_gltf_piece_geometry(const wbm_registry *registry, const wbm_piece *piece);

/* False when out of memory. */
bool wbm_gltf_list_piece(wbm_gltf_contents *contents, const wbm_piece *piece, uint64_t key);
/* By content, so that the order in which roads were added leaves no trace. */
void wbm_gltf_sort_pieces(wbm_gltf_contents *contents);

/* `key` may be NULL. `progress` may have no function. */
wbm_status wbm_gltf_write(const wbm_gltf_contents *contents, const uint64_t *key, const char *path,
                          const wbm_progress *progress, wbm_error *error);

/* keys.c */

uint64_t wbm_gltf_piece_key(const wbm_registry *registry, const wbm_piece *piece);
/* A hash of all that decides the file's bytes. It builds no terrain. */
wbm_status wbm_gltf_contents_key(const wbm_gltf_contents *contents, uint64_t *key, wbm_error *error);
