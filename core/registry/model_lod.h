/* A model's meshes with less detail, for copies that are small on screen. */
#pragma once

#include "base/internal_api.h"
#include "wayberm/resources.h"

/* `cells` of the details that the mesh has lost make up the model's radius. The mesh is lent for the call. */
typedef wbm_status wbm_lod_visitor(void *user, const wbm_mesh_data *mesh, float cells, wbm_error *error);

/* Each level that is worth drawing, from the finest after the model's own, until `visit` fails. */
WBM_INTERNAL_API wbm_status wbm_model_visit_lods(const wbm_registry *registry, const wbm_model_data *model,
                                                 wbm_lod_visitor *visit, void *user, wbm_error *error);

/* From its origin to its furthest corner. */
WBM_INTERNAL_API float wbm_model_radius(const wbm_model_data *model);
