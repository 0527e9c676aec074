/* The inner loops of a tile. */
#pragma once

#include "field/dispatch.h"
#include "terrain/heightfield.h"

/* A tile's plane with room for whole vectors. */
#define WBM_PADDED_VERTICES 4240

typedef struct wbm_relief {
    float *heights;
    int16_t *normals;
    float *slopes; /* Degrees. May be NULL. */
    float low, high;
} wbm_relief;

/* Of a normal's X and Z. Short of 32767, and rounded towards zero, so that something is always left for Y. */
#define WBM_NORMAL_SCALE 32766.9f

/* After the relief kernel, and with its `corner`. */
void wbm_mend_wall_normals(const wbm_tile_data *tile, const float *corner, const wbm_footprint_list *footprints,
                           wbm_relief *relief);

typedef enum wbm_painted { WBM_PAINTED_SOME = 1, WBM_PAINTED_NOT_ALL = 2 } wbm_painted;

/* A bay's effect on a window of a heightfield. */
typedef struct wbm_bay_work {
    const wbm_footprint *footprint;
    const wbm_bay *bay;
    const float *x, *z; /* Of each column and each row, from the footprint's origin. */
    wbm_heightfield_window window;
    float nearer; /* Metres that are taken off each distance that is measured. */
} wbm_bay_work;

typedef struct wbm_tile_kernel_table {
    /* `corner` is the tile's first vertex in a heightfield. */
    void (*relief)(const float *corner, float spacing, wbm_relief *relief);
    /* The degrees of ground that rises by these metres per metre, east and south. `count` is whole vectors. */
    void (*slopes)(const float *east, const float *south, size_t count, float *degrees);
    /* Moves the share `cover` of each weight in `rest` to `weights`, in padded planes. Gives wbm_painted bits. */
    unsigned (*paint)(const float *cover, uint8_t *rest, uint8_t *weights);
} wbm_tile_kernel_table;

typedef void wbm_bay_kernel(wbm_heightfield *ground, const wbm_bay_work *work);

typedef struct wbm_earthworks_kernel_table {
    wbm_bay_kernel *shape; /* Narrows the floor, the ceiling and the cover. */
    wbm_bay_kernel *measure;
    /* Brings the heights between floor, ceiling and cover. */
    void (*settle)(wbm_heightfield *ground);
} wbm_earthworks_kernel_table;

WBM_DECLARE_KERNEL(const wbm_tile_kernel_table, wbm_tile_kernels);
WBM_DECLARE_KERNEL(const wbm_earthworks_kernel_table, wbm_earthworks_kernels);

/* Heights that stand for no limit. */
#define WBM_NO_CEILING 1e30f
/* Metres up per metre along, beside a tunnel's cover. */
#define WBM_COVER_SLOPE 2.0f
