/* Writing a world to files that other programs read. Part of wayberm::io.
 *
 * A file takes its name only once it is whole: after a failure, an older file of that name is as it was. The same
 * world gives the same bytes, and but for OpenDRIVE and the road network, memory does not grow with the area. */
#ifndef WAYBERM_EXPORT_H
#define WAYBERM_EXPORT_H

#include "wayberm/world.h"

WBM_BEGIN_DECLS

#define WBM_MAX_EXPORT_SAMPLES 32769 /**< Along each side of a heightmap. */

#define WBM_MAX_EXPORT_FILES 262144 /**< In a tiled export. */
#define WBM_MIN_EXPORT_TILE 1.0     /**< Metres. */
#define WBM_MAX_EXPORT_TILE 1e7
#define WBM_EXPORT_INDEX "index.json"

#define WBM_MIN_EXPORT_ERROR 0.001 /**< Metres, of simplified terrain. */
#define WBM_MAX_EXPORT_ERROR 1000.0
#define WBM_MAX_EXPORT_LEVELS 3

/** Names and the units of lights, as one program expects them. */
typedef enum wbm_export_preset {
    WBM_PRESET_GLTF, /**< As the specification has them. */
    WBM_PRESET_GODOT,
    WBM_PRESET_BLENDER,
    WBM_PRESET_COUNT,
} wbm_export_preset;

/** "gltf", "godot" or "blender", and NULL for any other value. Any thread. */
WBM_API const char *wbm_export_preset_name(wbm_export_preset preset);

typedef struct wbm_export_desc {
    wbm_area area; /**< Default: the world's. */
    int lod;       /**< The terrain's cells are 2^lod times its finest. */
    /** Models and lights that are no part of the snapshot, such as a scene's objects. Lights are in world space, and
     * those of the instances' models are added to them. */
    const wbm_instance *instances;
    size_t instance_count;
    const wbm_light *lights;
    size_t light_count;
    wbm_progress progress;

    /* Only glTF reads the rest. */

    /** Metres by which the terrain may lie above or below its full mesh. It never covers a road for that, and has no
     * cracks, even between the files of areas that touch. Default: every cell is written. */
    double simplify;
    int levels; /**< How many coarser levels of detail to add, with the extension MSFT_lod. */
    wbm_export_preset preset;
    uint32_t pattern_size; /**< Of the textures that patterns are baked into, as in wayberm/patterns.h. */
    bool no_patterns;      /**< Materials keep their flat colours, and only textures of their own are written. */
    bool no_lights;
    bool collision; /**< Adds bare meshes of all that cars hit. */
} wbm_export_desc;

/** Binary glTF 2.0, with materials, textures and lights, to a name that asks for that. `desc` may be NULL. Any
 * thread. */
WBM_API wbm_status wbm_export_gltf(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                                   wbm_error *error);

typedef struct wbm_tiled_desc {
    double tiles;      /**< The width of each file's square: a whole number of the terrain's cells at the `lod`. */
    int shard, shards; /**< Writes only share `shard`, counting from 1, of so many. Default: all. */
    bool weights;      /**< Each file gets the images of wbm_export_weights beside it. */
} wbm_tiled_desc;

/** Counts of files. */
typedef struct wbm_tiled_report {
    size_t files;            /**< In the whole export. */
    size_t share;            /**< Of those, this shard's. */
    size_t written, skipped; /**< Of the share: those that were missing or outdated, and those that were finished. */
    size_t removed;          /**< Left by an earlier export, and no part of this one. */
} wbm_tiled_report;

/** A folder of glTF files, one for each square of a grid, and their index. By default they cover the world's coverage
 * (see wayberm/tiles.h). It makes the folder, and writes only the files that are missing or outdated. Any number of
 * threads and processes may write shards of one export at once. Progress counts files. `desc` and `report` may be NULL.
 * Any thread. */
WBM_API wbm_status wbm_export_tiles(const wbm_snapshot *snapshot, const wbm_export_desc *desc,
                                    const wbm_tiled_desc *tiled, const char *folder, wbm_tiled_report *report,
                                    wbm_error *error);

/** Those of its checks that need no world, for whoever would rather fail before building one. Any thread. */
WBM_API wbm_status wbm_export_check_tiles(const wbm_tiled_desc *tiled, const char *folder, wbm_error *error);

/** Where the samples of an exported heightmap lie, and what they stand for. */
typedef struct wbm_heightmap_layout {
    size_t columns, rows;
    wbm_xz origin, size; /**< The first sample lies at `origin`, in the north-west, and the last at `origin + size`. */
    double low, high;    /**< The heights of 0 and of 65535. */
} wbm_heightmap_layout;

/** The terrain as roads and pads have shaped it, in 16 bits: a grey PNG, or little-endian samples if `path` ends in
 * .r16 or .raw. Its samples are the vertices that a glTF export has. `desc` and `layout` may be NULL. Any thread. */
WBM_API wbm_status wbm_export_heightmap(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                                        wbm_heightmap_layout *layout, wbm_error *error);

/** How much of each of the terrain's materials shows: a grey PNG for each one of the palette (see wayberm/tiles.h),
 * with a heightmap's samples. They go beside `path`, which is not written: for "hills.glb" they are "hills_layer1.png"
 * and so on. A sample's weights add up to 255, which the layout gives as a range from 0 to 1. `desc` and `layout` may
 * be NULL. Any thread. */
WBM_API wbm_status wbm_export_weights(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                                      wbm_heightmap_layout *layout, wbm_error *error);

/** Writes the name of the image of a palette's slot, which counts from 0. False if it does not fit. Any thread. */
WBM_API bool wbm_export_weights_path(const char *path, size_t slot, char *name, size_t capacity);

/** The roads' centrelines, the junctions, and the lanes with their rules, as the JSON that docs/network-json.md
 * describes. Of `desc`, which may be NULL, it reads only `progress`, and `area`, whose default here is all roads. Any
 * thread. */
WBM_API wbm_status wbm_export_network(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                                      wbm_error *error);

/** The roads, with their lanes, junctions and signals, as OpenDRIVE 1.7. Of `desc` it reads only
 * `progress`, and `area`, whose default here is all roads. Once the file is whole, it calls `warn` for each thing that
 * the format cannot express, and that may keep no pointer. `desc` and `warn` may be NULL. Any thread. */
WBM_API wbm_status wbm_export_opendrive(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                                        void (*warn)(void *user, const wbm_problem *warning), void *user,
                                        wbm_error *error);

typedef enum wbm_export_format {
    WBM_EXPORT_UNKNOWN,
    WBM_EXPORT_GLB, /**< Also for a name with no ending, such as a device's. */
    WBM_EXPORT_PNG,
    WBM_EXPORT_RAW,
    WBM_EXPORT_OPENDRIVE,
    WBM_EXPORT_NETWORK, /**< JSON. */
} wbm_export_format;

/** What a file's name asks for, in any letter case. Any thread. */
WBM_API wbm_export_format wbm_export_format_of(const char *path);

WBM_END_DECLS
#endif
