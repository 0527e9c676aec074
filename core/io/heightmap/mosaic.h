/* Georeferenced files on their way to one field. */
#pragma once

#include "base/containers/array.h"
#include "io/heightmap/formats.h"

/* Samples on one lattice, which runs roughly east and south. A void is NaN. */
typedef struct wbm_height_sheet {
    const char *path; /* Of its first file. */
    float *values;
    size_t columns, rows;
    wbm_sample_lattice lattice;
} wbm_height_sheet;

/* A zeroed one is empty, once it has its first two members. */
typedef struct wbm_height_mosaic {
    wbm_context *context;
    const wbm_map_projection *projection; /* The world's. */
    WBM_ARRAY(wbm_height_sheet) sheets;   /* Each lies over those before it. */
    size_t sample_count;
} wbm_height_mosaic;

/* For wbm_heights_read. */
wbm_heights_taker wbm_height_mosaic_add;
/* Makes one sheet of neighbours in the list that share a lattice, so that no seam is left between them. */
wbm_status wbm_height_mosaic_join(wbm_height_mosaic *mosaic, wbm_error *error);
void wbm_height_mosaic_free(wbm_height_mosaic *mosaic);

/* The easting of a whole turn round the Earth, or 0 in a projection that has none. */
double wbm_lattice_period(const wbm_sample_lattice *lattice);
/* A position in the lattice's projection, as a column (x) and a row (z). */
wbm_xz wbm_lattice_index(const wbm_sample_lattice *lattice, wbm_xz position);
