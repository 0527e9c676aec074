/* One model file on its way into a model. A reader, for glTF 2.0 or through assimp, makes materials and meshes and
 * places copies of the meshes; wbm_model_flatten then gives the model's parts. All of it runs inside the arena. */
#pragma once

#include "base/arena.h"
#include "base/containers/map.h"
#include "base/error.h"
#include "registry/color.h"
#include "wayberm/assets.h"
#include "wayberm/system.h"

/* As many as a mesh may have. */
#define WBM_MAX_MODEL_TRIANGLES (2 * WBM_MAX_MESH_VERTICES)
enum { WBM_MAX_MODEL_WARNINGS = 16 };

typedef enum wbm_model_format { WBM_MODEL_GLTF, WBM_MODEL_OBJ, WBM_MODEL_FBX } wbm_model_format;

/* How a picture lies on a mesh. */
typedef struct wbm_uv_mapping {
    size_t set;          /* Which of the mesh's sets of texture coordinates it reads. */
    double matrix[2][3]; /* From (u, v, 1) to its own coordinates, in which v runs down. */
    wbm_wrap wrap[2];
} wbm_uv_mapping;

#define WBM_PLAIN_MAPPING ((wbm_uv_mapping){.matrix = {{1, 0, 0}, {0, 1, 0}}})

typedef struct wbm_model_material {
    wbm_material_desc desc;
    /* A vertex has one pair of texture coordinates, so all of a material's pictures share a mapping. */
    wbm_uv_mapping mapping;
    bool is_mapped;
    bool two_sided;
    wbm_material material; /* Null until wbm_model_create_material. */
    size_t rank;           /* Counts from 1 in the order of first use. */
} wbm_model_material;

/* Triangles of one material, in their mesh's own space. */
typedef struct wbm_model_primitive {
    wbm_model_material *material;
    wbm_vec3 *positions, *normals; /* Without normals, faces are flat. */
    float *uvs;
    size_t vertex_count;
    uint32_t *indices; /* Three for each triangle, counter-clockwise from the front. */
    size_t triangle_count;
} wbm_model_primitive;

typedef struct wbm_model_mesh {
    WBM_ARRAY(wbm_model_primitive) primitives;
    size_t vertex_count, triangle_count; /* That each copy adds to the model. */
} wbm_model_mesh;

/* One side of a copy of a primitive. */
typedef struct wbm_model_placement {
    const wbm_model_primitive *primitive;
    const wbm_transform *transform;
    uint32_t order;
    bool reversed; /* Its triangles must wind the other way. */
} wbm_model_placement;

typedef struct wbm_model_import {
    wbm_context *context;
    const char *path;
    wbm_model_format format;
    wbm_file file;
    wbm_arena arena;

    WBM_ARRAY(wbm_model_placement) placements;
    size_t vertex_count, triangle_count, material_count;
    WBM_ARRAY(wbm_part_desc) parts;
    WBM_ARRAY(wbm_light_desc) lights;

    /* What the arena does not own, and the import gives back at its end. */
    WBM_ARRAY(uint64_t) resources;
    WBM_ARRAY(wbm_file) files;
    wbm_map textures, tinted_materials;
    struct json_t *json;
    const struct aiScene *scene;

    WBM_ARRAY(uint32_t) remap; /* Scratch, in which all are unused between calls. */
    uint64_t warnings[WBM_MAX_MODEL_WARNINGS];
    size_t warning_count;
} wbm_model_import;

/* files.c. These never leave by the arena's jump, so assimp may call back into them. */

/* Logs the model's name and a fault, unless it is a repeat or there have been too many. */
WBM_PRINTF(2) void wbm_model_warn(wbm_model_import *import, const char *format, ...);
/* Makes a path of a reference, in place: exporters write backslashes, and glTF writes a space as %20. */
void wbm_model_tidy_reference(const wbm_model_import *import, char *text);
/* The byte that an escape such as %20 stands for, or -1 if `text` does not start with one. */
int wbm_percent_escape(const char *text);
/* Reads a file that the model names by a tidy reference. WBM_ERROR_FILE says that it is nowhere to be found. */
wbm_status wbm_model_read_companion(wbm_model_import *import, const char *reference, wbm_file *file, wbm_error *error);

/* materials.c */

typedef struct wbm_model_picture {
    const char *name;  /* A tidy reference, unless there are bytes. */
    const void *bytes; /* Of a picture inside the model. */
    size_t size;
    bool keeps_alpha;
    bool is_optional;          /* If it cannot be read, for any reason, it counts as missing. */
    wbm_optional normal_scale; /* Multiplies the slopes of a normal map. */
} wbm_model_picture;

typedef struct wbm_model_texture {
    wbm_texture texture;
    wbm_pixel_mean mean;
} wbm_model_texture;

/* Decodes a picture once, however often it is asked for. A missing one gives a warning, no texture and a white mean. */
wbm_status wbm_model_load_texture(wbm_model_import *import, const wbm_model_picture *picture,
                                  wbm_model_texture *texture, wbm_error *error);
/* Gives `texture` if it can lie by `mapping` on this material, whose mapping is that of its first picture; and else
 * warns, and gives none. `role` is for the warning. */
wbm_texture wbm_model_map_texture(wbm_model_import *import, wbm_model_material *material, wbm_texture texture,
                                  const wbm_uv_mapping *mapping, const char *role);
wbm_status wbm_model_create_material(wbm_model_import *import, wbm_model_material *material, wbm_error *error);

/* geometry.c */

/* Renumbers `indices`, which are below `vertex_count`, from 0 in the order of first use. Gives the old number of each
 * vertex that is used. */
const uint32_t *wbm_model_compact(wbm_model_import *import, uint32_t *indices, size_t index_count, size_t vertex_count,
                                  size_t *used_count);
/* A normal under any scale or shear. It stays on its side of the surface, in a reflection too. */
wbm_vec3 wbm_transform_normal(const wbm_transform *transform, wbm_vec3 normal);
/* Applies the material's mapping to the primitive's `uvs`, in place. */
void wbm_model_map_uvs(const wbm_model_primitive *primitive);
void wbm_model_add_primitive(wbm_model_import *import, wbm_model_mesh *mesh, const wbm_model_primitive *primitive);
/* Whether a model can have so many vertices and triangles. */
wbm_status wbm_model_check_size(const wbm_model_import *import, double vertices, double triangles, wbm_error *error);
/* Whether a node may have so many above it. */
wbm_status wbm_model_check_depth(const wbm_model_import *import, int depth, wbm_error *error);
/* The mesh gets no more primitives after this. */
wbm_status wbm_model_place(wbm_model_import *import, const wbm_model_mesh *mesh, const wbm_transform *transform,
                           wbm_error *error);
wbm_status wbm_model_flatten(wbm_model_import *import, wbm_error *error);

/* colors.c */

/* As wbm_model_add_primitive, for one with RGBA on each vertex: linear in glTF, and sRGB in the other formats. */
wbm_status wbm_model_add_colored(wbm_model_import *import, wbm_model_mesh *mesh, const wbm_model_primitive *whole,
                                 const double *colors, wbm_error *error);
