/* What is costly to make, and so is kept for all the files of one export: baked materials, and pictures as PNG. */
#pragma once

#include "base/containers/map.h"
#include "registry/color.h"
#include "wayberm/export.h"

/* Start one with wbm_gltf_pictures_of. */
typedef struct wbm_gltf_pictures {
    wbm_context *context;
    uint32_t pattern_size; /* 0 leaves the patterns out. */
    wbm_map baked, encoded;
} wbm_gltf_pictures;

wbm_gltf_pictures wbm_gltf_pictures_of(wbm_context *context, const wbm_export_desc *desc);
void wbm_gltf_pictures_free(wbm_gltf_pictures *pictures);

/* What is written in a material's place, which may be itself. This and the next two lend what they give. */
wbm_status wbm_gltf_pictures_bake(wbm_gltf_pictures *pictures, wbm_material material, const wbm_material_data **baked,
                                  wbm_error *error);

typedef struct wbm_gltf_picture {
    const wbm_texture_data *texture;
    bool is_roughness; /* glTF multiplies metalness by that picture's blue, so all but its green is made white. */
    bool is_baked;
} wbm_gltf_picture;

uint64_t wbm_gltf_picture_key(wbm_gltf_picture picture);
wbm_status wbm_gltf_pictures_encode(wbm_gltf_pictures *pictures, wbm_gltf_picture picture, wbm_file *png,
                                    wbm_error *error);
wbm_status wbm_gltf_pictures_mean(wbm_gltf_pictures *pictures, const wbm_texture_data *texture, wbm_rgb *mean,
                                  wbm_error *error);
