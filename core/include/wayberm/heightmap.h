/* Heightmap files as fields. Part of wayberm::io. */
#ifndef WAYBERM_HEIGHTMAP_H
#define WAYBERM_HEIGHTMAP_H

#include "wayberm/earth.h"

WBM_BEGIN_DECLS

#define WBM_MAX_HEIGHTMAP_FILES 1024
#define WBM_MAX_HEIGHTMAP_REACH 2e6 /**< Metres from the origin, along x and z, that a projected one covers. */

typedef enum wbm_endian { WBM_ENDIAN_LITTLE, WBM_ENDIAN_BIG } wbm_endian;

/** How a .png, .r16 or .raw file holds its heights. All but the first are in metres. */
typedef enum wbm_height_encoding {
    WBM_HEIGHTS_LEVELS,      /**< From black to white; in a raw file, 16 bits with no sign. */
    WBM_HEIGHTS_SIGNED,      /**< Raw, 16 bits. */
    WBM_HEIGHTS_FLOAT,       /**< Raw, 32 bits, as an .r32 file always is. */
    WBM_HEIGHTS_TERRARIUM,   /**< A picture: 256 * red + green + blue / 256 - 32768. */
    WBM_HEIGHTS_TERRAIN_RGB, /**< A picture: (65536 * red + 256 * green + blue) / 10 - 10000. */
} wbm_height_encoding;

typedef struct wbm_heightmap_desc {
    const char *path; /**< PNG, raw (.r16, .r32, .raw), .hgt, .asc or TIFF, which may be compressed. */
    wbm_xz origin;    /**< Where the first sample lies, in the north-west. */
    wbm_xz size;      /**< From there to the last sample. Default, for .hgt, .asc and GeoTIFF: the file's own. */
    /** The heights of black and of white. For a file in metres, those of its lowest and its highest sample; their
     * default is its own. */
    wbm_optional low, high;
    size_t columns, rows; /**< Default: the file's own, or for a raw file a square. */
    wbm_endian endian;    /**< Of a raw file. */
    wbm_height_encoding encoding;
} wbm_heightmap_desc;

/** Reads the file through the context's reader. The caller owes the field a release. Any thread. */
WBM_API wbm_status wbm_heightmap_load(wbm_context *context, const wbm_heightmap_desc *desc, wbm_field **field,
                                      wbm_error *error);

/** Lays georeferenced files on the ground of a projection, such as a world's: .hgt, .asc in degrees, or GeoTIFF in
 * degrees, UTM or Web Mercator. Where they overlap the later wins, but for its voids. Beyond them all, the nearest
 * holds its edge's value. Otherwise as wbm_heightmap_load. */
WBM_API wbm_status wbm_heightmap_load_projected(wbm_context *context, const wbm_map_projection *projection,
                                                const char *const *paths, size_t count, wbm_field **field,
                                                wbm_error *error);

WBM_END_DECLS
#endif
