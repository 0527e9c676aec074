/* Heightmap files as fields. Part of wayberm::io. */
#ifndef WAYBERM_HEIGHTMAP_H
#define WAYBERM_HEIGHTMAP_H

#include "wayberm/field.h"

WBM_BEGIN_DECLS

typedef enum wbm_endian { WBM_ENDIAN_LITTLE, WBM_ENDIAN_BIG } wbm_endian;

typedef struct wbm_heightmap_desc {
    const char *path; /**< PNG, .r16 or .raw, .hgt or .asc. */
    wbm_xz origin;    /**< Where the first sample lies, in the north-west. */
    wbm_xz size;      /**< From there to the last sample. Default, for .hgt and .asc only: the file's own. */
    /** The heights of black and of white. For .hgt and .asc, those of the lowest and the highest sample; their default
     * is the file's own metres. */
    wbm_optional low, high;
    size_t columns, rows; /**< Default: the file's own, or for .r16 and .raw a square. */
    wbm_endian endian;    /**< Of .r16 and .raw. */
} wbm_heightmap_desc;

/** Reads the file through the context's reader. The caller owes the field a release. Any thread. */
wbm_status wbm_heightmap_load(wbm_context *context, const wbm_heightmap_desc *desc, wbm_field **field,
                              wbm_error *error);

WBM_END_DECLS
#endif
