/* Writing a world to files that other programs read. Part of wayberm::io.
 *
 * A file takes its name only once it is whole: after a failure, an older file of that name is as it was. The same
 * world gives the same bytes, and memory does not grow with the area. */
#ifndef WAYBERM_EXPORT_H
#define WAYBERM_EXPORT_H

#include "wayberm/world.h"

WBM_BEGIN_DECLS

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
} wbm_export_desc;

/** Binary glTF 2.0, with materials, textures and lights. `desc` may be NULL. Any thread. */
wbm_status wbm_export_gltf(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                           wbm_error *error);

WBM_END_DECLS
#endif
