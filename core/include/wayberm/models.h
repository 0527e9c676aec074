/* What a host's own renderer and physics need of a model: its coarser meshes, and the triangles that cars hit.
 *
 * These are made on each call, with the same bits everywhere, so keep them until the sweep tells of the model. Any
 * thread. */
#ifndef WAYBERM_MODELS_H
#define WAYBERM_MODELS_H

#include "wayberm/resources.h"

WBM_BEGIN_DECLS

#define WBM_MAX_MODEL_LODS 5

typedef struct wbm_model_lod {
    wbm_mesh mesh; /**< Its slots are the model's. A part may have no triangles left. */
    /** In metres: the size of the details that it has lost. Draw it once that is about a pixel. 0 for the first. */
    double error;
} wbm_model_lod;

typedef struct wbm_model_lods {
    wbm_model_lod levels[WBM_MAX_MODEL_LODS]; /**< The first is the model's own mesh, and each has fewer triangles. */
    size_t count;                             /**< At least 1. */
    /** The side of a square with half its surface. A copy may be left out once this is about a pixel. */
    double size;
} wbm_model_lods;

/** The levels of detail that the project's renderer draws. Gives one count on each mesh. */
WBM_API wbm_status wbm_model_make_lods(wbm_registry *registry, wbm_model model, wbm_model_lods *lods, wbm_error *error);
/** Drops those counts, and zeroes `lods`. */
WBM_API void wbm_model_lods_release(wbm_registry *registry, wbm_model_lods *lods);

/** Gives one count on a mesh of all that cars hit, or null for a model that does not collide. It has a closed part for
 * each collider, whose slot is that collider's index, and for a solid model one more part with the model's triangles.
 * A physics engine that has boxes and cylinders does better to take the model's `colliders` as they are. */
WBM_API wbm_status wbm_model_make_collision_mesh(wbm_registry *registry, wbm_model model, wbm_mesh *mesh,
                                                 wbm_error *error);

WBM_END_DECLS
#endif
